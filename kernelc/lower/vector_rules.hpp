// The rules on the order in which a command sets and reads its vectors.
//
// The machine runs inits and loads first and stores last, wherever the source has them. The language refuses
// the orders for which that would change a result, but for a few, where it warns that the host differs.
#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "kernelc/ir.hpp"
#include "kernelc/lower/context.hpp"

namespace vcop::kernelc {

class VectorRules {
 public:
  explicit VectorRules(KernelContext& context) : scope_(context.scope), reporter_(context.reporter) {}

  /// A vector is declared inside `loop`, where I1 is 0.
  void declare_in_loop(ir::VectorId vector, int loop) { command_[vector].declared_in = loop; }
  /// Takes the next statement of the source, and throws base::Error if it breaks a rule.
  void follow(const ir::Statement& statement, bool is_innermost);
  /// Gives the warnings that wait for the whole command, and starts the next one.
  void end_command();
  /// Starts the command again, after its statements have been dropped.
  void restart_command() { command_.clear(); }

 private:
  /// How the present value of a vector stands in a pair that a load or a store moves.
  struct Pairing {
    int side;
    std::optional<ir::VectorId> stored_with;
    base::Span span;
  };

  /// What the command has done with a vector so far.
  struct History {
    enum class Setter : std::uint8_t { None, Init, Load, Operation };

    Setter setter = Setter::None;  ///< the last
    base::Span set{};
    std::optional<base::Span> read;  ///< the first
    std::optional<base::Span> stored;
    std::optional<Pairing> pairing;
    bool is_read_innermost = false;
    bool is_set_innermost = false;
    std::optional<int> declared_in;
    bool is_set_each_trip = false;            ///< of the loop that declares it
    std::optional<base::Span> read_too_soon;  ///< before it was
  };

  void follow(const ir::Operation& operation, base::Span span);
  void follow(const ir::Store& store, base::Span span);
  void read(ir::VectorId vector, base::Span span);
  void set(ir::VectorId vector, History::Setter setter, base::Span span,
           isa::Condition when = isa::Condition::Always);
  void set_early(ir::VectorId vector, History::Setter setter, base::Span span);
  void pair(ir::VectorId vector, const Pairing& pairing);
  void warn_overwritten(ir::VectorId vector, base::Span read, base::Span method);

  Scope& scope_;
  base::Reporter& reporter_;
  bool is_innermost_ = false;
  std::map<ir::VectorId, History> command_;
  /// The `a` and `b` of `(d, e) = (a, b).method()`, which the host overwrites, until they are set again.
  std::map<ir::VectorId, base::Span> overwritten_on_host_;
};

}  // namespace vcop::kernelc

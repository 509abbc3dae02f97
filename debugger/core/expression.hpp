// The user's expressions, over the state of a run.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "debugger/core/edit.hpp"
#include "debugger/core/state_view.hpp"

namespace vcop::debugger {

struct BoundExpression;

/// What the names in an expression may mean.
struct Scope {
  StateView view;  ///< gives the length of a slice
  /// Where `.reg` has given one name to several registers, that of this command wins. If it is a kernel's, so
  /// do all the kernel's names.
  const isa::Command* command = nullptr;
  /// Whether a buffer's name in arithmetic is its address, as in the assembler, and not its elements.
  bool addresses = false;
  /// Called now and then in long evaluations. It may throw Interrupted.
  State::Poll poll{};

  const isa::Program& program() const { return view.program(); }
  /// Every name but the registers' own, for suggestions and completion.
  std::vector<std::string> names() const;
};

/// The assembler's expressions, over the machine's state. A value is a number or an array, and operators work
/// on arrays element by element. Parsing and evaluating throw an Error.
class Expression {
 public:
  /// The most that anyone may ask of values().
  static constexpr std::int64_t most_values = 65536;

  Expression(std::string_view text, const Scope& scope);

  const std::string& text() const { return text_; }
  /// Empty for a number.
  const base::Shape& shape() const;
  std::int64_t count() const;
  bool reads_loop_counter() const { return reads_loop_counter_; }

  /// One of its elements, by flat index.
  std::int64_t evaluate(const StateView& view, std::int64_t element = 0) const;
  /// Its first elements.
  std::vector<std::int64_t> values(const StateView& view, std::int64_t most) const;
  /// The register, buffer or part of one that it names, if it names one.
  std::optional<Lvalue> lvalue(const StateView& view) const;

  // The value changes only when one of these two does.
  /// The buffers that it reads.
  const std::vector<isa::BufferId>& buffers() const { return buffers_; }
  /// All else that it reads, such as lanes and counters, and which copy of each buffer is in use.
  std::vector<std::int64_t> other_inputs(const StateView& view) const;
  /// Whether its value may change before the run of the present command ends. That command writes `written`.
  bool may_change(const State& state, const WrittenPlaces& written) const;

  /// Throws unless it is one number. `what` is such as "a condition".
  const Expression& scalar(std::string_view what) const;

 private:
  std::string text_;
  std::shared_ptr<const BoundExpression> root_;
  std::vector<isa::BufferId> buffers_;
  bool reads_loop_counter_ = false;
  State::Poll poll_;
  mutable std::int64_t visits_ = 0;  ///< to the parts of the tree, which is what paces the polls
};

}  // namespace vcop::debugger

// Collects the statements of one command, holds them to the machine's limits, and gives them their generators
// and parameters.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "kernelc/ir.hpp"
#include "kernelc/lower/address.hpp"
#include "kernelc/lower/context.hpp"
#include "kernelc/lower/memory_rules.hpp"
#include "kernelc/lower/parameter_block.hpp"
#include "kernelc/lower/vector_rules.hpp"

namespace vcop::kernelc {

/// Where a statement stands in its nest, and the conditions that follow from that.
struct Position {
  int nest_depth = 0;     ///< 0 for the statements after a kernel's last nest
  int depth = 0;          ///< of the loops around the statement
  bool is_after = false;  ///< whether the loop inside those has ended

  int loops_out() const { return nest_depth - depth; }
  bool is_innermost() const { return loops_out() == 0; }
  /// The innermost loop around the statement, where I1 is 0; or -1.
  int loop() const { return depth == 0 ? -1 : isa::loop_count - 1 - loops_out(); }
  /// The first and the last iteration of the loops inside.
  isa::Condition first_iteration() const;
  isa::Condition last_iteration() const;
};

/// The conditions that hold on the first, and on the last, trip of so many loops from I4 out.
isa::Condition first_trip_of(int loops);
isa::Condition last_trip_of(int loops);

/// `_LOOKUP`, `_EXPAND` or `_HISTOGRAM`.
struct Marker {
  enum class Kind : std::uint8_t { Lookup, Expand, Histogram };

  Kind kind;
  int tables = 1;
  int points = 1;
  base::Span span{};
};

/// What a generator holds.
struct GeneratorValue {
  Address address;
  std::size_t command = 0;  ///< the one that assigned it
  std::size_t serial = 0;   ///< among the kernel's assignments to generators
};

class CommandBuilder {
 public:
  CommandBuilder(KernelContext& context, VectorRules& rules, std::size_t index, int nest_depth)
      : position{nest_depth}, context_(context), rules_(rules), index_(index) {}

  Position position;
  Loops loops;
  ParameterBlock block;
  std::optional<ir::VectorId> loaded_weight;  ///< the target of `weight_load`

  std::size_t index() const { return index_; }
  const std::optional<Marker>& marker() const { return marker_; }
  const std::vector<ir::Statement>& body() const { return body_; }

  /// Makes it a table command, and drops the statements so far.
  void mark(const Marker& marker);
  /// Each of these throws base::Error at one of the machine's limits.
  void count_generator(base::Span assignment);
  isa::AReg use_generator(const GeneratorValue& value, base::Span access);
  void add(const ir::Statement& statement);
  void note_access(MemoryAccess access) { accesses_.push_back(std::move(access)); }

  /// Everything but the frame's `runs`, span and origin. Throws base::Error if the parameters do not fit.
  ir::Command finish();

 private:
  void check_limits(const ir::Statement& statement) const;
  void check_scatter(const ir::Store& store, base::Span span) const;
  std::vector<ir::Statement> generator_statements();
  isa::PReg request_increment(const Address& address, int loop);

  KernelContext& context_;
  VectorRules& rules_;
  std::size_t index_;
  std::optional<Marker> marker_;
  std::vector<ir::Statement> body_;
  std::vector<MemoryAccess> accesses_;
  int assigned_generators_ = 0;
  std::vector<GeneratorValue> generators_;  ///< those that are used, from A0 on
  std::vector<std::size_t> used_serials_;
};

}  // namespace vcop::kernelc

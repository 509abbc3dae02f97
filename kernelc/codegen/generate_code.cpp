// The back end from end to end: liveness, values, registers, instructions and their order.

#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "base/error.hpp"
#include "isa/issue.hpp"
#include "kernelc/codegen/register_allocator.hpp"
#include "kernelc/codegen/reorder.hpp"
#include "kernelc/codegen/selection.hpp"
#include "kernelc/ir.hpp"

namespace vcop::kernelc {
namespace {

struct Placement {
  KernelLiveness liveness;
  ValueGraph graph;
  Allocation allocation;
};

bool has_single_trip(const ir::Kernel& kernel) {
  for (const ir::Command& command : kernel.commands) {
    for (int loop = 0; loop < isa::loop_count; ++loop) {
      if (!is_missing(command, loop) && last_trip(command, loop).is(0)) return true;
    }
  }
  return false;
}

/// Looks for a placement under the fewest assumptions.
class Placer {
 public:
  explicit Placer(const ir::Kernel& kernel) : kernel_(kernel) {}

  Placement place() && {
    if (fits({}) || (has_single_trip(kernel_) && fits({.single_trips_stay = true})))
      return std::move(*placement_);

    Assumptions least{.dead_at_end = named_registers(kernel_), .single_trips_stay = true};
    if (least.dead_at_end == 0 || !fits(least)) throw std::move(*refusal_);
    if (fits({.dead_at_end = least.dead_at_end})) least.single_trips_stay = false;
    for (int n = 0; n < isa::vector_count; ++n) {
      Assumptions fewer = least;
      fewer.dead_at_end &= ~set_of(isa::VReg(n));
      if (fewer.dead_at_end != least.dead_at_end && fits(fewer)) least = fewer;
    }
    return std::move(*placement_);
  }

 private:
  /// If the kernel does not fit, the error that stays is the one with the fewest copies to explain.
  bool fits(const Assumptions& assumptions) {
    refusal_.reset();
    for (const Splitting splitting : {Splitting::Loaded, Splitting::All}) {
      try {
        Placement placement{.liveness = analyse_liveness(kernel_, assumptions)};
        placement.graph = build_values(kernel_, placement.liveness, splitting);
        placement.allocation = allocate_registers(placement.graph);
        placement_ = std::move(placement);
        return true;
      } catch (const base::Error& error) {
        if (!refusal_) refusal_ = error;
      }
    }
    return false;
  }

  const ir::Kernel& kernel_;
  std::optional<Placement> placement_;  ///< the latest that fitted
  std::optional<base::Error> refusal_;
};

/// Warns once for each vector, at the first statement to read it.
void warn_of_unset_vectors(const ir::Kernel& kernel, const KernelLiveness& liveness,
                           base::Reporter& reporter) {
  VectorSet reported;
  for (std::size_t n = 0; n < kernel.commands.size(); ++n) {
    const VectorSet& unset = liveness.commands[n].unset;
    if (unset.empty()) continue;
    for (const ir::Statement& statement : kernel.commands[n].body) {
      for (const ir::VectorId id : vectors_read(statement)) {
        if (!unset.contains(id) || !reported.insert(id).second) continue;
        const ir::Vector& vector = kernel.vectors[id];
        reporter.warn(
            base::Warning::HostDiffers, reporter.source().narrow(statement.span, vector.name),
            fmt::format("'{}' is read before anything sets it", vector.name),
            {{"it holds whatever its register held, where TI's host emulation has 0", vector.span}});
      }
    }
  }
}

/// The first load of the same generator whose register has been released, or null. A call that skips one
/// skips them all, and its results are wrong already, so the others have nothing to keep their registers for.
const LoadedVector* released_with(const LoadedVector& loaded, const Block& block,
                                  const Allocation& allocation) {
  const auto key = [](const LoadedVector& other) {
    const auto& load = std::get<ir::Load>(other.load->action);
    return std::pair(load.instruction.agen, load.loops_out);
  };
  const auto found = std::ranges::find_if(block.doubtful_loads, [&](const LoadedVector& other) {
    return key(other) == key(loaded) && allocation.released.contains(other.loaded);
  });
  return found == block.doubtful_loads.end() ? nullptr : &*found;
}

void assert_about_loads(const Placement& placement, const Block& block,
                        std::vector<isa::Assertion>& assertions) {
  for (const LoadedVector& loaded : block.doubtful_loads) {
    const ir::Vector& vector = placement.graph.vector_of(loaded.loaded);
    const LoadedVector* released = released_with(loaded, block, placement.allocation);
    if (released == &loaded) {
      assertions.push_back(load_must_repeat(*block.command, *loaded.load, vector));
    } else if (released == nullptr && loaded.is_changed()) {
      assertions.push_back(host_repeats_load(*block.command, *loaded.load, vector));
    }
  }
}

RegisterUse register_use(const Allocation& allocation, const Block& block, isa::VRegSet named) {
  const auto register_of = [&](ValueId value) { return set_of(allocation.registers[value]); };
  RegisterUse use{.named = named};
  for (const ValueId value : block.preserved) use.preserved |= register_of(value);
  for (const Access& setter : block.setters) {
    const auto* init = std::get_if<ir::Init>(&setter.statement->action);
    const auto* load = std::get_if<ir::Load>(&setter.statement->action);
    if (init != nullptr ? init->instruction.when != isa::Condition::Always : load->loops_out > 0) continue;
    use.replaced |= register_of(setter.value) | register_of(setter.second.value_or(setter.value));
  }
  for (const LoadedVector& loaded : block.doubtful_loads) {
    if (released_with(loaded, block, allocation) == nullptr) use.preserved |= register_of(loaded.loaded);
    if (loaded.repetition == Repetition::Skipped) use.replaced &= ~register_of(loaded.loaded);
  }
  return use;
}

}  // namespace

std::vector<isa::KernelCommand> generate_code(const ir::Kernel& kernel, Scheduling scheduling,
                                              base::Reporter& reporter) {
  const Placement placement = Placer(kernel).place();
  warn_of_unset_vectors(kernel, placement.liveness, reporter);

  const isa::VRegSet named = named_registers(kernel);
  std::vector<isa::KernelCommand> commands;
  for (const Block& block : placement.graph.blocks) {
    isa::KernelCommand& result =
        commands.emplace_back(emit_command(placement.graph, block, placement.allocation.registers));
    assert_about_loads(placement, block, result.assertions);
    isa::pair_automatically(result.command);
    if (scheduling == Scheduling::Reorder && result.command.kind == isa::CommandKind::Comp) {
      reorder_operations(result, register_use(placement.allocation, block, named));
    }
  }
  return commands;
}

}  // namespace vcop::kernelc

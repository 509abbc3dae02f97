#include "driver/reach.hpp"

namespace vcop::driver {
namespace {

/// Far beyond any memory, and small enough that four loops cannot overflow.
constexpr isa::Address longest_stride = isa::Address{1} << 40;

AddressRange bytes_of(isa::ElementRange elements, base::ElementType type) {
  return {elements.first * size_of(type), (elements.last + 1) * size_of(type)};
}

/// What one access covers, counted from its address.
std::optional<AddressRange> covered_by_load(const isa::Load& load, const isa::Parameters& parameters) {
  return bytes_of(isa::elements_covered(load.lane_pattern(parameters), info(load.distribution).registers),
                  load.type);
}

std::optional<AddressRange> covered_by_store(const isa::Store& store, int lanes) {
  const isa::StoreDistributionInfo& row = info(store.distribution);
  switch (row.layout) {
    case isa::Layout::Consecutive:
      return bytes_of(isa::elements_covered(row.pattern, row.registers, lanes), store.type);
    case isa::Layout::Banked:
      return AddressRange{0, (isa::line_bytes + isa::bank_bytes) * (lanes - 1) + size_of(store.type)};
    case isa::Layout::Indexed:
    case isa::Layout::Packed: break;
  }
  return std::nullopt;
}

/// Moves `access` through the loops. Those from `first_fixed` inwards count only on their last trip.
AddressRange swept(AddressRange access, const std::array<std::int16_t, isa::loop_count>& increments,
                   const isa::Parameters& parameters, int first_fixed) {
  isa::Address inner_travel = 0;
  for (int loop = isa::loop_count - 1; loop >= 0; --loop) {
    const isa::Address stride = std::clamp(increments[loop] + inner_travel, -longest_stride, longest_stride);
    const isa::Address travel = stride * (parameters.trips(loop) - 1);
    if (travel < 0 || loop >= first_fixed) access.first += travel;
    if (travel > 0 || loop >= first_fixed) access.end += travel;
    inner_travel += travel;
  }
  return access;
}

}  // namespace

std::optional<AddressRange> reach_of(const isa::Command& command, std::size_t statement,
                                     const isa::Parameters& parameters) {
  const isa::Instruction& instruction = command.body[statement].instruction;
  std::optional<AddressRange> access;
  isa::Condition when = isa::Condition::Always;
  if (const auto* load = std::get_if<isa::Load>(&instruction)) access = covered_by_load(*load, parameters);
  if (const auto* store = std::get_if<isa::Store>(&instruction)) {
    access = covered_by_store(*store, command.stored_lanes());
    when = store->when;
  }
  if (!access) return std::nullopt;

  const isa::MemoryOperand operand = *isa::memory_operand(instruction);
  const isa::Base base = isa::Base::decode(parameters.pair(operand.base));
  const AddressRange offsets = swept(*access, isa::increments(command, parameters)[operand.agen->number],
                                     parameters, isa::first_loop_tested(when));
  const AddressRange reach{base.address + offsets.first, base.address + offsets.end};
  if (!base.is_circular()) return reach;
  const isa::Address start = base.address & ~(base.ring_bytes() - 1);
  const AddressRange ring{start, start + base.ring_bytes()};
  return ring.with(reach) == ring ? reach : ring;
}

}  // namespace vcop::driver

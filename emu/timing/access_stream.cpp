// Classifies a run's loads and stores by what their cost depends on: nothing, their address, their enabled
// lanes, or the address of each lane. The less a stream depends on, the sooner a run's timing repeats.

#include "emu/timing/access_stream.hpp"

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "emu/timing/pipeline.hpp"

namespace vcop::emu {
namespace {

/// The trip counts, cut to what a run of `iterations` reaches.
Trips reached(Trips trips, std::uint64_t iterations) {
  std::uint64_t last = iterations == 0 ? 0 : iterations - 1;
  for (int loop = isa::loop_count - 1; loop >= 0; --loop) {
    const auto whole = static_cast<std::uint64_t>(trips[loop]);
    trips[loop] = static_cast<std::int32_t>(std::min(whole - 1, last) + 1);
    last /= whole;
  }
  return trips;
}

bool on_one_port(isa::Address first, isa::Address last) {
  const std::int64_t size = isa::info(isa::Region::IbufLA).size;
  return last < isa::info(isa::Region::IbufLA).start || first / size == last / size;
}

/// Whether the stream's first bytes all lie on the port of its base, and a load's never wrap.
bool is_movable(const AccessStream& stream, const Trips& trips) {
  const isa::Base& base = stream.base;
  if (base.is_circular() && stream.kind == AccessStream::Kind::Store) {
    const isa::Address ring = base.address & -base.ring_bytes();
    return on_one_port(ring, ring + base.ring_bytes() - 1);
  }
  constexpr std::int64_t past_all_memory = std::int64_t{1} << 20;
  std::int64_t low = 0;
  std::int64_t high = 0;
  std::int64_t travelled = 0;
  for (int loop = isa::loop_count - 1; loop >= 0; --loop) {
    const std::int64_t reach = (stream.increments[loop] + travelled) * (trips[loop] - 1);
    if (std::abs(reach) > past_all_memory) return false;
    (reach < 0 ? low : high) += reach;
    travelled += reach;
  }
  const isa::Address first = base.address + low;
  const isa::Address last = base.address + high;
  return base.at(low) == first && base.at(high) == last && on_one_port(first, last + stream.lead);
}

/// `confined` if a buffer on the base's port holds all that the store can write without a fault.
void classify_store(AccessStream& stream, const isa::Command& command, const isa::Store& store,
                    bool confined) {
  using enum AccessStream::Kind;
  const isa::StoreDistributionInfo& row = info(store.distribution);
  const int size = base::size_of(store.type);
  stream.loops_ended = isa::loop_count - isa::first_loop_tested(store.when);
  if (store.distribution == isa::StoreDistribution::Pdda) {
    stream.kind = Pdda;
  } else if (store.distribution == isa::StoreDistribution::Sdda) {
    stream.kind = !confined ? Sdda : store.predicate ? ConfinedSdda : FixedWrite;
    stream.accesses = isa::lane_count;
  } else if (row.layout == isa::Layout::Packed) {
    const bool may_be_wide = accesses_for(stream.base.address, isa::lane_count * size) > 1;
    stream.kind = confined && !may_be_wide ? FixedWrite : Collat;
    stream.span = size;
  } else {
    stream.kind = Store;
    // A banked store covers no span, and so is never wide.
    if (row.layout == isa::Layout::Consecutive) {
      stream.span = isa::elements_covered(row.pattern, row.registers, command.stored_lanes()).count() * size;
    }
  }
}

/// None for an instruction that makes no access of its own.
std::optional<AccessStream> stream_of(const isa::Program& program, const CommandRun& run,
                                      const isa::Statement& statement) {
  using enum AccessStream::Kind;
  const isa::Instruction& instruction = statement.instruction;
  const std::optional<isa::MemoryOperand> operand = isa::memory_operand(instruction);
  if (!operand || std::holds_alternative<isa::HistStore>(instruction)) return std::nullopt;

  AccessStream stream{.base = isa::Base::decode(run.parameters.pair(operand->base))};
  stream.port = port_at(stream.base.address);
  if (operand->agen) stream.increments = run.increments[operand->agen->number];
  const bool confined = statement.buffer && port_at(program[*statement.buffer].address) == stream.port;
  const int size = base::size_of(operand->type);

  if (const auto* load = std::get_if<isa::Load>(&instruction)) {
    const isa::ElementRange elements =
        isa::elements_covered(load->lane_pattern(run.parameters), info(load->distribution).registers);
    stream.lead = elements.first * size;
    stream.span = elements.count() * size;
  } else if (const auto* store = std::get_if<isa::Store>(&instruction)) {
    classify_store(stream, *run.command, *store, confined);
  } else if (std::holds_alternative<isa::ExpandLoad>(instruction)) {
    stream.kind = Expand;
    stream.span = size;
  } else {
    stream.kind = confined ? FixedRead : Table;
    stream.accesses = std::holds_alternative<isa::HistLoad>(instruction) ? 2 : 1;
  }
  return stream;
}

}  // namespace

Trips trips_of(const isa::Parameters& parameters) {
  Trips trips{};
  for (int loop = 0; loop < isa::loop_count; ++loop) {
    trips[loop] = static_cast<std::int32_t>(parameters.trips(loop));
  }
  return trips;
}

AccessStreams::AccessStreams(const isa::Program& program, const CommandRun& run, std::uint64_t iterations) {
  using enum AccessStream::Kind;
  const Trips trips = reached(trips_of(run.parameters), iterations);
  const std::vector<isa::Statement>& body = run.command->body;
  const std::size_t loads_start = first_load(*run.command);
  for (std::size_t place = loads_start; place < body.size(); ++place) {
    if (std::holds_alternative<isa::Operation>(body[place].instruction)) continue;
    std::optional<AccessStream> stream = stream_of(program, run, body[place]);
    if (!stream) continue;
    stream->statement = static_cast<std::uint8_t>(place);
    stream->load = static_cast<std::uint8_t>(place - loads_start);
    if (stream->kind == Load || stream->kind == Store) stream->movable = is_movable(*stream, trips);
    const bool never_wide = accesses_for(isa::bank_bytes - 1, stream->span) == 1;
    if (stream->kind == Store && stream->movable && never_wide) stream->kind = FixedWrite;
    if (stream->kind != Load && stream->kind != Store) stream->increments = {};
    streams_[count_++] = *stream;
  }
}

void AccessStreams::catch_up(const CommandRun& run) {
  for (AccessStream& stream : all()) {
    const std::optional<isa::AReg> agen =
        isa::memory_operand(run.command->body[stream.statement].instruction)->agen;
    stream.offset = agen ? run.agens[agen->number] : run.pointers[stream.statement];
  }
}

}  // namespace vcop::emu

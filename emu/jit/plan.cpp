// Plans one call of compiled code.
//
// Each memory op gets a safe range: the addresses that it may touch without a diagnostic. That is its buffer,
// or else all the memory that is contiguous with its address. Taking away how far its generator travels in
// the whole run leaves its safe offsets. Lowering compares those with the offsets that the instruction can
// use, and emits a test only where they do not prove it safe. The alignment of the base and the increments
// rules out the other diagnostics in the same way. Whatever changes the code that would be emitted goes into
// the SpecializationKey.

#include "emu/jit/plan.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "emu/jit/check/unset_reads.hpp"
#include "emu/jit/loop_strides.hpp"
#include "emu/jit/survey.hpp"
#include "isa/table.hpp"

namespace vcop::emu::jit {
namespace {

constexpr int max_unrolled_trips = 9;
constexpr Range nothing{1, 0};

/// Unrolls the short loops inside the outermost one.
void plan_loops(SpecializationKey& key, const CommandRun& run, const CommandSummary& summary) {
  int outermost = 0;
  while (outermost < isa::loop_count - 1 && run.parameters.trips(outermost) == 1) {
    key.trips[outermost++] = 1;
  }
  std::int64_t room = summary.max_unrolled;
  for (int loop = isa::loop_count - 1; loop >= outermost; --loop) {
    const std::int64_t trips = run.parameters.trips(loop);
    if (trips == 1) {
      key.trips[loop] = loop == outermost ? 0 : 1;
      continue;
    }
    const bool unrolls = loop > outermost && trips <= std::min<std::int64_t>(room, max_unrolled_trips) &&
                         run.counters[loop] == 0 && (summary.tiled_loops >> loop & 1) == 0;
    room = unrolls ? room / trips : 0;
    if (unrolls) key.trips[loop] = static_cast<std::uint8_t>(trips);
    for (int n = 0; n < isa::agen_count; ++n) {
      if (run.increments[n][loop] != 0) key.moves[n] |= 1U << loop;
      if (unrolls) key.increments[n][loop] = run.increments[n][loop];
    }
  }
}

void plan_arithmetic_checks(SpecializationKey& key, const Context& context) {
  const std::vector<isa::Statement>& body = context.run.command->body;
  for (std::size_t n = 0; n < body.size(); ++n) {
    const auto* operation = std::get_if<isa::Operation>(&body[n].instruction);
    if (operation == nullptr) continue;
    key.may_overflow[n] = context.log.wants(body[n], base::Warning::Overflow);
    key.may_cut_factors[n] =
        isa::info(operation->opcode).multiplies() && context.log.wants(body[n], base::Warning::MultiplyRange);
  }
}

SafeRange safe_range_of(const Memory& memory, Range buffer) {
  const std::optional<PhysicalAddress> physical = memory.locate_range(buffer.lo, buffer.hi + 1);
  return physical ? SafeRange{buffer, *physical} : SafeRange{};
}

bool is_marked(const Context& context, const SafeRange& safe_range) {
  const std::uint8_t* marks = &context.machine.memory.marks()[safe_range.physical_start];
  return std::memchr(marks, 0, safe_range.addresses.hi + 1 - safe_range.addresses.lo) == nullptr;
}

/// Bins below 2^30 can each take a byte in each of 2^22 iterations. A short run is not worth the search.
bool has_headroom(const Context& context, const MemoryOp& memory_op, const SafeRange& safe_range) {
  const std::int64_t words = (safe_range.addresses.hi + 1 - safe_range.addresses.lo) / 4;
  const std::uint64_t iterations = context.run.parameters.iterations();
  if (memory_op.element_size() != 4 || safe_range.addresses.lo % 4 != 0 || iterations > 1 << 22 ||
      std::cmp_less(iterations, words / 4)) {
    return false;
  }
  const auto bins = context.machine.memory.bytes().subspan(safe_range.physical_start, 4 * words);
  return words % isa::lane_count == 0 && bits_set_in_words(bins) >> 30 == 0;
}

class MemoryOpPlanner {
 public:
  MemoryOpPlanner(const Context& context, const MemoryOp& memory_op)
      : context_(context),
        run_(context.run),
        memory_op_(memory_op),
        base_(isa::Base::decode(run_.parameters.pair(memory_op.base))),
        offset_(memory_op.agen ? run_.agens[memory_op.agen->number] : run_.pointers[memory_op.statement]),
        span_(memory_op.span(run_.parameters)) {}

  void plan(MemoryOpPlan& plan, MemoryOpKey& key, Range& room) const {
    plan = {.base = base_, .touched = nothing};
    key.circular_code = static_cast<std::uint8_t>(base_.circular_code);
    room = nothing;
    if (base_.circular_code > isa::Base::max_circular_code) return;

    const Range offsets = extent();
    const Range starts{base_.address + offsets.lo, base_.address + offsets.hi};
    plan.safe_range = safe_range();
    plan.touched = touched(plan.safe_range, starts);
    if (!plan.safe_range.is_empty()) room = safe_offsets_in(plan.safe_range.addresses, starts);
    key.last_line_bytes = static_cast<std::uint8_t>(memory_op_.last_line_bytes);
    key.unconfined = unconfined();
    key.needs_64_bit_address = !starts.fits(29);
    key.may_misalign = may_misalign();
    key.may_be_wide = may_be_wide() && wants(base::Warning::WideAccess);
    key.may_conflict = memory_op_.is_parallel && wants(base::Warning::BankConflict);
    if (memory_op_.kind == MemoryOp::Kind::Bins) {
      key.marked = is_marked(context_, plan.safe_range);
      key.has_headroom = has_headroom(context_, memory_op_, plan.safe_range);
      key.may_be_unset = !key.marked && wants(base::Warning::UninitBins);
    } else {
      key.marked = memory_op_.writes && !key.unconfined &&
                   !context_.machine.memory.keeps_marks(plan.safe_range.physical_start);
    }
    if (context_.checks) plan_checks(plan, key);
  }

 private:
  void plan_checks(const MemoryOpPlan& plan, MemoryOpKey& key) const {
    if (memory_op_.writes) {
      const bool is_bins = memory_op_.kind == MemoryOp::Kind::Bins;
      key.may_misfit = context_.log.wants(memory_op_.store_in(*run_.command),
                                          is_bins ? base::Warning::BinSaturated : base::Warning::StoreWrap);
    } else {
      key.may_be_unset = wants(base::Warning::UninitRead) && may_read_unset(context_, memory_op_, plan);
    }
    key.has_slack = memory_op_.data && (key.may_misfit || key.may_be_unset);
  }

  bool wants(base::Warning warning) const {
    return context_.log.wants(run_.command->body[memory_op_.statement], warning);
  }

  bool unconfined() const {
    return !memory_op_.buffer &&
           (memory_op_.kind == MemoryOp::Kind::Scatter || memory_op_.kind == MemoryOp::Kind::Table);
  }

  Range extent() const {
    if (memory_op_.agen) return extent_of(run_, memory_op_.agen->number);
    const std::uint64_t left = run_.parameters.iterations() - run_.iterations - 1;
    const auto steps = static_cast<std::int64_t>(std::min(left, std::uint64_t{1} << 50));
    return {offset_, offset_ + steps * isa::lane_count * memory_op_.element_size()};
  }

  SafeRange safe_range() const {
    const Memory& memory = context_.machine.memory;
    const bool faults =
        !run_.may_pass_bounds && (memory_op_.writes || memory_op_.kind == MemoryOp::Kind::Table);
    const bool is_confined =
        faults || wants(memory_op_.writes ? base::Warning::OverWrite : base::Warning::OverRead);
    if (memory_op_.buffer && is_confined) {
      SafeRange safe = safe_range_of(memory, *memory_op_.buffer);
      if (memory_op_.unused_bytes != 0 && !safe.is_empty()) {
        const isa::Address mapped = safe_range_around(memory, safe.addresses.hi).addresses.hi;
        safe.addresses.hi = std::min(safe.addresses.hi + memory_op_.unused_bytes, mapped);
      }
      return safe;
    }
    const SafeRange here = safe_range_around(memory, base_.at(offset_) + span_.lo);
    return here.is_empty() ? safe_range_around(memory, base_.address) : here;
  }

  Range touched(const SafeRange& safe_range, Range starts) const {
    if (unconfined()) return Range::of_bits(32);
    if (base_.is_circular() ||
        (memory_op_.kind != MemoryOp::Kind::Span && memory_op_.kind != MemoryOp::Kind::Stream)) {
      return safe_range.addresses;
    }
    const Range bytes = memory_op_.kind == MemoryOp::Kind::Span
                            ? span_
                            : Range{0, isa::lane_count * memory_op_.element_size() - 1};
    return common(safe_range.addresses, {starts.lo + bytes.lo, starts.hi + bytes.hi});
  }

  Range safe_offsets_in(Range safe_range, Range starts) const {
    // Such tables have their padding in the middle of a line, where no range leaves it out.
    if (memory_op_.last_line_bytes != 0 && safe_range.lo % isa::line_bytes != 0) return nothing;
    if (!base_.is_circular()) return {safe_range.lo - starts.lo, safe_range.hi - starts.hi};
    const isa::Address ring = base_.address & -base_.ring_bytes();
    return safe_range.contains(Range{ring, ring + base_.ring_bytes() - 1}) ? Range::of_bits(64) : nothing;
  }

  /// The largest power of two, up to `limit`, that divides `also` and every step.
  std::int64_t alignment(std::int64_t limit, std::int64_t also) const {
    std::int64_t bits = limit | also | (memory_op_.agen ? 0 : memory_op_.element_size());
    for (int loop = 0; memory_op_.agen && loop < isa::loop_count; ++loop) {
      if (run_.parameters.trips(loop) > 1) bits |= run_.increments[memory_op_.agen->number][loop];
    }
    return bits & -bits;
  }

  bool may_misalign() const {
    const isa::Address start = base_.address + offset_;
    if (memory_op_.kind == MemoryOp::Kind::Span)
      return base_.is_circular() && alignment(64, start) <= span_.hi;
    const bool needs_line = memory_op_.kind == MemoryOp::Kind::Bins || memory_op_.tables > 1;
    return needs_line && alignment(isa::line_bytes, start) < isa::line_bytes;
  }

  bool may_be_wide() const {
    const bool is_span = memory_op_.kind == MemoryOp::Kind::Span;
    if (!is_span && memory_op_.kind != MemoryOp::Kind::Stream) return false;
    const std::int64_t bytes =
        is_span ? span_.hi - span_.lo + 1 : isa::lane_count * memory_op_.element_size();
    if (bytes + isa::bank_bytes - 1 <= isa::line_bytes) return false;
    const std::int64_t step = alignment(isa::bank_bytes, 0);
    const std::int64_t latest = ((base_.address + offset_ + span_.lo) & (step - 1)) + isa::bank_bytes - step;
    return latest + bytes > isa::line_bytes;
  }

  const Context& context_;
  const CommandRun& run_;
  const MemoryOp& memory_op_;
  isa::Base base_;
  std::int64_t offset_;
  Range span_;
};

bool is_unaliased(std::span<const MemoryOpPlan> memory_ops, const MemoryOpPlan& memory_op) {
  return std::ranges::none_of(memory_ops, [&](const MemoryOpPlan& other) {
    return &other != &memory_op && overlap(other.touched, memory_op.touched);
  });
}

bool can_be_staged(std::span<const MemoryOpPlan> memory_ops, const MemoryOpPlan& collat) {
  return !collat.base.is_circular() && collat.safe_range.addresses.contains(collat.base.address) &&
         is_unaliased(memory_ops, collat);
}

}  // namespace

Plan::Plan(const Context& context, const CommandSummary& summary, std::span<const Tap> taps) {
  const CommandRun& run = context.run;
  key.at_first_iteration = last_level(run) == CallFrame::first_level;
  plan_loops(key, run, summary);
  for (const isa::PReg p : summary.words) key.words.values[p.number] = run.parameters[p];
  if (context.checks) plan_arithmetic_checks(key, context);

  const std::size_t count = summary.memory_ops.size();
  for (std::size_t n = 0; n < count; ++n) {
    MemoryOpPlanner(context, summary.memory_ops[n]).plan(memory_ops[n], key.memory_ops[n], safe_offsets[n]);
  }
  for (std::size_t n = 0; n < count; ++n) {
    const MemoryOp& memory_op = summary.memory_ops[n];
    key.memory_ops[n].staged = memory_op.kind == MemoryOp::Kind::Stream && memory_op.writes &&
                               can_be_staged(std::span(memory_ops).first(count), memory_ops[n]);
    key.memory_ops[n].unaliased = memory_op.kind == MemoryOp::Kind::Bins &&
                                  is_unaliased(std::span(memory_ops).first(count), memory_ops[n]);
    if (const auto tap = std::ranges::find(taps, memory_op.statement, &Tap::statement); tap != taps.end()) {
      key.memory_ops[n].tapped = true;
      key.memory_ops[n].tapped_lanes = tap->addresses;
    }
  }
}

bool Plan::suits_bins(const Context& context, const CommandSummary& summary) const {
  if (context.run.command->kind != isa::CommandKind::Hist) return true;
  for (std::size_t n = 0; n < summary.memory_ops.size(); ++n) {
    const MemoryOp& memory_op = summary.memory_ops[n];
    if (memory_op.kind != MemoryOp::Kind::Bins) continue;
    if (key.memory_ops[n].marked != is_marked(context, memory_ops[n].safe_range) ||
        key.memory_ops[n].has_headroom != has_headroom(context, memory_op, memory_ops[n].safe_range)) {
      return false;
    }
  }
  return true;
}

SafeRange safe_range_around(const Memory& memory, isa::Address address) {
  if (!memory.locate(address)) return {};
  const isa::Address page = address & -isa::Address{Memory::page_bytes};
  Range pages{page, page + Memory::page_bytes - 1};
  while (memory.locate_range(pages.lo - 1, pages.lo + 1)) pages.lo -= Memory::page_bytes;
  while (memory.locate_range(pages.hi, pages.hi + 2)) pages.hi += Memory::page_bytes;
  return safe_range_of(memory, pages);
}

Range observe(const Context& context, const CommandSummary& summary, const Plan& plan, Fact fact) {
  const isa::Parameters& parameters = context.run.parameters;
  if (fact.index < Fact::first_register) {
    return Range::only(static_cast<std::int16_t>(parameters.values[fact.index]));
  }
  if (fact.index < Fact::first_counter) {
    const auto [lo, hi] = std::ranges::minmax(context.machine.vectors[fact.index - Fact::first_register]);
    return {lo, hi};
  }
  if (fact.index < Fact::first_load) return {0, parameters.trips(fact.index - Fact::first_counter) - 1};
  const std::size_t memory_op = fact.index - Fact::first_load;
  return memory_op < summary.memory_ops.size() ? survey_load(context, summary.memory_ops, plan, memory_op)
                                               : Range{};
}

}  // namespace vcop::emu::jit

#include "emu/jit/survey.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "emu/element.hpp"

namespace vcop::emu::jit {
namespace {

/// The fewest iterations that pay for looking at one element.
constexpr std::int64_t iterations_per_element = 8;

/// Of the elements that lie wholly within `bytes`, which are in the memory op's safe range.
Range range_of_elements(const Context& context, const MemoryOp& memory_op, const MemoryOpPlan& plan,
                        Range bytes) {
  const std::uint8_t* first = context.machine.memory.bytes().data() + plan.safe_range.physical_of(bytes.lo);
  const std::int64_t count = (bytes.hi + 1 - bytes.lo) / memory_op.element_size();
  if (count <= 0) return Range::of(memory_op.type);
  return with_host_type(memory_op.type, [&]<class Element>(Element element) {
    // A block at a time, which compilers vectorize.
    using Block = std::array<Element, 16 / sizeof element>;
    constexpr auto block_size = static_cast<std::int64_t>(Block().size());
    std::memcpy(&element, first, sizeof element);
    Block lo{};
    lo.fill(element);
    Block hi = lo;
    const auto take = [&](const Block& block) {
      for (std::size_t k = 0; k < block.size(); ++k) lo[k] = block[k] < lo[k] ? block[k] : lo[k];
      for (std::size_t k = 0; k < block.size(); ++k) hi[k] = block[k] > hi[k] ? block[k] : hi[k];
    };
    std::int64_t done = 0;
    for (Block block{}; done + block_size <= count; done += block_size) {
      std::memcpy(block.data(), first + done * sizeof element, sizeof block);
      take(block);
    }
    Range range = done == 0 ? Range::only(element) : Range{std::ranges::min(lo), std::ranges::max(hi)};
    for (; done < count; ++done)
      range = hull(range, Range::only(read_as(element, first + done * sizeof element)));
    return range;
  });
}

bool may_be_written(std::span<const MemoryOp> memory_ops, const Plan& plan, Range bytes) {
  for (std::size_t n = 0; n < memory_ops.size(); ++n) {
    if (memory_ops[n].writes && overlap(plan.memory_ops[n].touched, bytes)) return true;
  }
  return false;
}

}  // namespace

Range survey_load(const Context& context, std::span<const MemoryOp> memory_ops, const Plan& plan,
                  std::size_t n) {
  const CommandRun& run = context.run;
  const MemoryOp& memory_op = memory_ops[n];
  const MemoryOpPlan& place = plan.memory_ops[n];
  const Range any = Range::of(memory_op.type);
  if (memory_op.kind != MemoryOp::Kind::Span || memory_op.writes) return any;
  const int agen = memory_op.agen->number;
  const isa::Address start = place.base.at(run.agens[agen]);
  if (plan.key.moves[agen] == 0) {
    const Range bytes = Range::only(start) + memory_op.span(run.parameters);
    return place.safe_range.addresses.contains(bytes) ? range_of_elements(context, memory_op, place, bytes)
                                                      : any;
  }

  const int size = memory_op.element_size();
  Range bytes = place.touched;
  if (bytes.lo > bytes.hi ||
      std::cmp_greater((bytes.hi + 1 - bytes.lo) / size * iterations_per_element,
                       run.parameters.iterations()) ||
      std::ranges::any_of(run.increments[agen], [&](auto step) { return step % size != 0; }) ||
      may_be_written(memory_ops, plan, bytes)) {
    return any;
  }
  bytes.lo += (start - bytes.lo) & (size - 1);
  return range_of_elements(context, memory_op, place, bytes);
}

std::uint32_t bits_set_in_words(std::span<const std::uint8_t> lines) {
  using HalfLine [[gnu::vector_size(isa::line_bytes / 2)]] = std::uint32_t;
  HalfLine low{};
  HalfLine high{};
  for (std::size_t at = 0; at < lines.size(); at += isa::line_bytes) {
    HalfLine half;
    std::memcpy(&half, &lines[at], sizeof half);
    low |= half;
    std::memcpy(&half, &lines[at + sizeof half], sizeof half);
    high |= half;
  }
  low |= high;
  return low[0] | low[1] | low[2] | low[3];
}

}  // namespace vcop::emu::jit

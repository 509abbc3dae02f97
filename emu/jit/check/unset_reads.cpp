#include "emu/jit/check/unset_reads.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "emu/jit/loop_strides.hpp"

namespace vcop::emu::jit {
namespace {

/// With more rows than this, the test in the loop is as quick.
constexpr std::int64_t max_rows = 4096;

/// One loop's part in the addresses of a load, taken upwards.
struct Axis {
  std::int64_t stride = 0;
  std::int64_t trips = 1;
};

class MarkSearch {
 public:
  MarkSearch(const Context& context, const MemoryOp& load, const MemoryOpPlan& plan)
      : context_(context), load_(load), plan_(plan), examined_(plan.touched) {
    if (load.data && load.buffer->contains(plan.touched) && reads_whole_elements()) {
      examined_ = common(examined_, *load.data);
    }
  }

  bool finds_unset() const {
    if (!has_unset(examined_)) return false;
    return load_.kind != MemoryOp::Kind::Span || plan_.base.is_circular() || rows_have_unset();
  }

 private:
  /// Whether no element can lie partly in the slack.
  bool reads_whole_elements() const {
    const CommandRun& run = context_.run;
    std::int64_t bits = plan_.base.address | load_.data->lo | (load_.data->hi + 1);
    if (load_.agen) {
      bits |= run.agens[load_.agen->number];
      for (const std::int64_t increment : run.increments[load_.agen->number]) bits |= increment;
    }
    return bits % load_.element_size() == 0;
  }

  bool has_unset(Range addresses) const {
    const Range bytes = common(addresses, examined_);
    return bytes.lo <= bytes.hi &&
           std::memchr(&context_.machine.memory.marks()[plan_.safe_range.physical_of(bytes.lo)], 0,
                       bytes.hi + 1 - bytes.lo) != nullptr;
  }

  /// Looks only at the rows of consecutive bytes that the loops read, and not at the gaps between them.
  bool rows_have_unset() const {
    const CommandRun& run = context_.run;
    const Range travel = extent_of(run, load_.agen->number);
    if (!travel.fits(29)) return true;
    Range row = Range::only(plan_.base.address + travel.lo) + load_.span(run.parameters);
    if (!load_.pattern) row.hi -= load_.unused_bytes;

    const Strides strides = strides_of(run, load_.agen->number);
    std::array<Axis, isa::loop_count> axes;
    for (int loop = 0; loop < isa::loop_count; ++loop) {
      axes[loop] = {std::abs(static_cast<std::int64_t>(strides[loop])), run.parameters.trips(loop)};
    }
    std::ranges::sort(axes, {}, &Axis::stride);
    std::int64_t rows = 1;
    for (Axis& axis : axes) {
      if (axis.stride <= row.hi + 1 - row.lo) row.hi += axis.stride * (std::exchange(axis.trips, 1) - 1);
      rows *= axis.trips;
      if (rows > max_rows) return true;
    }
    return has_unset(row, axes);
  }

  bool has_unset(Range row, std::span<const Axis> axes) const {
    if (axes.empty()) return has_unset(row);
    for (std::int64_t n = 0; n < axes[0].trips; ++n) {
      if (has_unset({row.lo + n * axes[0].stride, row.hi + n * axes[0].stride}, axes.subspan(1))) return true;
    }
    return false;
  }

  const Context& context_;
  const MemoryOp& load_;
  const MemoryOpPlan& plan_;
  Range examined_;
};

}  // namespace

bool may_read_unset(const Context& context, const MemoryOp& load, const MemoryOpPlan& plan) {
  // A lookup that no buffer confines touches more than its safe range.
  return !plan.safe_range.addresses.contains(plan.touched) || MarkSearch(context, load, plan).finds_unset();
}

}  // namespace vcop::emu::jit

#include "isa/overlap.hpp"

#include <algorithm>
#include <cstdlib>

#include <fmt/format.h>

namespace vcop::isa {
namespace {

/// The steps that one descriptor may take, so that checking stays linear in a program's size.
constexpr std::int64_t overlap_effort = 1024;

/// The offsets first + i * strides[0] + j * strides[1]. The strides are not negative, and counts[1] is the
/// smaller.
struct Lattice {
  std::int64_t first = 0;
  std::array<std::int64_t, 2> strides{};
  std::array<std::int64_t, 2> counts{};

  Lattice(const Program& program, const Endpoint& end, const std::array<std::int64_t, 2>& rows)
      : first((program[end.buffer].is_local() ? program[end.buffer].address : 0) + end.offset), counts(rows) {
    for (int n = 0; n < 2; ++n) {
      strides[n] = std::abs(end.strides[n]);
      if (end.strides[n] < 0) first -= strides[n] * (counts[n] - 1);
    }
    if (counts[0] < counts[1]) {
      std::swap(counts[0], counts[1]);
      std::swap(strides[0], strides[1]);
    }
  }

  std::int64_t reach(int n) const { return strides[n] * (counts[n] - 1); }
  std::int64_t last() const { return first + reach(0) + reach(1); }

  /// Whether `distance` is less than `length` from i * strides[0], for some i below counts[0].
  bool line_is_near(std::int64_t distance, std::int64_t length) const {
    const std::int64_t guess = strides[0] == 0 ? 0 : distance / strides[0];
    return std::ranges::any_of(std::array{guess - 1, guess, guess + 1}, [&](std::int64_t i) {
      return std::abs(distance - std::clamp<std::int64_t>(i, 0, counts[0] - 1) * strides[0]) < length;
    });
  }
};

Overlap among_rows(const Lattice& rows, std::int64_t length) {
  for (int n = 0; n < 2; ++n) {
    if (rows.counts[n] > 1 && rows.strides[n] < length) return Overlap::Rows;
  }
  if (rows.strides[0] >= rows.reach(1) + length || rows.strides[1] >= rows.reach(0) + length) {
    return Overlap::None;
  }
  if (rows.counts[1] > overlap_effort) return Overlap::Unknown;
  for (std::int64_t j = 1; j < rows.counts[1]; ++j) {
    if (rows.line_is_near(j * rows.strides[1], length)) return Overlap::Rows;
  }
  return Overlap::None;
}

Overlap between_ends(const Lattice& source, const Lattice& target, std::int64_t length) {
  if (source.last() + length <= target.first || target.last() + length <= source.first) return Overlap::None;
  std::int64_t effort = 0;
  for (std::int64_t row = 0; row < target.counts[0] * target.counts[1]; ++row) {
    const std::int64_t at = target.first + row % target.counts[0] * target.strides[0] +
                            row / target.counts[0] * target.strides[1];
    for (std::int64_t j = 0; j < source.counts[1]; ++j) {
      if (++effort > overlap_effort) return Overlap::Unknown;
      if (source.line_is_near(at - source.first - j * source.strides[1], length)) return Overlap::Source;
    }
  }
  return Overlap::None;
}

}  // namespace

Overlap find_overlap(const Program& program, const Descriptor& descriptor) {
  if (descriptor.is_empty()) return Overlap::None;
  const Lattice target(program, descriptor.target, descriptor.counts);
  if (const Overlap found = among_rows(target, descriptor.length); found != Overlap::None) return found;

  const BufferId from = descriptor.source.buffer;
  const BufferId to = descriptor.target.buffer;
  const bool both_local = program[from].is_local() && program[to].is_local();
  if (!both_local && program.storage_of(from) != program.storage_of(to)) return Overlap::None;
  return between_ends({program, descriptor.source, descriptor.counts}, target, descriptor.length);
}

base::Diagnostic diagnose_overlap(const Program& program, const Descriptor& descriptor, base::Span span,
                                  Overlap overlap, base::Severity severity) {
  const std::string& target = program[descriptor.target.buffer].name;
  if (overlap == Overlap::Source) {
    return program.source.diagnose(
        "dma-overlap", severity, span,
        fmt::format("the rows written to '{}' overlap the rows that are read", target),
        {{"a transfer cannot work in place; copy through another buffer"}});
  }
  std::string strides = fmt::format("DST_STRIDE is {}", descriptor.target.strides[0]);
  if (descriptor.counts[1] > 1) {
    strides += fmt::format(" and DST_STRIDE2 is {}", descriptor.target.strides[1]);
  }
  return program.source.diagnose(
      "dma-overlap", severity, span, fmt::format("the rows written to '{}' overlap each other", target),
      {{fmt::format("each row has {} bytes, but {}", descriptor.length, strides)}});
}

}  // namespace vcop::isa

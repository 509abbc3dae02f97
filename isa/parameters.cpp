#include "isa/parameters.hpp"

#include <algorithm>
#include <limits>

#include <fmt/format.h>

namespace vcop::isa {

Parameters Parameters::from_block(std::span<const std::uint16_t> block) {
  Parameters parameters;
  std::ranges::copy(block, parameters.values.begin() + first_block_parameter);
  return parameters;
}

std::uint64_t Parameters::iterations() const {
  std::uint64_t product = 1;
  for (int loop = 0; loop < loop_count; ++loop) {
    if (__builtin_mul_overflow(product, trips(loop), &product)) {
      return std::numeric_limits<std::uint64_t>::max();
    }
  }
  return product;
}

std::string Scale::multiply_problem() const {
  if (mode == Rounding::None) return {};
  if (mode == Rounding::ShiftLeft) {
    return shift == 1 ? "" : fmt::format("a multiplier can shift left only by 1, not by {}", shift);
  }
  if (shift == 8 || shift == 15 || shift == 16) return {};
  return fmt::format("a multiplier can round or truncate only by 8, 15 or 16, not by {}", shift);
}

int RoundSat::bound_count() const {
  switch (saturation) {
    case Saturation::Symmetric:
    case Saturation::Asymmetric: return 1;
    case Saturation::Symmetric32:
    case Saturation::Asymmetric32: return 2;
    case Saturation::FourParameter: return 4;
    case Saturation::None: break;
  }
  return 0;
}

std::string RoundSat::problem() const {
  if (scale.mode == Rounding::ShiftLeft) return "rounding mode 3 does not exist; the modes are 0 to 2";
  if (saturation != Saturation::None && bound_count() == 0) {
    return fmt::format("saturation mode {} does not exist; the modes are 0 to 5",
                       static_cast<int>(saturation));
  }
  const int count = bound_count();
  if (count == 2 && !first_bound.is_even()) {
    return fmt::format("a 32-bit bound must start at an even parameter, not at P{}", first_bound.number);
  }
  if (first_bound.number + count > parameter_count) {
    return fmt::format("{} bounds from P{} run past P63", count, first_bound.number);
  }
  return {};
}

Bounds RoundSat::bounds(const Parameters& parameters, base::ElementType type) const {
  const base::ElementType half = is_signed(type) ? base::ElementType::S16 : base::ElementType::U16;
  const base::ElementType word = is_signed(type) ? base::ElementType::S32 : base::ElementType::U32;
  const auto bound = [&](int n) { return parameters.read(PReg(first_bound.number + n), half); };
  if (saturation == Saturation::FourParameter) {
    return {.lo = bound(2), .lo_set = bound(3), .hi = bound(0), .hi_set = bound(1)};
  }
  const std::int64_t hi = bound_count() == 2 ? parameters.read(first_bound, word) : bound(0);
  const bool symmetric = saturation == Saturation::Symmetric || saturation == Saturation::Symmetric32;
  const std::int64_t lo = !is_signed(type) ? 0 : symmetric ? -hi : -hi - 1;
  return {.lo = lo, .lo_set = lo, .hi = hi, .hi_set = hi};
}

std::string to_text(Scale scale) {
  switch (scale.mode) {
    case Rounding::Round: return fmt::format("round({})", scale.shift);
    case Rounding::Truncate: return fmt::format("trunc({})", scale.shift);
    case Rounding::ShiftLeft: return fmt::format("shl({})", scale.shift);
    case Rounding::None: break;
  }
  return {};
}

std::string to_text(RoundSat word, const Parameters& parameters, base::ElementType type) {
  std::string text = to_text(word.scale);
  if (word.saturation == Saturation::None) return text;
  if (!text.empty()) text += ' ';
  const Bounds b = word.bounds(parameters, type);
  if (b.lo == b.lo_set && b.hi == b.hi_set) return text + fmt::format("sat({}, {})", b.lo, b.hi);
  return text + fmt::format("sat({}, {}, {}, {})", b.lo, b.lo_set, b.hi, b.hi_set);
}

}  // namespace vcop::isa

// What one call of a kernel does with its pointers, found by evaluating its formulas before any pointer has a
// place.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "driver/reach.hpp"
#include "isa/kernel.hpp"
#include "link/call.hpp"

namespace vcop::driver {

/// Every pointer stands here during the survey: on the boundary of any ring, and in the middle of the
/// addresses.
inline constexpr isa::Address survey_address = 0x80000;

/// One statement's accesses, or one read by the scalar core.
struct PointerUse {
  std::optional<AddressRange> reach;  ///< counted from the pointer; none if it depends on data
  bool is_store = false;
  bool may_fall_short = false;  ///< whether a predicate or an early exit may keep it from reaching so far
  base::Span span{};
};

/// A vector pointer, or one item of a list of them.
struct SurveyedPointer {
  std::size_t parameter = 0;
  std::optional<std::int64_t> item{};
  std::vector<PointerUse> uses{};
  std::int64_t alignment = isa::line_bytes;  ///< more for a ring
  bool holds_bins = false;

  bool is_written() const { return std::ranges::any_of(uses, &PointerUse::is_store); }
};

/// A run of a command, for the cycle model. It stands for `weight` runs.
struct SampleRun {
  const isa::Command* command = nullptr;
  isa::Parameters parameters{};
  std::map<int, std::size_t>
      bases{};  ///< for the first parameter of each base, its place in Survey::pointers
  std::int64_t weight = 1;
};

struct Survey {
  std::vector<SurveyedPointer>
      pointers;  ///< the plain ones in order, and then the items of lists as they are met
  std::vector<SampleRun> runs;
  std::int64_t block_bytes = 0;
  std::vector<std::int64_t> items_read;  ///< for each parameter, how long a list must be
};

/// The survey refers to `kernel`. Throws base::Error for arguments that the kernel cannot take.
Survey survey_call(const isa::Kernel& kernel, std::span<const link::Argument> arguments);

}  // namespace vcop::driver

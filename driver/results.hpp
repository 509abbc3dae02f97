// What a run has left behind, read and compared by name. Failures throw base::Error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "emu/sequencer.hpp"
#include "io/compare.hpp"
#include "io/compare_rows.hpp"
#include "io/data.hpp"

namespace vcop::driver {

/// A result is named by its buffer, or else by this and its buffer.
inline constexpr std::string_view probe_prefix = "probe.";

inline std::string probe_name(const std::string& buffer) { return std::string(probe_prefix) + buffer; }

/// What a result's name stands for.
struct ResultId {
  isa::BufferId buffer{};
  bool is_probe = false;
};

ResultId find_result(const isa::Program& program, std::string_view name);

/// The most that the result can hold, where that is known before the run.
base::Shape result_shape(const isa::Program& program, ResultId id);

/// Has a run that has not begun record the probes among `names`.
void add_probes(emu::Sequencer& run, std::span<const std::string> names);

io::Array read_result(const emu::Sequencer& run, ResultId id);

/// The warning `unset-result` for each of `names` that is a buffer in which nothing is set.
base::Diagnostics warn_of_unset_results(const emu::Sequencer& run, std::span<const std::string> names);

/// What counts as a match.
struct Criterion {
  std::uint64_t tolerance = 0;
  bool unordered = false;  ///< the rows may come in any order, and must be exact
};

/// A result beside what was expected of it.
struct Verdict {
  io::Array actual;
  io::Array expected{};
  io::Comparison comparison{};              ///< of what both have, if they are lists whose sizes differ
  std::optional<io::RowComparison> rows{};  ///< in its place, for an unordered comparison

  bool matches() const {
    return rows ? rows->matches() : actual.size() == expected.size() && comparison.matches();
  }
  /// "3 of 64 elements differ, by at most 9"
  std::string summary() const;
  /// A line for each of the first few differences, and "..." if there are more.
  std::vector<std::string> details() const;
  /// The flat index in `actual` of the first element that differs, or that starts an extra row.
  std::optional<std::size_t> first_wrong() const;
};

Verdict compare(const emu::Sequencer& run, ResultId id, io::Data expected, Criterion criterion = {});

}  // namespace vcop::driver

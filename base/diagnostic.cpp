#include "base/diagnostic.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <numeric>

namespace vcop::isa {
namespace {

constexpr auto warning_names = std::to_array<std::string_view>(
    {"unset-agen", "unset-param", "loop-end-operand", "unset-register", "load-clobbered", "dma-stride",
     "over-read", "uninit-bins", "wide-access", "bank-conflict", "uninit-read", "stale-read",
     "multiply-range", "overflow", "store-wrap", "bin-saturated", "dma-align"});
static_assert(warning_names.size() == static_cast<std::size_t>(Warning::DmaAlign) + 1);

/// Insertions, deletions, replacements and swaps of neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto same = [&](std::size_t i, std::size_t j) { return same_letter(a[i - 1], b[j - 1]); };
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  std::vector<std::size_t> two_above = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    std::swap(two_above, above);
    std::swap(above, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) row[j] = std::min(row[j], two_above[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

bool has_errors(const Diagnostics& diagnostics) {
  return std::ranges::any_of(diagnostics,
                             [](const Diagnostic& d) { return d.severity != Severity::Warning; });
}

std::span<const std::string_view> warnings() { return warning_names; }

std::string_view name(Warning warning) { return warning_names[static_cast<std::size_t>(warning)]; }

std::optional<Warning> find_warning(std::string_view name) {
  const auto* found = std::ranges::find(warning_names, name);
  if (found == warning_names.end()) return std::nullopt;
  return static_cast<Warning>(found - warning_names.begin());
}

bool same_letter(char a, char b) {
  return std::tolower(static_cast<unsigned char>(a)) == std::tolower(static_cast<unsigned char>(b));
}

std::optional<std::string> closest_word(std::string_view word, std::span<const std::string> candidates) {
  constexpr std::size_t longest_word = 64;
  if (word.size() > longest_word) return std::nullopt;
  std::optional<std::string> best;
  std::size_t to_beat = std::max<std::size_t>(word.size() / 3, 1) + 1;
  for (const std::string& candidate : candidates) {
    if (std::max(candidate.size(), word.size()) - std::min(candidate.size(), word.size()) >= to_beat) {
      continue;
    }
    const std::size_t distance = edit_distance(word, candidate);
    if (distance < to_beat && distance < word.size()) {
      to_beat = distance;
      best = candidate;
    }
  }
  return best;
}

}  // namespace vcop::isa

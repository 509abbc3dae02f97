#include "io/compare_rows.hpp"

#include <algorithm>
#include <numeric>
#include <span>

#include <fmt/format.h>

#include "base/words.hpp"

namespace vcop::io {
namespace {

constexpr std::size_t most_rows_shown = 5;
constexpr std::size_t most_values_shown = 16;

/// An array's rows, and their numbers in sorted order. Equal rows keep their own order.
struct SortedRows {
  std::vector<std::int64_t> values;
  std::size_t width;
  std::vector<std::size_t> order;

  explicit SortedRows(const Array& array)
      : values(array.values()),
        width(base::element_count({array.shape().begin() + 1, array.shape().end()})),
        order(array.shape()[0]) {
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::ranges::lexicographical_compare,
                             [this](std::size_t n) { return row(n); });
  }

  std::span<const std::int64_t> row(std::size_t number) const {
    return std::span(values).subspan(number * width, width);
  }
};

RowComparison::Surplus surplus(const SortedRows& rows, const SortedRows& other) {
  std::vector<std::size_t> numbers;
  std::ranges::set_difference(
      rows.order, other.order, std::back_inserter(numbers), std::ranges::lexicographical_compare,
      [&](std::size_t n) { return rows.row(n); }, [&](std::size_t n) { return other.row(n); });
  std::ranges::sort(numbers);
  RowComparison::Surplus found{numbers.size(), {}};
  for (const std::size_t number : std::span(numbers).first(std::min(numbers.size(), most_rows_shown))) {
    found.first.push_back({number, {rows.row(number).begin(), rows.row(number).end()}});
  }
  return found;
}

std::string row_text(const RowComparison::Row& row) {
  const auto shown = static_cast<std::ptrdiff_t>(std::min(row.values.size(), most_values_shown));
  std::string text = base::format_shape({row.values.begin(), row.values.begin() + shown});
  if (row.values.size() > most_values_shown) text.insert(text.size() - 1, ", ...");
  return text;
}

}  // namespace

std::string RowComparison::summary() const {
  const auto verb = [](const Surplus& rows) { return rows.count == 1 ? "is" : "are"; };
  return fmt::format("{} {} missing, and {} {} extra",
                     base::counted(static_cast<std::int64_t>(missing.count), "row"), verb(missing),
                     extra.count, verb(extra));
}

std::vector<std::string> RowComparison::details() const {
  std::vector<std::string> lines;
  lines.reserve(missing.first.size() + extra.first.size());
  for (const Row& row : missing.first) {
    lines.push_back(fmt::format("missing: {}, which is row {} of those expected", row_text(row), row.index));
  }
  if (missing.count > missing.first.size()) lines.emplace_back("...");
  for (const Row& row : extra.first) {
    lines.push_back(fmt::format("extra: {}, at row {}", row_text(row), row.index));
  }
  if (extra.count > extra.first.size()) lines.emplace_back("...");
  return lines;
}

RowComparison compare_rows(const Array& actual, const Array& expected) {
  const SortedRows have(actual);
  const SortedRows want(expected);
  return {.missing = surplus(want, have), .extra = surplus(have, want)};
}

}  // namespace vcop::io

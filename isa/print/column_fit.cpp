#include "isa/print/column_fit.hpp"

#include <cstddef>
#include <cstdlib>
#include <utility>

#include <fmt/format.h>

namespace vcop::isa::print {
namespace {

/// A counter of more than one value, and how far apart its values lie in the table.
struct Axis {
  std::string name;
  std::size_t count = 0;
  std::size_t stride = 0;

  std::size_t at(std::size_t index) const { return index / stride % count; }
};

/// The counters that the values depend on, outermost first.
std::vector<Axis> live_axes(std::span<const std::int64_t> values, std::span<const TileCounter> counters) {
  std::vector<Axis> axes;
  std::size_t stride = values.size();
  for (const TileCounter& counter : counters) {
    stride /= counter.count;
    const Axis axis{counter.name, static_cast<std::size_t>(counter.count), stride};
    for (std::size_t n = 0; n < values.size(); ++n) {
      if (values[n] == values[n - axis.at(n) * stride]) continue;
      axes.push_back(axis);
      break;
    }
  }
  return axes;
}

/// Whether each axis adds its own amount, whatever the others are.
bool is_sum(std::span<const std::int64_t> values, const std::vector<Axis>& axes) {
  for (std::size_t n = 0; n < values.size(); ++n) {
    std::int64_t sum = values[0];
    for (const Axis& axis : axes) sum += values[axis.at(n) * axis.stride] - values[0];
    if (sum != values[n]) return false;
  }
  return true;
}

void add_term(std::string& sum, const std::string& term, bool negative = false) {
  sum += sum.empty() ? (negative ? "-" : "") : (negative ? " - " : " + ");
  sum += term;
}

void add_multiple(std::string& sum, const std::string& name, std::int64_t factor) {
  const std::int64_t size = std::abs(factor);
  if (size != 0) add_term(sum, size == 1 ? name : fmt::format("{} * {}", name, size), factor < 0);
}

/// How many values from the start rise evenly.
std::size_t even_run(const std::vector<std::int64_t>& line) {
  std::size_t n = 2;
  while (n < line.size() && line[n] - line[n - 1] == line[1] - line[0]) ++n;
  return n;
}

/// Adds one axis's share. `constant` becomes 0 if the term takes it in.
void add_axis(std::string& sum, std::int64_t& constant, const Axis& axis,
              std::span<const std::int64_t> values) {
  std::vector<std::int64_t> line(axis.count);
  for (std::size_t n = 0; n < axis.count; ++n) line[n] = values[n * axis.stride] - values[0];
  const std::size_t even = even_run(line);
  const std::int64_t step = line[1];
  if (even == line.size()) return add_multiple(sum, axis.name, step);

  const std::int64_t taken = std::exchange(constant, 0);
  if (even + 1 == line.size() && (step == 0 || even > 2)) {  // only the last tile is different
    add_multiple(sum, axis.name, step);
    const std::int64_t last = line.back() - step * static_cast<std::int64_t>(even);
    return add_term(sum, fmt::format("({} == {} ? {} : {})", axis.name, even, taken + last, taken));
  }
  for (std::int64_t& value : line) value += taken;
  add_term(sum, fmt::format("pick({}, {})", axis.name, braced(line)));
}

std::string table_of(std::span<const std::int64_t> values, const std::vector<Axis>& axes) {
  std::size_t size = 1;
  for (const Axis& axis : axes) size *= axis.count;
  std::vector<std::int64_t> table(size);
  for (std::size_t n = 0; n < values.size(); ++n) {
    std::size_t place = 0;
    for (const Axis& axis : axes) place = place * axis.count + axis.at(n);
    table[place] = values[n];
  }
  std::string index;
  for (const Axis& axis : axes) add_multiple(index, axis.name, static_cast<std::int64_t>(size /= axis.count));
  return fmt::format("pick({}, {})", index, braced(table));
}

}  // namespace

std::vector<TileCounter> counters_of(const TileBlock* block) {
  return block != nullptr && block->tile_count() > 0 ? block->counters : std::vector<TileCounter>();
}

std::string fitted_expression(std::span<const std::int64_t> values, std::span<const TileCounter> counters,
                              std::string origin) {
  std::string sum = std::move(origin);
  const std::vector<Axis> axes = live_axes(values, counters);
  if (!is_sum(values, axes)) {
    add_term(sum, table_of(values, axes));
    return sum;
  }
  std::int64_t constant = values[0];
  for (const Axis& axis : axes) add_axis(sum, constant, axis, values);
  if (constant != 0 || sum.empty()) add_term(sum, std::to_string(std::abs(constant)), constant < 0);
  return sum;
}

std::string braced(std::span<const std::int64_t> values) {
  constexpr std::size_t per_line = 16;
  std::string text = "{";
  for (std::size_t n = 0; n < values.size(); ++n) {
    if (n > 0) text += ',';
    text += values.size() > per_line && n % per_line == 0 ? "\n    " : n > 0 ? " " : "";
    text += std::to_string(values[n]);
  }
  return text + "}";
}

std::string joined(const std::vector<std::string>& parts) {
  std::string text;
  for (const std::string& part : parts) text += (text.empty() || part.empty() ? "" : ", ") + part;
  return text;
}

}  // namespace vcop::isa::print

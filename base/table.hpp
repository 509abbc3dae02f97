// Tables of facts about an enumeration: one row for each of its values, which the row names in its `id`.
#pragma once

#include <array>
#include <cstddef>
#include <stdexcept>

namespace vcop::base {

/// Makes a table. It does not compile unless each row stands where row() will look for it.
template <class Row, std::size_t Count>
consteval std::array<Row, Count> table(const Row (&rows)[Count]) {
  for (std::size_t n = 0; n < Count; ++n) {
    if (static_cast<std::size_t>(rows[n].id) != n) throw std::logic_error("a row is out of place");
  }
  return std::to_array(rows);
}

template <class Row, std::size_t Count>
constexpr const Row& row(const std::array<Row, Count>& rows, decltype(Row::id) id) {
  return rows[static_cast<std::size_t>(id)];
}

}  // namespace vcop::base

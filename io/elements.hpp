// An array's elements in their own type, for loops that the compiler can vectorise.
#pragma once

#include <cstdint>
#include <span>
#include <type_traits>

#include "io/array.hpp"

namespace vcop::io {

/// `T` must be the array's type.
template <class T, class AnyArray>
auto elements_of(AnyArray& array) {
  using Element = std::conditional_t<std::is_const_v<AnyArray>, const T, T>;
  return std::span(reinterpret_cast<Element*>(array.bytes().data()), array.size());
}

/// Calls `visit` with a span of the elements.
template <class AnyArray, class Visit>
auto visit_elements(AnyArray& array, const Visit& visit) {
  switch (array.type()) {
    case base::ElementType::S8: return visit(elements_of<std::int8_t>(array));
    case base::ElementType::U8: return visit(elements_of<std::uint8_t>(array));
    case base::ElementType::S16: return visit(elements_of<std::int16_t>(array));
    case base::ElementType::U16: return visit(elements_of<std::uint16_t>(array));
    case base::ElementType::S32: return visit(elements_of<std::int32_t>(array));
    case base::ElementType::U32: return visit(elements_of<std::uint32_t>(array));
    case base::ElementType::S64: break;
  }
  return visit(elements_of<std::int64_t>(array));
}

}  // namespace vcop::io

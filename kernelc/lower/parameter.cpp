#include "kernelc/lower/parameter.hpp"

#include <algorithm>
#include <string_view>

#include <fmt/format.h>

namespace vcop::kernelc {
namespace {

using base::ElementType;

/// The type whose name in <stdint.h> is `stem` and "_t".
std::optional<ElementType> find_sized_type(std::string_view stem) {
  for (const ElementType type : base::machine_types) {
    if (stem == fmt::format("{}int{}", is_signed(type) ? "" : "u", 8 * size_of(type))) return type;
  }
  return std::nullopt;
}

}  // namespace

std::optional<ScalarType> find_scalar_type(std::span<const std::string> words) {
  if (words[0] == "bool") return ScalarType{.element = ElementType::U8, .is_bool = true};
  if (words[0] == "size_t") return ScalarType{.element = ElementType::U32, .is_long = true};
  if (words[0].ends_with("_t")) {
    const std::optional<ElementType> type =
        find_sized_type(std::string_view(words[0]).substr(0, words[0].size() - 2));
    return type ? std::optional(ScalarType{*type}) : std::nullopt;
  }
  const auto count = [&](std::string_view word) { return std::ranges::count(words, word); };
  const auto signs = count("signed") + count("unsigned");
  const auto sizes = count("char") + count("short") + count("long");
  if (signs > 1 || sizes > 1 || count("int") + count("char") > 1 ||
      signs + sizes + count("int") != std::ssize(words)) {
    return std::nullopt;
  }
  const int bits = count("char") == 1 ? 8 : count("short") == 1 ? 16 : 32;
  return ScalarType{
      .element = *find_sized_type(fmt::format("{}int{}", count("unsigned") == 1 ? "u" : "", bits)),
      .is_long = count("long") == 1};
}

Parameter classify(const ast::Parameter& parameter) {
  using enum isa::KernelParameter::Kind;
  Parameter result{{.name = parameter.name.text,
                    .kind = Opaque,
                    .declaration = parameter.declaration,
                    .span = parameter.name.span}};
  const int depth = parameter.stars + (parameter.extents.empty() ? 0 : 1);
  const bool has_rows = parameter.extents.size() > 1;

  std::string_view word = parameter.type[0];
  if (constexpr std::string_view prefix = "__vptr_", suffix = "_arr"; word.starts_with(prefix)) {
    word.remove_prefix(prefix.size());
    const bool is_list = word.ends_with(suffix);
    if (is_list) word.remove_suffix(suffix.size());
    const std::optional<ElementType> type = find_sized_type(word);
    const int lists = depth + (is_list ? 1 : 0);
    if (!type || lists > 1) return result;
    result.declared.kind = Pointer;
    result.declared.type = *type;
    result.declared.list_depth = lists;
  } else if (const std::optional<ScalarType> type = find_scalar_type(parameter.type);
             type && depth <= (has_rows ? 1 : 2)) {
    result.declared.kind = Scalar;
    result.declared.type = type->element;
    result.declared.list_depth = depth;
    result.scalar = *type;
  }
  return result;
}

}  // namespace vcop::kernelc

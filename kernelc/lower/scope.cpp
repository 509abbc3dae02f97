#include "kernelc/lower/scope.hpp"

#include <algorithm>
#include <utility>

#include "base/reporter.hpp"
#include "base/words.hpp"

namespace vcop::kernelc {
namespace {

// clang-format off
constexpr auto reserved_names = std::to_array<std::string_view>({
    "CIRC_16K", "CIRC_1K", "CIRC_2K", "CIRC_32K", "CIRC_4K", "CIRC_8K", "_COLLATE", "_EXPAND", "_HISTOGRAM",
    "_LOOKUP", "abs", "addsub", "apply_sign", "binlog", "circ2", "collate", "count_bits", "deinterleave",
    "deinterleave2", "deinterleave_bits", "dist", "ds2", "expand", "hi", "hist_update", "interleave",
    "interleave2", "interleave4", "interleave_bits", "jus16", "last", "leading_bit", "lookup", "max", "maxf",
    "min", "minf", "minmax", "nbits", "npt", "offset_np1", "onept", "p_scatter", "pack", "predicate", "print",
    "reverse_bits", "round", "s_scatter", "saturate", "select", "skip", "swap", "table_npt", "table_skip",
    "transpose_bits", "truncate", "unpack", "us2", "weight_load"});
// clang-format on
static_assert(std::ranges::is_sorted(reserved_names));

std::optional<isa::VReg> register_called(std::string_view name) {
  if (name.size() > 3 || !name.starts_with('V')) return std::nullopt;
  for (int number = 0; number < isa::vector_count; ++number) {
    if (name.substr(1) == std::to_string(number)) return isa::VReg(number);
  }
  return std::nullopt;
}

}  // namespace

void check_not_reserved(const ast::Identifier& name) {
  if (!std::ranges::binary_search(reserved_names, name.text)) return;
  base::fail("reserved-name", name.span, "Kernel-C reserves the name '{}'; choose another", name.text);
}

void Scope::close() {
  for (const std::string& name : levels_.back()) symbols_[name].pop_back();
  levels_.pop_back();
}

void Scope::declare(const ast::Identifier& name, Symbol::Kind kind, std::uint32_t index) {
  if (register_called(name.text)) {
    base::fail("reserved-name", name.span, "'{}' is a vector register; choose another name", name.text);
  }
  std::vector<Symbol>& hidden = symbols_[name.text];
  const std::size_t level = levels_.size() - 1;
  if (!hidden.empty() && hidden.back().level == level) {
    throw base::Error("duplicate-name", name.span,
                      fmt::format("'{}' is already declared in this scope", name.text),
                      {{"it is declared here", hidden.back().span}});
  }
  hidden.push_back({kind, index, level, name.span});
  levels_.back().push_back(name.text);
  // The name is declared even if it is reserved, so that its uses are no further errors.
  check_not_reserved(name);
}

ir::VectorId Scope::declare_vector(const ast::Identifier& name) {
  if (const std::optional<isa::VReg> number = register_called(name.text)) {
    return named_register(*number, name.text, name.span);
  }
  const ir::VectorId id = add_spare_vector(name.text, name.span);
  declare(name, Symbol::Kind::Vector, id);
  return id;
}

ir::VectorId Scope::add_spare_vector(std::string name, base::Span span) {
  vectors_.push_back({std::move(name), span});
  return static_cast<ir::VectorId>(vectors_.size() - 1);
}

std::optional<Symbol> Scope::find(const ast::Expression& name) {
  if (name.kind != ast::Expression::Kind::Name) return std::nullopt;
  const auto found = symbols_.find(name.text);
  if (found != symbols_.end() && !found->second.empty()) return found->second.back();
  const std::optional<isa::VReg> number = register_called(name.text);
  if (!number) return std::nullopt;
  return Symbol{Symbol::Kind::Vector, named_register(*number, name.text, name.span)};
}

bool Scope::is(const ast::Expression& name, Symbol::Kind kind) {
  const std::optional<Symbol> symbol = find(name);
  return symbol && symbol->kind == kind;
}

bool Scope::mentions(const ast::Expression& expression, Symbol::Kind kind) {
  if (expression.kind == ast::Expression::Kind::Sizeof) return false;
  return is(expression, kind) ||
         std::ranges::any_of(expression.operands,
                             [&](const ast::Expression& operand) { return mentions(operand, kind); });
}

ir::VectorId Scope::vector(const ast::Expression& name, std::string_view role) {
  const std::optional<Symbol> symbol = find(name);
  if (symbol && symbol->kind == Symbol::Kind::Vector) return symbol->index;
  if (!symbol && name.kind == ast::Expression::Kind::Name && name.text != "VCOP_SIMD_WIDTH") {
    fail_unknown(name);
  }
  throw base::Error("operand", name.span,
                    fmt::format("{} is a vector's name, and {} is not one", role, ast::quote(name)),
                    {"give the value to a vector first, in a statement of its own"});
}

void Scope::fail_unknown(const ast::Expression& name) {
  if (is_incomplete_ || std::ranges::find(reported_, name.text) != reported_.end()) throw base::FollowOn{};
  reported_.push_back(name.text);
  if (symbols_.contains(name.text)) {
    throw base::Error("unknown-name", name.span, fmt::format("'{}' is no longer in scope", name.text),
                      {"a name lasts to the closing brace of the block that declares it"});
  }
  std::vector<std::string> candidates{"VCOP_SIMD_WIDTH"};
  for (const std::vector<std::string>& level : levels_) {
    candidates.insert(candidates.end(), level.begin(), level.end());
  }
  base::fail("unknown-name", name.span, "{} is not declared{}", base::quote(name.text),
             base::suggestion(name.text, candidates));
}

ir::VectorId Scope::named_register(isa::VReg number, const std::string& name, base::Span span) {
  std::optional<ir::VectorId>& id = registers_[number.number];
  if (!id) {
    id = static_cast<ir::VectorId>(vectors_.size());
    vectors_.push_back({name, span, number});
  }
  return *id;
}

}  // namespace vcop::kernelc

#include "asm/symbols.hpp"

#include <algorithm>

#include "base/reporter.hpp"
#include "base/words.hpp"

namespace vcop::assembler {
namespace {

/// Among more names than this, looking for a near one costs more than it is worth.
constexpr std::size_t max_names_to_search = 20'000;

}  // namespace

void check_not_register(std::string_view name, base::Span span) {
  if (isa::is_register_name(name)) {
    base::fail("reserved-name", span, "{} is the name of a register; choose another", base::quote(name));
  }
}

std::string_view describe(Symbol::Kind kind) {
  switch (kind) {
    case Symbol::Kind::Constant: return "a constant";
    case Symbol::Kind::Argument: return "an argument";
    case Symbol::Kind::Counter: return "a counter";
    case Symbol::Kind::List: return "a list";
    case Symbol::Kind::Buffer: return "a buffer";
    case Symbol::Kind::Register: return "a register";
    case Symbol::Kind::Label: return "a label";
    case Symbol::Kind::Macro: return "a macro";
    case Symbol::Kind::Pending:
    case Symbol::Kind::Expired:
    case Symbol::Kind::Broken: break;
  }
  return "a name";
}

Symbol& Symbols::declare(std::string_view name, base::Span span) {
  check_not_register(name, span);
  const auto [place, is_new] = symbols_.try_emplace(std::string(name));
  Symbol& symbol = place->second;
  if (!is_new && symbol.kind != Symbol::Kind::Expired) {
    if (symbol.kind == Symbol::Kind::Broken) throw base::FollowOn{};
    throw base::Error{"duplicate-name",
                      span,
                      fmt::format("{} is already {}", base::quote(name), describe(symbol.kind)),
                      {{"it is defined here", symbol.span}}};
  }
  symbol = {.span = span};
  return symbol;
}

void Symbols::note_broken(std::string_view name, base::Span span) {
  if (isa::is_register_name(name)) return;
  Symbol& symbol = symbols_[std::string(name)];
  if (symbol.kind == Symbol::Kind::Pending || symbol.kind == Symbol::Kind::Expired) {
    symbol = {.kind = Symbol::Kind::Broken, .span = span};
  }
}

Symbol* Symbols::find(std::string_view name) {
  const auto found = symbols_.find(name);
  return found == symbols_.end() ? nullptr : &found->second;
}

const Symbol& Symbols::get(std::string_view name, base::Span span,
                           std::initializer_list<Symbol::Kind> wanted) {
  const Symbol* symbol = find(name);
  if (symbol == nullptr) {
    if (lost_lines_) throw base::FollowOn{};
    base::fail("unknown-name", span, "{} is not defined{}", base::quote(name),
               base::suggestion(name, names(wanted)));
  }
  if (symbol->kind == Symbol::Kind::Expired) {
    throw base::Error{
        "unknown-name",
        span,
        fmt::format("{} has no value here", base::quote(name)),
        {{"it lasts only as long as the .rept, .tiles or repeat that it depends on", symbol->span}}};
  }
  if (symbol->kind == Symbol::Kind::Broken) throw base::FollowOn{};
  if (symbol->kind == Symbol::Kind::Pending) {
    base::fail("unknown-name", span, "{} is used in its own definition", base::quote(name));
  }
  return *symbol;
}

std::vector<std::string> Symbols::names(std::initializer_list<Symbol::Kind> kinds) const {
  std::vector<std::string> found;
  if (symbols_.size() > max_names_to_search) return found;
  for (const auto& [name, symbol] : symbols_) {
    if (std::ranges::count(kinds, symbol.kind) != 0) found.push_back(name);
  }
  std::ranges::sort(found);
  return found;
}

void Symbols::tie(Symbol& symbol) {
  const isa::Dependencies dependencies = symbol.value.dependencies();
  if ((dependencies & isa::on_repeat) != 0) {
    tied_to_repeat_.push_back(&symbol);
  } else if ((dependencies & isa::on_tile) != 0) {
    tied_to_tiles_.push_back(&symbol);
  }
}

void Symbols::expire(isa::Dependencies over) {
  std::vector<Symbol*>& tied = over == isa::on_repeat ? tied_to_repeat_ : tied_to_tiles_;
  for (Symbol* symbol : tied) {
    if (symbol->value.depends_on(over)) {
      *symbol = {.kind = Symbol::Kind::Expired, .span = symbol->span};
    }
  }
  tied.clear();
}

void Symbols::name_register(std::string_view name, isa::VReg target, base::Span span) {
  Symbol* symbol = find(name);
  if (symbol == nullptr || (symbol->kind != Symbol::Kind::Register && symbol->kind != Symbol::Kind::Broken)) {
    symbol = &declare(name, span);
  }
  std::ranges::replace(register_names_, name, std::string());
  *symbol = {.kind = Symbol::Kind::Register, .index = target.number, .span = span};
  register_names_[target.number] = name;
}

}  // namespace vcop::assembler

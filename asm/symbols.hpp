// The one namespace of the user's names.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "isa/formula.hpp"
#include "isa/register_word.hpp"

namespace vcop::assembler {

struct Symbol {
  enum class Kind : std::uint8_t {
    Constant,
    Argument,
    Counter,  ///< of `.rept` or `.tiles`
    List,     ///< a `.const` in braces
    Buffer,
    Register,
    Label,
    Macro,
    Pending,  ///< its definition is being read
    Expired,  ///< its block or its repeat is over, and the name is free again
    Broken,   ///< its definition failed
  };

  Kind kind = Kind::Pending;
  std::uint32_t index = 0;  ///< which buffer, register, command or macro
  isa::Formula value{};     ///< of a constant, an argument or a counter; a buffer's base
  base::Span span{};
  std::vector<isa::Formula> items{};  ///< of a list

  bool is_number() const { return kind == Kind::Constant || kind == Kind::Argument || kind == Kind::Counter; }
};

/// "a buffer"
std::string_view describe(Symbol::Kind kind);

class Symbols {
 public:
  /// Claims a name, or throws base::Error. The symbol is Pending until the caller fills it in.
  Symbol& declare(std::string_view name, base::Span span);
  /// Marks the name of a failed declaration, unless it belongs to something else.
  void note_broken(std::string_view name, base::Span span);
  Symbol* find(std::string_view name);
  /// Throws base::Error if the name is unknown, and suggests one of the `wanted` kinds.
  const Symbol& get(std::string_view name, base::Span span, std::initializer_list<Symbol::Kind> wanted);
  std::vector<std::string> names(std::initializer_list<Symbol::Kind> kinds) const;

  /// Makes a symbol last only as long as what its value depends on.
  void tie(Symbol& symbol);
  void expire(isa::Dependencies over);

  /// Lines were skipped after an error, so an unknown name is no longer news.
  void note_lost_lines() { lost_lines_ = true; }
  bool lost_lines() const { return lost_lines_; }

  void name_register(std::string_view name, isa::VReg target, base::Span span);
  /// A register's latest name; empty if it has none.
  const std::string& name_of(isa::VReg target) const { return register_names_[target.number]; }

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  std::unordered_map<std::string, Symbol, Hash, std::equal_to<>> symbols_;
  std::vector<Symbol*> tied_to_tiles_;
  std::vector<Symbol*> tied_to_repeat_;
  std::array<std::string, isa::vector_count> register_names_;
  bool lost_lines_ = false;
};

/// Throws base::Error if the name is a register's.
void check_not_register(std::string_view name, base::Span span);

}  // namespace vcop::assembler

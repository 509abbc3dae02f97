// The order in which lines are read: includes, macros, `.rept` and `.if`.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "asm/statements/operands.hpp"

namespace vcop::assembler {

/// For `.if`, `.endr` and their like, after a label or out of a macro's argument.
[[noreturn]] void reject_hidden_block_word(const Operands& operands);

class MacroExpander {
 public:
  MacroExpander(const StatementIndex& main, Context& context);

  /// The next statement; none at the end. Throws base::Error at a limit.
  std::optional<Line> next();

  // The directives. If one of them fails, its block is skipped.
  void include(Operands& operands);
  void define_macro(Operands& operands);
  void repeat(Operands& operands);
  void branch(Operands& operands);

  bool is_macro(std::string_view word) const;
  void call_macro(const Line& line, const Head& head);
  /// Whether a `||` before a macro's call waits for an instruction. It then waits no longer.
  bool take_bars() { return std::exchange(bars_, std::nullopt).has_value(); }

 private:
  /// Entries of a statement index, and what is substituted in them.
  struct EntryRange {
    const StatementIndex* index = nullptr;
    std::uint32_t first = 0;
    std::uint32_t end = 0;
    std::shared_ptr<const Substitutions> substitutions{};
  };

  struct Macro {
    EntryRange body;
    std::vector<std::string> parameters;
    std::string note{};  ///< for each call
  };

  struct Level {
    enum class Kind : std::uint8_t { File, Macro, Repeat, Branch };

    Kind kind;
    EntryRange range;
    int expansion = -1;
    std::uint32_t at = range.first;
    std::int64_t turn = 0;
    std::int64_t turns = 1;
    Symbol* counter = nullptr;  ///< of a `.rept` that names one
    std::shared_ptr<Substitutions> counter_text{};
  };

  /// The `||` before a macro's call.
  struct Bars {
    base::Span span;
    std::size_t depth;  ///< the number of levels, with the macro's
  };

  void enter(Level level, base::Span span);
  int add_expansion(base::Expansion expansion);
  bool has_own_labels(const Level& level) const;
  void finish_turn();
  void count(std::int64_t lines, std::size_t bytes, const StatementIndex::Entry& entry);
  void check_room(const Level& level, base::Span span) const;
  EntryRange block_body(const Operands& operands) const;

  Context& context_;
  std::vector<Level> levels_;
  std::map<Level::Kind, int> depths_;
  std::vector<Macro> macros_;
  std::optional<std::uint32_t> block_;  ///< the entry of the last statement, if it is an opener
  std::optional<Bars> bars_;
  std::int64_t lines_ = 0;
  std::int64_t turns_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace vcop::assembler

#pragma once

// The one table of commands. Parsing, help and completion all read it.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "debugger/commands/debugger.hpp"

namespace vcop::debugger {

struct ParsedCommand;

struct CommandInfo {
  /// What completion offers after the name.
  enum class Takes : std::uint8_t { Nothing, Names, Place, Loop, Buffer, Topic, Subject, Radix, PaneKind };

  std::string_view name;
  std::string_view aliases;  ///< between spaces; the first is the one that help shows
  std::string_view operands;
  void (*run)(Debugger&, const ParsedCommand&);
  Takes takes;
  bool repeats;  ///< on an empty line
  std::string_view summary;
  std::string_view details{};  ///< paragraphs, one to a line
};

std::span<const CommandInfo> commands();

/// Finds a command by its name, an alias, or a prefix that only it has; or null.
const CommandInfo* find_command(std::string_view word);

/// `print/x V0`. Its functions throw an Error.
struct ParsedCommand {
  const CommandInfo* command = nullptr;  ///< null for an empty line or a comment
  std::string_view format;               ///< after the slash
  std::string_view text;                 ///< the rest, without its comment

  /// The text, which must not be empty.
  std::string_view required() const;
  void expect_nothing() const;
  /// Says how the command is written.
  [[noreturn]] void reject(std::string_view cause) const;
};

ParsedCommand parse_command(std::string_view line);

/// The first word, and the rest without the blanks before it.
std::pair<std::string_view, std::string_view> split_word(std::string_view text);
/// Which of `names` a word is, or is the start of. Errors call it `what`.
std::size_t find_choice(std::string_view word, std::span<const std::string> names, std::string_view what);
/// The row of a table that a word names.
template <class Rows>
const auto& choose(std::string_view word, const Rows& rows, std::string_view what) {
  return rows[find_choice(word, names_of(rows), what)];
}

/// What could finish the word that ends a line, in order. `start` is where that word starts.
struct Completions {
  std::size_t start = 0;
  std::vector<std::string> words;
};
Completions complete(const Debugger& debugger, std::string_view line);

}  // namespace vcop::debugger

// One statement's text after macro substitution, and the way back from any part of it to the file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "asm/statement_index.hpp"

namespace vcop::assembler {

/// What `\name` stands for in a macro or a `.rept`.
struct Substitutions {
  struct Item {
    std::string name;
    std::string text;
  };

  std::vector<Item> items;
  std::shared_ptr<const Substitutions> outer;

  /// The item with the longest name that `text` starts with, so that `VLD\type_NPT` works. Null if none.
  const Item* find(std::string_view text) const;
};

class Line {
 public:
  /// Throws base::Error if the substitutions make the line too long.
  Line(const StatementIndex& index, const StatementIndex::Entry& entry, int expansion,
       const Substitutions* substitutions);
  /// A line that stands in no file, such as an expression at the debugger's prompt. It refers to `alone`.
  explicit Line(std::string_view alone) : original_(alone.substr(0, find_comment(alone))) {}

  std::string_view text() const { return splices_.empty() ? original_ : expanded_; }
  bool has_substitutions() const { return !splices_.empty(); }
  /// `part` is a view into text(). What came from an argument maps to the `\name` that it replaced.
  base::Span span(std::string_view part) const;

 private:
  /// Offsets from the start of the statement.
  struct Splice {
    std::size_t original_begin, original_end;
    std::size_t begin, end;
  };

  void substitute(const Substitutions& substitutions);
  std::size_t original_offset(std::size_t offset, bool is_end) const;

  const StatementIndex* index_ = nullptr;
  std::size_t begin_ = 0;
  int expansion_ = -1;
  std::string_view original_;
  std::string expanded_;
  std::vector<Splice> splices_;
};

/// Throws base::Error at an unclosed string, or at the first byte outside a string that the language has no
/// use for. A character that only looks like ASCII is named, with its twin.
void check_characters(const Line& line);

}  // namespace vcop::assembler

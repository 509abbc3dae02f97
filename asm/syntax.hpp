// The shape that all statements share. It knows no mnemonic or directive: whoever handles a statement says
// what its operands must be, and so can say exactly what is wrong with one.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "asm/line.hpp"

namespace vcop::assembler {

struct Node {
  enum class Kind : std::uint8_t {
    Number,
    String,  ///< with its quotes
    Name,
    Member,       ///< label.P5
    Operator,     ///< a binary one
    Prefix,       ///< a unary operator, which is the first character of the text, and its operand
    Chain,        ///< operand, Operator, operand...: precedence is not yet applied
    Conditional,  ///< a ? b : c
    Group,        ///< (a)
    Call,         ///< a Name, and then the arguments
    List,         ///< {a, b}
    Brackets,     ///< [a, b]
    Slice,        ///< a:b in Brackets, as its two ends with an Operator between; either end may be missing
    Index,        ///< anything, and then one or more Brackets
    Keyed,        ///< a Name, and what follows its colon
    Sequence,     ///< expressions with only blanks between them: round(1) sat
  };

  Kind kind = Kind::Name;
  std::string_view text;  ///< all of it, as a view into the Line
  std::vector<Node> children{};
};

/// `label: || [predicate] word rest`. What is left out is empty.
struct Head {
  std::string_view label;
  std::string_view bars;
  std::string_view predicate;
  std::string_view word;
  std::string_view rest;
};

/// `operand, operand = assigned`
struct Tail {
  std::vector<Node> operands;
  std::optional<Node> assigned;
};

/// Parses any bytes, and leaves in `rest` whatever it cannot read.
Head parse_head(const Line& line);

// Each of these throws base::Error. The line must have passed check_characters().

/// Refuses a line that has no word, and yet more than a label.
void check_head(const Line& line, const Head& head);
/// Refuses `||` and a predicate, which are only for instructions.
void check_no_prefix(const Line& line, const Head& head);
Tail parse_tail(const Line& line, std::string_view rest);

}  // namespace vcop::assembler

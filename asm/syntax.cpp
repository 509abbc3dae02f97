// The grammar, in Boost.Spirit X3. Nothing else includes Spirit, which is slow to compile.

#include "asm/syntax.hpp"

#include <array>

#include <boost/spirit/home/x3.hpp>

#include "asm/limits.hpp"
#include "base/words.hpp"

/// A failed expectation names the rule that it wanted, even where the rule has an action attached.
template <class Subject, class Action>
struct boost::spirit::x3::get_info<boost::spirit::x3::action<Subject, Action>> {
  std::string operator()(const action<Subject, Action>& parser) const { return what(parser.subject); }
};

namespace vcop::assembler {
namespace grammar {

namespace x3 = boost::spirit::x3;
using Kind = Node::Kind;
using Iterator = const char*;

// X3 has no limit on recursion, so every recursive rule counts its own depth.

enum Nest { InBrackets, InPrefix, InConditional };
struct Depths {
  std::array<int, 3> levels{};
};
struct TooDeep {
  Iterator where;
};

template <Nest Which>
constexpr auto enter = [](auto& context) {
  if (++x3::get<Depths>(context).levels[Which] > max_nesting) throw TooDeep{x3::_where(context).begin() - 1};
};
template <Nest Which>
constexpr auto leave = [](auto& context) { --x3::get<Depths>(context).levels[Which]; };

// Actions that build the rule's node from what was just matched.

template <class Range>
std::string_view view(const Range& range) {
  return {range.begin(), range.end()};
}

void stretch(Node& node, std::string_view last_part) { node.text = {node.text.begin(), last_part.end()}; }

void add_child(Node& parent, Node&& child) {
  stretch(parent, child.text);
  parent.children.push_back(std::move(child));
}

/// Makes `node` the first child of a node of that kind, unless it is of that kind already.
void promote(Node& node, Kind kind) {
  if (node.kind == kind) return;
  Node parent{kind, node.text};
  parent.children.reserve(3);
  parent.children.push_back(std::move(node));
  node = std::move(parent);
}

template <Kind Which>
constexpr auto start = [](auto& context) { x3::_val(context) = Node{Which, view(x3::_attr(context))}; };
template <Kind Which>
constexpr auto become = [](auto& context) { promote(x3::_val(context), Which); };
constexpr auto keep = [](auto& context) { x3::_val(context) = std::move(x3::_attr(context)); };
constexpr auto append = [](auto& context) { add_child(x3::_val(context), std::move(x3::_attr(context))); };
template <Kind Which>
constexpr auto extend = [](auto& context) {
  become<Which>(context);
  append(context);
};
constexpr auto finish = [](auto& context) {
  stretch(x3::_val(context), view(x3::_attr(context)));
  leave<InBrackets>(context);
};

// Tokens.

using x3::char_;
using x3::lexeme;
using x3::lit;
using x3::raw;

const auto blank = char_(" \t\n\v\f\r");
const auto name_part = char_("a-zA-Z0-9_");
const auto identifier = char_("a-zA-Z_") >> *name_part;

const auto name = raw[lexeme[identifier]];
const auto member = raw[lexeme[identifier >> '.' >> identifier]];
const auto key = raw[lexeme[identifier >> -lit('#')]];
// Wider than any literal, so that `1.5` and `12px` are refused as numbers, whole.
const auto number = raw[lexeme[char_("0-9") >> *(name_part | '.')]];
const auto string = raw[lexeme['"' >> *(('\\' >> char_) | ~char_('"')) >> '"']];
const auto binary_symbol =
    raw[lit("<<") | ">>" | "<=" | ">=" | "==" | "!=" | "&&" | "||" | char_("-+*/%<>&|^")];

template <Kind Which>
auto opening(char bracket) {
  return raw[lit(bracket)][start<Which>][enter<InBrackets>];
}

/// The rule's name is what an error says was expected.
template <class Id>
auto closing(char bracket, const char* expected) {
  return (x3::rule<Id, boost::iterator_range<Iterator>>{expected} = raw[lit(bracket)])[finish];
}

// Rules.

const x3::rule<class ExpressionId, Node> expression{"an expression"};
const x3::rule<class ChainId, Node> chain{"an expression"};
const x3::rule<class BinaryId, Node> binary{"an operator"};
const x3::rule<class UnaryId, Node> unary{"an expression"};
const x3::rule<class PrimaryId, Node> primary{"an expression"};
const x3::rule<class BracketsId, Node> brackets{"'['"};
const x3::rule<class SubscriptId, Node> subscript{"an expression"};
const x3::rule<class ColonId, Node> colon{"':'"};
const x3::rule<class ArgumentId, Node> argument{"an expression"};
const x3::rule<class SequenceId, Node> sequence{"an expression"};
const x3::rule<class OperandId, Node> operand{"an operand"};
const x3::rule<class TailId, Tail> tail{"operands"};

// `a > b` is `a >> b`, except that a missing `b` is an error.
// NOLINTBEGIN(bugprone-chained-comparison)
// clang-format off
const auto branches  = lit('?')[enter<InConditional>] > expression[extend<Kind::Conditional>]
                       > ':' > expression[append][leave<InConditional>];
const auto prefixed  = raw[char_("-+~!")][start<Kind::Prefix>][enter<InPrefix>] > unary[append][leave<InPrefix>];
const auto arguments = lit('(')[become<Kind::Call>][enter<InBrackets>]
                       > -(argument[append] >> *(',' > argument[append]))
                       > closing<class CallEndId>(')', "',' or ')'");
const auto group     = opening<Kind::Group>('(') > expression[append] > closing<class GroupEndId>(')', "')'");
const auto list      = opening<Kind::List>('{') > -(expression[append] % ',' >> -lit(','))
                       > closing<class ListEndId>('}', "',' or '}'");
const auto keyed     = key[start<Kind::Name>] >> ':';

const auto operand_def    = (keyed > sequence[extend<Kind::Keyed>]) | sequence[keep];
const auto argument_def   = (keyed > expression[extend<Kind::Keyed>]) | expression[keep];
const auto sequence_def   = expression[keep] >> *expression[extend<Kind::Sequence>];
const auto expression_def = chain[keep] >> -branches;
const auto chain_def      = unary[keep] >> *(binary[extend<Kind::Chain>] > unary[append]);
const auto binary_def     = binary_symbol[start<Kind::Operator>];
const auto unary_def      = prefixed | (primary[keep] >> *brackets[extend<Kind::Index>]);
const auto primary_def    = number[start<Kind::Number>] | string[start<Kind::String>]
                            | member[start<Kind::Member>] | (name[start<Kind::Name>] >> -arguments)
                            | group | list | brackets[keep];
const auto brackets_def   = opening<Kind::Brackets>('[') > subscript[append] > *(',' > subscript[append])
                            > closing<class BracketsEndId>(']', "',' or ']'");
const auto subscript_def  = (expression[keep] >> -(colon[extend<Kind::Slice>] >> -expression[append]))
                            | (colon[keep][become<Kind::Slice>] >> -expression[append]);
const auto colon_def      = raw[lit(':')][start<Kind::Operator>];
// clang-format on
// NOLINTEND(bugprone-chained-comparison)

constexpr auto add_operand = [](auto& context) {
  x3::_val(context).operands.push_back(std::move(x3::_attr(context)));
};
constexpr auto assign = [](auto& context) { x3::_val(context).assigned = std::move(x3::_attr(context)); };

const auto tail_def = -(operand[add_operand] >> *(',' > operand[add_operand])) >> -('=' > expression[assign]);

BOOST_SPIRIT_DEFINE(expression, chain, binary, unary, primary, brackets, subscript, colon, argument, sequence,
                    operand, tail)

}  // namespace grammar

namespace {

/// The word or the one character at `where`; or nothing, just past the statement's last character.
std::string_view token_at(const Line& line, const char* where) {
  const std::string_view text = base::trimmed(line.text());
  const char* end = text.data() + text.size();
  if (where >= end) return {end, end};
  const std::string_view rest = base::trimmed({where, end});
  return rest.substr(0, std::max<std::size_t>(1, base::first_word(rest).size()));
}

/// Listings in articles leave things out.
[[noreturn]] void reject_ellipsis(const Line& line, std::string_view dots) {
  const std::string_view word = base::first_word(line.text());
  const std::string_view remedy =
      word == "."                      ? "write the instructions that it stands for, or delete the line"
      : base::same_word(word, "VAGEN") ? "write each loop's stride in bytes, as in VAGEN A0, I3: 64, I4: 8"
      : base::same_word(word, "VLOOP")
          ? "write each loop's trip count, as in VLOOP COMP, I3: 4, I4: 16"
          : "write the operands that it stands for; RND_SAT: and RND: may be left out";
  throw base::Error("syntax", line.span(dots), "'...' stands for something that this listing leaves out",
                    {std::string(remedy)});
}

[[noreturn]] void fail_to_parse(const Line& line, const char* where, std::string_view expected) {
  const std::string_view token = token_at(line, where);
  if (const std::size_t dots = line.text().find("...");
      token.starts_with('.') && dots != std::string_view::npos) {
    reject_ellipsis(line, line.text().substr(dots, 3));
  }
  base::fail("syntax", line.span(token), "expected {}, but found {}", expected,
             token.empty() ? "the end of the line" : base::quote(token));
}

}  // namespace

Head parse_head(const Line& line) {
  using namespace grammar;
  Head head;
  const auto into = [](std::string_view& field) {
    return [&field](auto& context) { field = view(x3::_attr(context)); };
  };
  const auto label = &(name >> ':') >> name[into(head.label)] >> ':';
  const auto predicate = &('[' >> name >> ']') >> '[' >> name[into(head.predicate)] >> ']';
  const auto word = raw[lexeme[-lit('.') >> identifier]];

  Iterator at = line.text().data();
  const Iterator end = at + line.text().size();
  x3::phrase_parse(at, end, -label >> -raw["||"][into(head.bars)] >> -predicate >> -word[into(head.word)],
                   blank);
  head.rest = {at, end};
  if (head.word.empty()) head.word = {at, at};
  return head;
}

void check_head(const Line& line, const Head& head) {
  if (!head.word.empty() || (head.rest.empty() && head.bars.empty() && head.predicate.empty())) return;
  if (head.rest.starts_with('[')) {
    base::fail("syntax", line.span(head.rest.substr(0, 1)),
               "a predicate is one register in brackets, such as [V1]");
  }
  fail_to_parse(line, std::to_address(head.rest.begin()), "an instruction or a directive");
}

void check_no_prefix(const Line& line, const Head& head) {
  if (head.bars.empty() && head.predicate.empty()) return;
  base::fail("syntax", line.span(head.word), "only an instruction can follow '||' or a predicate");
}

Tail parse_tail(const Line& line, std::string_view rest) {
  using namespace grammar;
  Tail result;
  Depths depths;
  Iterator at = rest.data();
  const Iterator end = at + rest.size();
  try {
    x3::phrase_parse(at, end, x3::with<Depths>(depths)[tail], blank, result);
  } catch (const x3::expectation_failure<Iterator>& failure) {
    fail_to_parse(line, failure.where(), failure.which());
  } catch (const TooDeep& deep) {
    base::fail(base::limit_error, line.span({deep.where, 1}), "the expression is nested more than {} deep",
               max_nesting);
  }
  if (at != end) {
    fail_to_parse(line, at,
                  result.assigned           ? "the end of the line"
                  : result.operands.empty() ? "an operand"
                                            : "','");
  }
  return result;
}

}  // namespace vcop::assembler

#include "debugger/core/expression_binder.hpp"

#include <algorithm>
#include <charconv>

#include "asm/characters.hpp"
#include "asm/syntax.hpp"
#include "base/words.hpp"
#include "debugger/core/error.hpp"
#include "io/array.hpp"

namespace vcop::debugger {
namespace {

using assembler::Node;
using base::quote;
using isa::Operator;

/// These keep any expression quick, and its tree shallow.
constexpr int most_operators = 256;
constexpr std::int64_t most_cost = std::int64_t{1} << 26;

Term shaped(Term term, base::Shape shape) {
  term.count = base::element_count(shape);
  term.shape = std::move(shape);
  for (const Term& operand : term.operands) term.cost += operand.cost;
  return term;
}

Term vector_term(isa::VReg v) { return shaped({Term::Kind::Vector, v.number}, {isa::lane_count}); }

std::optional<isa::VReg> named_register(const isa::Command& command, std::string_view name) {
  for (const isa::Statement& statement : command.body) {
    const auto found = std::ranges::find(statement.names, name, &isa::RegisterName::name);
    if (found != statement.names.end()) return found->target;
  }
  return std::nullopt;
}

template <class Visit>
void for_each_tile_counter(const isa::Program& program, Visit visit) {
  for (const isa::Step& step : program.steps) {
    if (const auto* block = std::get_if<isa::TileBlock>(&step)) std::ranges::for_each(block->counters, visit);
  }
}

class Binder {
 public:
  explicit Binder(const Scope& scope) : scope_(scope) {}

  Term term(const Node& node) {
    using enum Node::Kind;
    switch (node.kind) {
      case Number: return literal(node.text);
      case Name: return name(node.text);
      case Group: return term(node.children[0]);
      case Prefix: return prefix(node.text[0], term(node.children[0]));
      case Conditional: return combine({.kind = Term::Kind::Choice, .operands = terms(node.children)});
      case Call: return call(node.children[0].text, terms(std::span(node.children).subspan(1)));
      case List: return list(node);
      case Index: return index(node);
      case Chain: {
        std::span<const Node> rest = node.children;
        return chain(rest, 1);
      }
      case Sequence: fail("expected an operator, but found {}", quote(node.children[1].text));
      default: fail("expected an expression, but found {}", quote(node.text));
    }
  }

 private:
  std::vector<Term> terms(std::span<const Node> nodes) {
    std::vector<Term> all;
    for (const Node& node : nodes) all.push_back(term(node));
    return all;
  }

  static Term literal(std::string_view text) {
    Term number;
    if (isa::read_literal(text, number.number) == std::errc{}) return number;
    fail("{} is not an integer of 64 bits; write one as 42, 0x2A or 0b101010", quote(text));
  }

  Term prefix(char symbol, Term operand) {
    if (symbol == '+') return operand;
    return apply(symbol == '-'   ? Operator::Negate
                 : symbol == '!' ? Operator::Not
                                 : Operator::Complement,
                 {std::move(operand)});
  }

  Term name(std::string_view word) const {
    if (std::optional<Term> found = users_name(word)) return *found;
    if (std::optional<Term> found = register_name(word)) return *found;
    if (word == "cycles") return {Term::Kind::Cycles};
    std::string advice = base::suggestion(word, scope_.names());
    if (advice.empty()) advice = "; 'help expressions' says what there is";
    fail("nothing is called {}{}", quote(word), advice);
  }

  static std::optional<Term> register_name(std::string_view word) {
    int n = 0;
    const auto [end, problem] = std::from_chars(word.data() + 1, word.data() + word.size(), n);
    if (problem != std::errc{} || end != word.data() + word.size()) return std::nullopt;
    const char letter = base::upper(word)[0];
    const auto below = [&](int limit) {
      if (n >= limit) fail("there is no {0}; the last is {1}{2}", word, letter, limit - 1);
      return n;
    };
    switch (letter) {
      case 'V': return vector_term(isa::VReg(below(isa::vector_count)));
      case 'A': return Term{Term::Kind::Generator, below(isa::agen_count)};
      case 'P': return Term{Term::Kind::Parameter, below(isa::parameter_count)};
      case 'I':
        return Term{n == 0 ? Term::Kind::Repeat : Term::Kind::Counter, below(isa::loop_count + 1) - 1};
      default: return std::nullopt;
    }
  }

  std::optional<Term> users_name(std::string_view word) const {
    const isa::Program& program = scope_.program;
    if (const auto id = program.find_buffer(word)) {
      return shaped({Term::Kind::Buffer, static_cast<std::int64_t>(*id)}, program[*id].saved_shape());
    }
    const auto constant = std::ranges::find(program.constants, word, &isa::Constant::name);
    if (constant != program.constants.end()) return Term{.number = constant->value};

    bool counts_tiles = false;
    for_each_tile_counter(program,
                          [&](const isa::TileCounter& counter) { counts_tiles |= counter.name == word; });
    if (counts_tiles) return Term{.kind = Term::Kind::TileCounter, .text = std::string(word)};

    std::vector<const isa::Command*> commands = program.commands();
    if (scope_.command != nullptr) commands.insert(commands.begin(), scope_.command);
    for (const isa::Command* command : commands) {
      if (const auto v = named_register(*command, word)) return vector_term(*v);
    }
    return std::nullopt;
  }

  Term list(const Node& node) {
    std::vector<Term> items = terms(node.children);
    if (items.empty()) fail("a list needs at least one value");
    base::Shape shape = items[0].shape;
    if (std::ranges::any_of(items, [&](const Term& item) { return item.shape != shape; })) {
      fail("the items of a list must have one shape");
    }
    shape.insert(shape.begin(), std::ssize(items));
    return shaped({.kind = Term::Kind::List, .operands = std::move(items)}, std::move(shape));
  }

  Term index(const Node& node) {
    Term indexed{.kind = Term::Kind::Index, .text = std::string(node.children[0].text)};
    indexed.operands.push_back(term(node.children[0]));
    for (const Node& brackets : std::span(node.children).subspan(1)) {
      for (const Node& position : brackets.children) {
        indexed.operands.push_back(term(position));
        if (!indexed.operands.back().shape.empty()) {
          fail("the index {} is not one number", quote(position.text));
        }
      }
    }
    const base::Shape whole = indexed.operands[0].shape;
    const std::size_t given = indexed.operands.size() - 1;
    if (whole.empty()) fail("{} is one number, so it takes no index", quote(indexed.text));
    if (given > whole.size()) {
      fail("{} has the shape {}, so it takes at most {}", indexed.text, base::format_shape(whole),
           whole.size() == 1 ? "1 index" : fmt::format("{} indices", whole.size()));
    }
    return shaped(std::move(indexed), {whole.begin() + given, whole.end()});
  }

  /// Precedence climbing. It takes what it uses from the front of `rest`.
  Term chain(std::span<const Node>& rest, int lowest) {
    Term left = term(rest[0]);
    rest = rest.subspan(1);
    while (!rest.empty()) {
      const auto& found =
          *std::ranges::find(isa::binary_operators, rest[0].text, &isa::BinaryOperator::symbol);
      if (found.precedence < lowest) break;
      rest = rest.subspan(1);
      std::vector<Term> operands;
      operands.push_back(std::move(left));
      operands.push_back(chain(rest, found.precedence + 1));
      left = apply(found.op, std::move(operands));
    }
    return left;
  }

  Term apply(Operator op, std::vector<Term> operands) {
    return combine({.kind = Term::Kind::Operator, .op = op, .operands = std::move(operands)});
  }

  /// Gives an operator the shape of whichever operands are arrays.
  Term combine(Term joined) {
    if (++operators_ > most_operators) fail("the expression has more than {} operators", most_operators);
    base::Shape shape;
    for (Term& operand : joined.operands) {
      if (scope_.addresses && operand.kind == Term::Kind::Buffer) operand = address_of(operand);
      if (operand.shape.empty()) continue;
      if (!shape.empty() && shape != operand.shape) {
        fail("an operator cannot join the shapes {} and {}", base::format_shape(shape),
             base::format_shape(operand.shape));
      }
      shape = operand.shape;
    }
    return shaped(std::move(joined), std::move(shape));
  }

  const isa::Buffer& buffer_of(const Term& term) const { return scope_.program.buffers[term.number]; }

  Term address_of(const Term& term) const {
    const isa::Buffer& buffer = buffer_of(term);
    if (!buffer.is_local()) fail("{0} is a frame, which has no address; name an element of it", buffer.name);
    return {.number = buffer.address};
  }

  Term call(std::string_view function, std::vector<Term> arguments) {
    const auto is = [&](std::string_view known, std::size_t count) {
      return base::same_word(function, known) && arguments.size() == count;
    };
    if (is("abs", 1)) return apply(Operator::Abs, std::move(arguments));
    if (is("min", 2)) return apply(Operator::Min, std::move(arguments));
    if (is("max", 2)) return apply(Operator::Max, std::move(arguments));
    if (is("ceildiv", 2)) return apply(Operator::CeilDiv, std::move(arguments));
    if (is("align", 2)) return apply(Operator::Align, std::move(arguments));
    if (is("any", 1)) return reduce(Term::Kind::Any, std::move(arguments));
    if (is("all", 1)) return reduce(Term::Kind::All, std::move(arguments));
    if (is("sum", 1)) return reduce(Term::Kind::Sum, std::move(arguments));
    const bool of_buffer = !arguments.empty() && arguments[0].kind == Term::Kind::Buffer;
    if (is("sizeof", 1) && of_buffer) return {.number = buffer_of(arguments[0]).bytes()};
    if (is("pitch", 1) && of_buffer) return {.number = buffer_of(arguments[0]).pitch()};
    fail(
        "the functions are abs(a), min(a, b), max(a, b), ceildiv(a, b), align(a, n), any(array), all(array), "
        "sum(array), sizeof(buffer) and pitch(buffer)");
  }

  static Term reduce(Term::Kind kind, std::vector<Term> arguments) {
    if (arguments[0].count > most_cost / arguments[0].cost) {
      fail("the expression would take too long to work out");
    }
    const std::int64_t cost = arguments[0].count * arguments[0].cost;
    return {.kind = kind, .operands = std::move(arguments), .cost = cost};
  }

  const Scope& scope_;
  int operators_ = 0;
};

}  // namespace

std::vector<std::string> Scope::names() const {
  std::vector<std::string> all{"cycles"};
  for (const isa::Buffer& buffer : program.buffers) all.push_back(buffer.name);
  for (const isa::Constant& constant : program.constants) all.push_back(constant.name);
  for_each_tile_counter(program, [&](const isa::TileCounter& counter) { all.push_back(counter.name); });
  for (const isa::Command* each : program.commands()) {
    for (const isa::Statement& statement : each->body) {
      for (const isa::RegisterName& named : statement.names) all.push_back(named.name);
    }
  }
  return all;
}

Term parse_term(std::string_view text, const Scope& scope) {
  // The assembler parses statements, so the expression becomes the one operand of a statement.
  const base::SourceFile file("", "x " + std::string(text));
  const assembler::StatementIndex outline(file, 0);
  if (!outline.problems().empty()) fail("{}", outline.problems()[0].message);
  const assembler::Line line(outline, outline.entries()[0], -1, nullptr);
  assembler::check_characters(line);
  const assembler::Tail tail = assembler::parse_tail(line, line.text().substr(1));
  if (tail.assigned) fail("an expression cannot assign; '==' compares, and 'set' assigns");
  if (tail.operands.empty()) fail("an expression is missing");
  if (tail.operands.size() > 1) {
    fail("expected one expression, but found {}; a list goes in braces", tail.operands.size());
  }

  Term term = Binder(scope).term(tail.operands[0]);
  if (term.cost > most_cost / std::min(term.count, Expression::most_values)) {
    fail("the expression would take too long to work out");
  }
  return term;
}

}  // namespace vcop::debugger

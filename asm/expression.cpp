#include "asm/expression.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "base/words.hpp"

namespace vcop::assembler {
namespace {

struct Function {
  std::string_view name;
  std::string_view form;
  std::size_t arguments;
  std::optional<isa::Operator> op;  ///< none for those that are not arithmetic
};

constexpr std::array<Function, 8> functions{{
    {"abs", "abs(a)", 1, isa::Operator::Abs},
    {"align", "align(a, n)", 2, isa::Operator::Align},
    {"ceildiv", "ceildiv(a, b)", 2, isa::Operator::CeilDiv},
    {"max", "max(a, b, ...)", 2, isa::Operator::Max},
    {"min", "min(a, b, ...)", 2, isa::Operator::Min},
    {"pick", "pick(index, {a, b, ...})", 2, std::nullopt},
    {"pitch", "pitch(buffer)", 1, std::nullopt},
    {"sizeof", "sizeof(buffer)", 1, std::nullopt},
}};

class Binder {
 public:
  Binder(const Scope& scope, const Line& line, Context& context)
      : scope_(scope), line_(line), context_(context) {}

  isa::Formula value(const Node& node) {
    using enum Node::Kind;
    switch (node.kind) {
      case Number: return literal(node);
      case Name: return permitted(name(node), node);
      case Member: return label(node);
      case Prefix: return prefix(node);
      case Group: return value(node.children[0]);
      case Call: return call(node);
      case Conditional: return conditional(node);
      case Chain: {
        std::span<const Node> rest = node.children;
        return chain(rest, 1);
      }
      case Sequence:
        base::fail("syntax", span(node.children[1]), "expected ',' or an operator, but found {}",
                   base::quote(node.children[1].text));
      case Index:
        base::fail("syntax", span(node.children[1]),
                   "an expression cannot be indexed; a base with an offset goes in parentheses, as in (src + "
                   "8)[A0]");
      default:
        base::fail("syntax", span(node), "expected an expression, but found {}", base::quote(node.text));
    }
  }

 private:
  base::Span span(const Node& node) const { return line_.span(node.text); }

  isa::Formula literal(const Node& node) const {
    std::int64_t number = 0;
    const std::errc error = isa::read_literal(node.text, number);
    if (error == std::errc::invalid_argument) {
      base::fail("bad-number", span(node), "{} is not an integer; write one as 42, 0x2A or 0b101010",
                 base::quote(node.text));
    }
    if (error != std::errc()) {
      base::fail("expression-overflow", span(node), "{} does not fit 64 bits", base::quote(node.text));
    }
    return number;
  }

  isa::Formula name(const Node& node) {
    using enum Symbol::Kind;
    if (node.text == scope_.element) return isa::Formula::leaf(isa::on_element);
    if (const auto word = register_word(node.text); word && word->exists()) {
      if (word->letter != 'I' || word->number != 0) {
        base::fail("not-a-value", span(node), "expected a number, but {} is a register", node.text);
      }
      if (!context_.repeating) {
        base::fail("not-a-value", span(node), "I0 has a value only in the command after a VCTRL");
      }
      return isa::Formula::leaf(isa::on_repeat);
    }
    const Symbol& symbol = context_.symbols.get(node.text, span(node), {Constant, Argument, Counter, Buffer});
    if (symbol.kind == Buffer) return address(node, symbol);
    if (symbol.kind == Constant || symbol.kind == Argument || symbol.kind == Counter) return symbol.value;
    base::fail(
        "not-a-value", span(node), "expected a number, but {} is {}{}", base::quote(node.text),
        describe(symbol.kind),
        symbol.kind == Label ? fmt::format("; name one of its parameters, as in {}.P5", node.text) : "");
  }

  isa::Formula address(const Node& node, const Symbol& symbol) const {
    const isa::BufferId id{symbol.index};
    if (!context_.program[id].is_local() && !scope_.frames) {
      if (scope_.allowed != isa::on_anything) {
        throw base::Error{
            "not-a-value",
            span(node),
            fmt::format("{} is a frame, which has an address only in the source or target of a DMA",
                        base::quote(node.text)),
            {{fmt::format("keep only the offset in a .const, and write {} + offset in the DMA", node.text)}}};
      }
      base::fail("not-a-value", span(node),
                 "{} is a frame, which VCOP cannot address; FETCH it into a buffer", base::quote(node.text));
    }
    return symbol.value.naming(id);
  }

  isa::Formula permitted(isa::Formula value, const Node& node) const {
    const isa::Dependencies barred = value.dependencies() & ~scope_.allowed;
    if (barred == isa::on_nothing) return value;
    const std::string_view cause = (barred & isa::on_tile) != 0     ? "the tile"
                                   : (barred & isa::on_repeat) != 0 ? "the repeat"
                                   : (barred & isa::on_label) != 0  ? "where the parameter blocks go"
                                                                    : "where the scratch buffers go";
    base::fail("not-constant", span(node), "{} depends on {}, so it cannot be used here",
               base::quote(node.text), cause);
  }

  isa::Formula label(const Node& node) {
    const std::size_t dot = node.text.find('.');
    const auto word = register_word(node.text.substr(dot + 1));
    if (!word || word->letter != 'P' || word->number < isa::first_block_parameter ||
        word->number >= isa::parameter_count) {
      base::fail("label", line_.span(node.text.substr(dot + 1)),
                 "expected a parameter, P2 to P63, but found {}", base::quote(node.text.substr(dot + 1)));
    }
    isa::Formula address =
        permitted(isa::Formula::leaf(isa::on_label, context_.unlinked.label_uses.size()), node);
    context_.unlinked.label_uses.push_back({std::string(node.text.substr(0, dot)), word->number, span(node)});
    return address;
  }

  isa::Formula prefix(const Node& node) {
    isa::Formula operand = value(node.children[0]);
    const char symbol = node.text[0];
    if (symbol == '+') return operand;
    return isa::Formula::apply(symbol == '-'   ? isa::Operator::Negate
                               : symbol == '!' ? isa::Operator::Not
                                               : isa::Operator::Complement,
                               operand, {}, span(node));
  }

  isa::Formula conditional(const Node& node) {
    const isa::Formula condition = value(node.children[0]);
    const isa::Formula then = value(node.children[1]);
    return isa::Formula::choose(condition, then, value(node.children[2]), span(node));
  }

  /// Precedence climbing. It takes what it uses from the front of `rest`.
  isa::Formula chain(std::span<const Node>& rest, int lowest) {
    isa::Formula left = value(rest[0]);
    rest = rest.subspan(1);
    while (!rest.empty()) {
      const Node& symbol = rest[0];
      const auto& found =
          *std::ranges::find(isa::binary_operators, symbol.text, &isa::BinaryOperator::symbol);
      if (found.precedence < lowest) break;
      rest = rest.subspan(1);
      left = isa::Formula::apply(found.op, left, chain(rest, found.precedence + 1), span(symbol));
    }
    return left;
  }

  const Function& function(const Node& name) const {
    for (const Function& known : functions) {
      if (base::same_word(known.name, name.text)) return known;
    }
    const std::vector<std::string> names = base::names_in(functions, &Function::name);
    throw base::Error{
        "unknown-function",
        span(name),
        fmt::format("{} is not a function{}", base::quote(name.text), base::suggestion(name.text, names)),
        {{"the functions are " + base::listed(names)}}};
  }

  isa::Formula call(const Node& node) {
    const Function& called = function(node.children[0]);
    const auto arguments = std::span(node.children).subspan(1);
    const bool takes_more = called.op == isa::Operator::Min || called.op == isa::Operator::Max;
    if (arguments.size() < called.arguments || (arguments.size() > called.arguments && !takes_more) ||
        (called.name == "pick" && (arguments[1].kind != Node::Kind::List || arguments[1].children.empty()))) {
      base::fail("operand", span(node), "{} is written {}", called.name, called.form);
    }
    if (called.name == "pick") {
      const isa::Formula index = value(arguments[0]);
      return isa::Formula::pick(index, values(arguments[1].children), span(arguments[0]));
    }
    if (!called.op) {
      const isa::Buffer& buffer = context_.program[bind_buffer(arguments[0], line_, context_)];
      return called.name == "sizeof" ? buffer.bytes() : buffer.pitch();
    }
    isa::Formula result = value(arguments[0]);
    if (called.op == isa::Operator::Abs)
      return isa::Formula::apply(isa::Operator::Abs, result, {}, span(node));
    for (const Node& next : arguments.subspan(1)) {
      result = isa::Formula::apply(*called.op, result, value(next), span(node));
    }
    return result;
  }

  std::vector<isa::Formula> values(const std::vector<Node>& nodes) {
    std::vector<isa::Formula> result;
    result.reserve(nodes.size() + 1);
    for (const Node& node : nodes) result.push_back(value(node));
    return result;
  }

  const Scope& scope_;
  const Line& line_;
  Context& context_;
};

}  // namespace

isa::Formula bind(const Node& node, const Scope& scope, const Line& line, Context& context) {
  return Binder(scope, line, context).value(node);
}

isa::BufferId bind_buffer(const Node& node, const Line& line, Context& context) {
  const base::Span span = line.span(node.text);
  if (node.kind != Node::Kind::Name) {
    base::fail("operand", span, "expected the name of a buffer or a frame, but found {}",
               base::quote(node.text));
  }
  const Symbol& symbol = context.symbols.get(node.text, span, {Symbol::Kind::Buffer});
  if (symbol.kind != Symbol::Kind::Buffer) {
    base::fail("operand", span, "expected a buffer or a frame, but {} is {}", base::quote(node.text),
               describe(symbol.kind));
  }
  return isa::BufferId{symbol.index};
}

}  // namespace vcop::assembler

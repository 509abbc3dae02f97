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
  std::optional<Op> op;  ///< none for those that are not arithmetic
};

constexpr std::array<Function, 8> functions{{
    {"abs", "abs(a)", 1, Op::Abs},
    {"align", "align(a, n)", 2, Op::Align},
    {"ceildiv", "ceildiv(a, b)", 2, Op::CeilDiv},
    {"max", "max(a, b, ...)", 2, Op::Max},
    {"min", "min(a, b, ...)", 2, Op::Min},
    {"pick", "pick(index, {a, b, ...})", 2, std::nullopt},
    {"pitch", "pitch(buffer)", 1, std::nullopt},
    {"sizeof", "sizeof(buffer)", 1, std::nullopt},
}};

class Binder {
 public:
  Binder(const Scope& scope, const Line& line, Context& context)
      : scope_(scope), line_(line), context_(context) {}

  Value value(const Node& node) {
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
        fail("syntax", span(node.children[1]), "expected ',' or an operator, but found {}",
             quote(node.children[1].text));
      case Index:
        fail("syntax", span(node.children[1]),
             "an expression cannot be indexed; a base with an offset goes in parentheses, as in (src + "
             "8)[A0]");
      default: fail("syntax", span(node), "expected an expression, but found {}", quote(node.text));
    }
  }

 private:
  isa::Span span(const Node& node) const { return line_.span(node.text); }

  Value literal(const Node& node) const {
    std::int64_t number = 0;
    const std::errc error = read_literal(node.text, number);
    if (error == std::errc::invalid_argument) {
      fail("bad-number", span(node), "{} is not an integer; write one as 42, 0x2A or 0b101010",
           quote(node.text));
    }
    if (error != std::errc()) {
      fail("expression-overflow", span(node), "{} does not fit 64 bits", quote(node.text));
    }
    return number;
  }

  Value name(const Node& node) {
    using enum Symbol::Kind;
    if (node.text == scope_.element) return Value::leaf(on_element);
    if (const auto word = register_word(node.text); word && word->exists()) {
      if (word->letter != 'I' || word->number != 0) {
        fail("not-a-value", span(node), "expected a number, but {} is a register", node.text);
      }
      if (!context_.repeating) {
        fail("not-a-value", span(node), "I0 has a value only in the command after a VCTRL");
      }
      return Value::leaf(on_repeat);
    }
    const Symbol& symbol = context_.symbols.get(node.text, span(node), {Constant, Argument, Counter, Buffer});
    if (symbol.kind == Buffer) return address(node, symbol);
    if (symbol.kind == Constant || symbol.kind == Argument || symbol.kind == Counter) return symbol.value;
    fail("not-a-value", span(node), "expected a number, but {} is {}{}", quote(node.text),
         describe(symbol.kind),
         symbol.kind == Label ? fmt::format("; name one of its parameters, as in {}.P5", node.text) : "");
  }

  Value address(const Node& node, const Symbol& symbol) const {
    const isa::BufferId id{symbol.index};
    if (!context_.program[id].is_local() && !scope_.frames) {
      if (scope_.allowed != on_anything) {
        throw Error{
            "not-a-value",
            span(node),
            fmt::format("{} is a frame, which has an address only in the source or target of a DMA",
                        quote(node.text)),
            {{fmt::format("keep only the offset in a .const, and write {} + offset in the DMA", node.text)}}};
      }
      fail("not-a-value", span(node), "{} is a frame, which VCOP cannot address; FETCH it into a buffer",
           quote(node.text));
    }
    return symbol.value.naming(id);
  }

  Value permitted(Value value, const Node& node) const {
    const Dependencies barred = value.dependencies() & ~scope_.allowed;
    if (barred == on_nothing) return value;
    const std::string_view cause = (barred & on_tile) != 0     ? "the tile"
                                   : (barred & on_repeat) != 0 ? "the repeat"
                                   : (barred & on_label) != 0  ? "where the parameter blocks go"
                                                               : "where the scratch buffers go";
    fail("not-constant", span(node), "{} depends on {}, so it cannot be used here", quote(node.text), cause);
  }

  Value label(const Node& node) {
    const std::size_t dot = node.text.find('.');
    const auto word = register_word(node.text.substr(dot + 1));
    if (!word || word->letter != 'P' || word->number < isa::first_block_parameter ||
        word->number >= isa::parameter_count) {
      fail("label", line_.span(node.text.substr(dot + 1)), "expected a parameter, P2 to P63, but found {}",
           quote(node.text.substr(dot + 1)));
    }
    Value address = permitted(Value::leaf(on_label, context_.label_uses.size()), node);
    context_.label_uses.push_back({std::string(node.text.substr(0, dot)), word->number, span(node)});
    return address;
  }

  Value prefix(const Node& node) {
    Value operand = value(node.children[0]);
    const char symbol = node.text[0];
    if (symbol == '+') return operand;
    return Value::apply(symbol == '-'   ? Op::Negate
                        : symbol == '!' ? Op::Not
                                        : Op::Complement,
                        operand, {}, span(node));
  }

  Value conditional(const Node& node) {
    const Value condition = value(node.children[0]);
    const Value then = value(node.children[1]);
    return Value::choose(condition, then, value(node.children[2]), span(node));
  }

  /// Precedence climbing. It takes what it uses from the front of `rest`.
  Value chain(std::span<const Node>& rest, int lowest) {
    Value left = value(rest[0]);
    rest = rest.subspan(1);
    while (!rest.empty()) {
      const Node& symbol = rest[0];
      const auto& found = *std::ranges::find(binary_operators, symbol.text, &BinaryOperator::symbol);
      if (found.precedence < lowest) break;
      rest = rest.subspan(1);
      left = Value::apply(found.op, left, chain(rest, found.precedence + 1), span(symbol));
    }
    return left;
  }

  const Function& function(const Node& name) const {
    for (const Function& known : functions) {
      if (same_word(known.name, name.text)) return known;
    }
    const std::vector<std::string> names = names_in(functions, &Function::name);
    throw Error{"unknown-function",
                span(name),
                fmt::format("{} is not a function{}", quote(name.text), suggestion(name.text, names)),
                {{"the functions are " + join(names, "and")}}};
  }

  Value call(const Node& node) {
    const Function& called = function(node.children[0]);
    const auto arguments = std::span(node.children).subspan(1);
    const bool takes_more = called.op == Op::Min || called.op == Op::Max;
    if (arguments.size() < called.arguments || (arguments.size() > called.arguments && !takes_more) ||
        (called.name == "pick" && (arguments[1].kind != Node::Kind::List || arguments[1].children.empty()))) {
      fail("operand", span(node), "{} is written {}", called.name, called.form);
    }
    if (called.name == "pick") {
      const Value index = value(arguments[0]);
      return Value::pick(index, values(arguments[1].children), span(arguments[0]));
    }
    if (!called.op) {
      const isa::Buffer& buffer = context_.program[bind_buffer(arguments[0], line_, context_)];
      return called.name == "sizeof" ? buffer.bytes() : buffer.pitch();
    }
    Value result = value(arguments[0]);
    if (called.op == Op::Abs) return Value::apply(Op::Abs, result, {}, span(node));
    for (const Node& next : arguments.subspan(1)) {
      result = Value::apply(*called.op, result, value(next), span(node));
    }
    return result;
  }

  std::vector<Value> values(const std::vector<Node>& nodes) {
    std::vector<Value> result;
    result.reserve(nodes.size() + 1);
    for (const Node& node : nodes) result.push_back(value(node));
    return result;
  }

  const Scope& scope_;
  const Line& line_;
  Context& context_;
};

}  // namespace

Value bind(const Node& node, const Scope& scope, const Line& line, Context& context) {
  return Binder(scope, line, context).value(node);
}

isa::BufferId bind_buffer(const Node& node, const Line& line, Context& context) {
  const isa::Span span = line.span(node.text);
  if (node.kind != Node::Kind::Name) {
    fail("operand", span, "expected the name of a buffer or a frame, but found {}", quote(node.text));
  }
  const Symbol& symbol = context.symbols.get(node.text, span, {Symbol::Kind::Buffer});
  if (symbol.kind != Symbol::Kind::Buffer) {
    fail("operand", span, "expected a buffer or a frame, but {} is {}", quote(node.text),
         describe(symbol.kind));
  }
  return isa::BufferId{symbol.index};
}

}  // namespace vcop::assembler

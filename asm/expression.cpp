#include "asm/expression.hpp"

#include "asm/binder.hpp"
#include "base/words.hpp"

namespace vcop::assembler {
namespace {

class SymbolBinder : public Binder {
 public:
  SymbolBinder(const Scope& scope, const Line& source, Context& context)
      : Binder(source), scope_(scope), context_(context) {}

 private:
  isa::Formula operand(const Node& node) override {
    if (node.kind == Node::Kind::Name) return permitted(name(node), node);
    if (node.kind == Node::Kind::Member) return label(node);
    if (node.kind != Node::Kind::Index) reject_operand(node);
    base::fail("syntax", span(node.children[1]),
               "an expression cannot be indexed; a base with an offset goes in parentheses, as in (src + "
               "8)[A0]");
  }

  const isa::Buffer& buffer(const Node& node) override {
    return context_.program[bind_buffer(node, line(), context_)];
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
      base::fail("label", line().span(node.text.substr(dot + 1)),
                 "expected a parameter, P2 to P63, but found {}", base::quote(node.text.substr(dot + 1)));
    }
    isa::Formula address =
        permitted(isa::Formula::leaf(isa::on_label, context_.unlinked.label_uses.size()), node);
    context_.unlinked.label_uses.push_back({std::string(node.text.substr(0, dot)), word->number, span(node)});
    return address;
  }

  const Scope& scope_;
  Context& context_;
};

}  // namespace

isa::Formula bind(const Node& node, const Scope& scope, const Line& line, Context& context) {
  return SymbolBinder(scope, line, context).value(node);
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

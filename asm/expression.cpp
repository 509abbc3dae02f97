#include "asm/expression.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/ranges.h>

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
    const Symbol* symbol = context_.symbols.find(node.children[0].text);
    if (symbol != nullptr && symbol->kind == Symbol::Kind::Buffer) return permitted(element(node), node);
    base::fail("syntax", span(node.children[1]),
               "an expression cannot be indexed; a base with an offset goes in parentheses, as in (src + "
               "8)[A0]");
  }

  const isa::Buffer& buffer(const Node& node) override {
    return context_.program[bind_buffer(node, line(), context_)];
  }

  std::vector<isa::Formula> named_list(const Node& node) override {
    if (node.kind != Node::Kind::Name) return {};
    std::vector<isa::Formula> items = context_.symbols.get(node.text, span(node), {Symbol::Kind::List}).items;
    for (const isa::Formula& item : items) permitted(item, node);
    return items;
  }

  /// `peek(type, address)`
  isa::Formula other_call(const Node& node) override {
    if (!base::same_word(node.children[0].text, "peek")) reject_function(node.children[0], {"peek"});
    const auto* type = std::ranges::find_if(base::machine_types, [&](base::ElementType known) {
      return node.children.size() == 3 && base::same_word(base::name(known), node.children[1].text);
    });
    if (type == base::machine_types.end()) {
      base::fail("operand", span(node), "peek is written peek(type, address)");
    }
    return permitted(
        isa::Formula::leaf(isa::on_memory, static_cast<int>(*type), {value(node.children[2])}, span(node)),
        node);
  }

  /// `frame[y, x]`
  isa::Formula element(const Node& node) {
    const isa::BufferId id = bind_buffer(node.children[0], line(), context_);
    const isa::Buffer& frame = context_.program[id];
    if (frame.is_local()) {
      throw base::Error("not-a-value", span(node),
                        fmt::format("{} is a buffer, and an expression can read only an element of a frame",
                                    base::quote(frame.name)),
                        {"DRAIN it to a frame first; or, for a base with an offset, write (src + 8)[A0]"});
    }
    const std::vector<Node>& coordinates = node.children[1].children;
    if (node.children.size() > 2 || coordinates.size() != frame.shape.size()) {
      base::fail("operand", span(node),
                 "{} has {}, so its element takes as many coordinates, in one pair of brackets",
                 base::quote(frame.name), base::counted(std::ssize(frame.shape), "dimension"));
    }
    std::vector<isa::Formula> subscripts;
    subscripts.reserve(coordinates.size());
    for (const Node& coordinate : coordinates) {
      subscripts.push_back(bind_count(coordinate, scope_, line(), context_));
    }
    return isa::Formula::leaf(isa::on_frame, static_cast<std::int64_t>(id), std::move(subscripts),
                              span(node));
  }

  isa::Formula name(const Node& node) {
    using enum Symbol::Kind;
    if (node.text == scope_.element) return isa::Formula::leaf(isa::on_element);
    if (const auto word = isa::register_word(node.text); word && word->exists()) {
      if (word->letter != 'I' || word->number != 0) {
        base::fail("not-a-value", span(node), "expected a number, but {} is a register", node.text);
      }
      if (!context_.repeating) {
        base::fail("not-a-value", span(node), "I0 has a value only in the command after a VCTRL");
      }
      return isa::Formula::leaf(isa::on_repeat);
    }
    if (std::optional<isa::Formula> known = predefined(node.text, context_)) return *known;
    const Symbol& symbol = context_.symbols.get(node.text, span(node), {Constant, Argument, Counter, Buffer});
    if (symbol.kind == List) {
      base::fail("not-a-value", span(node),
                 "expected a number, but {0} is a list; take an item with pick(index, {1})",
                 base::quote(node.text), node.text);
    }
    if (symbol.kind == Buffer) return address(node, symbol);
    if (symbol.is_number()) return symbol.value;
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
                                   : (barred & isa::on_core) != 0   ? "the core"
                                   : (barred & isa::on_data) != 0   ? "data"
                                   : (barred & isa::on_label) != 0  ? "where the parameter blocks go"
                                                                    : "where the scratch buffers go";
    std::vector<base::Remark> notes;
    if (barred == isa::on_core) {
      notes.emplace_back(
          "all cores run the same program; steps for one alone go between .core N and .endcore");
    }
    throw base::Error(
        "not-constant", span(node),
        fmt::format("{} depends on {}, so it cannot be used here", base::quote(node.text), cause),
        std::move(notes));
  }

  isa::Formula label(const Node& node) {
    const std::size_t dot = node.text.find('.');
    const bool is_whole_call = base::same_word(node.text.substr(dot + 1), "pblock");
    const auto word = is_whole_call ? isa::RegisterWord{'P', isa::first_block_parameter}
                                    : isa::register_word(node.text.substr(dot + 1));
    if (!word || word->letter != 'P' || word->number < isa::first_block_parameter ||
        word->number >= isa::parameter_count) {
      base::fail("label", line().span(node.text.substr(dot + 1)),
                 "expected a parameter, P2 to P63, but found {}", base::quote(node.text.substr(dot + 1)));
    }
    isa::Formula address =
        permitted(isa::Formula::leaf(isa::on_label, context_.unlinked.label_uses.size()), node);
    context_.unlinked.label_uses.push_back({.label = std::string(node.text.substr(0, dot)),
                                            .parameter = word->number,
                                            .span = span(node),
                                            .is_whole_call = is_whole_call});
    context_.labels.note_use();
    return address;
  }

  const Scope& scope_;
  Context& context_;
};

}  // namespace

std::optional<isa::Formula> predefined(std::string_view name, Context& context) {
  if (name != "CORE" && name != "CORES") return std::nullopt;
  const Symbol* own = context.symbols.find(name);
  if (own != nullptr && own->kind != Symbol::Kind::Expired) return std::nullopt;
  return name == "CORE" ? isa::Formula::leaf(isa::on_core) : isa::Formula(context.options.cores);
}

isa::Formula bind(const Node& node, const Scope& scope, const Line& line, Context& context) {
  isa::Formula value = SymbolBinder(scope, line, context).value(node);
  if (context.options.cores > 1 || scope.keeps_core || !value.depends_on(isa::on_core)) return value;
  context.unlinked.budget.spend_steps(value.node()->size, 1, line.span(node.text));
  if (value.node()->size > isa::max_formula_size) return value;
  const isa::Formula on_core_0 = value.substitute(isa::on_core, [](const auto&) { return isa::Formula(0); });
  return value.buffer() ? on_core_0.naming(*value.buffer()) : on_core_0;
}

isa::Formula bind_count(const Node& node, const Scope& scope, const Line& line, Context& context) {
  const Symbol* symbol = node.kind == Node::Kind::Name ? context.symbols.find(node.text) : nullptr;
  if (symbol != nullptr && symbol->kind == Symbol::Kind::Buffer) {
    const base::Span span = line.span(node.text);
    const isa::Buffer& buffer = context.program.buffers[symbol->index];
    const std::string element = fmt::format("[{}]", fmt::join(std::vector(buffer.shape.size(), 0), ", "));
    if (!buffer.is_local()) {
      base::fail("not-a-value", span, "{} is a frame; to read a number from it, write {}{}",
                 base::quote(node.text), node.text, element);
    }
    if (!context.allowed.contains(base::Warning::AddressAsNumber)) {
      context.reporter.warn(
          base::Warning::AddressAsNumber, span,
          fmt::format("{} stands for its address here, and not for what it holds", base::quote(node.text)),
          {"to use its contents, DRAIN it to a frame, and write that frame's name and " + element});
    }
  }
  return bind(node, scope, line, context);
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

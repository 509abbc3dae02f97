#include "asm/constants.hpp"

#include <algorithm>

#include "asm/words.hpp"

namespace vcop::assembler {
namespace {

void record_constant(Symbol& symbol, isa::Constant constant, Context& context) {
  symbol.kind = constant.is_argument ? Symbol::Kind::Argument : Symbol::Kind::Constant;
  if (!context.surveying()) context.program.constants.push_back(std::move(constant));
}

void list_values(const Node& node, Context& context, std::vector<std::string>& values) {
  constexpr std::size_t most = 8;
  for (const Node& child : node.children) list_values(child, context, values);
  const Symbol* symbol = node.kind == Node::Kind::Name ? context.symbols.find(node.text) : nullptr;
  if (symbol == nullptr || symbol->kind > Symbol::Kind::Counter || !symbol->value.is_number()) return;
  std::string text = fmt::format("{} is {}", node.text, symbol->value.evaluate({}));
  if (values.size() < most && std::ranges::count(values, text) == 0) values.push_back(std::move(text));
}

/// "width is 20 and height is 3", if the expression names any number.
std::vector<Remark> values_in(const Node& node, Context& context) {
  std::vector<std::string> values;
  list_values(node, context, values);
  if (values.empty()) return {};
  return {{join(values, "and")}};
}

}  // namespace

Symbol& declare_next(Operands& operands, Context& context, std::string& name) {
  const Node& node = operands.next("a name");
  if (node.kind == Node::Kind::Sequence && node.children[0].kind == Node::Kind::Name) {
    context.symbols.declare(node.children[0].text, operands.span(node.children[0]));
  }
  name = operands.name(node, "a name");
  return context.symbols.declare(name, operands.span(node));
}

void define_constant(Operands& operands, Context& context) {
  std::string name;
  Symbol& symbol = declare_next(operands, context, name);
  const Node& node = operands.assigned("a value");
  operands.finish();
  symbol.value = operands.value(node, {on_tile | on_repeat | on_scratch}).behind_constant();
  if (symbol.value.dependencies() == on_nothing) {
    record_constant(symbol, {std::move(name), symbol.value.evaluate({})}, context);
  } else {
    symbol.kind = Symbol::Kind::Constant;
    context.symbols.tie(symbol);
  }
}

void define_argument(Operands& operands, Context& context) {
  std::string name;
  Symbol& symbol = declare_next(operands, context, name);
  const Node& node = operands.assigned("a default value");
  operands.finish();
  const Value fallback = operands.value(node, {});
  const auto given = context.arguments.find(name);
  const std::int64_t number = given == context.arguments.end() ? fallback.evaluate({}) : given->second;
  symbol.value = number;
  record_constant(symbol, {std::move(name), number, true}, context);
}

void define_register_name(Operands& operands, Context& context) {
  const Node& name = operands.next("a name");
  operands.name(name, "a name");
  isa::VReg target;
  // Even after an error the name stands for some register, so that its uses are not reported too.
  context.reporter.attempt([&] {
    target = operands.vector_register(operands.assigned("a vector register"));
    operands.finish();
  });
  context.symbols.name_register(name.text, target, operands.span(name));
}

void check_assertion(Operands& operands, const isa::TileBlock* block, Context& context) {
  const Node& condition = operands.next("a condition");
  const std::string message = operands.has_next() ? operands.string(operands.next("a message"), "a message")
                                                  : fmt::format("{} is false", quote(condition.text));
  operands.finish();
  const Value holds = operands.value(condition, {on_tile});
  const bool by_tile = holds.dependencies() != on_nothing;
  const isa::Span span = operands.span(condition);
  Table(context.environment(), context.budget, span, by_tile ? block : nullptr)
      .visit(holds, [&](std::int64_t n) {
        if (n == 0) throw Error{"assertion", span, message, values_in(condition, context)};
      });
}

void check_arguments(Context& context) {
  if (context.symbols.lost_lines()) return;
  std::vector<std::string> known;
  for (const isa::Constant& constant : context.program.constants) {
    if (constant.is_argument) known.push_back(constant.name);
  }
  for (const auto& [name, number] : context.options.arguments) {
    const Symbol* symbol = context.symbols.find(name);
    if (symbol != nullptr && (symbol->kind == Symbol::Kind::Argument || symbol->kind == Symbol::Kind::Broken))
      continue;
    isa::Diagnostic error{
        .name = "unknown-argument",
        .place = {.file = context.program.source.files[0].name()},
        .message = fmt::format("the program has no argument {}{}", quote(name), suggestion(name, known)),
        .notes = {{known.empty() ? "it declares no .arg" : "it declares " + join(known, "and")}}};
    if (symbol != nullptr && symbol->kind == Symbol::Kind::Constant) {
      error.notes.push_back(
          {"this is a .const; only an .arg can be set", context.program.source.place(symbol->span)});
    }
    context.reporter.add(std::move(error));
  }
}

}  // namespace vcop::assembler

#include "asm/statements/constants.hpp"

#include <algorithm>

#include "base/words.hpp"

namespace vcop::assembler {
namespace {

void record_constant(isa::Constant constant, Context& context) {
  if (!context.surveying()) context.program.constants.push_back(std::move(constant));
}

/// A `.const` in a macro or a `.rept` runs more than once, and gives its name a new value each time.
Symbol* defined_here_before(const Operands& operands, const Node& name, Context& context) {
  Symbol* symbol = context.symbols.find(name.text);
  if (symbol == nullptr || (symbol->kind != Symbol::Kind::Constant && symbol->kind != Symbol::Kind::List)) {
    return nullptr;
  }
  const base::Span span = operands.span(name);
  return symbol->span.file == span.file && symbol->span.line == span.line ? symbol : nullptr;
}

std::vector<isa::Formula> read_list(const Operands& operands, const Node& list) {
  if (list.children.empty()) operands.reject(list, "a list with at least one item");
  std::vector<isa::Formula> items;
  items.reserve(list.children.size());
  for (const Node& item : list.children) {
    items.push_back(operands.value(item, {isa::on_scratch}).behind_constant());
  }
  return items;
}

void list_values(const Node& node, Context& context, std::vector<std::string>& values) {
  constexpr std::size_t most = 8;
  for (const Node& child : node.children) list_values(child, context, values);
  const Symbol* symbol = node.kind == Node::Kind::Name ? context.symbols.find(node.text) : nullptr;
  if (symbol == nullptr || !symbol->is_number() || !symbol->value.is_number()) return;
  const std::string name(node.text);
  const bool inferred = context.arguments.contains(name) && !context.options.arguments.contains(name);
  std::string text =
      fmt::format("{} is {}{}", name, symbol->value.evaluate({}), inferred ? " (from an input's shape)" : "");
  if (values.size() < most && std::ranges::count(values, text) == 0) values.push_back(std::move(text));
}

/// "width is 20 and height is 3", if the expression names any number.
std::vector<base::Remark> values_in(const Node& node, Context& context) {
  std::vector<std::string> values;
  list_values(node, context, values);
  if (values.empty()) return {};
  return {{base::listed(values)}};
}

}  // namespace

Symbol& declare_next(Operands& operands, Context& context, std::string& name) {
  const Node& node = operands.next("a name");
  name = operands.name(node, "a name");
  return context.symbols.declare(name, operands.span(node));
}

void define_constant(Operands& operands, Context& context) {
  const Node& name = operands.next("a name");
  Symbol* const earlier = defined_here_before(operands, name, context);
  Symbol& symbol = earlier != nullptr
                       ? *earlier
                       : context.symbols.declare(operands.name(name, "a name"), operands.span(name));
  const Node& node = operands.assigned("a value");
  operands.finish();
  if (node.kind == Node::Kind::List) {
    symbol.items = read_list(operands, node);
    symbol.kind = Symbol::Kind::List;
    return;
  }
  const isa::Formula value = operands
                                 .value(node, {.allowed = isa::on_tile | isa::on_repeat | isa::on_scratch |
                                                          isa::on_frame | isa::on_core,
                                               .keeps_core = true})
                                 .behind_constant();
  if (value.dependencies() == isa::on_nothing) {
    const std::int64_t number = value.evaluate({});
    if (earlier == nullptr) record_constant({std::string(name.text), number}, context);
  }
  symbol.kind = Symbol::Kind::Constant;
  symbol.value = value;
  context.symbols.tie(symbol);
}

void define_argument(Operands& operands, Context& context) {
  std::string name;
  Symbol& symbol = declare_next(operands, context, name);
  const Node& node = operands.assigned("a default value");
  operands.finish();
  const isa::Formula fallback = operands.value(node, {});
  const auto given = context.arguments.find(name);
  const std::int64_t number = given == context.arguments.end() ? fallback.evaluate({}) : given->second;
  symbol.value = number;
  symbol.kind = Symbol::Kind::Argument;
  record_constant({std::move(name), number, true}, context);
}

void define_register_name(Operands& operands, Context& context) {
  const Node& name = operands.next("a name");
  operands.name(name, "a name");
  const isa::VReg target = operands.vector_register(operands.assigned("a vector register"));
  operands.finish();
  context.symbols.name_register(name.text, target, operands.span(name));
}

std::optional<isa::Assertion> check_assertion(Operands& operands, const isa::TileBlock* block,
                                              Context& context) {
  const Node& condition = operands.next("a condition");
  const std::string message = operands.has_next() ? operands.string(operands.next("a message"), "a message")
                                                  : fmt::format("{} is false", base::quote(condition.text));
  operands.finish();
  const isa::Formula holds = operands.value(condition, {isa::on_tile | isa::on_frame | isa::on_core});
  const bool by_tile = holds.dependencies() != isa::on_nothing;
  const base::Span span = operands.span(condition);
  const link::FormulaTable table(context.unlinked.environment(), context.unlinked.budget, span,
                                 by_tile ? block : nullptr);
  if (table.is_late(holds)) {
    return isa::Assertion{
        .name = "assertion", .holds = table.for_scalar_core(holds), .text = {message}, .span = span};
  }
  table.visit(holds, [&](std::int64_t n) {
    if (n == 0) throw base::Error{"assertion", span, message, values_in(condition, context)};
  });
  return std::nullopt;
}

void check_arguments(Context& context) {
  if (context.symbols.lost_lines()) return;
  std::vector<std::string> known;
  for (const isa::Constant& constant : context.program.constants) {
    if (constant.is_argument) known.push_back(constant.name);
  }
  for (const auto& [name, number] : context.options.arguments) {
    const Symbol* symbol = context.symbols.find(name);
    if (symbol != nullptr &&
        (symbol->kind == Symbol::Kind::Argument || symbol->kind == Symbol::Kind::Broken)) {
      continue;
    }
    base::Diagnostic error{
        .name = "unknown-argument",
        .place = {.file = context.program.source.files[0].name()},
        .message =
            fmt::format("the program has no argument {}{}", base::quote(name), base::suggestion(name, known)),
        .notes = {{known.empty() ? "it declares no .arg" : "it declares " + base::listed(known)}}};
    if (symbol != nullptr && symbol->kind == Symbol::Kind::Constant) {
      error.notes.push_back(
          {"this is a .const; only an .arg can be set", context.program.source.place(symbol->span)});
    }
    context.reporter.add(std::move(error));
  }
}

}  // namespace vcop::assembler

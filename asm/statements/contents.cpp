#include "asm/statements/contents.hpp"

#include "base/words.hpp"

namespace vcop::assembler {
namespace {

using Bytes = std::vector<std::uint8_t>;

/// `index` is none where one value fills the buffer.
void add_element(Bytes& bytes, std::int64_t number, base::ElementType type, std::optional<std::int64_t> index,
                 const Operands& operands, const Node& node) {
  if (!base::fits(number, type)) {
    base::fail("range", operands.span(node), "{} is {}, but {} holds {} to {}",
               index ? fmt::format("element {}", *index) : "the value", number, base::name(type),
               base::min_of(type), base::max_of(type));
  }
  for (int i = 0; i < base::size_of(type); ++i) bytes.push_back(static_cast<std::uint8_t>(number >> 8 * i));
}

/// For parallel tables, those of one table.
std::int64_t declared_elements(const isa::Buffer& buffer) {
  return buffer.tables != 0 ? buffer.shape[0] : buffer.element_count();
}

Bytes listed_contents(const Operands& operands, const Node& list, const isa::Buffer& buffer) {
  const std::int64_t count = std::ssize(list.children);
  Bytes bytes;
  for (std::int64_t i = 0; i < count; ++i) {
    add_element(bytes, operands.number(list.children[i]), buffer.type, i, operands, list.children[i]);
  }
  if (count != declared_elements(buffer) && count != buffer.element_count()) {
    base::fail("contents", operands.span(list), "the list has {}, but {} has {}{}",
               base::counted(count, "value"), base::quote(buffer.name),
               base::counted(declared_elements(buffer), "element"),
               buffer.tables > 1 ? fmt::format(" in each table, and {} in all", buffer.element_count()) : "");
  }
  return bytes;
}

Bytes computed_contents(const Operands& operands, const Node& call, const isa::Buffer& buffer,
                        Context& context) {
  if (call.children.size() != 2 || call.children[1].kind != Node::Kind::Keyed) {
    base::fail("operand", operands.span(call), "each is written each(k: expression)");
  }
  const Node& index = call.children[1].children[0];
  const Node& formula = call.children[1].children[1];
  check_not_register(index.text, operands.span(index));
  const isa::Formula value = operands.value(formula, {.allowed = isa::on_element, .element = index.text});
  const std::int64_t count = declared_elements(buffer);
  context.unlinked.budget.spend_steps(value.cost() + base::size_of(buffer.type), count, operands.span(call));

  Bytes bytes;
  bytes.reserve(count * base::size_of(buffer.type));
  for (isa::Environment at; at.element < count; ++at.element) {
    std::int64_t number = 0;
    try {
      number = value.evaluate(at);
    } catch (base::Error& error) {
      error.notes.push_back({fmt::format("where {} = {}", index.text, at.element)});
      throw;
    }
    add_element(bytes, number, buffer.type, at.element, operands, formula);
  }
  return bytes;
}

Bytes file_contents(const Operands& operands, const Node& call, const isa::Buffer& buffer, Context& context) {
  if (call.children.size() != 2) base::fail("operand", operands.span(call), "file is written file(\"name\")");
  const base::Span span = operands.span(call.children[1]);
  const std::string path = context.files.beside(span, operands.string(call.children[1], "a file name"));
  if (!context.options.read_contents) {
    base::fail("contents", span, "cannot read {}: data files are not available", path);
  }
  if (buffer.is_local()) context.unlinked.budget.spend_steps(buffer.bytes(), 1, span);
  try {
    return context.options.read_contents(path, buffer);
  } catch (const base::Error& error) {
    base::fail("contents", span, "{}", error.what());
  }
}

}  // namespace

std::vector<std::uint8_t> read_contents(const Operands& operands, const Node& node, const isa::Buffer& buffer,
                                        Context& context) {
  if (node.kind == Node::Kind::List) return listed_contents(operands, node, buffer);
  if (is_call(node, "each")) return computed_contents(operands, node, buffer, context);
  if (is_call(node, "file")) return file_contents(operands, node, buffer, context);
  Bytes bytes;
  add_element(bytes, operands.number(node), buffer.type, std::nullopt, operands, node);
  return bytes;
}

}  // namespace vcop::assembler

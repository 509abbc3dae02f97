#include "asm/statements/buffers.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "asm/limits.hpp"
#include "asm/statements/constants.hpp"
#include "asm/statements/contents.hpp"
#include "base/words.hpp"

namespace vcop::assembler {
namespace {

/// Frames have no address. These stand in for a DMA's operands, far enough apart that only `frame + offset`
/// gives a sound offset.
constexpr std::int64_t frame_base(isa::BufferId id) { return (static_cast<std::int64_t>(id) + 1) << 40; }

int read_table_count(Operands& operands) {
  const Node* node = operands.option("tables");
  if (node == nullptr) return 0;
  const std::int64_t count = operands.number(*node);
  if (count != 1 && count != 2 && count != 4 && count != 8) {
    base::fail("range", operands.span(*node), "the number of tables is {}, but must be 1, 2, 4 or 8", count);
  }
  return static_cast<int>(count);
}

isa::Slack read_slack(Operands& operands, isa::Region region) {
  const Node* node = operands.option("slack");
  if (node == nullptr) return {};
  const std::vector<Node>& sides = operands.brackets(*node, "the slack");
  if (sides.size() != 2) operands.reject(*node, "the bytes before and after, as in [0, 32]");
  const isa::Range room{0, isa::info(region).size};
  return {operands.number(sides[0], room, "the slack"), operands.number(sides[1], room, "the slack")};
}

void check_ring(const isa::Buffer& buffer, base::Span dimensions) {
  const std::int64_t bytes = buffer.bytes();
  if (std::has_single_bit(static_cast<std::uint64_t>(bytes)) && bytes >= 1024 && bytes <= 32768) return;
  base::fail("bad-buffer", dimensions, "a circular buffer takes 1, 2, 4, 8, 16 or 32 KB, but {} takes {}",
             base::quote(buffer.name), base::counted(bytes, "byte"));
}

}  // namespace

isa::Region read_region(const Operands& operands, const Node& node) {
  std::vector<std::pair<std::string_view, isa::Region>> choices{{"IBUFL", isa::Region::IbufLA},
                                                                {"IBUFH", isa::Region::IbufHA}};
  for (const isa::RegionInfo& memory : isa::regions) choices.emplace_back(memory.name, memory.region);
  return choices[operands.keyword(node, "a memory",
                                  base::names_in(choices, [](const auto& row) { return row.first; }))]
      .second;
}

void BufferDeclarations::declare_buffer(Operands& operands) {
  isa::Buffer buffer;
  Symbol& symbol = declare_next(operands, context_, buffer.name);
  buffer.type = read_choice(operands, operands.next("a type"), "a type", base::machine_types);
  const Node& dimensions = operands.next("its dimensions");
  buffer.tables = read_table_count(operands);
  read_shape(operands, dimensions, buffer);
  const isa::Region region = read_region(operands, operands.next("a memory"));
  read_attributes(operands, buffer);
  buffer.slack = read_slack(operands, region);
  std::optional<std::int64_t> offset;
  if (const Node* at = operands.option("at")) {
    offset = operands.number(*at, {0, isa::info(region).size - 1}, "the offset");
  }
  const Node* contents = operands.assigned();
  operands.finish();
  if (buffer.tables != 0 && buffer.shape.size() != 1) {
    base::fail("bad-buffer", operands.span(dimensions),
               "parallel tables have one dimension: the length of each");
  }
  if (buffer.circular) check_ring(buffer, operands.span(dimensions));

  const bool postponed = buffer.scratch && !offset;
  const isa::BufferId id = add(std::move(buffer), symbol);
  if (postponed) {
    layout_.postpone(id, region);
    symbol.value = isa::Formula::leaf(isa::on_scratch, symbol.index);
  } else {
    layout_.place(id, region, offset);
    symbol.value = context_.program[id].base().encode();
  }
  if (context_.program[id].bytes() <= isa::info(region).size) fill(operands, contents, id);
}

void BufferDeclarations::declare_frame(Operands& operands) {
  isa::Buffer frame{.kind = isa::Buffer::Kind::Frame};
  Symbol& symbol = declare_next(operands, context_, frame.name);
  frame.type = read_choice(operands, operands.next("a type"), "a type", base::machine_types);
  const Node& dimensions = operands.next("its dimensions");
  read_shape(operands, dimensions, frame);
  read_attributes(operands, frame);
  if (const Node* secure = operands.option("secure")) {
    if (frame.secure) base::fail("operand", operands.span(*secure), "secure is given twice");
    frame.secure = operands.number(*secure) != 0;
  }
  if (const Node* at = operands.option("at")) {
    frame.ddr_address = operands.number(*at, {0, isa::ddr_size - 1}, "the address");
  }
  const Node* contents = operands.assigned();
  operands.finish();
  frame_bytes_ += frame.bytes();
  if (frame_bytes_ > isa::max_frame_bytes) {
    base::fail(base::limit_error, operands.span(dimensions), "with {}, the frames take more than 1 GB",
               base::quote(frame.name));
  }
  fill(operands, contents, add(std::move(frame), symbol));
}

void BufferDeclarations::declare_view(Operands& operands) {
  isa::Buffer view{.kind = isa::Buffer::Kind::View};
  Symbol& symbol = declare_next(operands, context_, view.name);
  const Node& viewed = operands.next("a frame");
  view.frame = context_.program.storage_of(operands.buffer(viewed));
  const isa::Buffer& frame = context_.program[view.frame];
  if (frame.is_local()) {
    base::fail(
        "bad-buffer", operands.span(viewed),
        "{} is a buffer, and only a frame has views; overlap buffers with at:", base::quote(frame.name));
  }
  view.type = frame.type;
  const Node& dimensions = operands.next("its dimensions");
  read_shape(operands, dimensions, view);
  read_attributes(operands, view);
  operands.finish();
  if (view.element_count() != frame.element_count()) {
    base::fail("bad-buffer", operands.span(dimensions), "the view has {}, but {} has {}",
               base::counted(view.element_count(), "element"), base::quote(frame.name),
               frame.element_count());
  }
  add(std::move(view), symbol);
}

void BufferDeclarations::read_attributes(Operands& operands, isa::Buffer& buffer) const {
  using Attribute = std::pair<std::string_view, bool*>;
  std::vector<Attribute> known{{"in", &buffer.input}, {"out", &buffer.output}, {"state", &buffer.state}};
  if (buffer.is_local()) {
    known.insert(known.end(), {{"circular", &buffer.circular}, {"scratch", &buffer.scratch}});
  }
  if (buffer.kind == isa::Buffer::Kind::Frame) known.emplace_back("secure", &buffer.secure);
  while (operands.has_next()) {
    const Node& node = operands.next("an attribute");
    const auto [word, flag] =
        known[operands.keyword(node, "an attribute", base::names_in(known, &Attribute::first))];
    if (std::exchange(*flag, true)) base::fail("operand", operands.span(node), "{} is given twice", word);
  }
  if (const Node* length = operands.option("length")) buffer.length = operands.buffer(*length);
  if (const Node* rows = operands.option("rows")) {
    if (buffer.length) {
      base::fail("operand", operands.span(*rows), "a list has length: or rows:, and not both");
    }
    buffer.length = operands.buffer(*rows);
    buffer.length_in_rows = true;
  }
}

void BufferDeclarations::read_shape(const Operands& operands, const Node& node, isa::Buffer& buffer) {
  const std::vector<Node>& dimensions = operands.brackets(node, "the dimensions");
  if (context_.surveying()) infer_arguments(dimensions, buffer);
  for (const Node& dimension : dimensions) {
    const std::int64_t size =
        operands.number(dimension, {1, std::numeric_limits<std::int64_t>::max()}, "the dimension");
    if (size > isa::max_frame_bytes) {
      base::fail(base::limit_error, operands.span(dimension),
                 "the dimension is {}, and no array may take more than 1 GB", size);
    }
    buffer.shape.push_back(size);
  }
}

void BufferDeclarations::infer_arguments(const std::vector<Node>& dimensions, const isa::Buffer& buffer) {
  const auto unset_argument = [&](const Node& node) -> const Symbol* {
    const Symbol* symbol = node.kind == Node::Kind::Name ? context_.symbols.find(node.text) : nullptr;
    const bool is_argument = symbol != nullptr && symbol->kind == Symbol::Kind::Argument;
    return is_argument && !context_.arguments.contains(std::string(node.text)) ? symbol : nullptr;
  };
  const auto& supplied_shape = context_.options.supplied_shape;
  if (!supplied_shape || std::ranges::none_of(dimensions, unset_argument)) return;

  std::optional<base::Shape> shape = supplied_shape(buffer.name, dimensions.size());
  if (!shape && buffer.tables != 0) {
    if (const auto each = supplied_shape(buffer.name, 2); each && each->size() == 2) shape = {each->back()};
  }
  if (!shape || shape->size() != dimensions.size()) return;
  bool changed = false;
  for (std::size_t i = 0; i < dimensions.size(); ++i) {
    const Symbol* argument = unset_argument(dimensions[i]);
    if (argument == nullptr) continue;
    context_.arguments.emplace(dimensions[i].text, (*shape)[i]);
    changed = changed || !argument->value.is((*shape)[i]);
  }
  if (changed) throw ArgumentChanged{};
}

isa::BufferId BufferDeclarations::add(isa::Buffer buffer, Symbol& symbol) {
  std::vector<isa::Buffer>& buffers = context_.program.buffers;
  if (buffers.size() == max_buffers) {
    base::fail(base::limit_error, symbol.span, "the program has more than {} buffers and frames",
               max_buffers);
  }
  const isa::BufferId id{static_cast<std::uint32_t>(buffers.size())};
  symbol.kind = Symbol::Kind::Buffer;
  symbol.index = static_cast<std::uint32_t>(id);
  symbol.value = frame_base(id);
  buffer.span = symbol.span;
  buffers.push_back(std::move(buffer));
  return id;
}

void BufferDeclarations::fill(Operands& operands, const Node* contents, isa::BufferId id) {
  if (contents == nullptr || context_.surveying()) return;
  isa::Buffer& buffer = context_.program.buffers[static_cast<std::size_t>(id)];
  buffer.contents = read_contents(operands, *contents, buffer, context_);
}

}  // namespace vcop::assembler

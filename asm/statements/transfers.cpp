#include "asm/statements/transfers.hpp"

#include <algorithm>

#include "asm/statements/buffers.hpp"
#include "base/words.hpp"

namespace vcop::assembler {
namespace {

constexpr isa::Range signed_field = isa::range_of(base::ElementType::S32);
constexpr isa::Range window_count{0, signed_field.hi};

/// Four numbers of a Window, outermost first.
using Quad = std::array<isa::Formula, isa::max_rank>;

/// What the node leaves out, at the front, is `leading`.
Quad read_quad(const Operands& operands, const Node& node, std::string_view what, isa::Range range,
               std::int64_t leading) {
  const std::vector<Node>& items = operands.brackets(node, what);
  Quad quad;
  quad.fill(leading);
  std::ranges::transform(items, quad.end() - items.size(), [&](const Node& item) {
    return operands.count(item, {isa::on_tile | isa::on_frame | isa::on_core})
        .within(range, what, operands.span(item));
  });
  return quad;
}

/// Reads `frame[origin]`. A bare frame starts at its first element.
Quad read_origin(const Operands& operands, const Node& node, isa::Transfer& transfer,
                 const isa::Program& program) {
  const bool indexed = node.kind == Node::Kind::Index;
  const Node& name = indexed ? node.children[0] : node;
  transfer.frame = operands.buffer(name);
  const isa::Buffer& frame = program[transfer.frame];
  if (frame.is_local()) {
    operands.reject_with(operands.span(name),
                         fmt::format("expected a frame, but {} is a buffer", base::quote(frame.name)));
  }
  if (!indexed) return {};
  if (node.children.size() > 2) operands.reject(node, "one pair of brackets, as in src[y, x]");
  const Node& origin = node.children[1];
  if (origin.children.size() != frame.shape.size()) {
    base::fail("operand", operands.span(origin), "the origin has {}, but {} has {}",
               base::counted(std::ssize(origin.children), "coordinate"), base::quote(frame.name),
               base::counted(std::ssize(frame.shape), "dimension"));
  }
  return read_quad(operands, origin, "the origin", signed_field, 0);
}

void read_border(Operands& operands, isa::Transfer& transfer, base::ElementType type, Context& context) {
  const Node* border = operands.option("BORDER");
  if (border == nullptr) return;
  transfer.replicate = is_word(*border, "replicate");
  if (transfer.replicate) return;
  if (border->kind == Node::Kind::Name && context.symbols.find(border->text) == nullptr &&
      !predefined(border->text, context)) {
    operands.reject(*border, "replicate or a number");
  }
  transfer.border =
      operands.number(*border, isa::range_of(type), fmt::format("the {} border", base::name(type)));
}

isa::Endpoint read_endpoint(const Operands& operands, const Node& node, Context& context) {
  const isa::Formula address = operands.value(node, {.allowed = isa::on_scratch, .frames = true});
  const std::string_view form = "a frame or a buffer, plus an offset in bytes that fits 32 bits";
  if (!address.buffer()) operands.reject(node, form);
  const isa::Formula& base = context.symbols.find(context.program[*address.buffer()].name)->value;
  context.unlinked.budget.spend_steps(address.cost(), 1, operands.span(node));
  // A scratch buffer's address cancels out, so the one that it has for now will do.
  const std::int64_t offset = isa::Formula::apply(isa::Operator::Subtract, address, base, operands.span(node))
                                  .evaluate(context.unlinked.environment());
  if (!signed_field.contains(offset)) operands.reject(node, form);
  return {*address.buffer(), offset};
}

std::int64_t read_stride(Operands& operands, std::string_view key, std::int64_t count) {
  if (const Node* node = operands.option(key)) return operands.number(*node, signed_field, "the stride");
  if (count > 1) operands.reject_with(operands.span(), fmt::format("a count of {} needs {}", count, key));
  return 0;
}

}  // namespace

isa::Transfer read_transfer(Operands& operands, isa::Transfer::Direction direction,
                            const isa::TileBlock* block, Context& context) {
  const bool fetches = direction == isa::Transfer::Direction::Fetch;
  isa::Transfer transfer{.direction = direction, .span = operands.span()};
  const Node& source = operands.next("a source");
  const Node& target = operands.next("a target");
  const Quad origin = read_origin(operands, fetches ? source : target, transfer, context.program);
  transfer.buffer = operands.buffer(fetches ? target : source);
  const isa::Buffer& buffer = context.program[transfer.buffer];

  const Node* at_node = operands.option("AT");
  const Quad at =
      at_node != nullptr ? read_quad(operands, *at_node, "the position", window_count, 0) : Quad{};
  Quad shape;
  if (const Node* node = operands.option("SHAPE")) {
    shape = read_quad(operands, *node, "the shape", window_count, 1);
  } else {
    const auto rest = [](std::int64_t size, const isa::Formula& from) {
      return isa::Formula::apply(isa::Operator::Max, size - from, 1);
    };
    std::ranges::transform(isa::padded(buffer.shape), at, shape.begin(), rest);
  }
  if (fetches) read_border(operands, transfer, buffer.type, context);
  operands.finish();

  const link::FormulaTable table(context.unlinked.environment(), context.unlinked.budget, transfer.span,
                                 block);
  std::uint32_t slot = 0;
  for (const Quad& quad : {origin, shape, at}) {
    for (const isa::Formula& value : quad) {
      if (table.is_late(value)) transfer.late_slots.push_back({slot, table.for_scalar_core(value)});
      std::vector<std::int32_t> values = table.column(value);
      transfer.window.slot(slot) = values[0];
      if (values.size() > 1) transfer.columns.push_back({slot, std::move(values)});
      ++slot;
    }
  }
  return transfer;
}

isa::Transfer read_append(Operands& operands, Context& context) {
  isa::Transfer transfer{.direction = isa::Transfer::Direction::Drain, .span = operands.span()};
  transfer.buffer = operands.buffer(operands.next("a buffer"));
  transfer.frame = operands.buffer(operands.next("a frame"));
  const Node* count = operands.option("COUNT");
  operands.finish();
  if (count == nullptr) {
    operands.reject_with(operands.span(), "APPEND needs COUNT, the buffer that says how many rows");
  }
  transfer.append_count = operands.buffer(*count);
  base::Shape row = context.program[transfer.buffer].shape;
  row[0] = 1;
  transfer.window.shape = isa::padded(row);
  return transfer;
}

isa::Dma read_dma(Operands& operands, Context& context) {
  constexpr std::array<std::array<std::string_view, 3>, 2> keys{
      {{"COUNT", "SRC_STRIDE", "DST_STRIDE"}, {"COUNT2", "SRC_STRIDE2", "DST_STRIDE2"}}};
  constexpr isa::Range unsigned_field = isa::range_of(base::ElementType::U32);
  isa::Descriptor descriptor;
  descriptor.source = read_endpoint(operands, operands.next("a source"), context);
  descriptor.target = read_endpoint(operands, operands.next("a target"), context);
  // Every key is asked for first, so that a misspelled one is reported as that, and not as missing.
  const Node* length = operands.option("LEN");
  for (const auto& row : keys) {
    for (const std::string_view key : row) operands.option(key);
  }
  operands.finish();
  if (length == nullptr) operands.reject_with(operands.span(), "DMA needs LEN, the bytes in one row");
  descriptor.length = operands.number(*length, unsigned_field, "the length");
  for (std::size_t n = 0; n < keys.size(); ++n) {
    if (const Node* count = operands.option(keys[n][0])) {
      descriptor.counts[n] = operands.number(*count, unsigned_field, "the count");
    }
    descriptor.source.strides[n] = read_stride(operands, keys[n][1], descriptor.counts[n]);
    descriptor.target.strides[n] = read_stride(operands, keys[n][2], descriptor.counts[n]);
  }
  return {descriptor, operands.span()};
}

isa::Wait read_wait(Operands& operands) {
  using enum isa::Wait::Unit;
  const auto unit = read_choice(operands, operands.next("what to wait for"), "what to wait for",
                                std::array{Dma, Vcop, Cores});
  operands.finish();
  return {unit, operands.span()};
}

isa::SelectCores read_core(Operands& operands) {
  const std::int64_t core = operands.number(operands.next("a core"), {0, isa::max_cores - 1}, "the core");
  operands.finish();
  return {static_cast<int>(core), operands.span()};
}

isa::SelectCores read_end_core(Operands& operands) {
  operands.finish();
  return {.span = operands.span()};
}

isa::Switch read_switch(Operands& operands) {
  isa::Switch change{.span = operands.span()};
  if (operands.all().empty()) operands.reject_with(change.span, "SWITCH is missing a memory and its owner");
  for (const Node& operand : operands.all()) {
    if (operand.kind != Node::Kind::Keyed) operands.reject(operand, "a memory, ':' and its owner");
    const isa::Region region = read_region(operands, operand.children[0]);
    std::optional<isa::Owner>& owner = change.owners[static_cast<int>(region)];
    if (owner) {
      base::fail("operand", operands.span(operand.children[0]), "{} is given twice", isa::info(region).name);
    }
    owner = read_choice(operands, operand.children[1], "an owner",
                        std::array{isa::Owner::Vcop, isa::Owner::System});
  }
  operands.finish();
  return change;
}

isa::SetView read_view(Operands& operands) {
  using enum isa::View;
  const auto view = read_choice(operands, operands.next("a view"), "a view", std::array{Flat, Aliased});
  operands.finish();
  return {view, operands.span()};
}

}  // namespace vcop::assembler

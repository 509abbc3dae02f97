#include "asm/statements/tiles.hpp"

#include <limits>
#include <span>

#include "asm/limits.hpp"
#include "base/words.hpp"

namespace vcop::assembler {
namespace {

[[noreturn]] void fail_order(base::Span span, std::string message, base::Span earlier) {
  throw base::Error{"tile-order",
                    span,
                    std::move(message),
                    {{"this is written first, but would run later", earlier},
                     {"a tile does all its fetches, then its commands, then its drains"}}};
}

}  // namespace

void TileReader::open(Operands& operands) {
  // Until all is read the block has no tiles, so that after an error nothing is worked out for it.
  block_ = {.counters = {{"none", 0}}, .span = operands.span()};
  std::span<const Node> nodes = operands.all();
  const bool split = !nodes.empty() && is_word(nodes.back(), "SPLIT");
  if (split) nodes = nodes.first(nodes.size() - 1);
  if (nodes.empty()) operands.reject_with(operands.span(), ".tiles is missing a counter");
  isa::TileBlock block{.span = block_->span, .split = split};
  // The cores share out one list of tiles, so they must agree on its length.
  const Scope scope{split ? isa::on_frame : isa::on_frame | isa::on_core};

  for (const Node& node : nodes) {
    if (node.kind != Node::Kind::Keyed || node.children[0].text.ends_with('#')) {
      operands.reject(node, "a name, ':' and a count");
    }
    if (block.counters.size() == isa::max_tile_counters) {
      operands.reject_with(operands.span(node), ".tiles has at most three counters");
    }
    const Node& name = node.children[0];
    const Node& size = node.children[1];
    const isa::Formula count =
        operands.count(size, scope)
            .within({0, std::numeric_limits<std::int64_t>::max()}, "the count", operands.span(size));
    isa::TileCounter counter{std::string(name.text)};
    if (count.depends_on(isa::on_data)) {
      counter.late_count = count;
    } else {
      counter.count = count.evaluate({});
    }
    Symbol& symbol = context_.symbols.declare(name.text, operands.span(name));
    symbol.kind = Symbol::Kind::Counter;
    symbol.value = isa::Formula::leaf(isa::on_tile, block.counters.size());
    context_.symbols.tie(symbol);
    block.counters.push_back(std::move(counter));
  }
  operands.finish();
  tiles_ += static_cast<std::int64_t>(block.tile_count());
  if (tiles_ > isa::max_tiles) {
    base::fail(base::limit_error, block.span, "the program has more than a million tiles; use larger ones");
  }
  block_ = std::move(block);
}

isa::TileBlock TileReader::close() {
  context_.symbols.expire(isa::on_tile);
  return *std::exchange(block_, std::nullopt);
}

bool TileReader::may_meet(std::optional<isa::BufferId> a, isa::BufferId b) const {
  if (!a || a == b) return true;
  if (layout_.is_postponed(*a) || layout_.is_postponed(b)) return false;
  const isa::Program& program = context_.program;
  return program[*a].address < program[b].end() && program[b].address < program[*a].end();
}

void TileReader::check_fetch(const isa::Transfer& fetch) const {
  const isa::Program& program = context_.program;
  const std::string name = base::quote(program[fetch.buffer].name);
  for (const isa::Command& command : block_->commands) {
    for (const isa::Statement& statement : command.body) {
      if (!isa::memory_operand(statement.instruction) || !may_meet(statement.buffer, fetch.buffer)) continue;
      fail_order(fetch.span, fmt::format("this FETCH follows a command that uses {}", name), statement.span);
    }
  }
  for (const isa::Transfer& drain : block_->drains) {
    if (may_meet(drain.buffer, fetch.buffer) ||
        program.storage_of(drain.frame) == program.storage_of(fetch.frame)) {
      fail_order(fetch.span, "this FETCH follows a DRAIN of the same buffer or frame", drain.span);
    }
  }
}

void TileReader::check_stores(const isa::Command& command) const {
  for (const isa::Statement& statement : command.body) {
    if (!isa::is_store(statement.instruction)) continue;
    for (const isa::Transfer& drain : block_->drains) {
      const bool is_count = drain.append_count && may_meet(statement.buffer, *drain.append_count);
      if (!is_count && !may_meet(statement.buffer, drain.buffer)) continue;
      fail_order(statement.span,
                 fmt::format("this store follows the {} of {}", drain.keyword(),
                             base::quote(context_.program[drain.buffer].name)),
                 drain.span);
    }
  }
}

void TileReader::add(isa::Transfer transfer) {
  if (block_->fetches.size() + block_->drains.size() == max_tile_transfers) {
    base::fail(base::limit_error, transfer.span, "the block has more than {} transfers", max_tile_transfers);
  }
  const bool fetches = transfer.direction == isa::Transfer::Direction::Fetch;
  if (fetches) check_fetch(transfer);
  (fetches ? block_->fetches : block_->drains).push_back(std::move(transfer));
}

void TileReader::add(isa::Command command) {
  block_->commands.push_back(std::move(command));
  context_.reporter.attempt([&] { check_stores(block_->commands.back()); });
}

}  // namespace vcop::assembler

#include "debugger/core/origin.hpp"

#include "debugger/core/byte_range.hpp"

namespace vcop::debugger {
namespace {

/// Remembers the latest write to some bytes.
class WriteFinder : public emu::Observer {
 public:
  WriteFinder(const History& history, const ByteRange& wanted) : history_(history), wanted_(wanted) {}

  void accessing(const emu::Context& /*context*/, const isa::Statement& statement,
                 const emu::Access& access) override {
    if (!access.is_store || wanted_.space != emu::Rows::local) return;
    for (int element = 0; element < emu::Access::max_elements; ++element) {
      if (!access.is_enabled(element)) continue;
      if ((bytes_of(history_.now().machine(), access, element) & wanted_).empty()) continue;
      write = {history_.now().time(), statement.span, history_.now().run().tile, element};
    }
    if (const std::optional<int> element = masked_element(statement, access)) {
      masked = {history_.now().time(), statement.span, history_.now().run().tile, element, {}, true};
    }
  }

  void moving(const emu::Machine& /*machine*/, const emu::Move& move) override {
    const emu::Rows target = emu::Rows::target_of(history_.now().program(), move);
    std::int64_t rows = 0;
    target.all_of([&](std::int64_t row) {
      const ByteRange shared = ByteRange{target.space, row, target.length} & wanted_;
      if (!shared.empty()) note(move, rows, shared.offset - row, shared.length);
      ++rows;
      return target.space == wanted_.space;
    });
  }

  std::optional<Write> write;
  std::optional<Write> masked;
  ByteRange source;  ///< what a transfer copied

 private:
  /// A lane that is off has no address, so this knows only the stores whose lanes fill their span.
  std::optional<int> masked_element(const isa::Statement& statement, const emu::Access& access) const {
    const auto* store = std::get_if<isa::Store>(&statement.instruction);
    if (store == nullptr || !store->predicate) return std::nullopt;
    const bool interleaves = info(store->distribution).registers == 2;
    const std::optional<emu::PhysicalAddress> start = history_.now().machine().memory.locate(access.start);
    if (!start || (!interleaves && store->distribution != isa::StoreDistribution::Npt)) return std::nullopt;
    const ByteRange shared = ByteRange{emu::Rows::local, *start, access.span} & wanted_;
    if (shared.empty()) return std::nullopt;
    const int n = static_cast<int>(shared.offset - *start) / size_of(access.type);
    return interleaves ? n % 2 * isa::lane_count + n / 2 : n;
  }

  void note(const emu::Move& move, std::int64_t row, std::int64_t within, std::int64_t length) {
    const isa::Descriptor& descriptor = move.descriptor;
    write = {history_.now().time(), move.span, move.tile};
    if (descriptor.role == isa::Descriptor::Role::Fill) return;
    const std::int64_t i = row % descriptor.counts[0];
    const std::int64_t j = row / descriptor.counts[0];
    const emu::Rows rows = emu::Rows::source_of(history_.now().program(), move);
    write->from = {descriptor.source.buffer, descriptor.source.row(i, j) + within};
    source = {rows.space, rows.end.row(i, j) + within, length};
  }

  const History& history_;
  ByteRange wanted_;
};

/// The time of the latest `set` of an element, up to the present; or -1.
Time last_edit(const History& history, isa::BufferId buffer, std::int64_t index) {
  Time latest = -1;
  for (const auto& [time, edit] : history.edits()) {
    const Lvalue& where = edit.lvalue;
    const bool covers = where.kind == Lvalue::Kind::Elements && where.buffer == buffer &&
                        index >= where.first && index < where.first + where.count;
    if (covers && time <= history.now().time()) latest = time;
  }
  return latest;
}

/// Leaves the history before the write, or else where it was. After a transfer, `wanted` is what it copied.
std::optional<Write> last_write(History& history, Time floor, ByteRange& wanted) {
  const Time end = history.now().time();
  const emu::Tile tile = history.now().tile();
  // Each tile starts with its IBUF buffers unset, so a write to the same cells in an earlier one is void.
  const bool unset = !is_set(history.now().machine(), wanted);
  WriteFinder finder(history, wanted);
  std::optional<Write> masked;
  history.search_back(floor, end, [&](Time until) {
    const bool reaches_earlier_tile = history.now().tile() != tile;
    while (history.now().time() < until) history.step(&finder);
    if (!masked) masked = finder.masked;
    return unset ? masked || reaches_earlier_tile : finder.write.has_value();
  });
  if (masked && unset && masked->tile != tile) masked.reset();
  const std::optional<Write> found = finder.write && !unset ? finder.write : masked;
  history.seek(found ? found->time : end);
  wanted = finder.source;
  return found;
}

}  // namespace

Origin trace_origin(History& history, isa::BufferId buffer, std::int64_t index) {
  Origin origin;
  const Time edited = last_edit(history, buffer, index);
  ByteRange wanted = bytes_of(history.now().program(), history.now().machine(), buffer, index);
  for (Time floor = std::max<Time>(edited, 0);; floor = 0) {
    const std::optional<Write> write = last_write(history, floor, wanted);
    if (write) origin.writes.push_back(*write);
    if (!write || !write->from) break;
  }
  origin.edited = edited >= 0 && origin.writes.empty();
  return origin;
}

}  // namespace vcop::debugger

#include "debugger/origin.hpp"

#include "debugger/footprint.hpp"

namespace vcop::debugger {
namespace {

/// Remembers the latest write to some bytes.
class WriteFinder : public emu::Observer {
 public:
  WriteFinder(const History& history, const Bytes& wanted) : history_(history), wanted_(wanted) {}

  void accessing(const emu::Context& /*context*/, const isa::Statement& statement,
                 const emu::Access& access) override {
    if (!access.is_store || wanted_.space != emu::Rows::local) return;
    for (int element = 0; element < emu::Access::max_elements; ++element) {
      if (!access.is_enabled(element)) continue;
      if ((bytes_of(history_.now().machine(), access, element) & wanted_).empty()) continue;
      write = {history_.now().time(), statement.span, history_.now().run().tile, element};
    }
  }

  void moving(const emu::Machine& /*machine*/, const emu::Move& move) override {
    const emu::Rows target = emu::Rows::target_of(history_.now().program(), move);
    std::int64_t rows = 0;
    target.all_of([&](std::int64_t row) {
      const Bytes shared = Bytes{target.space, row, target.length} & wanted_;
      if (!shared.empty()) note(move, rows, shared.offset - row, shared.length);
      ++rows;
      return target.space == wanted_.space;
    });
  }

  std::optional<Write> write;
  Bytes source;  ///< what a transfer copied

 private:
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
  Bytes wanted_;
};

/// The time of the latest `set` of an element, up to the present; or -1.
Time last_edit(const History& history, isa::BufferId buffer, std::int64_t index) {
  Time latest = -1;
  for (const auto& [time, edit] : history.edits()) {
    const Location& where = edit.location;
    const bool covers = where.kind == Location::Kind::Elements && where.buffer == buffer &&
                        index >= where.first && index < where.first + where.count;
    if (covers && time <= history.now().time()) latest = time;
  }
  return latest;
}

}  // namespace

Origin trace_origin(History& history, isa::BufferId buffer, std::int64_t index) {
  Origin origin;
  const Time edited = last_edit(history, buffer, index);
  Time floor = std::max<Time>(edited, 0);
  Time end = history.now().time();
  Bytes wanted = bytes_of(history.now().program(), history.now().machine(), buffer, index);
  // Each tile leaves the IBUF buffers unset, so a write to the same cells in an earlier one does not count.
  while (is_set(history.now().machine(), wanted)) {
    WriteFinder finder(history, wanted);
    history.search_back(floor, end, [&](Time until) {
      while (history.now().time() < until) history.step(&finder);
      return finder.write.has_value();
    });
    if (finder.write) {
      origin.writes.push_back(*finder.write);
      end = finder.write->time;
    }
    history.seek(end);
    if (!finder.write || !finder.write->from) break;
    wanted = finder.source;
    floor = 0;
  }
  origin.edited = edited >= 0 && origin.writes.empty();
  return origin;
}

}  // namespace vcop::debugger

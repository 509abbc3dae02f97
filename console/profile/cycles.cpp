#include <algorithm>
#include <deque>

#include <fmt/core.h>

#include "base/text.hpp"
#include "base/words.hpp"
#include "console/profile/view.hpp"
#include "isa/issue.hpp"
#include "isa/table.hpp"

namespace vcop::cli {
namespace {

using PortTexts = emu::PerPort<std::string>;

std::string cycle_row(std::string_view cycle, std::string_view beat, std::string_view operations,
                      const PortTexts& ports, std::string_view cause) {
  return fmt::format("{:>9} {:>7}  {:<21} {:<14} {:<14} {:<14} {}\n", cycle, beat, operations, ports[0],
                     ports[1], ports[2], cause);
}

/// One of a beat's operation cycles.
struct OperationCycle {
  std::string text;
  emu::Cause cause;
};

std::vector<OperationCycle> operation_cycles_of(const emu::CommandRun& run) {
  const isa::Command& command = *run.command;
  if (command.kind == isa::CommandKind::Hist) return {{"VADD", emu::Cause::Ops}, {"VHST", emu::Cause::Ops}};
  std::vector<OperationCycle> cycles;
  for (const isa::IssueSlot& slot :
       plan_issue(command, replaced_every_iteration(command, run.parameters)).slots) {
    cycles.insert(cycles.end(), slot.stalls, {"(delay slot)", emu::Cause::Delay});
    std::string text = isa::mnemonic(command.body[slot.statement].instruction);
    if (slot.pair) text += " || " + isa::mnemonic(command.body[slot.statement + 1].instruction);
    cycles.push_back({text, emu::Cause::Ops});
  }
  if (cycles.empty()) cycles.push_back({".", emu::Cause::Issue});
  return cycles;
}

/// Writes the cycles of one run of a command that fall in a range.
class CyclePrinter : public emu::Observer {
 public:
  CyclePrinter(const emu::Core& core, CycleRange range, std::int64_t start, const Writer& write)
      : core_(core), range_(range), now_(start), write_(write) {}

  bool is_past_range() const { return now_ > range_.last; }

  void command_started(const emu::Context& context) override {
    const emu::CommandRun& run = context.run;
    const emu::Overhead& overhead = core_.overhead();
    operations_ = operation_cycles_of(run);
    const std::string repeat = run.command->runs > 1 ? fmt::format(", repeat {}", run.repeat) : "";
    const std::string tile =
        run.tile.block != nullptr ? ", tile " + run.tile.block->describe(run.tile.number) : "";
    write_(base::printable(profile::command_name(*run.command) + repeat + tile) + '\n');
    pass(overhead.decode, "decode");
    pass(overhead.fetch, "fetch parameters");
    pass(overhead.pipeline, "fill the pipeline");
  }

  /// Finds the accesses that the instruction has added to each port.
  void executed(const emu::Context& context, const isa::Statement& statement) override {
    const emu::Pipeline& pipeline = context.timer->pipeline();
    const Use use{statement.span.line, context.run.iterations};
    for (int port = 0; port < isa::port_count; ++port) {
      reads_[port].resize(pipeline.reads()[port], use);
      for (; made_[port] < pipeline.stores().made[port]; ++made_[port]) writes_[port].push_back(use);
    }
  }

  void iteration_ended(const emu::Context& context) override {
    show(context.timer->pipeline().last_beat(), context.run.iterations);
    reads_ = {};
    made_ = {};
  }

  void command_ended(const emu::Context& context) override {
    show(context.timer->pipeline().last_beat(), std::nullopt);
  }

 private:
  struct Use {
    std::int32_t line;
    std::uint64_t iteration;
  };

  bool is_in_range() const { return now_ >= range_.first && !is_past_range(); }

  void pass(std::int64_t cycles, std::string_view what) {
    for (; cycles > 0; --cycles, ++now_) {
      if (is_in_range()) write_(cycle_row(std::to_string(now_), "", what, {}, "overhead"));
    }
  }

  /// With no number, it is the drain.
  void show(const emu::Beat& beat, std::optional<std::uint64_t> number) {
    for (int cycle = 0; cycle < beat.cycles; ++cycle, ++now_) {
      if (!is_in_range()) continue;
      const bool stalled = cycle >= beat.cycles - beat.stall;
      const std::string label = cycle > 0 ? "" : number ? std::to_string(*number) : "drain";
      const bool operating = !stalled && number != 0;
      write_(cycle_row(std::to_string(now_), label, operating ? operations_[cycle].text : ".",
                       port_texts(beat, cycle), name(stalled ? beat.reason : operations_[cycle].cause)));
    }
    for (int port = 0; port < isa::port_count; ++port) {
      writes_[port].erase(writes_[port].begin(), writes_[port].begin() + beat.writes[port]);
    }
  }

  PortTexts port_texts(const emu::Beat& beat, int cycle) const {
    PortTexts texts{".", ".", "."};
    for (int port = 0; port < isa::port_count; ++port) {
      const int write = cycle - beat.reads[port];
      if (write >= beat.writes[port]) continue;
      const Use use = write < 0 ? reads_[port][cycle] : writes_[port][write];
      texts[port] = fmt::format("{} L{} #{}", write < 0 ? "load" : "store", use.line, use.iteration);
    }
    return texts;
  }

  const emu::Core& core_;
  CycleRange range_;
  std::int64_t now_;
  const Writer& write_;
  std::vector<OperationCycle> operations_;
  emu::PerPort<std::vector<Use>> reads_;  ///< of this iteration
  emu::PerPort<std::deque<Use>> writes_;  ///< that have not reached memory
  emu::PerPort<int> made_{};
};

}  // namespace

void write_cycles(const Profile& profile, emu::Sequencer& replay, CycleRange range, const Writer& write) {
  write(profile.style.bold(fmt::format("Cycles {} to {}", range.first, range.last)) +
        " (L is a line, # an iteration; the operations are one iteration behind the beat)\n");
  write(cycle_row("cycle", "beat", "operations", {"WBUF", "IBUFL", "IBUFH"}, "cause"));

  std::int64_t shown_to = range.first;
  const auto idle_until = [&](std::int64_t end) {
    if (end > shown_to) write(fmt::format("VCOP is idle from cycle {} to {}\n", shown_to, end - 1));
  };
  // The timeline has the runs of commands in the order in which the replay meets them.
  for (const emu::Interval& interval : profile.timeline()) {
    if (interval.activity.track != emu::Track::Compute) continue;
    if (interval.start > range.last) break;
    while (replay.command() == nullptr) replay.step();
    if (interval.end <= range.first) {
      do replay.advance();
      while (replay.core().busy());
      continue;
    }
    idle_until(interval.start);
    shown_to = interval.end;
    CyclePrinter printer(replay.core(), range, interval.start, write);
    const std::array<emu::Observer*, 1> observers{&printer};
    do replay.step(observers);
    while (replay.core().busy() && !printer.is_past_range());
  }
  const std::int64_t total = profile.run.totals().cycles;
  idle_until(std::min(range.last, total - 1) + 1);
  if (range.last >= total)
    write(fmt::format("The run ends after {}.\n", base::counted(total, "cycle", base::Digits::Grouped)));
}

}  // namespace vcop::cli

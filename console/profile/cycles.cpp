#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"
#include "console/profile/table.hpp"
#include "console/profile/view.hpp"
#include "isa/table.hpp"

namespace vcop::console {
namespace {

class CyclePrinter : public profile::CycleSink {
 public:
  CyclePrinter(const Writer& write, bool has_kernels)
      : write_(write), operations_width_(has_kernels ? 29 : 21) {
    write_row("cycle", "beat", "operations", {"WBUF", "IBUFL", "IBUFH"}, "cause");
  }

  void idle(profile::CycleRange range) override {
    write_(fmt::format("VCOP is idle from cycle {} to {}\n", range.first, range.last));
  }

  void run_started(const emu::CommandRun& run) override {
    std::string text = profile::command_name(*run.command);
    const std::optional<isa::KernelOrigin>& origin = run.command->origin;
    is_compiled_ = origin.has_value();
    if (run.command->runs > 1) {
      text += fmt::format(", {} {}", origin ? origin->repeat_counter + " =" : "repeat", run.repeat);
    }
    if (run.tile.block != nullptr) text += ", tile " + run.tile.block->describe(run.tile.number);
    write_(base::printable(text) + '\n');
  }

  void overhead(std::int64_t cycle, std::int64_t emu::Overhead::* part) override {
    const std::string_view work = part == &emu::Overhead::decode  ? "decode"
                                  : part == &emu::Overhead::fetch ? "fetch parameters"
                                                                  : "fill the pipeline";
    write_row(std::to_string(cycle), "", work, {}, "overhead");
  }

  void beat(const profile::BeatCycle& cycle) override {
    std::string operations;
    for (const isa::Statement& statement : cycle.operations) {
      const bool is_bin = std::holds_alternative<isa::HistStore>(statement.instruction);
      operations +=
          (operations.empty() ? "" : " || ") + (is_bin ? "VHST" : isa::mnemonic(statement.instruction));
      if (is_compiled_) operations += fmt::format(" L{}", statement.span.line);
    }
    if (operations.empty()) {
      operations = cycle.is_operating && cycle.cause == emu::Cause::Delay ? "(delay slot)" : ".";
    }
    emu::PerPort<std::string> ports{".", ".", "."};
    for (int port = 0; port < isa::port_count; ++port) {
      if (const auto& access = cycle.ports[port]) {
        ports[port] = fmt::format("{} L{} #{}", access->is_store ? "store" : "load",
                                  access->statement->span.line, access->iteration);
      }
    }
    const std::string number = cycle.beat ? std::to_string(*cycle.beat) : "drain";
    write_row(std::to_string(cycle.cycle), cycle.starts_beat ? number : "", operations, ports,
              name(cycle.cause));
  }

 private:
  void write_row(std::string_view cycle, std::string_view number, std::string_view operations,
                 const emu::PerPort<std::string>& ports, std::string_view cause) const {
    write_(fmt::format("{:>9} {:>7}  {:<{}} {:<14} {:<14} {:<14} {}\n", cycle, number, operations,
                       operations_width_, ports[0], ports[1], ports[2], cause));
  }

  const Writer& write_;
  int operations_width_;
  bool is_compiled_ = false;  ///< whether the running command is Kernel-C, which spells no mnemonics
};

}  // namespace

void write_cycles(Style style, const emu::Sequencer& run, emu::Sequencer& replay, profile::CycleRange range,
                  const Writer& write) {
  write(style.bold(fmt::format("Cycles {} to {}{}", range.first, range.last,
                               run.eves().size() > 1 ? " of core 0" : "")) +
        " (L is a line, # an iteration; the operations are one iteration behind the beat)\n");
  CyclePrinter printer(write, std::ranges::any_of(run.program().commands(), [](const isa::Command* command) {
                         return command->origin.has_value();
                       }));
  profile::trace_cycles(run, replay, range, printer);
  const std::int64_t total = run.totals().cycles;
  if (range.last >= total) write(fmt::format("The run ends after {}.\n", figure(total, "cycle")));
}

}  // namespace vcop::console

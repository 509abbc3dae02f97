#include <array>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/words.hpp"
#include "cli/runner.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal.hpp"
#include "console/profile/view.hpp"
#include "profile/scaling.hpp"

namespace vcop::cli {
namespace {

/// "4ms" or "30fps", in seconds.
struct TimeBudget {
  static double parse(const std::string& text) {
    constexpr std::array<std::pair<std::string_view, double>, 6> units{
        {{"s", 1}, {"ms", 1e3}, {"us", 1e6}, {"µs", 1e6}, {"ns", 1e9}, {"fps", 0}}};
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    std::string_view unit(end);
    if (unit.starts_with(' ')) unit.remove_prefix(1);
    for (const auto& [suffix, per_second] : units) {
      if (error == std::errc() && unit == suffix && number >= 1e-9 && number <= 1e12) {
        return per_second == 0 ? 1 / number : number / per_second;
      }
    }
    usage_error(fmt::format("--budget needs a time above 0 with its unit, not '{}'", base::printable(text)),
                {"write it as 4ms, 250us or 30fps; the units are s, ms, us, ns and fps"});
  }
};

/// FROM:TO
struct CycleSpan {
  static profile::CycleRange parse(const std::string& text) {
    const char* const stop = text.data() + text.size();
    profile::CycleRange range;
    const auto first = std::from_chars(text.data(), stop, range.first);
    if (first.ec == std::errc() && first.ptr != stop && *first.ptr == ':') {
      const auto last = std::from_chars(first.ptr + 1, stop, range.last);
      if (last.ec == std::errc() && last.ptr == stop && 0 <= range.first && range.first <= range.last) {
        return range;
      }
    }
    usage_error(fmt::format("--cycles needs FROM:TO, with 0 <= FROM <= TO, not '{}'", base::printable(text)),
                {"write it as --cycles 40:60"});
  }
};

std::string describe_items(const suite::StreamTotals& totals) {
  return fmt::format(
      "{} {} {} cycles: {} at least, {} on average and {} at most.\nThe rest is of the slowest, item {}.\n\n",
      base::counted(totals.items, "item", base::Digits::Grouped), totals.items == 1 ? "takes" : "take",
      base::grouped(totals.profile.totals.cycles), base::grouped(totals.least_cycles),
      base::grouped(std::llround(totals.mean_cycles())), base::grouped(totals.most_cycles),
      totals.slowest_item);
}

Status profile_program(const Arguments& arguments) {
  const auto budget = arguments.get<double>("budget");
  const auto range = arguments.get<profile::CycleRange>("cycles");
  console::Invocation invocation = console::make_invocation(arguments);
  invocation.settings.timing = true;
  invocation.settings.timeline = budget || range || arguments.has("timeline");

  Runner runner(std::move(invocation));
  const auto open = [&](std::string_view option) {
    const std::optional<std::string> path = arguments.get(option);
    return path ? &runner.open_output(*path) : nullptr;
  };
  if (arguments.has("roofline") && !runner.program()->has_frames()) {
    usage_error("--roofline sets work against DDR traffic, and this program has no frames");
  }
  io::OutputFile* const timeline_file = open("timeline");
  io::OutputFile* const roofline_file = open("roofline");
  // Advice and --cycles run the program again, from this snapshot: a pipe cannot be read twice.
  auto start = std::make_shared<emu::Sequencer>(runner.run().sequencer());
  std::shared_ptr<emu::Sequencer> item_start;
  std::shared_ptr<const emu::Sequencer> slowest;
  runner.execute({.before =
                      [&](std::int64_t /*item*/, const driver::Run& next) {
                        item_start = std::make_shared<emu::Sequencer>(next.sequencer());
                      },
                  .after =
                      [&](std::int64_t item, const driver::Run& done) {
                        if (item != runner.stream()->totals().slowest_item) return;
                        start = item_start;
                        slowest = std::make_shared<const emu::Sequencer>(done.sequencer());
                      }});
  if (runner.run().faulted()) return runner.finish();

  if (slowest) print(describe_items(runner.stream()->totals()));
  const emu::Sequencer& run = slowest ? *slowest : runner.run().sequencer();
  profile::Profile measured(run);
  if (measured.core_count() > 1) {
    measured.cycles_on_one_core = profile::cycles_on_one_core(*start, run, runner.invocation().request);
  }
  const console::ProfileView view{measured, console::Style::of(console::Stream::Output)};
  console::Timeline timeline;
  for (const emu::Eve& eve : run.eves()) timeline.emplace_back(eve.system().schedule.timeline());
  print(describe_profile(
      view, {.of_every_command = arguments.has("all"), .annotated_source = arguments.has("annotate")}));
  if (driver::is_kernel_c({.path = run.program().source.place({}).file}) && !run.program().buffers.empty()) {
    print('\n' + describe_pointers(view.style, run.program()));
  }
  if (!arguments.has("no-advice")) {
    print('\n' + describe_advice(view, profile::advise(*start, run, runner.invocation().request)));
  }
  if (budget) print('\n' + describe_budget(view, timeline, *budget));
  if (range) {
    print("\n");
    write_cycles(view.style, run, *start, *range, print);
  }
  if (timeline_file != nullptr) {
    write_timeline(view, timeline, [&](std::string_view text) { timeline_file->write(text); });
  }
  if (roofline_file != nullptr) {
    roofline_file->write(console::roofline_svg(profile::Roofline(measured),
                                               base::file_name(runner.invocation().request.path)));
  }

  const Status status = runner.finish(measured.cycles_on_one_core);
  const bool over_budget = budget && view.seconds(measured.totals.cycles) > *budget;
  return status == Status::Success && over_budget ? Status::Failed : status;
}

}  // namespace

Subcommand profile_subcommand() {
  std::vector<OptionGroup> groups = console::run_options({"no-timing"});
  groups.insert(
      groups.begin(),
      {"Profile",
       {{"annotate", "", "show each command's source, with each line's cycle, unit, stalls and port"},
        {"cycles", "FROM:TO", "show the pipeline in each of these cycles", console::one<CycleSpan>},
        {"timeline", "OUT.json", "write Chrome trace JSON, which Perfetto opens"},
        {"roofline", "OUT.svg", "draw the roofline of a program with frames"},
        {"budget", "TIME", "show each step's share of 4ms, 250us or 30fps; status 1 if it is exceeded",
         console::one<TimeBudget>},
        {"all", "", "give the details of every command, however small"},
        {"no-advice", "", "do not try other versions of the program"}}});
  return {.name = "profile",
          .operands = "PROGRAM",
          .summary = "run a program, and explain where the cycles went",
          .description =
              "Runs a program as `vcop run` does. For each command it then shows the cycles, what limits "
              "them, the load on each port, each load's hit rate and the use of the two units. For a program "
              "with frames it adds the frame time, the waits, the bandwidths and a roofline verdict.\n"
              "Each piece of advice is an edit that has been assembled, run and timed. Cycle counts are an "
              "estimate.",
          .examples = {"vcop profile programs/pitfalls/one_port.vasm",
                       "vcop profile programs/pitfalls/one_port.vasm --cycles 40:60",
                       "vcop profile sobel --in src=photo.png --budget 4ms --timeline sobel.json"},
          .groups = std::move(groups),
          .run = profile_program};
}

}  // namespace vcop::cli

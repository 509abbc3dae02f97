#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "base/words.hpp"
#include "console/profile/table.hpp"
#include "console/profile/view.hpp"
#include "profile/scaling.hpp"

namespace vcop::console {
namespace {

std::string describe_speedup(const profile::Profile& run) {
  if (!run.cycles_on_one_core)
    return "unknown, as the program could not be built for one core and give the same outputs";
  return fmt::format("{:.2f} times one core, which takes {}",
                     profile::ratio(*run.cycles_on_one_core, run.totals.cycles),
                     figure(*run.cycles_on_one_core, "cycle"));
}

std::string explain_limit(const profile::Profile& run, profile::ScalingLimit limit) {
  using enum profile::ScalingLimit;
  switch (limit) {
    case Ddr:
      return fmt::format("it is busy {} of the time, and the cores lose {} of theirs to sharing it",
                         percent(run.totals.ddr.busy(), run.totals.cycles),
                         percent(run.totals.lost_to_sharing, run.core_cycles()));
    case Waiting:
      return fmt::format("the work is uneven, and the cores spend {} of their time waiting for one another",
                         percent(run.totals.waited_for_cores, run.core_cycles()));
    case Repeats: return "each core fills its own pipeline, and does all that is outside a SPLIT or a .core";
    case None: break;
  }
  return "the cores lose under 5% of their time";
}

}  // namespace

std::string describe_cores(const ProfileView& view) {
  const profile::Profile& run = view.profile;
  std::vector<std::pair<std::string, std::int64_t emu::Totals::*>> columns{
      {"VCOP busy", &emu::Totals::vcop},
      {"DMA busy", &emu::Totals::dma},
      {"Sharing DDR", &emu::Totals::lost_to_sharing},
      {"Waiting", &emu::Totals::waited_for_cores}};
  if (run.totals.copies != 0) columns.emplace_back("Copying", &emu::Totals::copies);
  Table::Row heading{"Core"};
  for (const auto& column : columns) heading.insert(heading.end(), {column.first, ""});
  const std::string alignments = '<' + std::string(2 * columns.size(), '>');
  Table table(alignments, heading);
  for (std::size_t n = 0; n < run.cores.size(); ++n) {
    const emu::Totals& core = run.cores[n];
    Table::Row row{std::to_string(n)};
    for (const auto& [title, cycles] : columns) {
      row.insert(row.end(), {base::grouped(core.*cycles), percent(core.*cycles, core.cycles)});
    }
    table.add(std::move(row));
  }
  const profile::ScalingLimit limit = scaling_limit(run);
  return table.render(view.style) + field_line("speed-up", describe_speedup(run)) +
         field_line("limited by",
                    fmt::format("{}: {}", view.style.bold(name(limit)), explain_limit(run, limit)));
}

}  // namespace vcop::console

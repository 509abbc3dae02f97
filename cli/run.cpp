
#include <fmt/format.h>

#include "base/text.hpp"
#include "base/words.hpp"
#include "cli/runner.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal.hpp"

namespace vcop::cli {
namespace {

std::string engines_used(const profile::Profile& measured) {
  int compiled = 0;
  int interpreted = 0;
  for (const emu::CommandStats& stats : measured.commands) {
    if (stats.runs > 0) ++(stats.engine == emu::Engine::Jit ? compiled : interpreted);
  }
  if (compiled == 0) return interpreted == 0 ? "with no commands" : "on the reference engine";
  if (interpreted == 0) return "on the JIT";
  return fmt::format("on the JIT, but {} on the reference engine",
                     base::counted(interpreted, "command", base::Digits::Grouped));
}

std::string run_summary(const Runner& runner) {
  const console::Invocation& invocation = runner.invocation();
  const suite::StreamedRun* stream = runner.stream();
  const profile::Profile measured =
      stream != nullptr ? stream->totals().profile : profile::Profile(runner.run().sequencer());
  std::int64_t iterations = 0;
  for (const emu::CommandStats& stats : measured.commands) {
    iterations += static_cast<std::int64_t>(stats.iterations);
  }
  const std::int64_t cycles = measured.totals.cycles;
  // The count has no commas, for the sake of scripts.
  const std::string timing = fmt::format(
      "{} cycles, an estimated {} at {:g} MHz", cycles,
      console::format_seconds(static_cast<double>(cycles) / (invocation.settings.dma.clock_mhz * 1e6)),
      invocation.settings.dma.clock_mhz);
  return fmt::format("{}: {}{} ({}, {}{})\n", base::printable(base::file_name(invocation.request.path)),
                     stream != nullptr ? base::counted(stream->totals().items, "item") + ", " : "",
                     invocation.settings.timing ? timing : "not timed",
                     base::counted(iterations, "iteration", base::Digits::Grouped),
                     measured.settings.check ? "checked, " : "", engines_used(measured));
}

Status run_program(const Arguments& arguments) {
  Runner runner(console::make_invocation(arguments));
  runner.execute();
  if (!runner.run().faulted()) print(run_summary(runner));
  return runner.finish();
}

}  // namespace

Subcommand run_subcommand() {
  return {
      .name = "run",
      .operands = "PROGRAM",
      .summary = "run a program, and print its cycle count",
      .description =
          "Runs a program, and prints its cycle count. PROGRAM is a .vasm or .vbc file, a name from 'vcop "
          "list', or a "
          "*.test.toml file with --case.\n"
          "A data file is an image, a table, .npy, .wav, a C array or raw bytes; FILE:FORMAT names a format "
          "that the "
          "extension does not. The shape of an input sets the buffer's dimensions, where they are bare .arg "
          "names. "
          "Given a stream, such as Y4M video, the program runs once for each item.",
      .examples = {"vcop run sobel --in src=photo.png --out dst=edges.png",
                   "vcop run keep.vasm -D limit=100 --in src=rows.csv --print dst",
                   "vcop run keep.vasm --in src=a.png --expect dst=b.png --diff wrong.png",
                   "vcop run keep.vasm --in src=a.png --check -Werror --fill random"},
      .groups = console::run_options(),
      .run = run_program,
  };
}

}  // namespace vcop::cli

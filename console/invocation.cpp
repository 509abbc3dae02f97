#include "console/invocation.hpp"

#include <algorithm>
#include <filesystem>
#include <limits>

#include <fmt/core.h>

#include "base/warning.hpp"
#include "base/words.hpp"
#include "cli/terminal.hpp"
#include "console/bundled.hpp"
#include "io/number.hpp"
#include "suite/test_case.hpp"

namespace vcop::cli {
namespace {

constexpr std::int64_t no_maximum = std::numeric_limits<std::int64_t>::max();

std::vector<Option> timing_options() {
  std::vector<Option> options{
      {"no-timing", "", "skip the cycle model"},
      {"clock", "MHZ", "the clock for reported times (650)"},
      {"single-buffer", "", "fetch, compute and drain each tile in turn, with no overlap"},
  };
  for (const emu::DmaFigureInfo& figure : emu::dma_figures) {
    options.push_back({std::string(figure.name), "N",
                       fmt::format("{} ({})", figure.meaning, emu::DmaFigures{}.*figure.field)});
  }
  return options;
}

void apply_definitions(const Arguments& arguments, driver::Request& request) {
  for (const auto& [name, text] : arguments.pairs("D")) {
    const io::Number number = io::parse_number(text);
    if (number.status != io::Number::Status::Integer) {
      usage_error(fmt::format("-D {} takes a 64-bit integer, not '{}'", name, text));
    }
    request.arguments[name] = number.value;
  }
  for (const std::string& folder : arguments.all("I")) request.include_folders.push_back(folder);
}

base::WarningSet silenced_warnings(const Arguments& arguments) {
  base::WarningSet silenced;
  for (const std::string& name : arguments.all("Wno-")) {
    if (const std::optional warning = base::find_warning(name)) {
      silenced.insert(*warning);
      continue;
    }
    const std::vector<std::string> known = base::names_in(base::warnings(), &base::WarningInfo::name);
    std::vector<base::Remark> notes = suggestion(name, known);
    notes.push_back("the warnings are " + base::listed(known));
    usage_error(fmt::format("-Wno-{} names no warning", name), notes);
  }
  return silenced;
}

void apply_files(const Arguments& arguments, std::string_view option,
                 std::map<std::string, DataSource>& sources) {
  std::map<std::string, DataSource> given;
  for (const auto& [name, path] : arguments.pairs(option)) {
    if (!given.emplace(name, DataSource{path}).second) {
      usage_error(fmt::format("{} names {} twice", dashed(option), name));
    }
  }
  given.merge(sources);
  sources = std::move(given);
}

emu::Engine parse_engine(const std::string& text) {
  for (const emu::Engine engine : {emu::Engine::Auto, emu::Engine::Reference, emu::Engine::Jit}) {
    if (text == emu::name(engine)) return engine;
  }
  usage_error(fmt::format("--engine takes auto, reference or jit, not '{}'", text));
}

/// Random bytes are the same in every run, so that a failure can be repeated.
emu::Fill parse_fill(const std::string& text) {
  constexpr std::string_view seeded = "random:";
  if (text == "random") return {.seed = 1};
  const bool random = text.starts_with(seeded);
  const io::Number number = io::parse_number(random ? text.substr(seeded.size()) : text);
  if (number.status != io::Number::Status::Integer || number.value < 0 || (!random && number.value > 0xFF)) {
    usage_error(fmt::format("--fill takes a byte from 0 to 255, random or random:SEED, not '{}'", text));
  }
  return random ? emu::Fill{.seed = number.value}
                : emu::Fill{.byte = static_cast<std::uint8_t>(number.value)};
}

void apply_settings(const Arguments& arguments, emu::Settings& settings) {
  if (const std::optional engine = arguments.text("engine")) settings.engine = parse_engine(*engine);
  if (const std::optional fill = arguments.text("fill")) settings.fill = parse_fill(*fill);
  if (const std::optional limit = arguments.integer("max-iterations", 0, no_maximum))
    settings.max_iterations = *limit;
  for (const char* watcher : {"check", "trace"}) {
    if (!arguments.has(watcher) || settings.engine != emu::Engine::Jit) continue;
    usage_error(fmt::format("--{} needs the reference engine, so it cannot run with --engine jit", watcher));
  }
  settings.single_buffer |= arguments.has("single-buffer");
  settings.check |= arguments.has("check");
  if (settings.check) settings.engine = emu::Engine::Reference;
  settings.timing = settings.check || !arguments.has("no-timing");
  for (const emu::DmaFigureInfo& figure : emu::dma_figures) {
    const std::optional value = arguments.integer(figure.name, figure.minimum, emu::DmaFigureInfo::maximum);
    if (value) settings.dma.*figure.field = *value;
  }
}

}  // namespace

driver::Inputs Job::read_inputs() const {
  driver::Inputs result;
  for (const auto& [name, source] : inputs) result.emplace(name, source.read());
  return result;
}

bool Job::reads(const std::string& path) const {
  const auto is_same = [&path](const std::string& other) {
    std::error_code absent;
    return std::filesystem::is_regular_file(path, absent) && std::filesystem::equivalent(path, other, absent);
  };
  return is_same(request.path) ||
         std::ranges::any_of(inputs, [&](const auto& input) { return is_same(input.second.path); });
}

std::vector<OptionGroup> run_options(const std::vector<std::string>& except) {
  std::vector<OptionGroup> groups{
      {"Program",
       {
           {"D", "NAME=VALUE", "set an .arg", true},
           {"I", "FOLDER", "look here for .include files", true},
           {"Wno-", "NAME", "silence a warning", true},
           {"Werror", "", "fail, with status 1, on any warning"},
           {"case", "NAME", "the case to take, if PROGRAM is a *.test.toml file"},
       }},
      {"Data",
       {
           {"in", "NAME=FILE", "fill a buffer before the run", true},
           {"out", "NAME=FILE", "save a buffer after it", true},
           {"print", "NAME", "print a buffer", true},
           {"expect", "NAME=FILE", "compare a buffer; a mismatch is status 1", true},
           {"tolerance", "N", "let compared elements differ by this much (0)"},
           {"diff", "OUT.png", "draw the comparison: red is too high, blue too low"},
       }},
      {"Running",
       {
           {"engine", "ENGINE", "auto (the default), reference or jit"},
           {"check", "",
            "watch every lane for what silicon gets silently wrong; uses the reference engine and the cycle "
            "model"},
           {"fill", "N|random",
            "the byte in memory that nothing has set (0); random:SEED varies the random bytes"},
           {"max-iterations", "N", "the limit on iterations and DMA rows (1e9)"},
           {"report", "OUT.json", "write cycles and diagnostics as JSON"},
           {"trace", "FILE", "write a JSON line for each executed instruction"},
           {"trace-limit", "N", "stop the trace after this many lines (1e6)"},
       }},
      {"Timing", timing_options()},
  };
  for (OptionGroup& group : groups) {
    std::erase_if(group.options,
                  [&except](const Option& option) { return std::ranges::count(except, option.name) > 0; });
  }
  std::erase_if(groups, [](const OptionGroup& group) { return group.options.empty(); });
  return groups;
}

Job make_job(const Arguments& arguments) {
  const std::string& operand = arguments.operand("program");
  Job job;
  if (arguments.has("case") || is_test_file(operand)) {
    job = job_of_case(operand, arguments.text("case"));
  } else {
    job.request.path = locate_program(operand);
  }
  apply_options(arguments, job);
  if (job.diff_path && job.expectations.empty()) {
    usage_error("--diff draws a comparison, so it needs --expect");
  }
  return job;
}

void apply_options(const Arguments& arguments, Job& job) {
  apply_definitions(arguments, job.request);
  job.request.silenced = job.settings.silenced = silenced_warnings(arguments);
  job.warnings_fail = arguments.has("Werror");
  apply_files(arguments, "in", job.inputs);
  apply_files(arguments, "expect", job.expectations);
  if (const std::optional tolerance = arguments.integer("tolerance", 0, no_maximum))
    job.tolerance = *tolerance;
  job.outputs = arguments.pairs("out");
  job.printed = arguments.all("print");
  apply_settings(arguments, job.settings);
  job.clock_mhz = arguments.real("clock", 0.001, 100'000).value_or(job.clock_mhz);
  job.diff_path = arguments.text("diff");
  job.report_path = arguments.text("report");
  job.trace_path = arguments.text("trace");
  if (const std::optional limit = arguments.integer("trace-limit", 0, no_maximum)) job.trace_limit = *limit;
}

}  // namespace vcop::cli

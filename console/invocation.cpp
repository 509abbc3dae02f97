#include "console/invocation.hpp"

#include <algorithm>
#include <charconv>

#include "base/suggest.hpp"
#include "base/text.hpp"
#include "console/bundled.hpp"
#include "console/style.hpp"
#include "suite/test_case.hpp"

namespace vcop::console {
namespace {

// The types of the options' values.

struct Definition {
  static Assignment parse(const std::string& word) { return Assignment::parse(word, "NAME=VALUE"); }
};

struct PointerShape {
  static std::pair<std::string, base::Shape> parse(const std::string& word) {
    const auto [name, text] = Assignment::parse(word, "NAME=HxW");
    base::Shape shape;
    for (const char *at = text.data(), *end = at + text.size();; ++at) {
      const std::from_chars_result read = std::from_chars(at, end, shape.emplace_back());
      at = read.ptr;
      if (read.ec != std::errc() || (at != end && *at != 'x')) {
        reject_value("a shape such as dst=64x64", word);
      }
      if (at == end) return {name, shape};
    }
  }
};

struct PointerPlace {
  static std::pair<std::string, isa::Region> parse(const std::string& word) {
    const auto [name, text] = Assignment::parse(word, "NAME=MEMORY");
    if (const std::optional<isa::Region> memory = driver::find_memory(text)) return {name, *memory};
    reject_value(driver::memory_names(), text);
  }
};

struct EngineName {
  static emu::Engine parse(const std::string& word) {
    for (const emu::Engine engine : {emu::Engine::Auto, emu::Engine::Reference, emu::Engine::Jit}) {
      if (word == emu::name(engine)) return engine;
    }
    reject_value("auto, reference or jit", word);
  }
};

struct FillPattern {
  /// Random bytes are the same in every run, so that a failure can be repeated.
  static emu::Fill parse(const std::string& word) {
    constexpr std::string_view seeded = "random:";
    if (word == "random") return {.seed = 1};
    const bool random = word.starts_with(seeded);
    const std::int64_t number = read_integer(word.substr(random ? seeded.size() : 0)).value_or(-1);
    if (number < 0 || (!random && number > 0xFF)) {
      reject_value("a byte from 0 to 255, random or random:SEED", word);
    }
    return random ? emu::Fill{.seed = number} : emu::Fill{.byte = static_cast<std::uint8_t>(number)};
  }
};

struct ItemSpan {
  /// FROM:TO, where either may be left out; or one item.
  static suite::ItemRange parse(const std::string& word) {
    const std::size_t colon = word.find(':');
    const std::string from = word.substr(0, colon);
    const std::string to = colon == std::string::npos ? word : word.substr(colon + 1);
    suite::ItemRange range{from.empty() ? 0 : read_integer(from).value_or(-1)};
    if (!to.empty()) range.last = read_integer(to).value_or(-1);
    if (range.first < 0 || range.last.value_or(range.first) < range.first) {
      reject_value("FROM:TO, with 0 <= FROM <= TO", word);
    }
    return range;
  }
};

struct PixelFormatName {
  static const io::PixelFormat* parse(const std::string& word) {
    if (const io::PixelFormat* format = io::find_pixel_format(word)) return format;
    reject_value(base::listed(base::names_in(io::pixel_formats(), &io::PixelFormat::name), "or"), word);
  }
};

struct Megahertz {
  static double parse(const std::string& word) {
    double value = 0;
    const char* const end = word.data() + word.size();
    if (std::from_chars(word.data(), end, value).ptr == end && emu::DmaFigures::is_clock(value)) {
      return value;
    }
    reject_value("a number from 0.001 to 100000", word);
  }
};

struct DramName {
  static const emu::DramDevice* parse(const std::string& word) {
    if (const emu::DramDevice* device = emu::find_dram(word)) return device;
    reject_value(emu::dram_names(), word);
  }
};

std::vector<Option> timing_options() {
  std::vector<Option> options{
      {"no-timing", "", "skip the cycle model"},
      {"clock", "MHZ", "VCOP's clock, for reported times and for rates in MB/s (650)", one<Megahertz>},
      {"single-buffer", "", "fetch, compute and drain each tile in turn, with no overlap"},
      {"dram", "DEVICE", "model this DRAM in place of --ddr-bytes: " + emu::dram_names(), one<DramName>},
      {"dram-channels", "N", "how many of those are interleaved, 1 or 2 (1)",
       one<Integer<1, emu::DramDevice::max_channels>>},
  };
  constexpr std::int64_t most = emu::DmaFigureInfo::maximum;
  for (const emu::DmaFigureInfo& figure : emu::dma_figures) {
    options.push_back({std::string(figure.name), "N",
                       fmt::format("{} ({})", figure.meaning, emu::DmaFigures{}.*figure.field),
                       figure.minimum == 0 ? one<Integer<0, most>> : one<Integer<1, most>>});
  }
  return options;
}

base::WarningSet named_warnings(const Arguments& arguments, const std::string& option) {
  base::WarningSet named;
  for (const std::string& name : arguments.all(option)) {
    if (const std::optional warning = base::find_warning(name)) {
      named.insert(*warning);
    } else if (option == "Werror=" && name == "all") {
      named = base::WarningSet::all();
    } else {
      const std::vector known = base::names_in(base::warnings(), &base::WarningInfo::name);
      usage_error(fmt::format("-{}{} names no warning", option, name),
                  base::suggest(name, known, "the warnings are " + base::listed(known)));
    }
  }
  return named;
}

void apply_files(const Arguments& arguments, const std::string& option, suite::DataSources& sources) {
  suite::DataSources given;
  for (const auto& [name, path] : arguments.all<Assignment>(option)) {
    if (!given.emplace(name, suite::DataSource{path}).second) {
      usage_error(fmt::format("{} names {} twice", dashed(option), name));
    }
  }
  given.merge(sources);
  sources = std::move(given);
}

void apply_program_options(const Arguments& arguments, driver::Request& request) {
  driver::KernelRequest& kernel = request.kernel;
  for (const auto& [name, text] : arguments.all<Assignment>("D")) {
    if (driver::is_kernel_c(request)) {
      kernel.definitions[name] = text;
    } else if (const std::optional value = read_integer(text)) {
      request.arguments[name] = *value;
    } else {
      usage_error(fmt::format("-D {} takes a 64-bit integer, not '{}'", name, text));
    }
  }
  for (const std::string& folder : arguments.all("I")) request.include_folders.push_back(folder);
  if (arguments.has("kernel")) kernel.name = arguments.get("kernel");
  for (const auto& [name, shape] : arguments.all<std::pair<std::string, base::Shape>>("shape")) {
    kernel.shapes[name] = shape;
  }
  for (const auto& [name, place] : arguments.all<std::pair<std::string, isa::Region>>("place")) {
    kernel.places[name] = place;
  }
  if (arguments.has("cores")) request.cores = arguments.get<std::int64_t>("cores");
  if (arguments.has("no-schedule")) kernel.schedule = false;
}

void apply_figures(const Arguments& arguments, emu::DmaFigures& figures) {
  for (const emu::DmaFigureInfo& figure : emu::dma_figures) {
    if (const auto value = arguments.get<std::int64_t>(figure.name)) figures.*figure.field = *value;
  }
  figures.clock_mhz = arguments.get<double>("clock").value_or(figures.clock_mhz);
  figures.dram = arguments.get<const emu::DramDevice*>("dram").value_or(figures.dram);
  figures.dram_channels = arguments.get<std::int64_t>("dram-channels").value_or(figures.dram_channels);
  if (figures.dram == nullptr && arguments.has("dram-channels")) {
    usage_error("--dram-channels needs a DRAM to model",
                {fmt::format("add --dram {}", emu::dram_devices[0].name)});
  }
  for (const emu::DmaFigureInfo& figure : emu::dma_figures) {
    if (figures.dram == nullptr || !figure.is_of_flat_ddr() || !arguments.has(figure.name)) continue;
    usage_error(fmt::format("--{} is a figure of flat DDR, which the model of {} replaces", figure.name,
                            figures.dram->name));
  }
}

void apply_settings(const Arguments& arguments, emu::Settings& settings) {
  settings.engine = arguments.get<emu::Engine>("engine").value_or(settings.engine);
  settings.fill = arguments.get<emu::Fill>("fill").value_or(settings.fill);
  if (const auto limit = arguments.get<std::int64_t>("max-iterations")) settings.max_iterations = *limit;
  if (const auto threads = arguments.get<std::int64_t>("jobs")) settings.threads = *threads;
  if (arguments.has("trace") && settings.engine == emu::Engine::Jit) {
    usage_error("--trace needs the reference engine, so it cannot run with --engine jit");
  }
  settings.single_buffer |= arguments.has("single-buffer");
  settings.check |= arguments.has("check");
  settings.timing = settings.check || !arguments.has("no-timing");
  apply_figures(arguments, settings.dma);
}

/// A file of one case needs no name.
suite::RunSpec spec_of_case(const std::string& path, const std::optional<std::string>& name) {
  constexpr std::size_t most_listed = 10;
  if (!suite::is_test_file(path) && !path.ends_with(".toml")) {
    usage_error("--case needs a *.test.toml file in place of the program");
  }
  std::vector<suite::TestCase> cases = suite::read_cases(path);
  std::vector<std::string> names;
  for (suite::TestCase& test : cases) {
    // A name is also found as it is printed, which is all that a user can copy.
    if (name ? test.name == *name || base::printable(test.name) == *name : cases.size() == 1) {
      if (std::vector<int>& lines = test.spec.source_lines; !lines.empty()) {
        // Empty lines move the source to its place in the file, for the debugger and the profile.
        test.spec.request.text->insert(0, lines.front() - 1, '\n');
        lines.insert(lines.begin(), lines.front() - 1, 1);
      }
      return std::move(test.spec);
    }
    names.push_back(shell_word(test.name));
  }
  const bool are_few = !names.empty() && names.size() <= most_listed;
  throw base::Error("usage", {path},
                    name ? fmt::format("the file has no case '{}'", *name)
                         : fmt::format("the file has {}; choose one with --case NAME",
                                       base::counted(std::ssize(cases), "case", base::Digits::Grouped)),
                    base::suggest(shell_word(name.value_or("")), names,
                                  are_few ? "its cases are " + base::listed(names) : ""));
}

}  // namespace

std::vector<OptionGroup> run_options(const std::vector<std::string>& except) {
  std::vector<OptionGroup> groups{
      {"Program",
       {
           {"D", "NAME=VALUE", "set an .arg; or a kernel's argument, a list as 1,2,3, or a macro",
            many<Definition>},
           {"I", "FOLDER", "look here for included files", many<std::string>},
           {"cores", "N", "how many cores share the work, from 1 to 4 (1)", one<Integer<1, isa::max_cores>>},
           {"kernel", "NAME", "the kernel to call, if a .k file has several"},
           {"shape", "NAME=HxW", "the shape of a kernel's pointer", many<PointerShape>},
           {"place", "NAME=MEMORY", "the memory of a kernel's pointer, such as IBUFH", many<PointerPlace>},
           {"no-schedule", "", "keep Kernel-C's operations in the order of the source"},
           {"Wno-", "NAME", "silence a warning", many<std::string>},
           {"Werror", "", "fail, with status 1, on a warning, except those that must be named"},
           {"Werror=", "NAME", "fail on this warning, or on all", many<std::string>},
           {"case", "NAME", "the case to take, if PROGRAM is a *.test.toml file"},
       }},
      {"Data",
       {
           {"in", "NAME=FILE", "fill a buffer before the run", many<Assignment>},
           {"stream", "NAME=FILE",
            "run once for each item of a raw or .npy file; --in takes Y4M, f%03d.png and -",
            many<Assignment>},
           {"items", "FROM:TO", "run only these items of a stream, counted from 0; both are included",
            one<ItemSpan>},
           {"pixel-format", "NAME", "the layout of .yuv files, such as yuv420p or nv12",
            one<PixelFormatName>},
           {"out", "NAME=FILE", "save a buffer after it", many<Assignment>},
           {"probe", "NAME=FILE", "save a buffer as each tile leaves it", many<Assignment>},
           {"print", "NAME", "print a buffer", many<std::string>},
           {"expect", "NAME=FILE", "compare a buffer; a mismatch is status 1", many<Assignment>},
           {"unordered", "NAME", "compare its rows in any order", many<std::string>},
           {"tolerance", "N", "let compared elements differ by this much (0)", one<Integer<0>>},
           {"diff", "OUT.png", "draw the comparison: red is too high, blue too low"},
       }},
      {"Running",
       {
           {"engine", "ENGINE", "auto (the default), reference or jit", one<EngineName>},
           {"check", "", "watch every lane for what silicon gets silently wrong; keeps the cycle model on"},
           {"fill", "N|random",
            "the byte in memory that nothing has set (0); random:SEED varies the random bytes",
            one<FillPattern>},
           {"max-iterations", "N", "the limit on iterations and DMA rows (1e9)", one<Integer<0>>},
           {"jobs,j", "N", "the most host threads to use, which changes no result (one for each processor)",
            one<Integer<1, 1024>>},
           {"report", "OUT.json", "write cycles and diagnostics as JSON"},
           {"trace", "FILE", "write a JSON line for each executed instruction"},
           {"trace-limit", "N", "stop the trace after this many lines (1e6)", one<Integer<0>>},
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

OptionGroup program_options(const std::vector<std::string>& except) {
  OptionGroup group = run_options(except).front();
  group.options.push_back({"in", "NAME=FILE", "take a buffer's dimensions from a file", many<Assignment>});
  return group;
}

Invocation make_invocation(const Arguments& arguments) {
  const std::string& operand = arguments.operand("program");
  const bool is_case = arguments.has("case") || suite::is_test_file(operand);
  return make_invocation(arguments, is_case ? spec_of_case(operand, arguments.get("case"))
                                            : suite::RunSpec{.request = {.path = locate_program(operand)}});
}

Invocation make_invocation(const Arguments& arguments, suite::RunSpec spec) {
  apply_options(arguments, spec);
  spec.protect_files();
  Invocation run{std::move(spec)};
  run.outputs = arguments.all<Assignment>("out");
  for (const auto& [name, path] : arguments.all<Assignment>("probe")) {
    run.outputs.push_back({driver::probe_name(name), path});
  }
  run.printed = arguments.all("print");
  run.diff_path = arguments.get("diff");
  run.report_path = arguments.get("report");
  run.trace_path = arguments.get("trace");
  if (const auto limit = arguments.get<std::int64_t>("trace-limit")) run.trace_limit = *limit;
  if (run.diff_path && run.expectations.empty()) {
    usage_error("--diff draws a comparison, so it needs --expect");
  }
  return run;
}

void apply_options(const Arguments& arguments, suite::RunSpec& spec) {
  apply_program_options(arguments, spec.request);
  spec.warnings = {.silenced = named_warnings(arguments, "Wno-"),
                   .named_errors = named_warnings(arguments, "Werror="),
                   .werror = arguments.has("Werror")};
  spec.request.silenced = spec.settings.silenced = spec.warnings.silenced;
  apply_files(arguments, "in", spec.inputs);
  apply_files(arguments, "stream", spec.inputs);
  for (const Assignment& stream : arguments.all<Assignment>("stream")) {
    if (std::ranges::count(arguments.all<Assignment>("in"), stream.name, &Assignment::name) > 0) {
      usage_error(fmt::format("both --in and --stream name {}", stream.name));
    }
    spec.inputs.at(stream.name).is_stream = true;
  }
  spec.pixel_format = arguments.get<const io::PixelFormat*>("pixel-format").value_or(spec.pixel_format);
  spec.items = arguments.get<suite::ItemRange>("items").value_or(spec.items);
  if (arguments.has("items") && !spec.is_streamed()) {
    usage_error("--items takes part of a stream, but no input is one");
  }
  apply_files(arguments, "expect", spec.expectations);
  for (const std::string& name : arguments.all("unordered")) spec.unordered.insert(name);
  if (const auto tolerance = arguments.get<std::int64_t>("tolerance")) spec.tolerance = *tolerance;
  apply_settings(arguments, spec.settings);
}

}  // namespace vcop::console

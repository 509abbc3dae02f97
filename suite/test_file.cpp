// Reads a *.test.toml file.

#include <algorithm>
#include <array>
#include <filesystem>
#include <iterator>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include "base/suggest.hpp"
#include "base/text.hpp"
#include "base/warning.hpp"
#include "io/input.hpp"
#include "suite/test_case.hpp"
#include "suite/toml_text.hpp"

namespace vcop::suite {
namespace {

constexpr std::size_t max_test_file_bytes = 16 << 20;
constexpr int max_toml_nesting = 64;

toml::table parse_toml(const std::string& text, const std::string& path) {
  require_shallow_keys(text, path, max_toml_nesting);
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    const toml::source_position at = error.source().begin;
    throw base::Error("bad-test", {path, static_cast<int>(at.line), static_cast<int>(at.column)},
                      "this is not valid TOML", {std::string(error.description())});
  }
}

bool needs_check(const std::string& diagnostic) {
  return std::ranges::any_of(base::warnings(), [&](const base::WarningInfo& warning) {
    return warning.needs_check && warning.name == diagnostic;
  });
}

class CaseReader {
 public:
  explicit CaseReader(const std::string& path)
      : path_(path),
        folder_(std::filesystem::path(path).parent_path()),
        // TOML must be UTF-8, but a comment in another encoding harms nothing.
        text_(base::valid_utf8(io::read_text(path, max_test_file_bytes))) {
    for (std::size_t at = 0; at < text_.size(); ++at) {
      if (text_[at] == '\n') line_starts_.push_back(at + 1);
    }
  }

  std::vector<TestCase> read_file() const {
    const toml::table file = parse_toml(text_, path_);
    require_known_keys(file, {"case"});
    if (file.empty()) return {};
    const toml::array* tables = file.at("case").as_array();
    if (tables == nullptr) reject(file.at("case"), "each case starts with [[case]], in double brackets");
    std::vector<TestCase> cases;
    cases.reserve(tables->size());
    std::map<std::string, int> uses;
    for (const toml::node& node : *tables) {
      TestCase& test = cases.emplace_back(read_case(table_of(node, "a case")));
      if (test.name.empty()) test.name = fmt::format("case {}", cases.size());
      while (const int earlier = uses[test.name]++) test.name += fmt::format(" ({})", earlier + 1);
    }
    return cases;
  }

 private:
  TestCase read_case(const toml::table& table) const {
    require_known_keys(
        table,
        {"name",  "program",   "source",    "args",   "in",         "stream",       "pixel_format",  "expect",
         "probe", "unordered", "tolerance", "cycles", "diagnostic", "check",        "single_buffer", "kernel",
         "shape", "place",     "schedule",  "cores",  "dram",       "dram_channels"});
    TestCase test{.file = path_, .line = place_of(table).line};
    RunSpec& spec = test.spec;
    read_program(table, test);
    for (const auto& [key, node] : table) {
      if (key == "name") test.name = text_of(node, key);
      if (key == "args") read_arguments(node, spec.request);
      if (key == "kernel") spec.request.kernel.name = text_of(node, key);
      if (key == "shape") spec.request.kernel.shapes = shapes_of(node);
      if (key == "place") spec.request.kernel.places = places_of(node);
      if (key == "schedule") spec.request.kernel.schedule = truth_of(node, key);
      if (key == "cores") spec.request.cores = cores_of(node);
      if (key == "in") spec.inputs = sources_of(node, key);
      if (key == "pixel_format") spec.pixel_format = pixel_format_of(node);
      if (key == "expect") spec.expectations.merge(sources_of(node, key));
      if (key == "probe") {
        for (auto& [name, source] : sources_of(node, key)) {
          spec.expectations.emplace(driver::probe_name(name), std::move(source));
        }
      }
      if (key == "unordered") {
        std::ranges::move(names_of(node, key), std::inserter(spec.unordered, spec.unordered.end()));
      }
      if (key == "tolerance") spec.tolerance = count_of(node, key);
      if (key == "cycles") test.cycles = range_of(node);
      if (key == "diagnostic") test.diagnostics = names_of(node, key);
      if (key == "check") spec.settings.check = truth_of(node, key);
      if (key == "single_buffer") spec.settings.single_buffer = truth_of(node, key);
    }
    read_dram(table, spec.settings.dma);
    if (const toml::node* streams = table.get("stream")) add_streams(*streams, spec);
    spec.settings.check |= std::ranges::any_of(test.diagnostics, needs_check);
    return test;
  }

  void read_program(const toml::table& table, TestCase& test) const {
    if (table.contains("program") == table.contains("source")) {
      reject(table, "a case needs either `program` or `source`");
    }
    driver::Request& request = test.spec.request;
    if (table.contains("program")) {
      request.path = folder_ / text_of(table.at("program"), "program");
      return;
    }
    const toml::node& source = table.at("source");
    request.path = path_;
    request.text = text_of(source, "source");
    const auto [line, column] = source.source().begin;
    std::size_t start = line_starts_[line - 1];
    for (auto passed = column; passed > 1; --passed) start = base::next_character(text_, start);
    test.spec.source_lines = lines_of_string(std::string_view(text_).substr(start), static_cast<int>(line));
  }

  void read_dram(const toml::table& table, emu::DmaFigures& figures) const {
    if (const toml::node* device = table.get("dram")) {
      figures.dram = emu::find_dram(text_of(*device, "dram"));
      if (figures.dram == nullptr) reject(*device, "`dram` must be " + emu::dram_names());
    }
    if (const toml::node* node = table.get("dram_channels")) {
      const std::int64_t channels = integer_of(*node, "dram_channels");
      if (channels < 1 || channels > emu::DramDevice::max_channels)
        reject(*node, "`dram_channels` must be 1 or 2");
      if (figures.dram == nullptr) reject(*node, "`dram_channels` needs `dram`");
      figures.dram_channels = static_cast<int>(channels);
    }
  }

  void read_arguments(const toml::node& node, driver::Request& request) const {
    for (const auto& [key, value] : table_of(node, "`args`")) {
      if (driver::is_kernel_c(request)) {
        request.kernel.definitions.emplace(
            key, value.is_string() ? text_of(value, key) : definition_of(value, key));
      } else {
        request.arguments.emplace(key, integer_of(value, key));
      }
    }
  }

  /// An integer or an array of them, as a command line spells it.
  std::string definition_of(const toml::node& node, std::string_view what) const {
    if (!node.is_array()) return std::to_string(integer_of(node, what));
    std::vector<std::string> items;
    for (const toml::node& item : *node.as_array()) items.push_back(definition_of(item, what));
    const bool has_rows = !items.empty() && node.as_array()->front().is_array();
    return fmt::format("{}", fmt::join(items, has_rows ? ";" : ","));
  }

  std::map<std::string, base::Shape> shapes_of(const toml::node& node) const {
    std::map<std::string, base::Shape> shapes;
    for (const auto& [key, value] : table_of(node, "`shape`")) {
      if (!value.is_array() && !value.is_integer()) reject(value, "a shape is an array, such as [64, 64]");
      shapes.emplace(key, literal_of(value).array.values());
    }
    return shapes;
  }

  std::map<std::string, isa::Region> places_of(const toml::node& node) const {
    std::map<std::string, isa::Region> places;
    for (const auto& [key, value] : table_of(node, "`place`")) {
      const std::optional<isa::Region> memory = driver::find_memory(text_of(value, key));
      if (!memory) reject(value, "a place is " + driver::memory_names());
      places.emplace(key, *memory);
    }
    return places;
  }

  DataSources sources_of(const toml::node& node, std::string_view what) const {
    DataSources sources;
    for (const auto& [key, value] : table_of(node, fmt::format("`{}`", what))) {
      if (!value.is_string() && !value.is_array()) {
        reject(value, fmt::format("`{}.{}` must be a file's name or an array", what, key.str()));
      }
      sources.emplace(key, value.is_array() ? DataSource{path_, literal_of(value)}
                                            : DataSource{folder_ / text_of(value, key)});
    }
    return sources;
  }

  void add_streams(const toml::node& node, RunSpec& spec) const {
    for (auto& [name, source] : sources_of(node, "stream")) {
      source.is_stream = true;
      if (!spec.inputs.emplace(name, source).second) {
        reject(node, fmt::format("both `in` and `stream` name {}", name));
      }
    }
  }

  const io::PixelFormat* pixel_format_of(const toml::node& node) const {
    if (const io::PixelFormat* format = io::find_pixel_format(text_of(node, "pixel_format"))) return format;
    reject(node, "`pixel_format` must be " +
                     base::listed(base::names_in(io::pixel_formats(), &io::PixelFormat::name), "or"));
  }

  io::Data literal_of(const toml::node& node) const {
    base::Shape shape;
    for (const toml::array* level = node.as_array(); level != nullptr;
         level = level->empty() ? nullptr : level->front().as_array()) {
      shape.push_back(std::ssize(*level));
    }
    if (shape.size() > max_toml_nesting) {
      reject(node, fmt::format("the array passes the limit of {} levels", max_toml_nesting));
    }
    std::vector<std::int64_t> values;
    flatten(node, shape, values);
    return {io::Array::from_values(shape, values), place_of(node)};
  }

  void flatten(const toml::node& node, std::span<const std::int64_t> shape,
               std::vector<std::int64_t>& values) const {
    if (shape.empty()) return values.push_back(integer_of(node, "an element"));
    const toml::array* row = node.as_array();
    if (row == nullptr || std::ssize(*row) != shape[0]) {
      reject(node, fmt::format("this must be an array of {}, as the first one is",
                               base::counted(shape[0], "element", base::Digits::Grouped)));
    }
    for (const toml::node& element : *row) flatten(element, shape.subspan(1), values);
  }

  std::int64_t cores_of(const toml::node& node) const {
    const std::int64_t cores = integer_of(node, "cores");
    if (cores < 1 || cores > isa::max_cores)
      reject(node, fmt::format("`cores` must be 1 to {}", isa::max_cores));
    return cores;
  }

  AllowedCycles range_of(const toml::node& node) const {
    if (node.is_integer()) return {count_of(node, "cycles"), count_of(node, "cycles")};
    const toml::array* pair = node.as_array();
    if (pair == nullptr || pair->size() != 2) reject(node, "`cycles` must be [least, most]");
    const AllowedCycles range{count_of(pair->front(), "cycles"), count_of(pair->back(), "cycles")};
    if (range.least > range.most) reject(node, "`cycles` must be [least, most]");
    return range;
  }

  std::vector<std::string> names_of(const toml::node& node, std::string_view what) const {
    if (!node.is_array()) return {text_of(node, what)};
    std::vector<std::string> names;
    for (const toml::node& element : *node.as_array()) names.push_back(text_of(element, what));
    return names;
  }

  const toml::table& table_of(const toml::node& node, std::string_view what) const {
    if (!node.is_table()) reject(node, fmt::format("{} must be a table of names and values", what));
    return *node.as_table();
  }

  std::string text_of(const toml::node& node, std::string_view what) const {
    if (!node.is_string()) reject(node, fmt::format("`{}` must be a string", what));
    return node.as_string()->get();
  }

  bool truth_of(const toml::node& node, std::string_view what) const {
    if (!node.is_boolean()) reject(node, fmt::format("`{}` must be true or false", what));
    return node.as_boolean()->get();
  }

  std::int64_t integer_of(const toml::node& node, std::string_view what) const {
    if (!node.is_integer()) reject(node, fmt::format("{} must be an integer", what));
    return node.as_integer()->get();
  }

  std::int64_t count_of(const toml::node& node, std::string_view what) const {
    const std::int64_t count = integer_of(node, what);
    if (count < 0) reject(node, fmt::format("`{}` cannot be negative", what));
    return count;
  }

  /// A misspelt key would otherwise drop an expectation, and let the case pass.
  void require_known_keys(const toml::table& table, const std::vector<std::string>& known) const {
    for (const auto& [key, node] : table) {
      if (std::ranges::count(known, key.str()) > 0) continue;
      throw base::Error("bad-test", place_of(key), fmt::format("there is no key '{}'", key.str()),
                        base::suggest(key, known,
                                      known.size() == 1 ? "a test file holds only [[case]] tables"
                                                        : "a case may have " + base::listed(known)));
    }
  }

  template <typename KeyOrNode>
  base::Place place_of(const KeyOrNode& part) const {
    return {path_, static_cast<int>(part.source().begin.line), static_cast<int>(part.source().begin.column)};
  }

  [[noreturn]] void reject(const toml::node& node, const std::string& message) const {
    throw base::Error("bad-test", place_of(node), message);
  }

  const std::string& path_;
  std::filesystem::path folder_;
  std::string text_;
  std::vector<std::size_t> line_starts_{0};
};

}  // namespace

std::vector<TestCase> read_cases(const std::string& path) { return CaseReader(path).read_file(); }

}  // namespace vcop::suite

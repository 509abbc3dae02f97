#include "driver/kernel/scaffold.hpp"

#include <algorithm>
#include <filesystem>
#include <numeric>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "asm/limits.hpp"
#include "base/text.hpp"
#include "driver/file_cache.hpp"
#include "driver/kernel/buffers.hpp"
#include "driver/kernel/compile.hpp"
#include "driver/kernel/placement.hpp"
#include "isa/register_word.hpp"

namespace vcop::driver {
namespace {

/// Every missing scalar gets the first of these with which the call is sound and fits in memory.
constexpr std::array guessed_values{16, 8, 32, 64, 4, 2, 1};
/// The length of a missing list, before it is cut to what the kernel reads.
constexpr std::size_t guessed_items = 256;
/// The size of a pointer whose reach depends on data.
constexpr std::int64_t guessed_elements = 256;

link::Argument guess_argument(int value, int list_depth) {
  if (list_depth == 0) return {.value = value};
  return {.items = std::vector(list_depth == 1 ? guessed_items : isa::lane_count,
                               guess_argument(1, list_depth - 1))};
}

std::string argument_text(const link::Argument& argument) {
  if (!argument.items) return std::to_string(argument.value.evaluate({}));
  return fmt::format("{{{}}}", fmt::join(base::names_in(*argument.items, argument_text), ", "));
}

class ScaffoldWriter {
 public:
  ScaffoldWriter(const isa::Kernel& kernel, const Request& request, const Inputs& inputs,
                 const base::Source& source)
      : kernel_(kernel), request_(request), inputs_(inputs), source_(source) {}

  /// Returns false if the reporter has been given an error.
  bool plan(base::Reporter& reporter) {
    if (!missing_arguments(kernel_, request_).empty()) {
      for (const int value : guessed_values) {
        base::Reporter trial(source_, "compiler");
        if (plan_with(value, trial)) return plan_with(value, reporter);
      }
    }
    return plan_with(guessed_values[0], reporter);
  }

  Scaffold write() {
    Scaffold scaffold{.guessed = guessed_};
    for (const isa::KernelParameter& parameter : kernel_.parameters) taken_names_.insert(parameter.name);
    std::vector<std::string> call;
    std::string declarations;
    for (std::size_t n = 0; n < arguments_.size(); ++n) {
      const isa::KernelParameter& parameter = kernel_.parameters[n];
      const bool is_number =
          parameter.kind == isa::KernelParameter::Kind::Scalar && parameter.list_depth == 0;
      call.push_back(is_number ? assembly_name(parameter.name, true) : argument_text(arguments_[n]));
      if (is_number) declarations += fmt::format(".arg {} = {}\n", call.back(), argument_text(arguments_[n]));
    }
    if (!declarations.empty()) declarations += '\n';

    std::map<std::size_t, std::vector<std::string>> lists;
    for (const std::size_t n : order_of_addresses()) {
      const SurveyedPointer& pointer = survey_.pointers[n];
      const std::string name = assembly_name(buffers_[n].name, !pointer.item);
      scaffold.buffer_names[buffers_[n].name] = name;
      declarations += buffer_line(name, buffers_[n], pointer);
      if (pointer.item) {
        lists[pointer.parameter].resize(survey_.items_read[pointer.parameter], "0");
        lists[pointer.parameter][*pointer.item] = name;
      } else {
        call[pointer.parameter] = name;
      }
    }
    for (std::size_t n = 0; n < call.size(); ++n) {
      const isa::KernelParameter& parameter = kernel_.parameters[n];
      if (parameter.kind != isa::KernelParameter::Kind::Pointer || parameter.list_depth == 0) continue;
      call[n] = fmt::format("{{{}}}", fmt::join(lists[n], ", "));
    }
    scaffold.text = fmt::format(
        "; Calls the kernel {0}. The shapes and the slack suit the arguments as they are here.\n\n"
        "{1}\n\n{2}\nCALL {0}({3})\n",
        kernel_.name, import_line(), declarations, fmt::join(call, ", "));
    return scaffold;
  }

 private:
  bool plan_with(int value, base::Reporter& reporter) {
    reporter.attempt([&] {
      guess_arguments(value);
      KernelRequest options = request_.kernel;
      for (const SurveyedPointer& pointer : survey_.pointers) {
        const std::string name = buffer_name(kernel_, pointer);
        const bool is_bounded =
            std::ranges::all_of(pointer.uses, [](const PointerUse& use) { return use.reach.has_value(); });
        if (is_bounded || inputs_.contains(name)) continue;
        if (options.shapes.emplace(name, base::Shape{guessed_elements}).second) guessed_.push_back(name);
      }
      buffers_ = make_buffers(kernel_, survey_, options, inputs_, {}, reporter);
      if (!reporter.failed()) place_buffers(buffers_, survey_, options.places);
    });
    return !reporter.failed();
  }

  void guess_arguments(int value) {
    guessed_ = missing_arguments(kernel_, request_);
    arguments_ = scalar_arguments(kernel_, request_);
    std::vector<std::size_t> lists;
    for (std::size_t n = 0; n < arguments_.size(); ++n) {
      if (std::ranges::count(guessed_, kernel_.parameters[n].name) == 0) continue;
      arguments_[n] = guess_argument(value, kernel_.parameters[n].list_depth);
      if (arguments_[n].items) lists.push_back(n);
    }
    survey_ = survey_call(kernel_, arguments_);
    for (const std::size_t n : lists) {
      arguments_[n].items->resize(std::max<std::int64_t>(survey_.items_read[n], 1), {1});
    }
  }

  /// Declared in this order, the buffers get the addresses that they have here.
  std::vector<std::size_t> order_of_addresses() const {
    std::vector<std::size_t> order(buffers_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t n) { return buffers_[n].address; });
    return order;
  }

  std::string assembly_name(std::string name, bool is_parameter) {
    if (is_parameter && !isa::is_register_name(name)) return name;
    while (isa::is_register_name(name) || !taken_names_.insert(name).second) name += '_';
    return name;
  }

  std::string import_line() const {
    std::string line =
        fmt::format(".import \"{}\"", std::filesystem::path(request_.path).filename().string());
    for (const auto& [name, text] : definitions_of(request_)) {
      if (std::ranges::count(kernel_.parameters, name, &isa::KernelParameter::name) == 0) {
        line += fmt::format(", {} = {}", name, text);
      }
    }
    return line;
  }

  static std::string buffer_line(const std::string& name, const isa::Buffer& buffer,
                                 const SurveyedPointer& pointer) {
    const isa::RegionInfo& memory = isa::info(buffer.region());
    std::string line =
        fmt::format(".buffer {}, {}, {}, {}", name, base::name(buffer.type), base::format_shape(buffer.shape),
                    isa::is_b_copy(memory.region) ? memory.name : isa::name(memory.port));
    if (buffer.input) line += ", in";
    if (pointer.is_written()) line += ", out";
    if (pointer.alignment > isa::line_bytes) line += fmt::format(", at: {}", buffer.address - memory.start);
    if (buffer.slack != isa::Slack()) {
      line += fmt::format(", slack: [{}, {}]", buffer.slack.before, buffer.slack.after);
    }
    return line + (buffer.contents.empty() ? "\n" : " = 0\n");
  }

  const isa::Kernel& kernel_;
  const Request& request_;
  const Inputs& inputs_;
  const base::Source& source_;
  std::vector<link::Argument> arguments_;
  Survey survey_;
  std::vector<isa::Buffer> buffers_;
  std::vector<std::string> guessed_;
  std::set<std::string> taken_names_;
};

}  // namespace

Scaffold write_scaffold(Request request, const Inputs& inputs) {
  request.files = std::make_shared<FileCache>();
  const std::vector<std::uint8_t>& bytes = request.files->bytes(request.path, assembler::max_source_bytes);
  const base::SourceFile file(request.path, base::decode_text(bytes, request.path));
  Scaffold scaffold;
  base::Source source;
  base::Reporter reporter(source, "compiler");
  scaffold.diagnostics = reporter.collect([&] {
    const isa::Kernel kernel = compile_kernel(file, request, source, reporter);
    ScaffoldWriter writer(kernel, request, inputs, source);
    if (writer.plan(reporter)) scaffold = writer.write();
  });
  return scaffold;
}

}  // namespace vcop::driver

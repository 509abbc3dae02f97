// usage: write_c_cases PATH... > cases.h
//
// Turns test cases that only declare buffers and CALL kernels into C for run_cases.c. All the generated
// kernels go into that one file, each with its own file's name in front.

#include <filesystem>
#include <iostream>
#include <regex>
#include <sstream>

#include <fmt/ranges.h>

#include "console/c_source.hpp"
#include "driver/arrays.hpp"
#include "driver/kernel/compile.hpp"
#include "driver/run.hpp"
#include "suite/test_case.hpp"

namespace vcop {
namespace {

std::vector<std::string> split_arguments(const std::string& text) {
  std::vector<std::string> parts;
  int depth = 0;
  for (const char c : text) {
    depth += c == '{' ? 1 : c == '}' ? -1 : 0;
    if (parts.empty() || (c == ',' && depth == 0)) parts.emplace_back();
    if ((c != ',' || depth > 0) && c != ' ') parts.back() += c;
  }
  return parts;
}

std::string c_argument(const std::string& text, const isa::KernelParameter& parameter, int depth) {
  const bool is_pointer = parameter.kind == isa::KernelParameter::Kind::Pointer;
  static const std::regex name(R"(^\w+)");
  if (depth == 0) return is_pointer ? "(void *)(" + std::regex_replace(text, name, "buffer_$&") + ")" : text;
  std::vector<std::string> items;
  for (const std::string& item : split_arguments(text.substr(1, text.size() - 2)))
    items.push_back(c_argument(item, parameter, depth - 1));
  return fmt::format("(void *)({}[]){{{}}}",
                     is_pointer || depth > 1 ? "void *" : console::c_element_type(parameter),
                     fmt::join(items, ", "));
}

class CaseWriter {
 public:
  void write(const suite::TestCase& test) {
    static const std::regex import(R"re(\.import "(.*)")re");
    static const std::regex call(R"(CALL (\w+)\((.*)\))");
    driver::Request buffers_only = test.spec.request;
    buffers_only.text = "";
    std::filesystem::path file;
    std::string calls;
    std::istringstream source(*test.spec.request.text);
    for (std::string line; std::getline(source, line);) {
      if (std::smatch match; std::regex_match(line, match, import)) {
        file = std::filesystem::path(test.file).parent_path() / match.str(1);
      } else if (std::regex_match(line, match, call)) {
        const isa::Kernel& kernel =
            *std::ranges::find(library(file).kernels, prefix(file) + match.str(1), &isa::Kernel::name);
        std::vector<std::string> arguments = split_arguments(match.str(2));
        for (std::size_t n = 0; n < arguments.size(); ++n)
          arguments[n] = c_argument(arguments[n], kernel.parameters[n], kernel.parameters[n].list_depth);
        calls += fmt::format("  {}({});\n", kernel.name, fmt::join(arguments, ", "));
      } else {
        *buffers_only.text += line + "\n";
      }
    }

    const auto program = driver::load(buffers_only).program;
    const driver::Run before(program, test.spec.read_inputs(), {});
    emu::Machine after = before.sequencer().machine();
    std::string checks;
    std::cout << fmt::format("static void case_{}(void) {{\n", count_);
    for (const isa::Buffer& buffer : program->buffers) {
      std::cout << fmt::format("  unsigned char *buffer_{} = make_buffer({}, {});\n", buffer.name,
                               buffer.address, bytes_of(before.sequencer().machine(), buffer));
      const auto expected = test.spec.expectations.find(buffer.name);
      if (expected == test.spec.expectations.end()) continue;
      after.supply(*program, *program->find_buffer(buffer.name),
                   driver::to_contents(expected->second.read(), buffer));
      checks += fmt::format("  expect(\"{0}\", buffer_{0}, {1});\n", buffer.name, bytes_of(after, buffer));
    }
    std::cout << calls << checks << "}\n";
    table_ += fmt::format("  {{\"{}:{}\", case_{}}},\n", std::filesystem::path(test.file).filename().string(),
                          test.line, count_++);
  }

  void finish() const { std::cout << "static const struct test_case cases[] = {\n" << table_ << "};\n"; }

 private:
  static std::string prefix(const std::filesystem::path& file) {
    return file.parent_path().filename().string() + "_" + file.stem().string() + "_";
  }

  /// A string and its length.
  static std::string bytes_of(const emu::Machine& machine, const isa::Buffer& buffer) {
    return fmt::format(
        "\"\\x{:02x}\", {}",
        fmt::join(machine.memory.bytes().subspan(machine.physical_of(buffer.address), buffer.bytes()), "\\x"),
        buffer.bytes());
  }

  const isa::KernelLibrary& library(const std::filesystem::path& file) {
    const auto [entry, is_new] = libraries_.try_emplace(file);
    if (is_new) {
      entry->second = driver::load_kernels({.path = file}).library;
      if (entry->second.kernels.empty()) throw std::runtime_error(file.string() + " does not compile");
      for (isa::Kernel& kernel : entry->second.kernels) kernel.name.insert(0, prefix(file));
      std::cout << console::generate_c(entry->second).source;
    }
    return entry->second;
  }

  std::map<std::string, isa::KernelLibrary> libraries_;
  int count_ = 0;
  std::string table_;
};

}  // namespace
}  // namespace vcop

int main(int argc, char** argv) try {
  vcop::CaseWriter writer;
  for (const std::string& file : vcop::suite::find_test_files({argv + 1, argv + argc})) {
    for (const vcop::suite::TestCase& test : vcop::suite::read_cases(file)) writer.write(test);
  }
  writer.finish();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

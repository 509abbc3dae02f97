#include <algorithm>
#include <filesystem>
#include <fstream>

#include "cli/subcommands.hpp"
#include "cli/terminal.hpp"
#include "console/c_source.hpp"
#include "console/invocation.hpp"
#include "driver/kernel/compile.hpp"
#include "io/output.hpp"

namespace vcop::cli {
namespace {

namespace fs = std::filesystem;

/// NAME or NAME=TEXT, as a C compiler takes it.
struct MacroDefinition {
  static console::Assignment parse(const std::string& word) {
    const std::size_t equals = word.find('=');
    if (equals == 0 || word.empty()) console::reject_value("NAME or NAME=TEXT", word);
    return {word.substr(0, equals), equals == std::string::npos ? "1" : word.substr(equals + 1)};
  }
};

std::string make_word(const fs::path& path) {
  std::string word;
  for (const char c : fs::absolute(path).string()) {
    if (c == ' ' || c == '#') word += '\\';
    word.append(c == '$' ? 2 : 1, c);
  }
  return word;
}

/// A rule for Make or Ninja, as `cc -MD` writes one.
std::string dependency_rule(const fs::path& target, const base::Source& source) {
  std::string rule = make_word(target) + ":";
  for (const base::SourceFile& file : source.files) {
    if (fs::is_regular_file(file.name())) rule += " " + make_word(file.name());
  }
  return rule + "\n";
}

/// A bench often has the same stem as its kernels.
bool is_hand_written(const std::string& path) {
  std::string first_line;
  return fs::is_regular_file(path) && std::getline(std::ifstream(path), first_line) &&
         !first_line.starts_with(console::generated_c_notice);
}

Status compile_to_c(const Arguments& arguments) {
  const std::string& path = arguments.operand("file");
  const console::Invocation invocation = console::make_invocation(arguments, {.request = {.path = path}});
  std::map<std::string, std::string> macros;
  for (const auto& [name, text] : arguments.all<console::Assignment>("define")) macros[name] = text;
  const driver::LoadedKernels loaded = driver::load_kernels(invocation.request, macros);
  print_diagnostics(loaded.diagnostics);
  if (base::has_errors(loaded.diagnostics)) return Status::BadInput;
  if (std::ranges::any_of(loaded.diagnostics,
                          [&](const auto& warning) { return invocation.warnings.fails(warning); })) {
    return Status::Failed;
  }

  const fs::path folder = arguments.get("output").value_or(".");
  const std::string stem = folder / fs::path(path).stem();
  std::error_code error;
  fs::create_directories(folder, error);
  const console::CSource generated = console::generate_c(loaded.library);
  io::OutputSet files;
  for (const auto& [name, text] :
       {std::pair(stem + ".c", generated.source), std::pair(stem + ".h", generated.header)}) {
    if (is_hand_written(name)) {
      throw base::Error("cannot-write", {name}, "the file exists already, and vcop cc did not write it",
                        {"name another folder with -o"});
    }
    files.open(name).write(text);
  }
  if (const auto depfile = arguments.get("depfile")) {
    files.open(*depfile).write(dependency_rule(stem + ".c", loaded.library.source));
  }
  files.commit();
  return Status::Success;
}

}  // namespace

Subcommand cc_subcommand() {
  std::vector<Option> compiling =
      select_options(console::run_options(), {"I", "no-schedule", "Wno-", "Werror", "Werror="});
  compiling.insert(compiling.begin(),
                   {"define,D", "NAME[=TEXT]", "define a macro", console::many<MacroDefinition>});
  return {
      .name = "cc",
      .operands = "FILE.k",
      .summary = "compile Kernel-C to C, for a test bench",
      .description =
          "Writes FILE.c and FILE.h, which declare and define each kernel's functions as on the chip. Build "
          "them with "
          "the bench, and link what 'pkg-config --libs vcop' gives. The kernels then run on the emulator.\n"
          "The bench takes options from the variable VCOP_OPTIONS, such as --check, --profile and --record "
          "FOLDER.",
      .examples = {"vcop cc blur.k -o gen", "cc bench.c gen/blur.c -Igen $(pkg-config --cflags --libs vcop)"},
      .groups = {{"Output",
                  {{"output,o", "FOLDER", "write the two files here (the current folder)"},
                   {"depfile", "FILE", "also write the files that they depend on, as a rule for Make"}}},
                 {"Compiling", std::move(compiling)}},
      .run = compile_to_c,
  };
}

}  // namespace vcop::cli

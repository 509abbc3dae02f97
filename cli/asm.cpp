#include <filesystem>

#include <fmt/format.h>

#include "base/text.hpp"
#include "cli/runner.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal.hpp"
#include "driver/arrays.hpp"
#include "isa/bytecode/file.hpp"
#include "isa/print/listing.hpp"

namespace vcop::cli {
namespace {

/// Beside the source; but a bundled program's bytecode goes to the current folder.
std::string default_bytecode_path(const std::string& operand, const std::string& source) {
  std::filesystem::path path = source;
  if (!source.starts_with(operand)) path = path.filename();
  return path.replace_extension(".vbc");
}

Status assemble_file(const Arguments& arguments) {
  const console::Invocation invocation = console::make_invocation(arguments);
  const driver::Loaded loaded = load_or_exit(invocation, invocation.read_inputs());
  for (const auto& input : invocation.inputs) driver::find_buffer(*loaded.program, input.first);
  if (arguments.has("listing")) print(base::printable_lines(isa::listing(*loaded.program)));
  if (arguments.has("listing") && !arguments.has("output")) return Status::Success;

  const std::string path = arguments.get("output").value_or(
      default_bytecode_path(arguments.operand("file"), invocation.request.path));
  if (io::was_read(path)) {
    usage_error(fmt::format("the bytecode would replace {} itself", path), {"name another file with -o"});
  }
  io::write_file(path, base::as_text(isa::encode_program(*loaded.program)));
  return Status::Success;
}

}  // namespace

Subcommand asm_subcommand() {
  return {
      .name = "asm",
      .operands = "FILE",
      .summary = "assemble source to bytecode, or print its listing",
      .description =
          "Assembles FILE.vasm, or compiles a call of FILE.k, to FILE.vbc. Bytecode holds numbers, so its "
          "arguments and shapes are fixed.",
      .examples = {"vcop asm keep.vasm", "vcop asm sobel -D width=1920 -D height=1080 -o sobel-1080p.vbc",
                   "vcop asm keep.vasm --listing"},
      .groups = {{"Output",
                  {{"output,o", "OUT.vbc", "write the bytecode here"},
                   {"listing", "",
                    "print the words, the parameters and the memory map; write bytecode only with -o"}}},
                 console::program_options({"case"})},
      .run = assemble_file,
  };
}

}  // namespace vcop::cli

#include "base/text.hpp"
#include "cli/runner.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal.hpp"
#include "isa/print/disassemble.hpp"

namespace vcop::cli {
namespace {

Status disassemble_file(const Arguments& arguments) {
  const console::Invocation invocation = console::make_invocation(arguments);
  print(base::printable_lines(isa::disassemble(*load_or_exit(invocation, invocation.read_inputs()).program)));
  return Status::Success;
}

}  // namespace

Subcommand disasm_subcommand() {
  return {
      .name = "disasm",
      .operands = "FILE",
      .summary = "print bytecode as source",
      .description =
          "Prints source, in TI's raw form, that assembles to the same instructions, parameters and buffers. "
          "Given a "
          ".vasm or a .k file, it shows what the source becomes.",
      .examples = {"vcop disasm keep.vbc > raw.vasm", "vcop disasm blur.k -D width=64 -D height=8"},
      .groups = {console::program_options({})},
      .run = disassemble_file,
  };
}

}  // namespace vcop::cli

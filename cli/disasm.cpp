#include "base/text.hpp"
#include "cli/runner.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal.hpp"
#include "isa/print/disassemble.hpp"

namespace vcop::cli {
namespace {

Status disassemble_file(const Arguments& arguments) {
  print(base::printable_lines(
      isa::disassemble(*load_or_exit(console::make_invocation(arguments), {}).program)));
  return Status::Success;
}

}  // namespace

Subcommand disasm_subcommand() {
  return {
      .name = "disasm",
      .operands = "FILE.vbc",
      .summary = "print bytecode as source",
      .description =
          "Prints source, in TI's raw form, that assembles to the same instructions, parameters and buffers. "
          "Given a "
          ".vasm file, it shows what the expressions and macros become.",
      .examples = {"vcop disasm keep.vbc > raw.vasm"},
      .run = disassemble_file,
  };
}

}  // namespace vcop::cli

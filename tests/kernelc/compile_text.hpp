// Compiles Kernel-C text, alone or under an assembly program that calls it.
#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "asm/assemble.hpp"
#include "kernelc/compile.hpp"

namespace vcop::kernelc_tests {

struct Compiled {
  std::vector<isa::Kernel> kernels;
  base::Diagnostics diagnostics;
};

inline Compiled compile_text(const std::string& text, bool schedule = true) {
  base::Source source;
  base::Reporter reporter(source, "compiler");
  kernelc::Compilation compilation =
      kernelc::compile({"kernel.k", text}, {.schedule = schedule}, source, reporter);
  return {std::move(compilation.kernels), reporter.take()};
}

/// Whatever file `caller` imports, it gets `text`.
inline assembler::Result assemble_call(const std::string& caller, const std::string& text,
                                       bool schedule = true) {
  assembler::Options options;
  options.read_source = [&](const std::string& /*path*/) { return text; };
  options.compile = [&](const assembler::Import& import) {
    return kernelc::compile(import.file, {.schedule = schedule}, import.source, import.reporter).kernels;
  };
  return assembler::assemble({"caller.vasm", caller}, options);
}

inline int operation_count(const isa::Command& command) {
  return static_cast<int>(std::ranges::count_if(command.body, [](const isa::Statement& statement) {
    return std::holds_alternative<isa::Operation>(statement.instruction);
  }));
}

}  // namespace vcop::kernelc_tests

#pragma once

#include <stdexcept>
#include <string>

#include "asm/assemble.hpp"

namespace vcop::assembler {

/// The program of a source that must assemble.
inline isa::Program assembled(const std::string& text, const Options& options = {}) {
  Result result = assemble({"test.vasm", text}, options);
  if (result.program) return std::move(*result.program);
  const base::Diagnostic& first = result.diagnostics.at(0);
  throw std::runtime_error("line " + std::to_string(first.place.line) + ": " + first.message + "\n" + text);
}

/// "name: message" for each diagnostic, one to a line.
inline std::string complaints(const std::string& text, const Options& options = {}) {
  std::string all;
  for (const base::Diagnostic& d : assemble({"test.vasm", text}, options).diagnostics) {
    all += (all.empty() ? "" : "\n") + d.name + ": " + d.message;
  }
  return all;
}

}  // namespace vcop::assembler

// `.import` and `CALL`: Kernel-C's kernels, from assembly.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "asm/statements/operands.hpp"
#include "isa/kernel.hpp"
#include "link/call.hpp"

namespace vcop::assembler {

class Kernels {
 public:
  explicit Kernels(Context& context) : context_(context) {}

  /// Compiles a file. A macro's value is C, and not an expression of ours, so this takes the statement's
  /// text.
  void read_import(const Line& line, const Head& head);
  /// The commands that a call becomes.
  std::vector<link::PendingCommand> read_call(Operands& operands);

 private:
  std::string read_macro_value(const Line& line, const Head& head, std::string_view text);
  const isa::Kernel& find(const Operands& operands, const Node& name) const;
  link::Argument read_argument(const Operands& operands, const Node& node);

  Context& context_;
  std::map<std::string, isa::Kernel, std::less<>> kernels_;
  bool incomplete_ = false;  ///< an import has failed, so an unknown kernel is no news
};

}  // namespace vcop::assembler

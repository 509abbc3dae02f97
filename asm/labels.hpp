// The labels of commands. A label in a macro or a `.rept` is defined once for each call or turn, and a use
// means the definition that shares the most calls and turns with it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "link/unlinked_program.hpp"

namespace vcop::assembler {

class Labels {
 public:
  /// At the start and the end of each macro call, and of each turn of a `.rept`.
  void enter_scope();
  void leave_scope();

  /// Whether a label of that name may be defined here, although there is one already.
  bool may_repeat(const std::string& name) const;
  /// `command` is its place in Program::commands().
  void define(const std::string& name, std::size_t command, base::Span span);
  /// For each of UnlinkedProgram::label_uses, in order.
  void note_use() { use_scopes_.push_back(current_); }
  /// Sets the command and the definition of use `number`. Throws base::Error if it could mean several.
  void resolve(std::size_t number, link::LabelUse& use) const;

 private:
  using ScopeId = std::uint32_t;

  /// Scopes are numbered as they open, so those inside one are the numbers up to its `last`.
  struct Scope {
    ScopeId outer = 0;
    ScopeId last = ~ScopeId{0};
  };

  struct Definition {
    std::size_t command;
    base::Span span;
  };

  std::vector<Scope> scopes_{1};
  ScopeId current_ = 0;
  std::map<std::string, std::map<ScopeId, Definition>> definitions_;
  std::vector<ScopeId> use_scopes_;
};

}  // namespace vcop::assembler

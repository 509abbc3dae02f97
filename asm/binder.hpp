// The one binder of expressions: from their syntax to a formula. It knows the literals, the operators and the
// functions. The assembler and the debugger each derive from it, to say what the names mean.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "asm/line.hpp"
#include "asm/syntax.hpp"
#include "isa/formula.hpp"

namespace vcop::assembler {

class Binder {
 public:
  explicit Binder(const Line& line) : line_(line) {}
  virtual ~Binder() = default;

  /// Throws base::Error for a wrong name or form. Faults of arithmetic wait until the formula is evaluated.
  isa::Formula value(const Node& node);

 protected:
  /// Binds what is neither a literal nor arithmetic: a name, `label.P5`, an index, a list or a string.
  virtual isa::Formula operand(const Node& node) = 0;
  /// The buffer that the argument of sizeof() or pitch() names.
  virtual const isa::Buffer& buffer(const Node& node) = 0;
  /// The items of a list that has a name. None if the node is not one.
  virtual std::vector<isa::Formula> named_list(const Node& /*node*/) { return {}; }
  /// Binds a call of a function that is not the assembler's. By default it refuses the name.
  virtual isa::Formula other_call(const Node& node) { reject_function(node.children[0], {}); }

  [[noreturn]] void reject_operand(const Node& node) const;
  /// `others` are the functions that other_call() knows.
  [[noreturn]] void reject_function(const Node& name, std::vector<std::string> others) const;
  const Line& line() const { return line_; }
  base::Span span(const Node& node) const { return line_.span(node.text); }

 private:
  isa::Formula literal(const Node& node) const;
  isa::Formula prefix(const Node& node);
  isa::Formula conditional(const Node& node);
  isa::Formula chain(std::span<const Node>& rest, int lowest);
  isa::Formula call(const Node& node);
  std::vector<isa::Formula> list(const Node& node);
  isa::Formula pitch(std::span<const Node> arguments);

  const Line& line_;
};

/// Parses a line that holds one expression and nothing else. Throws base::Error.
Node parse_expression(const Line& line);

}  // namespace vcop::assembler

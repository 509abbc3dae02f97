// The operands of one statement, handed out one by one to whoever knows what they must be. Every function
// throws base::Error if it does not find what it is asked for. `what` completes "expected ...".
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "asm/expression.hpp"
#include "base/words.hpp"

namespace vcop::assembler {

class Operands {
 public:
  /// `form` shows how the statement is written, in a note to each error about its shape.
  Operands(const Line& line, const Head& head, std::string_view form, Context& context);

  const Line& line() const { return line_; }
  const Head& head() const { return head_; }
  base::Span span(std::string_view text) const { return line_.span(text); }
  base::Span span(const Node& node) const { return line_.span(node.text); }
  /// From the predicate or the mnemonic to the last operand.
  base::Span span() const;

  /// Whether an operand without a key is left.
  bool has_next();
  const Node& next(std::string_view what);
  /// What follows `key:`, or null.
  const Node* option(std::string_view key);
  /// What follows `=`, or null.
  const Node* assigned();
  const Node& assigned(std::string_view what);
  /// All of them, keyed or not.
  const std::vector<Node>& all();
  /// Refuses whatever has not been asked for.
  void finish();

  [[noreturn]] void reject(const Node& node, std::string_view what) const;
  [[noreturn]] void reject_with(base::Span span, std::string message) const;

  isa::Formula value(const Node& node, const Scope& scope) const {
    return bind(node, scope, line_, context_);
  }
  isa::Formula count(const Node& node, const Scope& scope) const {
    return bind_count(node, scope, line_, context_);
  }
  std::int64_t number(const Node& node) const;
  std::int64_t number(const Node& node, isa::Range range, std::string_view name) const;
  std::string_view name(const Node& node, std::string_view what) const;
  std::string string(const Node& node, std::string_view what) const;
  /// The items in `[...]`.
  const std::vector<Node>& brackets(const Node& node, std::string_view what) const;
  /// Which of the words the node is.
  std::size_t keyword(const Node& node, std::string_view what, std::span<const std::string> words) const;
  isa::BufferId buffer(const Node& node) const { return bind_buffer(node, line_, context_); }

  /// By its number, or by a name from `.reg`.
  isa::VReg vector_register(const Node& node) const;
  isa::AReg generator(const Node& node) const;
  /// None if the node is not spelled as a parameter.
  std::optional<isa::PReg> parameter(const Node& node) const;

 private:
  /// The register's number if the node is spelled as one of that file, and is no name of the user's.
  std::optional<int> register_number(const Node& node, char letter, int count) const;
  [[noreturn]] void reject_missing(std::string_view what) const;

  const Line& line_;
  const Head& head_;
  std::string_view form_;
  Context& context_;
  Tail tail_;
  std::vector<bool> used_;
  std::size_t next_ = 0;
  bool assignment_used_ = false;
  std::vector<std::string_view> keys_;  ///< that have been asked for
};

/// The one of `values` whose name() the node is.
auto read_choice(const Operands& operands, const Node& node, std::string_view what, const auto& values) {
  return values[operands.keyword(node, what, base::names_in(values, [](auto value) { return name(value); }))];
}

/// Whether the node is that one word, in either letter case.
bool is_word(const Node& node, std::string_view word);
/// Whether the node is a call of that function.
bool is_call(const Node& node, std::string_view function);

}  // namespace vcop::assembler

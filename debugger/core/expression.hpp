// The user's expressions, over the state of a run.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "debugger/core/edit.hpp"
#include "debugger/core/state_view.hpp"

namespace vcop::debugger {

struct BoundExpression;

/// What the names in an expression may mean.
struct Scope {
  const isa::Program& program;
  /// Where `.reg` has given one name to several registers, that of this command wins.
  const isa::Command* command = nullptr;
  /// Whether a buffer's name in arithmetic is its address, as in the assembler, and not its elements.
  bool addresses = false;

  /// Every name but the registers' own, for suggestions and completion.
  std::vector<std::string> names() const;
};

/// The assembler's expressions, over the machine's state. A value is a number or an array, and operators work
/// on arrays element by element. Parsing and evaluating throw an Error.
class Expression {
 public:
  /// The most that anyone may ask of values().
  static constexpr std::int64_t most_values = 65536;

  Expression(std::string_view text, const Scope& scope);

  const std::string& text() const { return text_; }
  /// Empty for a number.
  const base::Shape& shape() const;
  std::int64_t count() const;
  bool reads_loop_counter() const { return reads_loop_counter_; }

  /// One of its elements, by flat index.
  std::int64_t evaluate(const StateView& view, std::int64_t element = 0) const;
  /// Its first elements.
  std::vector<std::int64_t> values(const StateView& view, std::int64_t most) const;
  /// The register, buffer or part of one that it names, if it names one.
  std::optional<Lvalue> lvalue(const StateView& view) const;

  /// Throws unless it is one number. `what` is such as "a condition".
  const Expression& scalar(std::string_view what) const;

 private:
  std::string text_;
  std::shared_ptr<const BoundExpression> root_;
  bool reads_loop_counter_ = false;
};

}  // namespace vcop::debugger

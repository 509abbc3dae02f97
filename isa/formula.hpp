#pragma once

// What an expression comes to once its names are looked up. Most are plain numbers at once. What depends on a
// tile, a repeat or an address that is not yet fixed stays a formula, with its constant parts worked out.

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "isa/operators.hpp"
#include "isa/program.hpp"

namespace vcop::assembler {

/// A set of the things that keep a value from being a number.
using Dependencies = unsigned;
inline constexpr Dependencies on_nothing = 0;
inline constexpr Dependencies on_tile = 1;
inline constexpr Dependencies on_repeat = 2;
inline constexpr Dependencies on_element = 4;  ///< the index of `each`
inline constexpr Dependencies on_scratch = 8;  ///< the address of a scratch buffer
inline constexpr Dependencies on_label = 16;   ///< the address of a parameter block
inline constexpr Dependencies on_anything = 31;

struct Range {
  std::int64_t lo;
  std::int64_t hi;

  constexpr bool contains(std::int64_t n) const { return n >= lo && n <= hi; }
};

constexpr Range range_of(isa::Type type) { return {isa::min_of(type), isa::max_of(type)}; }

/// What the leaves of a formula read.
struct Environment {
  const isa::Program* program = nullptr;
  const std::vector<isa::Address>* labels = nullptr;
  std::array<std::int64_t, isa::max_tile_counters> counters{};
  std::int64_t repeat = 0;
  std::int64_t element = 0;
};

class Value {
 public:
  Value(std::int64_t number = 0) : number_(number) {}

  /// `source` is one dependency, and `which` says which counter, buffer or use of a label.
  static Value leaf(Dependencies source, std::size_t which = 0);
  /// Arithmetic that fails stays a formula, and is an error at `span` only if it is ever evaluated.
  static Value apply(Op op, const Value& a, const Value& b = {}, isa::Span span = {});
  static Value choose(const Value& condition, const Value& then, const Value& otherwise, isa::Span span = {});
  static Value pick(const Value& index, std::vector<Value> items, isa::Span span);
  /// The same value, but an error outside the range. `what` names it: "the trip count".
  Value within(Range range, std::string_view what, isa::Span span) const;

  /// Throws an Error if the arithmetic fails.
  std::int64_t evaluate(const Environment& environment) const {
    return formula_ ? run(environment) : number_;
  }
  bool is(std::int64_t number) const { return !formula_ && number_ == number; }
  bool is_number() const { return !formula_; }
  Dependencies dependencies() const;
  /// The most operators that one evaluation takes.
  std::int64_t cost() const;

  /// The first buffer that the expression names. One named outright comes before one behind a constant.
  std::optional<isa::BufferId> buffer() const;
  Value naming(isa::BufferId buffer) const;
  Value behind_constant() const;

 private:
  struct Formula;
  enum class Naming : std::uint8_t { None, BehindConstant, Outright };

  static Value make(Formula formula);
  std::int64_t run(const Environment& environment) const;
  void inherit_buffer(const Value& operand);

  std::int64_t number_ = 0;
  std::shared_ptr<const Formula> formula_;
  isa::BufferId buffer_{};
  Naming naming_ = Naming::None;
};

// For the formulas that the assembler builds itself, from values whose range it has checked.
inline Value operator+(const Value& a, const Value& b) { return Value::apply(Op::Add, a, b); }
inline Value operator-(const Value& a, const Value& b) { return Value::apply(Op::Subtract, a, b); }
inline Value operator*(const Value& a, const Value& b) { return Value::apply(Op::Multiply, a, b); }
inline Value operator&(const Value& a, const Value& b) { return Value::apply(Op::BitAnd, a, b); }
inline Value operator|(const Value& a, const Value& b) { return Value::apply(Op::BitOr, a, b); }
inline Value operator<<(const Value& a, const Value& b) { return Value::apply(Op::ShiftLeft, a, b); }
inline Value operator>>(const Value& a, const Value& b) { return Value::apply(Op::ShiftRight, a, b); }
inline Value equal(const Value& a, const Value& b) { return Value::apply(Op::Equal, a, b); }
inline Value unequal(const Value& a, const Value& b) { return Value::apply(Op::NotEqual, a, b); }
inline Value greater(const Value& a, const Value& b) { return Value::apply(Op::Greater, a, b); }
inline Value both(const Value& a, const Value& b) { return Value::apply(Op::And, a, b); }
inline Value either(const Value& a, const Value& b) { return Value::apply(Op::Or, a, b); }

/// Throws the error of Value::within() unless `number` is in the range.
void check_range(std::int64_t number, Range range, std::string_view what, isa::Span span);

}  // namespace vcop::assembler

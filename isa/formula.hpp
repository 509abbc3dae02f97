// Formulas: the one kind of number that is not known yet.
//
// An expression of the assembler or of Kernel-C becomes a Formula once its names are looked up. Most are
// plain numbers at once. What depends on a tile, a kernel's argument, an address that is not yet fixed or the
// contents of memory stays a tree, with its constant parts worked out. The linker evaluates what it can, and
// leaves the rest in the program for the scalar core.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/element_type.hpp"
#include "base/source.hpp"
#include "isa/buffer.hpp"
#include "isa/operators.hpp"

namespace vcop::isa {

inline constexpr int max_tile_counters = 3;

/// The operators of a formula: on one path through it, and in all.
inline constexpr int max_formula_depth = 1024;
inline constexpr std::int64_t max_formula_cost = 100'000;
/// The nodes of a formula that stays in a program.
inline constexpr std::int64_t max_formula_size = 1'000'000;

/// A set of the things that keep a formula from being a number. Bytecode stores these bits.
using Dependencies = unsigned;
inline constexpr Dependencies on_nothing = 0;
inline constexpr Dependencies on_tile = 1;       ///< a counter of `.tiles`
inline constexpr Dependencies on_repeat = 2;     ///< I0, or the counter of a `foreach`
inline constexpr Dependencies on_element = 4;    ///< the index of `each`
inline constexpr Dependencies on_scratch = 8;    ///< the address of a scratch buffer
inline constexpr Dependencies on_label = 16;     ///< the address of a parameter block
inline constexpr Dependencies on_argument = 32;  ///< an argument of a kernel
inline constexpr Dependencies on_memory = 64;    ///< an element of a local memory
inline constexpr Dependencies on_frame = 128;    ///< an element of a frame
inline constexpr Dependencies on_core = 256;     ///< CORE
/// What only the scalar core knows.
inline constexpr Dependencies on_data = on_memory | on_frame | on_core;
inline constexpr Dependencies on_anything = 511;

struct Range {
  std::int64_t lo;
  std::int64_t hi;

  constexpr bool contains(std::int64_t n) const { return n >= lo && n <= hi; }
};

constexpr Range range_of(base::ElementType type) { return {min_of(type), max_of(type)}; }

/// A leaf of a formula, with its subscripts worked out.
struct Reference {
  Dependencies source;  ///< just one
  /// Which tile counter, buffer, frame, use of a label or parameter of a kernel; for memory, the ElementType.
  std::int64_t which;
  /// The indices into a frame or a list argument; for memory, the address.
  std::span<const std::int64_t> subscripts;
  base::Span span;
};

/// What the leaves of a formula read.
struct Environment {
  std::array<std::int64_t, max_tile_counters> counters{};
  std::int64_t repeat = 0;
  std::int64_t element = 0;
  std::int64_t core = 0;
  /// Reads any other leaf. It may throw base::Error.
  std::function<std::int64_t(const Reference&)> read{};
};

class Formula {
 public:
  struct Node;

  Formula(std::int64_t number = 0) : number_(number) {}

  /// See Reference. A leaf has at most max_rank subscripts.
  static Formula leaf(Dependencies source, std::int64_t which = 0, std::vector<Formula> subscripts = {},
                      base::Span span = {});
  /// Arithmetic that fails stays a tree, and is an error at `span` only if it is ever evaluated.
  static Formula apply(Operator op, const Formula& a, const Formula& b = {}, base::Span span = {});
  static Formula choose(const Formula& condition, const Formula& then, const Formula& otherwise,
                        base::Span span = {});
  static Formula pick(const Formula& index, std::vector<Formula> items, base::Span span);

  /// From the parts that a file holds; none if they are not those of any formula.
  static std::optional<Formula> from(Node node);

  /// The same value, but an error outside the range. `what` names it: "the trip count".
  Formula within(Range range, std::string_view what, base::Span span) const;
  /// Converted as C converts to an integer type.
  Formula as(base::ElementType type) const;

  /// Throws base::Error if the arithmetic fails.
  std::int64_t evaluate(const Environment& environment) const { return node_ ? run(environment) : number_; }

  /// Gives a leaf's replacement, or none to keep it. The leaf's subscripts have been replaced already.
  using Substitution = std::function<std::optional<Formula>(const Node& leaf)>;
  /// Replaces the leaves that read any of `sources`, and works out what then is constant.
  Formula substitute(Dependencies sources, const Substitution& replace) const;

  bool is(std::int64_t number) const { return !node_ && number_ == number; }
  bool is_number() const { return !node_; }
  /// Null for a number.
  const Node* node() const { return node_.get(); }
  Dependencies dependencies() const;
  bool depends_on(Dependencies sources) const { return (dependencies() & sources) != 0; }
  /// The most operators that one evaluation takes.
  std::int64_t cost() const;

  /// The first buffer that the expression names. One named outright comes before one behind a constant.
  std::optional<BufferId> buffer() const;
  Formula naming(BufferId buffer) const;
  Formula behind_constant() const;
  Formula without_buffer() const;

  /// Whether they are the same tree, whatever buffers they name.
  bool operator==(const Formula& other) const;

 private:
  enum class Naming : std::uint8_t { None, BehindConstant, Outright };

  static Formula make(Node node);
  std::int64_t run(const Environment& environment) const;
  void inherit_buffer(const Formula& operand);

  std::int64_t number_ = 0;
  std::shared_ptr<const Node> node_;
  BufferId buffer_{};
  Naming naming_ = Naming::None;
};

struct Formula::Node {
  /// Bytecode stores these numbers.
  enum class Kind : std::uint8_t {
    Leaf,        ///< `source` and `which`; the operands are its subscripts
    Arithmetic,  ///< `op`, on two operands
    Choose,      ///< a condition, and the two choices
    Pick,        ///< the index, and then the items
    Within,      ///< a value that `what` names, and its two bounds
  };

  Kind kind = Kind::Leaf;
  std::vector<Formula> operands;
  base::Span span{};
  Operator op{};
  std::string what{};
  Dependencies source = on_nothing;
  std::int64_t which = 0;

  // These follow from the rest.
  Dependencies dependencies = on_nothing;
  int depth = 1;
  std::int64_t cost = 1;
  std::int64_t size = 1;  ///< the nodes of the whole tree; it saturates just past max_formula_size

  bool operator==(const Node&) const = default;
};

// For the formulas that a front end builds itself, from values whose range it has checked.
inline Formula operator+(const Formula& a, const Formula& b) { return Formula::apply(Operator::Add, a, b); }
inline Formula operator-(const Formula& a, const Formula& b) {
  return Formula::apply(Operator::Subtract, a, b);
}
inline Formula operator*(const Formula& a, const Formula& b) {
  return Formula::apply(Operator::Multiply, a, b);
}
inline Formula operator&(const Formula& a, const Formula& b) {
  return Formula::apply(Operator::BitAnd, a, b);
}
inline Formula operator|(const Formula& a, const Formula& b) { return Formula::apply(Operator::BitOr, a, b); }
inline Formula operator<<(const Formula& a, const Formula& b) {
  return Formula::apply(Operator::ShiftLeft, a, b);
}
inline Formula operator>>(const Formula& a, const Formula& b) {
  return Formula::apply(Operator::ShiftRight, a, b);
}
inline Formula equal(const Formula& a, const Formula& b) { return Formula::apply(Operator::Equal, a, b); }
inline Formula unequal(const Formula& a, const Formula& b) {
  return Formula::apply(Operator::NotEqual, a, b);
}
inline Formula greater(const Formula& a, const Formula& b) { return Formula::apply(Operator::Greater, a, b); }
inline Formula both(const Formula& a, const Formula& b) { return Formula::apply(Operator::And, a, b); }
inline Formula either(const Formula& a, const Formula& b) { return Formula::apply(Operator::Or, a, b); }
inline Formula outside(const Formula& a, Range range) {
  return either(greater(range.lo, a), greater(a, range.hi));
}

/// Throws the error of Formula::within() unless `number` is in the range.
void check_range(std::int64_t number, Range range, std::string_view what, base::Span span);

}  // namespace vcop::isa

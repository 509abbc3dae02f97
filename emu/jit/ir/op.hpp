// The operations of the IR, and the table that the passes, the dump and the verifier read.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/table.hpp"

namespace vcop::emu::jit {

/// Below, a, b and c are the inputs and n is Node::number. A mask is 0 or -1 in each lane.
enum class Op : std::uint8_t {
  // Values that cost no code.
  Constant,  ///< n in every lane
  Literal,   ///< Graph::literals[n]
  Variable,  ///< variable n, as the graph finds it; the first 16 are the registers

  // Scalars, in every lane.
  Field,    ///< the 32 bits at byte n of the CallFrame
  Counter,  ///< of loop n
  Start,    ///< the memory op's base address plus its generator or pointer, not wrapped to a ring

  // Arithmetic, whose low bits depend only on the low bits of its inputs.
  Add,
  Sub,
  Mul,        ///< of two that fit 32 bits
  MulHalves,  ///< the low 16 bits of a, signed, times b in 0..32767; only the back end makes it
  MulPairs,   ///< the sum of the products of the signed halves of a and b; only the back end makes it
  And,
  Or,
  Xor,
  ShiftLeft,
  Select,   ///< b where the mask a is set, and else c
  Permute,  ///< lane k is lane (nibble k of n) of a followed by b; both fit 32 bits

  // Other arithmetic.
  ShiftRight,
  SignExtend,  ///< from n bits
  Min,
  Max,
  Abs,
  Equal,    ///< a mask
  Greater,  ///< a mask
  Bits,     ///< bit k is lane k of the mask a
  Rank,     ///< how many lanes of the mask a are set below this one

  // Arithmetic that only packed nodes do. It reads the lanes as unsigned, or saturates to what they hold.
  MinUnsigned,
  MaxUnsigned,
  ShiftRightUnsigned,
  AddSaturated,
  AddSaturatedUnsigned,
  SubSaturated,
  SubSaturatedUnsigned,
  Lookup,  ///< entry a of CallFrame::table, which has n entries, in the low byte

  // Moves between the passes that a packed node holds.
  Spread,   ///< the low bits of the ordinary a, for every pass
  Splice,   ///< the last pass of a, and then all but the last of b
  Extract,  ///< pass n of the packed a, as an ordinary value; signed unless its range is natural

  // Reads. None of them is unsigned and 32 bits wide.
  Load,       ///< 8 elements from byte n of the memory op's access
  Pick,       ///< lane k is element (nibble k of n) of the access; only the back end makes it
  Pairs,      ///< lane k has bytes k and k + 1 of the access in its halves; only the back end makes it
  Replicate,  ///< the first 32 bits of the access, in every lane
  /// The 32 bits at each offset a, where the optional mask b is set; else 0. If c is given, lane k reads
  /// entry c
  /// of the k-th of 8 tables of bytes, and only the low byte of the result is used.
  Gather,

  // Effects.
  Store,      ///< a, clamped to the type, from byte n; only the bytes that are set in the optional b
  StoreBits,  ///< Bits of the mask a, as one element at byte n; only the back end makes it
  Scatter,    ///< the low bits of b at each offset a, where the optional mask c is set; lane 0 first
  Increment,  ///< adds b, which is natural and fits the type, to the element at each offset a, saturating
  Tally,   ///< Increment of element k of the line that byte k of the Load a picks; only the back end makes it
  Append,  ///< a, clamped to the type, where the mask b is set, to the memory op's staging area
  Advance,   ///< moves the memory op's pointer one element for each lane of the mask a
  Leave,     ///< abandons the iteration if any lane of the mask a is set
  Exit,      ///< sets the bits n of CallFrame::exit if lane 0 of the mask a is set
  TapMask,   ///< records the mask a as the iteration's n-th
  TapLanes,  ///< records the addresses a as the iteration's n-th
  Assign,    ///< variable n becomes a
  Save,      ///< a is the result in Vn
};

/// The groups of operations that the passes tell apart.
enum class Category : std::uint8_t { Free, Scalar, Modular, Exact, Packed, Read, Write, Effect };

/// What an operation asks of one input.
enum class Input : std::uint8_t {
  Absent,
  Value,
  Word,   ///< it fits 32 bits
  Count,  ///< of a shift: 0..62
  Mask,
  Place,  ///< a Load, of which only the address is used
  OptionalValue,
  OptionalMask,
};

/// Which of Node::number and Node::target an operation reads.
enum class Attributes : std::uint8_t { Nothing, Number, Address, Both };

struct OpInfo {
  Op id;
  std::string_view name;
  Category category;
  Attributes attributes;
  std::array<Input, 3> inputs;

  constexpr bool has_number() const {
    return attributes == Attributes::Number || attributes == Attributes::Both;
  }
  constexpr bool has_target() const {
    return attributes == Attributes::Address || attributes == Attributes::Both;
  }
};

inline constexpr auto op_table = [] {
  using enum Category;
  using enum Attributes;
  using enum Input;
  // clang-format off
  return base::table<OpInfo>({
      {Op::Constant,             "constant",      Free,    Number,  {}},
      {Op::Literal,              "literal",       Free,    Number,  {}},
      {Op::Variable,             "variable",      Free,    Number,  {}},
      {Op::Field,                "field",         Scalar,  Number,  {}},
      {Op::Counter,              "counter",       Scalar,  Number,  {}},
      {Op::Start,                "start",         Scalar,  Address, {}},
      {Op::Add,                  "add",           Modular, Nothing, {Value, Value}},
      {Op::Sub,                  "sub",           Modular, Nothing, {Value, Value}},
      {Op::Mul,                  "mul",           Modular, Nothing, {Word, Word}},
      {Op::MulHalves,            "mul_halves",    Modular, Nothing, {Value, Word}},
      {Op::MulPairs,             "mul_pairs",     Modular, Nothing, {Word, Word}},
      {Op::And,                  "and",           Modular, Nothing, {Value, Value}},
      {Op::Or,                   "or",            Modular, Nothing, {Value, Value}},
      {Op::Xor,                  "xor",           Modular, Nothing, {Value, Value}},
      {Op::ShiftLeft,            "shift_left",    Modular, Nothing, {Value, Count}},
      {Op::Select,               "select",        Modular, Nothing, {Mask, Value, Value}},
      {Op::Permute,              "permute",       Modular, Number,  {Word, Word}},
      {Op::ShiftRight,           "shift_right",   Exact,   Nothing, {Value, Count}},
      {Op::SignExtend,           "sign_extend",   Exact,   Number,  {Value}},
      {Op::Min,                  "min",           Exact,   Nothing, {Value, Value}},
      {Op::Max,                  "max",           Exact,   Nothing, {Value, Value}},
      {Op::Abs,                  "abs",           Exact,   Nothing, {Value}},
      {Op::Equal,                "equal",         Exact,   Nothing, {Value, Value}},
      {Op::Greater,              "greater",       Exact,   Nothing, {Value, Value}},
      {Op::Bits,                 "bits",          Exact,   Nothing, {Mask}},
      {Op::Rank,                 "rank",          Exact,   Nothing, {Mask}},
      {Op::MinUnsigned,          "min_u",         Packed,  Nothing, {Value, Value}},
      {Op::MaxUnsigned,          "max_u",         Packed,  Nothing, {Value, Value}},
      {Op::ShiftRightUnsigned,   "shift_right_u", Packed,  Nothing, {Value, Count}},
      {Op::AddSaturated,         "add_sat",       Packed,  Nothing, {Value, Value}},
      {Op::AddSaturatedUnsigned, "add_sat_u",     Packed,  Nothing, {Value, Value}},
      {Op::SubSaturated,         "sub_sat",       Packed,  Nothing, {Value, Value}},
      {Op::SubSaturatedUnsigned, "sub_sat_u",     Packed,  Nothing, {Value, Value}},
      {Op::Lookup,               "lookup",        Packed,  Number,  {Value}},
      {Op::Spread,               "spread",        Packed,  Nothing, {Value}},
      {Op::Splice,               "splice",        Packed,  Nothing, {Value, Value}},
      {Op::Extract,              "extract",       Packed,  Number,  {Value}},
      {Op::Load,                 "load",          Read,    Both,    {}},
      {Op::Pick,                 "pick",          Read,    Both,    {}},
      {Op::Pairs,                "pairs",         Read,    Address, {}},
      {Op::Replicate,            "replicate",     Read,    Address, {}},
      {Op::Gather,               "gather",        Read,    Address, {Value, OptionalMask, OptionalValue}},
      {Op::Store,                "store",         Write,   Both,    {Value, OptionalValue}},
      {Op::StoreBits,            "store_bits",    Write,   Both,    {Mask}},
      {Op::Scatter,              "scatter",       Write,   Address, {Value, Value, OptionalMask}},
      {Op::Increment,            "increment",     Write,   Address, {Value, Value}},
      {Op::Tally,                "tally",         Write,   Address, {Place, Value}},
      {Op::Append,               "append",        Effect,  Address, {Value, Mask}},
      {Op::Advance,              "advance",       Effect,  Address, {Mask}},
      {Op::Leave,                "leave",         Effect,  Nothing, {Mask}},
      {Op::Exit,                 "exit",          Effect,  Number,  {Mask}},
      {Op::TapMask,              "tap_mask",      Effect,  Number,  {Mask}},
      {Op::TapLanes,             "tap_lanes",     Effect,  Number,  {Value}},
      {Op::Assign,               "assign",        Effect,  Number,  {Value}},
      {Op::Save,                 "save",          Effect,  Number,  {Value}},
  });
  // clang-format on
}();

constexpr const OpInfo& info(Op op) { return base::row(op_table, op); }
constexpr Category category_of(Op op) { return info(op).category; }

constexpr bool is_free(Op op) { return category_of(op) == Category::Free; }
constexpr bool is_modular(Op op) { return category_of(op) == Category::Modular; }
constexpr bool is_arithmetic(Op op) { return is_modular(op) || category_of(op) == Category::Exact; }
constexpr bool accesses_memory(Op op) {
  return category_of(op) == Category::Read || category_of(op) == Category::Write;
}
constexpr bool is_effect(Op op) {
  return category_of(op) == Category::Write || category_of(op) == Category::Effect;
}
constexpr bool is_pure(Op op) { return !is_effect(op) && category_of(op) != Category::Read; }

}  // namespace vcop::emu::jit

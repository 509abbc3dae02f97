#include "asm/statements/rounding.hpp"

#include <algorithm>

#include "base/words.hpp"

namespace vcop::assembler {
namespace {

/// The saturation mode fixes the layout of the block, so these words cannot depend on where the blocks go.
constexpr Scope before_layout{on_anything & ~on_label};
constexpr Range raw_word{isa::min_of(isa::Type::S16), isa::max_of(isa::Type::U16)};

std::optional<isa::Rounding> rounding_of(const Node& node) {
  if (is_call(node, "round")) return isa::Rounding::Round;
  if (is_call(node, "trunc")) return isa::Rounding::Truncate;
  if (is_call(node, "shl")) return isa::Rounding::ShiftLeft;
  return std::nullopt;
}

bool is_saturation(const Node& node) { return is_word(node, "sat") || is_call(node, "sat"); }

const Node& shift_of(const Operands& operands, const Node& call) {
  if (call.children.size() != 2) {
    fail("operand", operands.span(call), "{0} is written {0}(n), to shift by n bits", call.children[0].text);
  }
  return call.children[1];
}

Value scale_word(isa::Rounding mode, const Value& shift) { return Value(isa::Scale{mode}.encode()) | shift; }

Value read_shift(const Operands& operands, const Node& call) {
  const Node& node = shift_of(operands, call);
  return operands.value(node, before_layout).within({0, 31}, "the shift", operands.span(node));
}

Clamp read_clamp(const Operands& operands, const Node& node, isa::Type type, bool is_index) {
  const isa::Span span = operands.span(node);
  if (node.kind == Node::Kind::Name) {
    if (is_index) {
      fail("saturation", span, "an index has no type to saturate to; give its bounds, as in sat(0, 255)");
    }
    return {isa::min_of(type), isa::min_of(type), isa::max_of(type), isa::max_of(type), type, span};
  }
  std::vector<Value> bounds;
  for (const Node& bound : std::span(node.children).subspan(1)) {
    const Range widest{isa::min_of(isa::Type::S32), isa::max_of(isa::Type::U32)};
    bounds.push_back(operands.value(bound, before_layout).within(widest, "the bound", operands.span(bound)));
  }
  if (bounds.size() == 2) return {bounds[0], bounds[0], bounds[1], bounds[1], type, span};
  if (bounds.size() == 4) return {bounds[0], bounds[1], bounds[2], bounds[3], type, span};
  fail("operand", span, "sat is written sat, sat(lo, hi) or sat(lo, lo_set, hi, hi_set)");
}

/// A raw word, or a parameter.
Use read_raw(const Operands& operands, const Node& node, Use::Field field) {
  if (node.kind == Node::Kind::Call) {
    const std::vector<std::string> words{"round", "trunc", field == Use::Field::Scale ? "shl" : "sat"};
    if (const std::string hint = suggestion(node.children[0].text, words); !hint.empty()) {
      fail("unknown-function", operands.span(node.children[0]), "{} is not a function{}",
           quote(node.children[0].text), hint);
    }
  }
  Use use{field, 1, operands.span(node), operands.parameter(node)};
  if (!use.named) use.value = operands.value(node, before_layout).within(raw_word, "the raw value", use.span);
  return use;
}

}  // namespace

Use read_scale(const Operands& operands, const Node& node) {
  const auto mode = rounding_of(node);
  if (is_saturation(node) || (node.kind == Node::Kind::Sequence && is_saturation(node.children[1]))) {
    fail("operand", operands.span(node), "a multiply cannot saturate; use RND_SAT on the store");
  }
  if (!mode) return read_raw(operands, node, Use::Field::Scale);
  return {.field = Use::Field::Scale,
          .span = operands.span(node),
          .value = scale_word(*mode, read_shift(operands, node)),
          .in_words = true};
}

Use read_round_sat(const Operands& operands, const Node& node, isa::Type type, bool is_index) {
  std::span<const Node> words = node.kind == Node::Kind::Sequence ? node.children : std::span(&node, 1);
  const auto mode = rounding_of(words[0]);
  if (!mode && !is_saturation(words[0])) return read_raw(operands, node, Use::Field::RoundSat);
  Use use{.field = Use::Field::RoundSat, .span = operands.span(node), .in_words = true};
  if (mode == isa::Rounding::ShiftLeft) {
    fail("operand", operands.span(words[0]),
         "only a multiply can shift left; RND_SAT takes round(n) or trunc(n)");
  }
  if (mode) {
    use.value = scale_word(*mode, read_shift(operands, words[0]));
    words = words.subspan(1);
  }
  if (!words.empty() && is_saturation(words[0])) {
    use.clamp = std::make_shared<const Clamp>(read_clamp(operands, words[0], type, is_index));
    words = words.subspan(1);
  }
  if (!words.empty()) {
    fail("operand", operands.span(words[0]),
         "{} is out of place; RND_SAT takes round(n) or trunc(n), and then sat", quote(words[0].text));
  }
  return use;
}

SaturationPlan plan_saturation(const Clamp& clamp, const Table& table) {
  using enum isa::Saturation;
  const bool is_signed = isa::is_signed(clamp.type);
  const Range half = range_of(is_signed ? isa::Type::S16 : isa::Type::U16);
  const Range whole = range_of(is_signed ? isa::Type::S32 : isa::Type::U32);
  const auto fits = [&](const Value& bound, Range range) {
    return !table.any(either(greater(range.lo, bound), greater(bound, range.hi)));
  };
  const auto same = [&](const Value& a, const Value& b) { return !table.any(unequal(a, b)); };

  if (same(clamp.lo, clamp.lo_set) && same(clamp.hi, clamp.hi_set)) {
    if (table.any(greater(clamp.lo, clamp.hi))) {
      fail("saturation", clamp.span, "the lower bound is above the upper one");
    }
    const bool symmetric = same(clamp.lo, is_signed ? 0 - clamp.hi : 0);
    if (symmetric || (is_signed && same(clamp.lo, -1 - clamp.hi))) {
      if (fits(clamp.hi, half)) return {symmetric ? Symmetric : Asymmetric, 1, {clamp.hi}};
      if (fits(clamp.hi, whole)) return {symmetric ? Symmetric32 : Asymmetric32, 2, {clamp.hi}};
    }
  }
  std::vector<Value> four{clamp.hi, clamp.hi_set, clamp.lo, clamp.lo_set};
  if (std::ranges::all_of(four, [&](const Value& bound) { return fits(bound, half); })) {
    return {FourParameter, 1, std::move(four)};
  }
  throw Error{
      "saturation",
      clamp.span,
      fmt::format("no saturation mode holds these bounds for {} type",
                  is_signed ? "a signed" : "an unsigned"),
      {{fmt::format("any bounds from {} to {} will do; beyond that, only {}, with hi up to {}", half.lo,
                    half.hi, is_signed ? "sat(-hi, hi) or sat(-hi - 1, hi)" : "sat(0, hi)", whole.hi)}}};
}

}  // namespace vcop::assembler

#include "asm/statements/rounding.hpp"

#include "base/words.hpp"

namespace vcop::assembler {
namespace {

/// The saturation mode fixes the layout of the block, so these words cannot depend on where the blocks go.
constexpr Scope before_layout{isa::on_anything & ~isa::on_label};
constexpr isa::Range raw_word{base::min_of(base::ElementType::S16), base::max_of(base::ElementType::U16)};

std::optional<isa::Rounding> rounding_of(const Node& node) {
  if (is_call(node, "round")) return isa::Rounding::Round;
  if (is_call(node, "trunc")) return isa::Rounding::Truncate;
  if (is_call(node, "shl")) return isa::Rounding::ShiftLeft;
  return std::nullopt;
}

bool is_saturation(const Node& node) { return is_word(node, "sat") || is_call(node, "sat"); }

const Node& shift_of(const Operands& operands, const Node& call) {
  if (call.children.size() != 2) {
    base::fail("operand", operands.span(call), "{0} is written {0}(n), to shift by n bits",
               call.children[0].text);
  }
  return call.children[1];
}

isa::Formula scale_word(isa::Rounding mode, const isa::Formula& shift) {
  return isa::Formula(isa::Scale{mode}.encode()) | shift;
}

isa::Formula read_shift(const Operands& operands, const Node& call) {
  const Node& node = shift_of(operands, call);
  return operands.value(node, before_layout).within({0, 31}, "the shift", operands.span(node));
}

link::Clamp read_clamp(const Operands& operands, const Node& node, base::ElementType type, bool is_index) {
  const base::Span span = operands.span(node);
  if (node.kind == Node::Kind::Name) {
    if (is_index) {
      base::fail("saturation", span,
                 "an index has no type to saturate to; give its bounds, as in sat(0, 255)");
    }
    return {base::min_of(type), base::min_of(type), base::max_of(type), base::max_of(type), type, span};
  }
  std::vector<isa::Formula> bounds;
  for (const Node& bound : std::span(node.children).subspan(1)) {
    const isa::Range widest{base::min_of(base::ElementType::S32), base::max_of(base::ElementType::U32)};
    bounds.push_back(operands.value(bound, before_layout).within(widest, "the bound", operands.span(bound)));
  }
  if (bounds.size() == 2) return {bounds[0], bounds[0], bounds[1], bounds[1], type, span};
  if (bounds.size() == 4) return {bounds[0], bounds[1], bounds[2], bounds[3], type, span};
  base::fail("operand", span, "sat is written sat, sat(lo, hi) or sat(lo, lo_set, hi, hi_set)");
}

/// A raw word, or a parameter.
link::ParameterUse read_raw(const Operands& operands, const Node& node, link::ParameterUse::Field field) {
  if (node.kind == Node::Kind::Call) {
    const std::vector<std::string> words{"round", "trunc",
                                         field == link::ParameterUse::Field::Scale ? "shl" : "sat"};
    if (const std::string hint = base::suggestion(node.children[0].text, words); !hint.empty()) {
      base::fail("unknown-function", operands.span(node.children[0]), "{} is not a function{}",
                 base::quote(node.children[0].text), hint);
    }
  }
  link::ParameterUse use{field, 1, operands.span(node), operands.parameter(node)};
  if (!use.named) use.value = operands.value(node, before_layout).within(raw_word, "the raw value", use.span);
  return use;
}

}  // namespace

link::ParameterUse read_scale(const Operands& operands, const Node& node) {
  const auto mode = rounding_of(node);
  if (is_saturation(node) || (node.kind == Node::Kind::Sequence && is_saturation(node.children[1]))) {
    base::fail("operand", operands.span(node), "a multiply cannot saturate; use RND_SAT on the store");
  }
  if (!mode) return read_raw(operands, node, link::ParameterUse::Field::Scale);
  return {.field = link::ParameterUse::Field::Scale,
          .span = operands.span(node),
          .value = scale_word(*mode, read_shift(operands, node)),
          .in_words = true};
}

link::ParameterUse read_round_sat(const Operands& operands, const Node& node, base::ElementType type,
                                  bool is_index) {
  std::span<const Node> words = node.kind == Node::Kind::Sequence ? node.children : std::span(&node, 1);
  const auto mode = rounding_of(words[0]);
  if (!mode && !is_saturation(words[0])) return read_raw(operands, node, link::ParameterUse::Field::RoundSat);
  link::ParameterUse use{
      .field = link::ParameterUse::Field::RoundSat, .span = operands.span(node), .in_words = true};
  if (mode == isa::Rounding::ShiftLeft) {
    base::fail("operand", operands.span(words[0]),
               "only a multiply can shift left; RND_SAT takes round(n) or trunc(n)");
  }
  if (mode) {
    use.value = scale_word(*mode, read_shift(operands, words[0]));
    words = words.subspan(1);
  }
  if (!words.empty() && is_saturation(words[0])) {
    use.clamp = std::make_shared<const link::Clamp>(read_clamp(operands, words[0], type, is_index));
    words = words.subspan(1);
  }
  if (!words.empty()) {
    base::fail("operand", operands.span(words[0]),
               "{} is out of place; RND_SAT takes round(n) or trunc(n), and then sat",
               base::quote(words[0].text));
  }
  return use;
}

}  // namespace vcop::assembler

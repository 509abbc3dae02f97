#include "emu/jit/pack/narrowing.hpp"

#include <algorithm>

namespace vcop::emu::jit {
namespace {

constexpr std::array both_signs{Sign::Signed, Sign::Unsigned};

constexpr Op by_sign(Sign sign, Op if_signed, Op if_unsigned) {
  return sign == Sign::Signed ? if_signed : if_unsigned;
}

}  // namespace

Node NarrowLanes::node(Op op, std::int64_t number, std::array<NodeId, 3> inputs) const {
  return {.op = op,
          .inputs = inputs,
          .number = number,
          .range = op == Op::Constant ? Range::only(number) : capacity(Sign::Signed),
          .passes = static_cast<std::uint8_t>(passes)};
}

Narrowing::Narrowing(const Graph& ordinary, Graph& packed, NarrowLanes lanes)
    : ordinary_(ordinary), packed_(packed), lanes_(lanes), forms_(ordinary.nodes.size()) {
  packed_.literals = ordinary.literals;
}

NodeId Narrowing::make(Op op, std::initializer_list<NodeId> inputs, std::int64_t number) {
  if (std::ranges::count(inputs, no_node) != 0 || !lanes_.supports(op, lanes_.bits())) return no_node;
  Node node = lanes_.node(op, number);
  std::ranges::copy(inputs, node.inputs.begin());
  return packed_.add(node);
}

NodeId Narrowing::constant(std::int64_t value) {
  return make(Op::Constant, {}, base::signed_bits(value, lanes_.bits()));
}

void Narrowing::narrow(NodeId id) { define(id, make_low(ordinary_[id])); }

void Narrowing::define(NodeId id, NodeId low_bits) {
  const Node& node = ordinary_[id];
  Forms& forms = forms_[id];
  forms.low = low_bits;
  for (const Sign sign : both_signs) {
    NodeId& form = forms.clamped[static_cast<int>(sign)];
    form = exact(id, sign);
    if (form == no_node) form = make_clamped(node, sign);
    if (forms.low == no_node && lanes_.capacity(sign).contains(node.range)) forms.low = form;
  }
  // One clamped form gives the other, if it cannot have cut off a value that the other keeps.
  auto& [as_signed, as_unsigned] = forms.clamped;
  const std::int64_t top = lanes_.capacity(Sign::Signed).hi;
  if (as_unsigned == no_node && node.range.hi <= top) as_unsigned = make(Op::Max, {as_signed, constant(0)});
  if (as_signed == no_node && node.range.is_natural())
    as_signed = make(Op::MinUnsigned, {as_unsigned, constant(top)});
}

NodeId Narrowing::make_low(const Node& node) {
  const auto [a, b, c] = node.inputs;
  switch (node.op) {
    case Op::Constant: return constant(node.number);
    case Op::Literal: return make(Op::Literal, {}, node.number);
    case Op::And:
      if (ordinary_[b].op == Op::Constant && base::signed_bits(ordinary_[b].number, lanes_.bits()) == -1)
        return low(a);
      [[fallthrough]];
    case Op::Add:
    case Op::Sub:
    case Op::Mul:
    case Op::Or:
    case Op::Xor:
    case Op::Permute: return make(node.op, {low(a), low(b)}, node.number);
    case Op::Select: return make(Op::Select, {low(a), low(b), low(c)});
    case Op::ShiftLeft:
      return ordinary_[b].op == Op::Constant ? make(Op::ShiftLeft, {low(a), low(b)}) : no_node;
    case Op::SignExtend:
      return node.number >= lanes_.bits() ? low(a) : make(Op::SignExtend, {low(a)}, node.number);
    default: {
      const NodeId result = make_from_exact(node, Sign::Signed);
      return result != no_node ? result : make_from_exact(node, Sign::Unsigned);
    }
  }
}

NodeId Narrowing::make_from_exact(const Node& node, Sign sign) {
  const auto input = [&](int n) { return exact(node.inputs[n], sign); };
  switch (node.op) {
    case Op::ShiftRight:
      if (ordinary_[node.inputs[1]].op != Op::Constant) return no_node;
      return make(by_sign(sign, Op::ShiftRight, Op::ShiftRightUnsigned), {input(0), input(1)});
    case Op::Equal: return make(Op::Equal, {input(0), input(1)});
    case Op::Greater: {
      if (sign == Sign::Signed) return make(Op::Greater, {input(0), input(1)});
      const NodeId top_bit = constant(lanes_.capacity(Sign::Signed).lo);
      return make(Op::Greater, {make(Op::Xor, {input(0), top_bit}), make(Op::Xor, {input(1), top_bit})});
    }
    case Op::Abs: {
      if (sign == Sign::Signed && input(0) != no_node) return make(Op::Abs, {input(0)});
      // A difference needs one more bit than its operands, but a distance does not.
      const Node& difference = ordinary_[node.inputs[0]];
      if (difference.op != Op::Sub) return no_node;
      const NodeId a = exact(difference.inputs[0], sign);
      const NodeId b = exact(difference.inputs[1], sign);
      return make(Op::Sub, {make(by_sign(sign, Op::Max, Op::MaxUnsigned), {a, b}),
                            make(by_sign(sign, Op::Min, Op::MinUnsigned), {a, b})});
    }
    default: return no_node;
  }
}

NodeId Narrowing::make_clamped(const Node& node, Sign sign) {
  const auto [a, b, c] = node.inputs;
  switch (node.op) {
    case Op::Constant:
      return constant(std::clamp(node.number, lanes_.capacity(sign).lo, lanes_.capacity(sign).hi));
    case Op::Add:
      return make(by_sign(sign, Op::AddSaturated, Op::AddSaturatedUnsigned),
                  {exact(a, sign), exact(b, sign)});
    case Op::Sub:
      return make(by_sign(sign, Op::SubSaturated, Op::SubSaturatedUnsigned),
                  {exact(a, sign), exact(b, sign)});
    case Op::Min: return make(by_sign(sign, Op::Min, Op::MinUnsigned), {clamped(a, sign), clamped(b, sign)});
    case Op::Max: return make(by_sign(sign, Op::Max, Op::MaxUnsigned), {clamped(a, sign), clamped(b, sign)});
    case Op::Select: return make(Op::Select, {low(a), clamped(b, sign), clamped(c, sign)});
    default: return no_node;
  }
}

}  // namespace vcop::emu::jit

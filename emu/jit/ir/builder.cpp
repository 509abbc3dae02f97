#include "emu/jit/ir/builder.hpp"

#include <algorithm>
#include <utility>

namespace vcop::emu::jit {
namespace {

constexpr Range mask_range{-1, 0};

std::size_t hash_of(const Node& node) {
  auto hash = static_cast<std::uint64_t>(node.number) * 31 + static_cast<std::uint64_t>(node.op);
  for (const NodeId input : node.inputs) hash = hash * 0x9E3779B97F4A7C15 + static_cast<std::uint64_t>(input);
  return hash * 0x9E3779B97F4A7C15 >> 56;
}

bool computes_the_same(const Node& a, const Node& b) {
  return a.op == b.op && a.inputs == b.inputs && a.number == b.number && a.target == b.target;
}

Vec binary(Op op, Range range, Vec a, Vec b) { return a.builder->make(op, range, {a, b}); }

/// Puts a constant second, which is the only place where later rules look for one.
void order_operands(Vec& a, Vec& b) {
  if (is_free(a.node().op) && b.node().op != Op::Constant) std::swap(a, b);
}

}  // namespace

Vec Builder::constant(std::int64_t value) { return make(Op::Constant, Range::only(value), {}, value); }

Vec Builder::literal_of(const isa::Lanes& lanes) {
  const auto [lo, hi] = std::ranges::minmax(lanes);
  const auto number = std::ranges::find(graph_.literals, lanes) - graph_.literals.begin();
  if (std::cmp_equal(number, graph_.literals.size())) graph_.literals.push_back(lanes);
  return make(Op::Literal, {lo, hi}, {}, number);
}

Vec Builder::make(Op op, Range range, std::initializer_list<Vec> inputs, std::int64_t number, Target target) {
  if (range.is_constant() && op != Op::Constant && !is_effect(op)) return constant(range.lo);
  Node node{.op = op, .guard = guard_, .number = number, .target = target, .range = range};
  std::ranges::transform(inputs, node.inputs.begin(), &Vec::id);
  if (is_pure(op)) {
    NodeId& recent = recent_[hash_of(node)];
    if (recent != no_node && computes_the_same(graph_[recent], node)) return {this, recent};
    recent = graph_.size();
  }
  return {this, graph_.add(node)};
}

Vec Builder::assume(Vec value, Range range) {
  Range& known = graph_.nodes[value.id].range;
  known = common(known, range);
  return known.is_constant() ? constant(known.lo) : value;
}

void Builder::set_guard(LoopSet guard) {
  if (guard_ != 0) std::ranges::replace_if(recent_, [&](NodeId id) { return id >= guarded_from_; }, no_node);
  guard_ = guard;
  guarded_from_ = graph_.size();
}

Vec operator+(Vec a, Vec b) {
  order_operands(a, b);
  return b.is(0) ? a : binary(Op::Add, a.range() + b.range(), a, b);
}

Vec operator-(Vec a, Vec b) {
  if (a.id == b.id) return a.like(0);
  return b.is(0) ? a : binary(Op::Sub, a.range() - b.range(), a, b);
}

Vec operator*(Vec a, Vec b) {
  order_operands(a, b);
  return b.is(1) ? a : binary(Op::Mul, a.range() * b.range(), a, b);
}

Vec operator&(Vec a, Vec b) {
  order_operands(a, b);
  if (a.id == b.id || b.is(-1)) return a;
  const Range mask = b.range();
  const bool keeps_low_bits =
      mask.is_constant() && mask.is_natural() && mask.hi == Range::of_bits(mask.bits()).hi;
  if (keeps_low_bits && Range{0, mask.hi}.contains(a.range())) return a;
  return binary(Op::And, a.range() & mask, a, b);
}

Vec operator|(Vec a, Vec b) {
  order_operands(a, b);
  if (b.is(-1)) return b;
  return a.id == b.id || b.is(0) ? a : binary(Op::Or, a.range() | b.range(), a, b);
}

Vec operator^(Vec a, Vec b) {
  order_operands(a, b);
  if (a.id == b.id) return a.like(0);
  if (b.is(-1)) return binary(Op::Xor, Range::only(-1) - a.range(), a, b);
  return b.is(0) ? a : binary(Op::Xor, a.range() ^ b.range(), a, b);
}

Vec operator<<(Vec a, Vec count) {
  return count.is(0) ? a : binary(Op::ShiftLeft, a.range() << count.range(), a, count);
}

Vec operator>>(Vec a, Vec count) {
  return count.is(0) ? a : binary(Op::ShiftRight, a.range() >> count.range(), a, count);
}

Vec min(Vec a, Vec b) {
  order_operands(a, b);
  const Range x = a.range();
  const Range y = b.range();
  if (x.hi <= y.lo || y.hi <= x.lo) return x.hi <= y.lo ? a : b;
  return binary(Op::Min, {std::min(x.lo, y.lo), std::min(x.hi, y.hi)}, a, b);
}

Vec max(Vec a, Vec b) {
  order_operands(a, b);
  const Range x = a.range();
  const Range y = b.range();
  if (x.lo >= y.hi || y.lo >= x.hi) return x.lo >= y.hi ? a : b;
  return binary(Op::Max, {std::max(x.lo, y.lo), std::max(x.hi, y.hi)}, a, b);
}

Vec abs(Vec a) {
  const Range range = a.range();
  return range.is_natural() ? a : a.builder->make(Op::Abs, {0, std::max(-range.lo, range.hi)}, {a});
}

Vec as_signed(Vec a, int bits) {
  const Range range = a.range();
  if (range.fits(bits)) return a;
  // A range that lies wholly in one turn of the wrap only moves.
  const Range turn = (range + Range::only(std::int64_t{1} << (bits - 1))) >> Range::only(bits);
  if (turn.is_constant()) return a - (turn.lo << bits);
  return a.builder->make(Op::SignExtend, Range::of_bits(bits), {a}, bits);
}

Vec as_type(Vec a, base::ElementType type) {
  const int bits = 8 * base::size_of(type);
  return base::is_signed(type) ? as_signed(a, bits) : as_unsigned(a, bits);
}

Vec equal(Vec a, Vec b) {
  order_operands(a, b);
  const Range gap = a.range() - b.range();
  if (a.id == b.id || gap == Range::only(0)) return a.like(-1);
  return gap.contains(0) ? binary(Op::Equal, mask_range, a, b) : a.like(0);
}

Vec greater(Vec a, Vec b) {
  if (a.id == b.id || a.range().hi <= b.range().lo) return a.like(0);
  return a.range().lo > b.range().hi ? a.like(-1) : binary(Op::Greater, mask_range, a, b);
}

Vec nonzero(Vec a) {
  // A comparison's 0 or 1 goes back to the mask that it came from.
  if (a.node().op == Op::And && a.input(1).is(1) && a.input(0).range() == mask_range) return a.input(0);
  if (mask_range.contains(a.range())) return a;
  return a.range().is_natural() ? greater(a, 0) : ~equal(a, a.like(0));
}

Vec select(Vec mask, Vec where_set, Vec elsewhere) {
  if (mask.is(-1) || where_set.id == elsewhere.id) return where_set;
  if (mask.is(0)) return elsewhere;
  if (elsewhere.is(0)) return mask.builder->assume(mask & where_set, hull(where_set.range(), {}));
  return mask.builder->make(Op::Select, hull(where_set.range(), elsewhere.range()),
                            {mask, where_set, elsewhere});
}

Vec bits_of(Vec mask) {
  if (mask.range().is_constant()) return mask & 0xFF;
  return mask.builder->make(Op::Bits, {0, 0xFF}, {mask});
}

Vec rank_in(Vec mask) {
  if (mask.is(-1)) return mask.builder->literal([](int k) { return k; });
  return mask.builder->make(Op::Rank, {0, isa::lane_count - 1}, {mask});
}

Vec permute(Vec a, Vec b, std::uint32_t pattern) {
  constexpr std::uint32_t from_b = 0x88888888;
  if ((pattern & from_b) == from_b) a = b;
  if ((pattern & from_b) == 0) b = a;
  if (a.id == b.id) pattern &= ~from_b;
  const Range range = hull(a.range(), b.range());
  if (range.is_narrow()) return a.builder->make(Op::Permute, range, {a, b}, pattern);
  const Vec low = permute(as_signed(a, 32), as_signed(b, 32), pattern);
  const Vec high = permute(a >> 32, b >> 32, pattern);
  return a.builder->assume((high << 32) + as_unsigned(low, 32), range);
}

}  // namespace vcop::emu::jit

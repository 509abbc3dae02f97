#pragma once

// Builds a graph from C++ expressions. Each node gets its range as it is made, and what the ranges show to be
// needless is never made.

#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>

#include "emu/jit/ir/graph.hpp"

namespace vcop::emu::jit {

class Builder;

/// A handle on a node.
struct Vec {
  Builder* builder = nullptr;
  NodeId id = no_node;

  /// The reference lasts until the next node is made.
  const Node& node() const;
  Range range() const { return node().range; }
  bool is(std::int64_t value) const { return range() == Range::only(value); }
  Vec input(int n) const { return {builder, node().inputs[n]}; }
  /// A constant in the same graph.
  Vec like(std::int64_t value) const;
  explicit operator bool() const { return id != no_node; }
};

class Builder {
 public:
  Builder() { recent_.fill(no_node); }
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;
  ~Builder() = default;

  Vec constant(std::int64_t value);
  /// `lane(k)` for each lane k.
  template <class Lane>
  Vec literal(Lane lane) {
    isa::Lanes lanes{};
    for (int k = 0; k < isa::lane_count; ++k) lanes[k] = lane(k);
    return literal_of(lanes);
  }
  /// Adds a node, unless it is a constant or an equal one is at hand. Inputs may be empty handles.
  Vec make(Op op, Range range, std::initializer_list<Vec> inputs, std::int64_t number = 0,
           Target target = {});
  void effect(Op op, std::initializer_list<Vec> inputs, std::int64_t number = 0, Target target = {}) {
    make(op, {}, inputs, number, target);
  }
  /// Tells the analysis what it cannot see. It must hold whatever the data.
  Vec assume(Vec value, Range range);
  /// Sets the guard of the nodes that follow. Those made under a guard may not be used once it changes.
  void set_guard(LoopSet guard);

  const Graph& graph() const { return graph_; }
  Graph take() { return std::move(graph_); }

 private:
  Vec literal_of(const isa::Lanes& lanes);

  Graph graph_;
  LoopSet guard_ = 0;
  NodeId guarded_from_ = 0;
  std::array<NodeId, 256> recent_;  ///< pure nodes, by hash
};

inline const Node& Vec::node() const { return builder->graph()[id]; }
inline Vec Vec::like(std::int64_t value) const { return builder->constant(value); }

Vec operator+(Vec a, Vec b);
Vec operator-(Vec a, Vec b);
/// Both factors must fit 32 bits.
Vec operator*(Vec a, Vec b);
Vec operator&(Vec a, Vec b);
Vec operator|(Vec a, Vec b);
Vec operator^(Vec a, Vec b);
/// Counts are 0..62. A left shift keeps the low 64 bits.
Vec operator<<(Vec a, Vec count);
Vec operator>>(Vec a, Vec count);

inline Vec operator+(Vec a, std::int64_t b) { return a + a.like(b); }
inline Vec operator-(Vec a, std::int64_t b) { return a + -b; }
inline Vec operator&(Vec a, std::int64_t b) { return a & a.like(b); }
inline Vec operator<<(Vec a, int count) { return a << a.like(count); }
inline Vec operator>>(Vec a, int count) { return a >> a.like(count); }
inline Vec operator-(Vec a) { return a.like(0) - a; }
inline Vec operator~(Vec a) { return a ^ a.like(-1); }

Vec min(Vec a, Vec b);
Vec max(Vec a, Vec b);
Vec abs(Vec a);
/// The low `bits` bits, read as signed or as unsigned.
Vec as_signed(Vec a, int bits);
inline Vec as_unsigned(Vec a, int bits) { return a & ((std::int64_t{1} << bits) - 1); }
Vec as_type(Vec a, base::ElementType type);

/// These give masks.
Vec equal(Vec a, Vec b);
Vec greater(Vec a, Vec b);
inline Vec greater(Vec a, std::int64_t b) { return greater(a, a.like(b)); }
inline Vec negative(Vec a) { return greater(a.like(0), a); }
Vec nonzero(Vec a);

Vec select(Vec mask, Vec where_set, Vec elsewhere);
/// See Op::Bits and Op::Rank.
Vec bits_of(Vec mask);
Vec rank_in(Vec mask);

/// Nibble k of `pattern` picks lane k of the result from the 16 lanes of `a` and `b`.
Vec permute(Vec a, Vec b, std::uint32_t pattern);

}  // namespace vcop::emu::jit

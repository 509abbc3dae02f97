#include "emu/jit/ir/verifier.hpp"

#include <stdexcept>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "emu/jit/ir/dump.hpp"

namespace vcop::emu::jit {
namespace {

constexpr Range range_of(Input input) {
  switch (input) {
    case Input::Word: return Range::of_bits(32);
    case Input::Count: return {0, 62};
    case Input::Mask:
    case Input::OptionalMask: return {-1, 0};
    case Input::Absent:
    case Input::Value:
    case Input::Place:
    case Input::OptionalValue: break;
  }
  return Range::of_bits(64);
}

class Verifier {
 public:
  Verifier(const Routine& routine, const Graph& graph) : routine_(routine), graph_(graph) {}

  void run() {
    for (; id_ < graph_.size(); ++id_) {
      const Node& node = graph_[id_];
      if (!node.live) continue;
      for (std::size_t n = 0; n < node.inputs.size(); ++n)
        check_input(node, node.inputs[n], info(node.op).inputs[n]);
      check_attributes(node);
      check_order(node);
    }
  }

 private:
  void require(bool holds, std::string_view otherwise) const {
    if (!holds)
      throw std::runtime_error(fmt::format("made invalid IR: '{}' {}", dump(graph_, id_), otherwise));
  }

  void check_input(const Node& node, NodeId id, Input wanted) const {
    if (id == no_node) {
      return require(
          wanted == Input::Absent || wanted == Input::OptionalValue || wanted == Input::OptionalMask,
          "lacks an input");
    }
    require(wanted != Input::Absent, "has too many inputs");
    require(id >= 0 && id < id_, "comes before its input");
    const Node& input = graph_[id];
    if (wanted == Input::Place) return require(input.op == Op::Load, "has no Load to give it a place");
    require(input.live && !is_effect(input.op), "has an input that gives no value");
    require(input.guard == 0 || input.guard == node.guard || is_free(input.op),
            "is outside its input's guard");
    if (node.op == Op::Spread || node.op == Op::Extract) {
      require(input.is_packed() == (node.op == Op::Extract) && input.is_packed() != node.is_packed(),
              "does not convert between packed and ordinary lanes");
    } else {
      require(input.passes == node.passes, "has an input in other lanes");
    }
    require(input.is_packed() || range_of(wanted).contains(input.range),
            "has an input whose range is too large");
  }

  void check_attributes(const Node& node) const {
    const auto is_below = [&](auto count) { return node.number >= 0 && std::cmp_less(node.number, count); };
    require(node.range.lo <= node.range.hi, "has an empty range");
    require((node.guard & ~routine_.loops) == 0, "is guarded by a loop that is unrolled");
    if (info(node.op).has_target())
      require(node.target.memory_op < routine_.memory_ops.size(), "names no memory op");
    if (node.op == Op::Constant) require(node.range == Range::only(node.number), "is not in its range");
    if (node.op == Op::Literal) require(is_below(graph_.literals.size()), "names no literal");
    if (node.op == Op::Variable || node.op == Op::Assign)
      require(is_below(CallFrame::variable_count), "names no variable");
    if (node.op == Op::Save) require(is_below(isa::vector_count), "names no register");
    if (node.op == Op::Extract) {
      require(is_below(graph_[node.inputs[0]].passes), "names no pass");
    } else if (category_of(node.op) == Category::Packed) {
      require(node.is_packed(), "is not packed");
    }
  }

  /// An iteration that is abandoned must leave nothing to undo. Its taps are overwritten.
  void check_order(const Node& node) {
    if (node.op == Op::Leave) {
      require(routine_.can_exit_mid_row, "is in a routine that cannot exit in the middle of a row");
      require(!has_had_effect_, "comes after an effect");
    } else if (is_effect(node.op) && node.op != Op::TapMask && node.op != Op::TapLanes) {
      has_had_effect_ = true;
    }
  }

  const Routine& routine_;
  const Graph& graph_;
  NodeId id_ = 0;
  bool has_had_effect_ = false;
};

}  // namespace

void verify(const Routine& routine) {
  for (const NamedGraph& each : routine.graphs()) Verifier(routine, *each.graph).run();
}

}  // namespace vcop::emu::jit

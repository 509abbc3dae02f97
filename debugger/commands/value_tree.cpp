// A value's sources stand under it. Operands branch off to the right. What the value is a copy of, or what it
// accumulates into, follows in the same column, so that long chains take no width.

#include "debugger/commands/value_tree.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/words.hpp"
#include "debugger/core/breakpoint_location.hpp"
#include "debugger/core/names.hpp"
#include "emu/reference/operations.hpp"
#include "isa/table.hpp"

namespace vcop::debugger {
namespace {

constexpr std::size_t usual_tree_rows = 150;
constexpr std::size_t most_tree_rows = 5000;
constexpr int most_branches = 24;
/// An accumulation is folded from this many passes. One pass may have this many values in a chain.
constexpr std::size_t least_passes = 5;
constexpr int longest_pass = 256;

struct TreeRow {
  enum class Kind : std::uint8_t { Value, Repeated, Folded };

  Kind kind;
  NodeId node;
  std::string branches;
  ValueNode::Role role;
  std::optional<NodeId> user;  ///< the value that it is a source of
  bool cut = false;
  NodeId first_pass = 0;  ///< for a fold, the node whose passes it stands for
};

/// Chooses the rows.
class Outliner {
 public:
  Outliner(const Provenance& nodes, bool folds) : nodes_(nodes), folds_(folds) {}

  /// Stops soon after `budget` rows.
  std::vector<TreeRow> outline(int depth, std::size_t budget) {
    rows_.clear();
    opened_.clear();
    budget_ = budget;
    add({TreeRow::Kind::Value, 0, "", ValueNode::Role::Carried, {}}, "", depth, 0, std::nullopt);
    return rows_;
  }

  /// A node, and then each earlier value of its instruction along its spine.
  const std::vector<NodeId>& passes(NodeId id) {
    std::vector<NodeId>& found = passes_[id];
    if (!found.empty()) return found;
    found.push_back(id);
    const isa::Statement* statement = statement_of(id);
    int distance = 0;
    for (auto at = nodes_[id].spine; statement != nullptr && at && ++distance < longest_pass;
         at = nodes_[*at].spine) {
      if (statement_of(*at) != statement) continue;
      found.push_back(*at);
      distance = 0;
    }
    return found;
  }

 private:
  const isa::Statement* statement_of(NodeId id) const {
    return nodes_[id].producer ? nodes_[id].producer->statement : nullptr;
  }

  /// Adds a row and all that stands under it. `fold` is the latest pass of the accumulation that it is in.
  void add(TreeRow row, const std::string& indent, int depth, int branches, std::optional<NodeId> fold) {
    for (; rows_.size() <= budget_; --depth) {
      if (fold && passes(*fold)[1] == row.node) {
        rows_.push_back({TreeRow::Kind::Folded, row.node, row.branches, row.role, row.user, false, *fold});
        row = {TreeRow::Kind::Value, passes(*fold).back(), indent, ValueNode::Role::Carried, row.user};
        fold.reset();
      }
      const NodeId id = row.node;
      const ValueNode& node = nodes_[id];
      if (opened_.contains(id)) row.kind = TreeRow::Kind::Repeated;
      const bool opens = row.kind == TreeRow::Kind::Value && depth > 0 && branches < most_branches;
      row.cut = row.kind == TreeRow::Kind::Value && (node.cut || (!opens && !node.sources.empty()));
      rows_.push_back(row);
      if (!opens || node.sources.empty()) return;
      opened_.insert(id);
      if (folds_ && !fold && passes(id).size() >= least_passes) fold = id;

      auto straight = std::ranges::find(node.sources, ValueNode::Role::Carried, &ValueNode::Source::role);
      if (node.sources.size() == 1) straight = node.sources.begin();
      const bool goes_on = straight != node.sources.end();
      for (auto source = node.sources.begin(); source != node.sources.end(); ++source) {
        if (source == straight) continue;
        const bool is_last = !goes_on && source + 1 == node.sources.end();
        add({TreeRow::Kind::Value, source->node, indent + (is_last ? "└─" : "├─"), source->role, id},
            indent + (is_last ? "  " : "│ "), depth - 1, branches + 1,
            source->node == node.spine ? fold : std::nullopt);
      }
      if (!goes_on) return;
      if (straight->node != node.spine) fold.reset();
      row = {TreeRow::Kind::Value, straight->node, indent, straight->role, id};
    }
  }

  const Provenance& nodes_;
  bool folds_;
  std::size_t budget_ = 0;
  std::vector<TreeRow> rows_;
  std::set<NodeId> opened_;
  std::map<NodeId, std::vector<NodeId>> passes_;
};

/// "VLDBU", for VLDBU_NPT.
std::string stem_of(const isa::Instruction& instruction) {
  const std::string mnemonic = isa::mnemonic(instruction);
  return mnemonic.substr(0, mnemonic.find('_'));
}

/// "VSUB 9, 4"; without the operands if it did not use them all, or took them from other lanes.
std::string operation_text(const Provenance& nodes, const ValueNode& node) {
  const auto& operation = std::get<isa::Operation>(node.producer->statement->instruction);
  const isa::OperationInfo& row = info(operation.opcode);
  std::vector<std::int64_t> values;
  for (int n = 0; n < row.operand_count(); ++n) {
    if (!isa::reads(row.roles[n])) continue;
    const auto source =
        std::ranges::find(node.sources, LanePlace{operation.operands[n], node.element},
                          [&](const auto& s) { return std::get<LanePlace>(nodes[s.node].place); });
    if (source == node.sources.end() || node.sources.size() > operation.operands.size()) {
      return std::string(row.mnemonic);
    }
    values.push_back(nodes[source->node].value);
  }
  const std::string scale = to_text(isa::Scale::decode(node.producer->setup->parameters[operation.scale]));
  return fmt::format("{} {}{}{}", row.mnemonic, fmt::join(values, ", "), scale.empty() ? "" : " ", scale);
}

/// Says if a load read an element with the other signedness than its buffer's, and so changed it.
StyledLine load_text(const Provenance& nodes, const ValueNode& node) {
  const isa::Instruction& instruction = node.producer->statement->instruction;
  StyledLine text(stem_of(instruction));
  const auto* load = std::get_if<isa::Load>(&instruction);
  if (load != nullptr && load->distribution == isa::LoadDistribution::Nbits) {
    return text.add(fmt::format(" bit {}", node.element));
  }
  if (node.sources.empty() || node.sources.back().role != ValueNode::Role::Carried ||
      nodes[node.sources.back().node].value == node.value) {
    return text;
  }
  return text.add(node.value < 0 ? " as signed" : " as unsigned", Tone::Bad);
}

/// Says what a store did to the lane on its way, since that is where many bugs are.
StyledLine store_text(const Provenance& nodes, const ValueNode& node) {
  const isa::Instruction& instruction = node.producer->statement->instruction;
  StyledLine text(stem_of(instruction));
  if (node.cut) return text.add(fmt::format(" lane {}", node.element % isa::lane_count));
  const std::int64_t lane = nodes[node.sources.back().node].value;
  const auto* store = std::get_if<isa::Store>(&instruction);
  if (store == nullptr) return lane == node.value ? text : text.add(" saturates", Tone::Warning);

  const isa::Parameters& parameters = node.producer->setup->parameters;
  const isa::RoundSat word = isa::RoundSat::decode(parameters[store->round_sat]);
  const std::int64_t scaled = emu::reference::scaled(lane, word.scale);
  const std::int64_t stored = word.saturation == isa::Saturation::None
                                  ? scaled
                                  : emu::reference::saturated(scaled, word.bounds(parameters, store->type));
  if (word.scale.mode != isa::Rounding::None) text.add(" " + to_text(word.scale));
  if (stored != scaled) text.add(" saturates", Tone::Warning);
  const bool is_whole = std::get<MemoryPlace>(node.place).bytes.length == size_of(store->type);
  if (!is_whole) return text.add(fmt::format(" byte {}", node.shift));
  return stored == node.value ? text : text.add(" wraps", Tone::Bad);
}

StyledLine how_text(const isa::Program& program, const Provenance& nodes, const ValueNode& node) {
  const auto* memory = std::get_if<MemoryPlace>(&node.place);
  switch (node.kind) {
    case ValueNode::Kind::Operation: return {operation_text(nodes, node)};
    case ValueNode::Kind::Init: {
      const auto& init = std::get<isa::Init>(node.producer->statement->instruction);
      const std::optional<int> loop = init.counter();
      return {stem_of(init) + (loop ? " " + counter_name(*node.producer->setup->command, *loop) : "")};
    }
    case ValueNode::Kind::Load: return load_text(nodes, node);
    case ValueNode::Kind::Store: return store_text(nodes, node);
    case ValueNode::Kind::MaskedStore:
      return StyledLine(stem_of(node.producer->statement->instruction)).add(" left it out", Tone::Warning);
    case ValueNode::Kind::Copy: return {node.producer->keyword};
    case ValueNode::Kind::Border: return {"FETCH border"};
    case ValueNode::Kind::Count: return {"APPEND count"};
    case ValueNode::Kind::Pieces: return {"its bytes were written apart"};
    case ValueNode::Kind::Edit: return {"from a set", Tone::Good};
    case ValueNode::Kind::ScalarCore: return {"from the scalar core", Tone::Good};
    case ValueNode::Kind::Unset: return {node.expired ? "unset after .tiles" : "never written", Tone::Bad};
    case ValueNode::Kind::Initial: break;
  }
  if (!memory->buffer) return {"as assembled", Tone::Good};
  if (!node.supplied) return {"as declared", Tone::Good};
  return {program[program.storage_of(*memory->buffer)].state ? "carried state" : "input", Tone::Good};
}

/// The counters of a value's producer. Those of the tile show on transfers, and wherever the tile changes.
/// The core shows wherever it changes.
std::string counters_text(const Producer& producer, const ValueNode* user) {
  std::vector<std::string> parts;
  if (producer.core && (user == nullptr || !user->producer || user->producer->core != producer.core)) {
    parts.push_back(fmt::format("core {}", *producer.core));
  }
  const bool same_tile = user != nullptr && user->producer && user->producer->tile == producer.tile;
  if (producer.tile.block != nullptr && (producer.statement == nullptr || !same_tile)) {
    for (std::size_t n = 0; n < producer.tile.block->counters.size(); ++n) {
      parts.push_back(fmt::format("{} {}", producer.tile.block->counters[n].name, producer.tile.counters[n]));
    }
  }
  if (const CommandSetup* setup = producer.setup.get()) {
    if (setup->command->runs > 1) {
      parts.push_back(fmt::format("{} {}", repeat_name(*setup->command), setup->repeat));
    }
    for (int loop = 0; loop < isa::loop_count; ++loop) {
      if (setup->parameters.trips(loop) == 1) continue;
      parts.push_back(fmt::format("{} {}", counter_name(*setup->command, loop), producer.counters[loop]));
    }
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string_view role_word(ValueNode::Role role) {
  switch (role) {
    case ValueNode::Role::Index: return "at ";
    case ValueNode::Role::Predicate: return "if ";
    case ValueNode::Role::Parameter:
    case ValueNode::Role::Operand:
    case ValueNode::Role::Carried: break;
  }
  return "";
}

/// "... 254 more passes of this line: 9, 7, ..., 3, 1", without the first pass and the last.
std::string fold_text(const isa::Program& program, const Provenance& nodes,
                      const std::vector<NodeId>& passes) {
  constexpr std::size_t ends = 3;
  std::vector<std::string> values;
  for (std::size_t n = 1; n + 1 < passes.size(); ++n) {
    if (n <= ends || n + ends + 1 >= passes.size()) values.push_back(std::to_string(nodes[passes[n]].value));
    if (n == ends && passes.size() > 2 * ends + 2) values.emplace_back("...");
  }
  const base::Span span = nodes[passes[0]].producer->span;
  return fmt::format("... {} more passes of {}: {}", base::grouped(std::ssize(passes) - 2),
                     line_name(program, span.file, span.line), fmt::join(values, ", "));
}

/// A row's value, how it was made, the line and the counters.
using TreeColumns = std::array<StyledLine, 4>;

StyledLines aligned(const std::vector<TreeColumns>& rows) {
  // One long entry pushes only its own row to the right.
  constexpr std::array widest{48, 24, 32, 0};
  std::array<int, 4> starts{};
  for (std::size_t column = 0; column + 1 < starts.size(); ++column) {
    int width = 0;
    for (const TreeColumns& row : rows) {
      if (row[column + 1].width() > 0 && row[column].width() <= widest[column]) {
        width = std::max(width, row[column].width());
      }
    }
    starts[column + 1] = starts[column] + width + 2;
  }
  StyledLines lines;
  for (const TreeColumns& row : rows) {
    StyledLine& line = lines.emplace_back(row[0]);
    for (std::size_t column = 1; column < row.size() && row[column].width() > 0; ++column) {
      line.add("  ").pad(starts[column]).add(row[column]);
    }
  }
  return lines;
}

}  // namespace

std::string value_name(const isa::Program& program, const ValueNode& node) {
  if (const auto* lane = std::get_if<LanePlace>(&node.place)) {
    const std::string_view name = node.producer ? result_name(*node.producer->statement, lane->vector) : "";
    return name.empty() ? fmt::format("V{}[{}]", lane->vector.number, lane->lane)
                        : fmt::format("{}[{}]", name, lane->lane);
  }
  const auto& place = std::get<MemoryPlace>(node.place);
  if (const auto index = element_index(program, place)) return element_name(program[*place.buffer], *index);
  if (place.buffer) {
    return fmt::format("{} at {} + {}", name(place.type), program[*place.buffer].name, place.offset);
  }
  for (const isa::Command* command : program.commands()) {
    const std::int64_t slot = (place.offset - command->block) / 2;
    if (command->label.empty() || place.offset < command->block || slot >= std::ssize(command->parameters)) {
      continue;
    }
    return fmt::format("{}.P{}", command->label, isa::first_block_parameter + slot % command->block_size());
  }
  return fmt::format("{} at {:#x}", name(place.type), place.offset);
}

ValueTree draw_value_tree(const isa::Program& program, const Provenance& nodes, bool folds,
                          std::size_t first_number) {
  // Finds the greatest depth whose rows fit.
  Outliner outliner(nodes, folds);
  const std::size_t budget = folds ? usual_tree_rows : most_tree_rows;
  int depth = 1;
  for (int too_deep = static_cast<int>(budget); depth + 1 < too_deep;) {
    const int middle = (depth + too_deep) / 2;
    (outliner.outline(middle, budget).size() <= budget ? depth : too_deep) = middle;
  }
  const std::vector<TreeRow> rows = outliner.outline(depth, budget);

  ValueTree tree;
  std::vector<TreeColumns> table;
  std::map<NodeId, std::size_t> numbers;
  const int number_width = static_cast<int>(std::to_string(first_number + rows.size()).size()) + 2;
  for (const TreeRow& row : rows) {
    const ValueNode& node = nodes[row.node];
    auto& [value, how, line, counters] = table.emplace_back();
    if (row.kind != TreeRow::Kind::Repeated) {
      numbers[row.node] = first_number + tree.numbered.size();
      tree.numbered.push_back(row.node);
      value.add(fmt::format("@{}", numbers[row.node]), Tone::Faint);
    }
    value.pad(number_width).add(row.branches, Tone::Rule);
    if (row.kind == TreeRow::Kind::Folded) {
      value.add(fold_text(program, nodes, outliner.passes(row.first_pass)), Tone::Warning);
      continue;
    }
    value.add(role_word(row.role), Tone::Faint).add(value_name(program, node), Tone::Name);
    value.add(" = ").add(std::to_string(node.value), Tone::Strong).add(row.cut ? " ..." : "", Tone::Warning);
    tree.is_whole = tree.is_whole && !row.cut;
    if (row.kind == TreeRow::Kind::Repeated) {
      how.add(fmt::format("see @{}", numbers[row.node]), Tone::Faint);
      continue;
    }
    how = how_text(program, nodes, node);
    if (!node.producer) continue;
    line.add(line_name(program, node.producer->span.file, node.producer->span.line));
    counters.add(counters_text(*node.producer, row.user ? &nodes[*row.user] : nullptr), Tone::Faint);
  }
  tree.lines = aligned(table);
  return tree;
}

}  // namespace vcop::debugger

#include "debugger/core/expression_binder.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "asm/binder.hpp"
#include "base/words.hpp"
#include "debugger/core/error.hpp"
#include "isa/names.hpp"

namespace vcop::debugger {
namespace {

using assembler::Node;
using base::quote;
using BoundKind = BoundExpression::Kind;

/// The limit on the operators in one evaluation.
constexpr std::int64_t most_cost = std::int64_t{1} << 26;

struct Reduction {
  std::string_view name;
  BoundKind kind;
};
constexpr auto reductions =
    std::to_array<Reduction>({{"any", BoundKind::Any}, {"all", BoundKind::All}, {"sum", BoundKind::Sum}});

BoundExpression shaped(BoundExpression bound, base::Shape shape) {
  bound.count = base::element_count(shape);
  bound.shape = std::move(shape);
  for (const BoundExpression& operand : bound.operands) bound.cost += operand.cost;
  return bound;
}

/// The cost of evaluating `count` elements.
std::int64_t checked_cost(const BoundExpression& bound, std::int64_t count) {
  if (count > most_cost / bound.cost) fail("the expression would take too long to work out");
  return count * bound.cost;
}

BoundExpression whole_register(isa::VReg v) {
  return shaped({BoundKind::Vector, v.number}, {isa::lane_count});
}

/// A register by its name from `.reg`, or a kernel's vector or counter.
std::optional<BoundExpression> name_in(const isa::Command& command, std::string_view name) {
  if (find_counter(&command, name)) {
    return BoundExpression{.kind = BoundKind::KernelCounter, .text = std::string(name)};
  }
  for (const isa::Statement& statement : command.body) {
    const auto found = std::ranges::find(statement.names, name, &isa::RegisterName::name);
    if (found == statement.names.end()) continue;
    if (!command.origin || name == isa::spelled(found->target)) return whole_register(found->target);
    return shaped({.kind = BoundKind::KernelVector, .text = std::string(name)}, {isa::lane_count});
  }
  return std::nullopt;
}

/// What a name means inside a kernel, whose names hide the program's. Its vectors last through all its
/// commands, but a counter only through its own.
std::optional<BoundExpression> name_in_kernel(const isa::Program& program, const isa::Command* present,
                                              std::string_view name) {
  if (present == nullptr || !present->origin) return std::nullopt;
  if (std::optional<BoundExpression> own = name_in(*present, name)) return own;
  for (const isa::Command* command : program.commands()) {
    if (!command->origin || command->origin->kernel != present->origin->kernel ||
        find_counter(command, name)) {
      continue;
    }
    if (std::optional<BoundExpression> found = name_in(*command, name)) return found;
  }
  return std::nullopt;
}

template <class Visit>
void for_each_tile_counter(const isa::Program& program, Visit visit) {
  for (const isa::Step& step : program.steps) {
    if (const auto* block = std::get_if<isa::TileBlock>(&step)) std::ranges::for_each(block->counters, visit);
  }
}

class StateBinder : assembler::Binder {
 public:
  StateBinder(const assembler::Line& source, const Scope& scope) : Binder(source), scope_(scope) {}

  /// Arithmetic takes the shape of whichever of its operands are arrays.
  BoundExpression bind(const Node& node) {
    std::vector<BoundExpression> outer = std::exchange(operands_, {});
    BoundExpression bound{.formula = value(node)};
    bound.operands = std::exchange(operands_, std::move(outer));
    if (bound.operands.size() == 1 && bound.formula == isa::Formula::leaf(isa::on_argument)) {
      return std::move(bound.operands[0]);
    }
    base::Shape shape;
    for (BoundExpression& part : bound.operands) {
      if (scope_.addresses && part.kind == BoundKind::Buffer) part = address_of(part);
      if (part.shape.empty()) continue;
      if (!shape.empty() && shape != part.shape) {
        fail("an operator cannot join the shapes {} and {}", base::format_shape(shape),
             base::format_shape(part.shape));
      }
      shape = part.shape;
    }
    bound.cost = std::max<std::int64_t>(bound.formula.cost() - std::ssize(bound.operands), 1);
    return shaped(std::move(bound), std::move(shape));
  }

 private:
  isa::Formula operand(const Node& node) override {
    switch (node.kind) {
      case Node::Kind::Name: return leaf(name(node.text));
      case Node::Kind::List: return leaf(list(node));
      case Node::Kind::Index: return leaf(index(node));
      default: reject_operand(node);
    }
  }

  const isa::Buffer& buffer(const Node& node) override {
    const BoundExpression named = bind(node);
    if (named.kind != BoundKind::Buffer) fail("expected a buffer or a frame, but found {}", quote(node.text));
    return scope_.program().buffers[named.number];
  }

  isa::Formula other_call(const Node& node) override {
    for (const Reduction& reduction : reductions) {
      if (!base::same_word(reduction.name, node.children[0].text)) continue;
      if (node.children.size() != 2) fail("{0} is written {0}(array)", reduction.name);
      BoundExpression reduced{reduction.kind};
      const BoundExpression& array = reduced.operands.emplace_back(bind(node.children[1]));
      reduced.cost = checked_cost(array, array.count);
      return leaf(std::move(reduced));
    }
    reject_function(node.children[0], base::names_in(reductions, &Reduction::name));
  }

  isa::Formula leaf(BoundExpression bound) {
    operands_.push_back(std::move(bound));
    return isa::Formula::leaf(isa::on_argument, std::ssize(operands_) - 1);
  }

  BoundExpression name(std::string_view word) const {
    if (std::optional<BoundExpression> found = users_name(word)) return *found;
    if (std::optional<BoundExpression> found = register_name(word)) return *found;
    if (word == "cycles") return {BoundKind::Cycles};
    if (word == "CORE") return {BoundKind::Core};
    if (word == "CORES") return {.formula = scope_.program().cores};
    std::string advice = base::suggestion(word, scope_.names());
    if (advice.empty()) advice = "; 'help expressions' says what there is";
    fail("nothing is called {}{}", quote(word), advice);
  }

  static std::optional<BoundExpression> register_name(std::string_view word) {
    int n = 0;
    const auto [end, problem] = std::from_chars(word.data() + 1, word.data() + word.size(), n);
    if (problem != std::errc{} || end != word.data() + word.size()) return std::nullopt;
    const char letter = base::upper(word)[0];
    const auto below = [&](int limit) {
      if (n >= limit) fail("there is no {0}; the last is {1}{2}", word, letter, limit - 1);
      return n;
    };
    switch (letter) {
      case 'V': return whole_register(isa::VReg(below(isa::vector_count)));
      case 'A': return BoundExpression{BoundKind::Generator, below(isa::agen_count)};
      case 'P': return BoundExpression{BoundKind::Parameter, below(isa::parameter_count)};
      case 'I':
        return BoundExpression{n == 0 ? BoundKind::Repeat : BoundKind::Counter,
                               below(isa::loop_count + 1) - 1};
      default: return std::nullopt;
    }
  }

  std::optional<BoundExpression> users_name(std::string_view word) const {
    const isa::Program& program = scope_.program();
    if (auto found = name_in_kernel(program, scope_.command, word)) return found;
    if (const auto id = program.find_buffer(word)) {
      return shaped({BoundKind::Buffer, static_cast<std::int64_t>(*id)}, program[*id].saved_shape());
    }
    const auto constant = std::ranges::find(program.constants, word, &isa::Constant::name);
    if (constant != program.constants.end()) return BoundExpression{.formula = constant->value};

    bool counts_tiles = false;
    for_each_tile_counter(program,
                          [&](const isa::TileCounter& counter) { counts_tiles |= counter.name == word; });
    if (counts_tiles) return BoundExpression{.kind = BoundKind::TileCounter, .text = std::string(word)};

    std::vector<const isa::Command*> commands = program.commands();
    if (scope_.command != nullptr) commands.insert(commands.begin(), scope_.command);
    for (const isa::Command* command : commands) {
      if (auto found = name_in(*command, word)) return found;
    }
    return std::nullopt;
  }

  BoundExpression list(const Node& node) {
    if (node.children.empty()) fail("a list needs at least one value");
    BoundExpression items{BoundKind::List};
    for (const Node& item : node.children) {
      items.operands.push_back(bind(item));
      if (items.operands.back().shape != items.operands[0].shape) {
        fail("the items of a list must have one shape");
      }
    }
    base::Shape shape = items.operands[0].shape;
    shape.insert(shape.begin(), std::ssize(items.operands));
    return shaped(std::move(items), std::move(shape));
  }

  BoundExpression index(const Node& node) {
    BoundExpression array = bind(node.children[0]);
    for (const Node& brackets : std::span(node.children).subspan(1)) {
      array = subscript(std::move(array), brackets, {node.text.begin(), brackets.text.begin()});
    }
    return array;
  }

  /// An index takes its axis away, and a slice leaves it.
  BoundExpression subscript(BoundExpression array, const Node& brackets, std::string_view text) {
    const base::Shape whole = array.shape;
    if (whole.empty()) fail("{} is one number, so it takes no index", quote(text));
    if (brackets.children.size() > whole.size()) {
      fail("{} has the shape {}, so it takes at most {}", text, base::format_shape(whole),
           whole.size() == 1 ? "1 index" : fmt::format("{} indices", whole.size()));
    }
    BoundExpression indexed{
        .kind = BoundKind::Index, .text = std::string(base::trimmed(text)), .lengths = whole};
    indexed.operands.push_back(std::move(array));
    base::Shape shape;
    for (std::size_t axis = 0; axis < whole.size(); ++axis) {
      const Node* position = axis < brackets.children.size() ? &brackets.children[axis] : nullptr;
      if (position != nullptr && position->kind != Node::Kind::Slice) {
        indexed.operands.push_back(number(*position));
        indexed.lengths[axis] = 1;
        continue;
      }
      if (position != nullptr) add_slice(indexed, *position, axis);
      shape.push_back(indexed.lengths[axis]);
    }
    return shaped(std::move(indexed), std::move(shape));
  }

  /// The start of a slice may move as the run goes on, but its length is worked out now.
  void add_slice(BoundExpression& indexed, const Node& slice, std::size_t axis) {
    const auto is_given = [](const Node& end) { return end.kind != Node::Kind::Operator; };
    const std::int64_t size = indexed.lengths[axis];
    indexed.operands.push_back(is_given(slice.children.front()) ? number(slice.children.front())
                                                                : BoundExpression{});
    const std::int64_t first = evaluate_now(indexed.operands.back(), scope_);
    const std::int64_t end =
        is_given(slice.children.back()) ? evaluate_now(number(slice.children.back()), scope_) : size;
    if (first < 0 || first >= end || end > size) {
      fail("{} has the shape {}, so the slice {}:{} must rise, and lie within 0:{}", indexed.text,
           base::format_shape(indexed.operands[0].shape), first, end, size);
    }
    indexed.lengths[axis] = end - first;
  }

  BoundExpression number(const Node& position) {
    BoundExpression bound = bind(position);
    if (!bound.shape.empty()) fail("the index {} is not one number", quote(position.text));
    return bound;
  }

  BoundExpression address_of(const BoundExpression& bound) const {
    const isa::Buffer& named = scope_.program().buffers[bound.number];
    if (!named.is_local()) fail("{0} is a frame, which has no address; name an element of it", named.name);
    return {.formula = named.address};
  }

  const Scope& scope_;
  std::vector<BoundExpression> operands_;  ///< of the arithmetic that is being bound
};

}  // namespace

std::vector<std::string> Scope::names() const {
  std::vector<std::string> all{"cycles"};
  if (program().cores > 1) all.insert(all.end(), {"CORE", "CORES"});
  for (const isa::Buffer& buffer : program().buffers) all.push_back(buffer.name);
  for (const isa::Constant& constant : program().constants) all.push_back(constant.name);
  for_each_tile_counter(program(), [&](const isa::TileCounter& counter) { all.push_back(counter.name); });
  for (const isa::Command* each : program().commands()) {
    for (int loop = 0; each->origin && loop < isa::loop_count; ++loop) {
      all.push_back(counter_name(*each, loop));
    }
    if (each->origin) all.push_back(repeat_name(*each));
    for (const isa::Statement& statement : each->body) {
      for (const isa::RegisterName& named : statement.names) all.push_back(named.name);
    }
  }
  return all;
}

BoundExpression bind_expression(std::string_view text, const Scope& scope) {
  const assembler::Line line(text);
  BoundExpression bound = StateBinder(line, scope).bind(assembler::parse_expression(line));
  checked_cost(bound, std::min(bound.count, Expression::most_values));
  return bound;
}

}  // namespace vcop::debugger

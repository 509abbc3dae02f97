#include "asm/statements/instructions.hpp"

#include <algorithm>

#include "asm/statements/rounding.hpp"
#include "base/words.hpp"
#include "isa/table.hpp"

namespace vcop::assembler {
namespace {

using Field = link::ParameterUse::Field;

/// What follows the base of an access, in brackets.
struct Subscripts {
  const Node* generator = nullptr;
  const Node* index = nullptr;
};

class InstructionReader {
 public:
  InstructionReader(const Mnemonic& mnemonic, Operands& operands, Context& context)
      : mnemonic_(mnemonic), operands_(operands), context_(context) {}

  void add_to(isa::Command& command, link::UnlinkedCommand& unlinked) {
    isa::Statement statement{mnemonic_.instruction};
    check_prefixes();
    const std::size_t first_label = context_.unlinked.label_uses.size();
    std::visit([&](auto& instruction) { read(instruction); }, statement.instruction);
    operands_.finish();
    statement.span = operands_.span();
    if (operands_.line().has_substitutions()) statement.expanded = base::trimmed(operands_.line().text());
    statement.names = register_names(statement.instruction);
    if (isa::stage_of(statement.instruction) == isa::Stage::Load) {
      for (link::LabelUse& use : std::span(context_.unlinked.label_uses).subspan(first_label)) {
        use.may_patch = false;
      }
    }
    for (link::ParameterUse& use : uses_) {
      use.statement = command.body.size();
      if (use.named) field_of(statement.instruction, use) = *use.named;
      unlinked.uses.push_back(std::move(use));
    }
    if (idle_generator_) unlinked.idle_generators.push_back(*idle_generator_);
    command.body.push_back(std::move(statement));
  }

 private:
  void check_prefixes() const {
    const Head& head = operands_.head();
    if (!head.bars.empty() && !std::holds_alternative<isa::Operation>(mnemonic_.instruction)) {
      base::fail("bad-pair", operands_.span(head.bars), "only operations issue in pairs, and {} is not one",
                 head.word);
    }
    if (!head.predicate.empty() && !std::holds_alternative<isa::Store>(mnemonic_.instruction)) {
      base::fail("operand", operands_.span(head.predicate), "only a VST store takes a predicate");
    }
  }

  /// The name that the line uses for each register, or else the register's latest.
  std::vector<isa::RegisterName> register_names(const isa::Instruction& instruction) const {
    std::vector<isa::RegisterName> names;
    const isa::VRegSet used = isa::registers_read(instruction) | isa::registers_written(instruction);
    for (isa::VReg v; v.number < isa::vector_count; v = v.next()) {
      if ((used & isa::set_of(v)) == 0) continue;
      const std::string_view name =
          spelled_[v.number].empty() ? context_.symbols.name_of(v) : spelled_[v.number];
      if (!name.empty()) {
        names.push_back({.target = v, .name = std::string(name), .is_spelled = !spelled_[v.number].empty()});
      }
    }
    return names;
  }

  isa::VReg vector(const Node& node) {
    const isa::VReg v = operands_.vector_register(node);
    if (context_.symbols.find(node.text) != nullptr) spelled_[v.number] = node.text;
    return v;
  }
  isa::VReg next_vector(std::string_view what) { return vector(operands_.next(what)); }

  void wired(const Node& node, isa::VReg v, std::string_view role) {
    if (vector(node) == v) return;
    base::fail("bad-register", operands_.span(node), "{} is wired to V{}, so it cannot be {}", role, v.number,
               node.text);
  }

  /// A parameter by name, or an expression in the range.
  link::ParameterUse& use(const Node& node, Field field, int width, isa::Range range, std::string_view what) {
    link::ParameterUse made{field, width, operands_.span(node), operands_.parameter(node)};
    if (!made.named) made.value = operands_.value(node, {isa::on_anything}).within(range, what, made.span);
    return uses_.emplace_back(std::move(made));
  }

  /// A listing in an article names its bases, and leaves them to the scalar core. One that is not a
  /// misspelling is told how to become a buffer.
  void check_defined(const Node& base) const {
    const Symbols& symbols = context_.symbols;
    if (base.kind != Node::Kind::Name || isa::register_word(base.text) ||
        context_.symbols.find(base.text) != nullptr || symbols.lost_lines()) {
      return;
    }
    using enum Symbol::Kind;
    if (base::closest_word(base.text, symbols.names({Constant, Argument, Counter, Buffer}))) return;
    const bool stores = isa::is_store(mnemonic_.instruction);
    throw base::Error(
        "unknown-name", operands_.span(base), fmt::format("{} is not defined", base::quote(base.text)),
        {fmt::format("a base is a buffer; declare it before the command, as in .buffer {}, {}, [64], {}",
                     base.text, name(isa::memory_operand(mnemonic_.instruction)->type),
                     stores ? "IBUFH, out" : "IBUFL, in")});
  }

  /// Reads `base[...][...]`, with at most `most` pairs of brackets.
  Subscripts base(const Node& node, std::size_t most) {
    const std::span<const Node> parts = node.kind == Node::Kind::Index ? node.children : std::span(&node, 1);
    check_defined(parts[0]);
    use(parts[0], Field::Base, 2, isa::range_of(base::ElementType::U32), "the base");
    if (parts.size() > 1 + most) {
      operands_.reject_with(
          operands_.span(parts[1 + most]),
          fmt::format("{} takes no {} here", operands_.head().word, base::quote(parts[1 + most].text)));
    }
    const auto inside = [&](std::size_t n) -> const Node* {
      if (n >= parts.size()) return nullptr;
      if (parts[n].children.size() > 1) operands_.reject(parts[n], "one register in the brackets");
      return parts[n].children.data();
    };
    return {inside(1), inside(2)};
  }

  isa::AReg generator(const Node& access, const Subscripts& subscripts) const {
    if (subscripts.generator != nullptr) return operands_.generator(*subscripts.generator);
    operands_.reject_with(operands_.span(access),
                          "the base needs an address generator after it, such as [A0]");
  }

  /// `base[A][V2]`
  isa::AReg indexed_access() {
    const Node& access = operands_.next("a base");
    const Subscripts subscripts = base(access, 2);
    const isa::AReg agen = generator(access, subscripts);
    if (subscripts.index == nullptr) {
      operands_.reject_with(operands_.span(access), "the index, [V2], is missing");
    }
    wired(*subscripts.index, isa::index_register, "the index");
    return agen;
  }

  void round_sat(base::ElementType type, bool is_index) {
    if (const Node* node = operands_.option("RND_SAT")) {
      uses_.push_back(read_round_sat(operands_, *node, type, is_index));
    }
  }

  void read(isa::Init& init) {
    const Node& source = operands_.next("a value");
    const auto word = isa::register_word(source.text);
    if (word && word->exists() && word->letter == 'I' && word->number > 0) {
      init.source = isa::PReg(isa::first_counter_parameter + word->number - 1);
    } else if (word && word->exists() && word->number >= isa::first_counter_parameter) {
      init.source = isa::PReg(word->number);
    } else {
      use(source, Field::Source, base::size_of(init.type) / 2, isa::range_of(init.type),
          fmt::format("the {} value", base::name(init.type)));
    }
    init.target = next_vector("a target register");
  }

  void read(isa::Agen& agen) {
    agen.target = operands_.generator(operands_.next("an address generator"));
    if (operands_.has_next()) {
      read_increments();
      return;
    }
    for (int loop = isa::loop_count - 1; loop >= 0; --loop) {
      const Node* node = operands_.option(link::loop_names[loop]);
      link::ParameterUse made{
          .field = Field::Increment, .span = operands_.span(), .stride = isa::Formula(), .loop = loop};
      if (node != nullptr) {
        made.span = operands_.span(*node);
        if (operands_.parameter(*node)) {
          operands_.reject_with(made.span,
                                "a stride is a number of bytes; parameters hold increments, and take no key");
        }
        made.stride = operands_.value(*node, {isa::on_anything})
                          .within(isa::range_of(base::ElementType::S32), "the stride", made.span);
      }
      uses_.push_back(std::move(made));
    }
  }

  void read_increments() {
    std::vector<const Node*> items;
    while (operands_.has_next()) {
      const Node& node = operands_.next("an increment");
      const std::span<const Node> listed =
          node.kind == Node::Kind::Brackets ? node.children : std::span(&node, 1);
      for (const Node& item : listed) items.push_back(&item);
    }
    if (items.size() != isa::loop_count) {
      operands_.reject_with(
          operands_.span(*items[std::min<std::size_t>(items.size() - 1, isa::loop_count)]),
          fmt::format("VAGEN takes four increments, for I4 to I1, or strides with keys, but has {}",
                      base::counted(std::ssize(items), "increment")));
    }
    int loop = isa::loop_count;
    for (const Node* item : items) {
      use(*item, Field::Increment, 1, isa::range_of(base::ElementType::S16), "the increment").loop = --loop;
    }
  }

  void read(isa::Load& load) {
    const Node& access = operands_.next("a base");
    load.agen = generator(access, base(access, 1));
    load.target = next_vector("a target register");
    if (mnemonic_.pattern) {
      const std::string_view word = operands_.head().word;
      uses_.push_back(
          {Field::Pattern, 2, operands_.span(word.substr(word.rfind('_') + 1)), mnemonic_.pattern});
    } else if (load.distribution == isa::LoadDistribution::Cust) {
      read_lanes();
    }
  }

  void read_lanes() {
    const Node* lanes = operands_.option("LANES");
    if (lanes == nullptr) {
      operands_.finish();
      operands_.reject_with(operands_.span(),
                            "a custom load needs LANES: {...}, or a parameter as in CUST_P8");
    }
    if (lanes->kind != Node::Kind::List) {
      use(*lanes, Field::Pattern, 2, isa::range_of(base::ElementType::U32), "the pattern");
      return;
    }
    if (lanes->children.size() != isa::lane_count) {
      base::fail("operand", operands_.span(*lanes), "LANES has {}, but there are 8 lanes",
                 base::counted(std::ssize(lanes->children), "value"));
    }
    isa::Formula pattern;
    int shift = 0;
    for (const Node& lane : lanes->children) {
      pattern = pattern |
                operands_.value(lane, {isa::on_anything}).within({0, 15}, "the element", operands_.span(lane))
                    << shift;
      shift += 4;
    }
    uses_.push_back({.field = Field::Pattern, .width = 2, .span = operands_.span(*lanes), .value = pattern});
  }

  /// A table load, or a histogram's.
  template <class Lookup>
  void read(Lookup& load) {
    load.agen = indexed_access();
    wired(operands_.next("a target register"), isa::table_register, "the target");
    round_sat(load.type, true);
  }

  void read(isa::ExpandLoad& /*load*/) {
    base(operands_.next("a base"), 0);
    wired(operands_.next("a target register"), isa::table_register, "the target");
  }

  void read(isa::Operation& operation) {
    const isa::OperationInfo& info = isa::info(operation.opcode);
    operation.paired = !operands_.head().bars.empty();
    if (operation.opcode == isa::Opcode::ExitNz) {
      using enum isa::ExitScope;
      operation.scope =
          read_choice(operands_, operands_.next("what to leave"), "what to leave", std::array{Loop, Repeat});
    }
    auto& registers = operation.operands;
    for (int n = 0; n < info.operand_count(); ++n) {
      const bool repeats_first = n == 1 && mnemonic_.alias == Mnemonic::Alias::Move;
      registers[n] = repeats_first ? registers[0] : next_vector("a register");
    }
    if (mnemonic_.alias == Mnemonic::Alias::Swapped) std::swap(registers[0], registers[1]);
    if (info.accumulates() && operands_.has_next()) {
      const Node& again = operands_.next("the accumulator");
      if (vector(again) != registers[2]) {
        base::fail("bad-register", operands_.span(again),
                   "{} adds to its own target, so the last two registers must both be V{}", info.mnemonic,
                   registers[2].number);
      }
    }
    if (const Node* scale = info.multiplies() ? operands_.option("RND") : nullptr) {
      uses_.push_back(read_scale(operands_, *scale));
    }
  }

  void read(isa::Store& store) {
    if (const std::string_view name = operands_.head().predicate; !name.empty()) {
      store.predicate = vector({Node::Kind::Name, name});
    }
    store.source = next_vector("a source register");
    const Node& access = operands_.next("a base");
    const Subscripts subscripts = base(access, isa::is_scatter(store.distribution) ? 2 : 1);
    if (!isa::is_packed(store.distribution)) {
      store.agen = generator(access, subscripts);
    } else if (subscripts.generator != nullptr) {
      idle_generator_ = {operands_.generator(*subscripts.generator), operands_.span(*subscripts.generator)};
    }
    if (subscripts.index != nullptr) wired(*subscripts.index, isa::scatter_register, "a scatter's offset");
    round_sat(store.type, false);
  }

  void read(isa::HistStore& store) {
    wired(operands_.next("a source register"), isa::table_register, "the source");
    store.agen = indexed_access();
  }

  const Mnemonic& mnemonic_;
  Operands& operands_;
  Context& context_;
  std::vector<link::ParameterUse> uses_;
  std::optional<link::IdleGenerator> idle_generator_;
  std::array<std::string_view, isa::vector_count> spelled_{};
};

}  // namespace

void read_instruction(const Mnemonic& mnemonic, Operands& operands, isa::Command& command,
                      link::UnlinkedCommand& unlinked, Context& context) {
  InstructionReader(mnemonic, operands, context).add_to(command, unlinked);
}

}  // namespace vcop::assembler

#include "isa/bytecode/schema.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include <fmt/format.h>

#include "base/words.hpp"
#include "isa/bytecode/word.hpp"

namespace vcop::isa::bytecode {
namespace {

/// No source has more lines, so no list of its statements is longer.
constexpr std::size_t most_items = 1'000'000;
/// Nor has it more bytes.
constexpr std::int32_t furthest_column = 1 << 24;

template <class Stream>
class Schema {
  static constexpr bool reading = std::is_same_v<Stream, Reader>;
  template <class T>
  using Ref = std::conditional_t<reading, T&, const T&>;

 public:
  Schema(Sections<Stream>& all, std::uint32_t version)
      : version_(version),
        buffers_(all[0]),
        steps_(all[1]),
        code_(all[2]),
        parameters_(all[3]),
        tables_(all[4]),
        text_(all[5]),
        map_(all[6]) {}

  void item(Ref<Program> program) {
    item(program.source);
    items(map_, program.constants);
    items(buffers_, program.buffers);
    items(steps_, program.steps);
    if (version_ >= 2) steps_.number(program.cores);
  }

  void item(Ref<KernelLibrary> library) {
    item(library.source);
    items(steps_, library.kernels);
  }

 private:
  void items(Stream& counted_in, auto& list, std::size_t most = most_items) {
    counted_in.list(list, most, [this](auto& one) { this->item(one); });
  }
  static void numbers(Stream& stream, auto& array) {
    for (auto& value : array) stream.number(value);
  }
  static void flag(Stream& stream, auto& value) { stream.choice(value, true); }
  static void id(Stream& stream, Ref<BufferId> buffer) { stream.choice(buffer, BufferId{most_items}); }

  /// 0 for none, or one more than the value.
  template <class Enum>
  static void optional(Stream& stream, Ref<std::optional<Enum>> value, Enum last) {
    std::int64_t code = value ? static_cast<std::int64_t>(*value) + 1 : 0;
    stream.choice(code, static_cast<std::int64_t>(last) + 1);
    if constexpr (reading) {
      if (code != 0) value = static_cast<Enum>(code - 1);
    }
  }

  /// A flag, and then the value if there is one.
  static void optional_item(Stream& stream, auto& value, auto each) {
    bool present = value.has_value();
    flag(stream, present);
    if constexpr (reading) {
      if (present) value.emplace();
    }
    if (present) each(*value);
  }

  void optional_item(Stream& stream, auto& value) {
    optional_item(stream, value, [this](auto& one) { this->item(one); });
  }

  // Formulas.

  void item(const Formula& formula)
    requires(!reading)
  {
    const bool is_number = formula.is_number();
    flag(tables_, is_number);
    if (is_number) {
      tables_.number(formula.evaluate({}));
    } else {
      item(*formula.node());
    }
  }

  void item(Formula& formula)
    requires reading
  {
    bool is_number = false;
    flag(tables_, is_number);
    if (is_number) {
      std::int64_t number = 0;
      tables_.number(number);
      formula = number;
      return;
    }
    // The operators that a front end adds are not counted against the limit on depth.
    if (++formula_depth_ > 2 * max_formula_depth) tables_.fail("a formula is too deep");
    Formula::Node node;
    item(node);
    --formula_depth_;
    std::optional<Formula> made = Formula::from(std::move(node));
    if (!made) tables_.fail("a formula's operator has the wrong operands");
    formula = std::move(*made);
  }

  void item(Ref<Formula::Node> node) {
    using enum Formula::Node::Kind;
    tables_.choice(node.kind, Within);
    if (node.kind == Arithmetic) tables_.choice(node.op, Operator::SignExtend);
    if (node.kind == Within) map_.blob(node.what);
    if (node.kind == Leaf) {
      tables_.choice(node.source, on_anything);
      tables_.number(node.which);
    }
    item(node.span);
    items(tables_, node.operands);
  }

  void item(Ref<std::string> text) { map_.blob(text); }

  void item(Ref<Assertion> assertion) {
    tables_.choice(assertion.kind, Assertion::Kind::Warning);
    item(assertion.holds);
    items(tables_, assertion.values);
    item(assertion.name);
    items(map_, assertion.text);
    items(map_, assertion.notes);
    item(assertion.span);
  }

  void item(Ref<ParameterFormula> late) {
    tables_.choice(late.parameter.number, std::uint8_t{parameter_count - 1});
    item(late.value);
  }

  void item(Ref<LateSlot> late) {
    tables_.number(late.slot);
    item(late.value);
  }

  // Kernels.

  void item(Ref<Kernel> kernel) {
    item(kernel.name);
    items(steps_, kernel.parameters);
    items(steps_, kernel.commands);
    item(kernel.span);
  }

  void item(Ref<KernelParameter> parameter) {
    steps_.choice(parameter.kind, KernelParameter::Kind::Opaque);
    steps_.choice(parameter.type, base::machine_types.back());
    steps_.choice(parameter.list_depth, max_rank);
    item(parameter.name);
    item(parameter.declaration);
    item(parameter.span);
  }

  void item(Ref<KernelCommand> compiled) {
    code(compiled.command);
    annotations(compiled.command);
    items(tables_, compiled.parameters);
    steps_.list(compiled.pointers, max_body,
                [this](auto& pointer) { optional(steps_, pointer, std::uint32_t{most_items}); });
    item(compiled.runs);
    optional(steps_, compiled.most_runs, std::numeric_limits<int>::max());
    items(tables_, compiled.assertions);
  }

  void item(Ref<KernelOrigin> origin) {
    item(origin.kernel);
    map_.number(origin.position);
    for (auto& counter : origin.counters) item(counter);
    item(origin.repeat_counter);
    item(origin.call);
  }

  // The source and its map.

  void item(Ref<base::Source> source) {
    if constexpr (reading) {
      std::vector<std::pair<std::string, std::string>> files;
      text_.list(files, most_items, [this](auto& file) {
        text_.blob(file.first);
        text_.blob(file.second);
      });
      for (auto& [name, text] : files) source.files.emplace_back(std::move(name), std::move(text));
    } else {
      text_.list(source.files, most_items, [this](const base::SourceFile& file) {
        text_.blob(base::file_name(file.name()));
        text_.blob(file.text());
      });
    }
    file_count_ = static_cast<std::int32_t>(source.files.size());
    items(map_, source.expansions);
  }

  void item(Ref<base::Expansion> expansion) {
    item(expansion.call);
    map_.blob(expansion.note);
    ++expansion_count_;
    if (version_ < 2) return;
    item(expansion.macro);
    item(expansion.text);
  }

  void item(Ref<base::Span> span) {
    map_.choice(span.file, std::max(file_count_ - 1, 0));
    map_.choice(span.line, furthest_column);
    map_.choice(span.column, furthest_column);
    map_.choice(span.length, furthest_column);
    std::int32_t expansion = span.expansion + 1;
    map_.choice(expansion, expansion_count_);
    if constexpr (reading) span.expansion = expansion - 1;
  }

  void item(Ref<Constant> constant) {
    map_.blob(constant.name);
    map_.number(constant.value);
    flag(map_, constant.is_argument);
  }

  void item(Ref<RegisterName> name) {
    map_.choice(name.target.number, std::uint8_t{vector_count - 1});
    map_.blob(name.name);
    if (version_ < 2) return;
    flag(map_, name.is_result);
    flag(map_, name.is_spelled);
  }

  void item(Ref<Buffer> buffer) {
    buffers_.blob(buffer.name);
    buffers_.choice(buffer.kind, Buffer::Kind::View);
    buffers_.choice(buffer.type, base::machine_types.back());
    buffers_.list(buffer.shape, max_rank, [this](auto& size) { buffers_.number(size); });
    buffers_.number(buffer.address);
    id(buffers_, buffer.frame);
    flag(buffers_, buffer.input);
    flag(buffers_, buffer.output);
    flag(buffers_, buffer.circular);
    flag(buffers_, buffer.scratch);
    buffers_.number(buffer.tables);
    optional(buffers_, buffer.length, BufferId{most_items});
    buffers_.blob(buffer.contents);
    item(buffer.span);
    if (version_ < 2) return;
    flag(buffers_, buffer.length_in_rows);
    flag(buffers_, buffer.state);
    buffers_.number(buffer.slack.before);
    buffers_.number(buffer.slack.after);
    flag(buffers_, buffer.secure);
    optional(buffers_, buffer.ddr_address, ddr_size);
  }

  // The steps.

  template <std::size_t... Index>
  static Step blank_step(std::size_t index, std::index_sequence<Index...> /*all*/) {
    Step step;
    static_cast<void>((... || (index == Index && (step.emplace<Index>(), true))));
    return step;
  }

  void item(Ref<Step> step) {
    std::size_t kind = step.index();
    steps_.choice(kind, std::variant_size_v<Step> - 1);
    if constexpr (reading) step = blank_step(kind, std::make_index_sequence<std::variant_size_v<Step>>());
    std::visit([this](auto& one) { this->item(one); }, step);
  }

  void item(Ref<Command> command) {
    code(command);
    steps_.number(command.block);
    if constexpr (reading) {
      const std::size_t count = static_cast<std::size_t>(command.runs) * command.block_size();
      if (2 * count > parameters_.left()) parameters_.fail("a command's blocks are missing");
      command.parameters.resize(count);
    }
    for (auto& value : command.parameters) parameters_.fixed(value);
    items(tables_, command.columns);
    tables_.list(command.skipped, max_tiles, [this](auto& skipped) { flag(tables_, skipped); });
    annotations(command);
    if (version_ < 2) return;
    flag(steps_, command.continues_call);
    items(tables_, command.late_parameters);
    optional_item(tables_, command.late_runs);
    items(tables_, command.assertions);
  }

  /// What a command's words do not say.
  void annotations(Ref<Command> command) {
    map_.blob(command.label);
    place(command);
    for (auto& statement : command.body) {
      optional(steps_, statement.buffer, BufferId{most_items});
      place(statement);
      items(map_, statement.names, vector_count * 2);
      if (version_ >= 2) {
        item(statement.expanded);
        flag(map_, statement.base_names_label);
        flag(map_, statement.pattern_is_raw);
      } else if constexpr (reading) {
        // Version 1 does not say, so a store that may be a patch gets the benefit of the doubt.
        statement.base_names_label = is_store(statement.instruction) && !statement.buffer;
      }
    }
    if (version_ >= 2) optional_item(map_, command.origin);
  }

  /// VCTRL if it repeats, VLOOP, and the body.
  void code(const Command& command)
    requires(!reading)
  {
    if (command.runs > 1) code_.fixed(encode_word(RepeatWord{command.runs - 1}));
    code_.fixed(encode_word(loop_word(command)));
    for (const Statement& statement : command.body) code_.fixed(encode_word(statement.instruction));
  }

  void code(Command& command)
    requires reading
  {
    std::uint32_t word = 0;
    code_.fixed(word);
    if (const std::optional<RepeatWord> repeat = decode_repeat(word)) {
      command.runs = repeat->repeats + 1;
      code_.fixed(word);
    }
    const std::optional<LoopWord> loop = decode_loop(word);
    if (!loop) code_.fail(fmt::format("a command starts with {:08X}, which is no VLOOP", word));
    command.kind = loop->kind;
    command.block_words = loop->block_words;
    for (int n = 1; n < loop->length; ++n) {
      code_.fixed(word);
      const std::optional<Instruction> instruction = decode_instruction(word);
      if (!instruction) code_.fail(fmt::format("{:08X} is no instruction", word));
      command.body.push_back({*instruction});
    }
  }

  /// Where something is written, and the warnings that are silenced there.
  void place(auto& thing) {
    item(thing.span);
    map_.choice(thing.allowed.bits, base::WarningSet::all().bits);
  }

  /// Each value is stored as its difference from the one before, which is mostly small.
  void item(Ref<Column> column) {
    tables_.number(column.slot);
    std::uint32_t previous = 0;
    tables_.list(column.values, max_tiles, [&](auto& value) {
      auto difference = static_cast<std::int32_t>(static_cast<std::uint32_t>(value) - previous);
      tables_.number(difference);
      previous += static_cast<std::uint32_t>(difference);
      if constexpr (reading) value = static_cast<std::int32_t>(previous);
    });
  }

  void item(Ref<Transfer> transfer) {
    steps_.choice(transfer.direction, Transfer::Direction::Drain);
    id(steps_, transfer.frame);
    id(steps_, transfer.buffer);
    numbers(steps_, transfer.window.origin);
    numbers(steps_, transfer.window.shape);
    numbers(steps_, transfer.window.at);
    flag(steps_, transfer.replicate);
    steps_.number(transfer.border);
    items(tables_, transfer.columns, Window::slot_count);
    place(transfer);
    if (version_ < 2) return;
    items(tables_, transfer.late_slots, Window::slot_count);
    optional(steps_, transfer.append_count, BufferId{most_items});
  }

  void item(Ref<Endpoint> end) {
    id(steps_, end.buffer);
    steps_.number(end.offset);
    numbers(steps_, end.strides);
  }

  void item(Ref<Dma> dma) {
    item(dma.descriptor.source);
    item(dma.descriptor.target);
    steps_.number(dma.descriptor.length);
    numbers(steps_, dma.descriptor.counts);
    place(dma);
  }

  void item(Ref<Wait> wait) {
    steps_.choice(wait.unit, Wait::Unit::Cores);
    item(wait.span);
  }

  void item(Ref<Switch> change) {
    for (auto& owner : change.owners) optional(steps_, owner, Owner::System);
    item(change.span);
  }

  void item(Ref<SetView> change) {
    steps_.choice(change.view, View::Aliased);
    item(change.span);
  }

  void item(Ref<SelectCores> select) {
    optional(steps_, select.only, max_cores - 1);
    item(select.span);
  }

  void item(Ref<TileCounter> counter) {
    steps_.number(counter.count);
    map_.blob(counter.name);
    if (version_ >= 2) optional_item(tables_, counter.late_count);
  }

  void item(Ref<TileBlock> block) {
    items(steps_, block.counters, max_tile_counters);
    items(steps_, block.fetches);
    items(steps_, block.commands);
    items(steps_, block.drains);
    item(block.span);
    if (version_ < 2) return;
    items(tables_, block.assertions);
    flag(steps_, block.split);
  }

  std::uint32_t version_;
  Stream& buffers_;
  Stream& steps_;
  Stream& code_;
  Stream& parameters_;
  Stream& tables_;
  Stream& text_;
  Stream& map_;
  /// A span may name only the files and expansions that come before it.
  std::int32_t file_count_ = 0;
  std::int32_t expansion_count_ = 0;
  int formula_depth_ = 0;
};

void read_whole(Sections<Reader>& sections, std::uint32_t version, auto& contents) {
  Schema<Reader>(sections, version).item(contents);
  for (const Reader& section : sections) {
    if (section.left() != 0) section.fail(fmt::format("{} bytes are left over", section.left()));
  }
}

}  // namespace

void write_sections(const Program& program, Sections<Writer>& sections) {
  Schema<Writer>(sections, format_version).item(program);
}

void write_sections(const KernelLibrary& library, Sections<Writer>& sections) {
  Schema<Writer>(sections, format_version).item(library);
}

void read_sections(Sections<Reader>& sections, std::uint32_t version, Program& program) {
  read_whole(sections, version, program);
}

void read_sections(Sections<Reader>& sections, std::uint32_t version, KernelLibrary& library) {
  read_whole(sections, version, library);
}

}  // namespace vcop::isa::bytecode

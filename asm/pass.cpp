// Hands each statement to the part of the assembler that knows it.

#include "asm/pass.hpp"

#include <algorithm>

#include "asm/buffers.hpp"
#include "asm/characters.hpp"
#include "asm/commands.hpp"
#include "asm/constants.hpp"
#include "asm/link.hpp"
#include "asm/reader.hpp"
#include "asm/tiles.hpp"
#include "asm/transfers.hpp"
#include "asm/words.hpp"

namespace vcop::assembler {
namespace {

class Pass {
 public:
  Pass(const Outline& main, Context& context)
      : context_(context), reporter_(context.reporter), reader_(main, context) {}

  void run() {
    for (bool more = true; more;) {
      report_new_files();
      std::optional<Line> line;
      reporter_.attempt([&] {
        if (std::optional<Line> next = reader_.next()) line.emplace(std::move(*next));
      });
      more = line.has_value();
      if (more) read(*line);
    }
    if (context_.surveying()) return;
    finish();
    link(drafts_, layout_, context_);
  }

 private:
  /// What a statement means to the lines around it.
  enum class Role : std::uint8_t {
    Declares,  ///< a name; a survey needs it
    Expands,   ///< to lines, which are lost if it fails
    Checks,    ///< and affects nothing else
    InCommand,
    Scopes,  ///< a step that starts or ends the life of names; a survey needs it
    Step,
  };

  struct Keyword {
    std::string_view form;  ///< its first word is the keyword
    Role role;
    void (*read)(Pass&, Operands&);
  };

  static std::span<const Keyword> keywords();

  static const Keyword* find_keyword(std::string_view word) {
    static const std::map<std::string, const Keyword*> index = [] {
      std::map<std::string, const Keyword*> made;
      for (const Keyword& keyword : keywords()) made[upper(first_word(keyword.form))] = &keyword;
      return made;
    }();
    const auto found = index.find(std::string(word));
    return found == index.end() ? nullptr : found->second;
  }

  /// The outline has taken every end that stands at the start of a line.
  static void reject_loose_end(Pass& /*pass*/, Operands& operands) { reject_hidden_block_word(operands); }

  void report_new_files() {
    const auto& outlines = context_.files.outlines();
    for (; files_reported_ < outlines.size(); ++files_reported_) {
      for (const Error& problem : outlines[files_reported_].problems()) {
        lose_lines();
        reporter_.add(problem);
      }
    }
  }

  void lose_lines() {
    context_.symbols.note_lost_lines();
    commands_.spoil();
  }

  void read(const Line& line) {
    if (reporter_.attempt([&] { dispatch(line); })) return;
    const Keyword* keyword = find_keyword(upper(first_word(line.text())));
    if (keyword == nullptr || keyword->role == Role::InCommand) commands_.spoil();
    if (keyword != nullptr && keyword->role == Role::Expands) lose_lines();
  }

  void dispatch(const Line& line) {
    check_characters(line);
    const Head head = parse_head(line);
    if (!head.label.empty()) read_label(line, head.label);
    if (head.word.empty()) return;
    const bool plain = head.bars.empty() && head.predicate.empty();
    if (plain && reader_.call_macro(line, head)) return;
    const std::string word = upper(head.word);
    if (word != "VLOOP" && !word.starts_with('.')) reporter_.attempt([&] { check_no_label(); });
    const Keyword* keyword = find_keyword(word);
    if (keyword != nullptr) {
      if (!plain) fail("syntax", line.span(head.word), "{} cannot follow '||' or a predicate", head.word);
      read_keyword(*keyword, word, line, head);
    } else if (context_.surveying()) {
      return;
    } else if (const auto mnemonic = find_mnemonic(word)) {
      Operands operands(line, head, mnemonic->form, context_);
      commands_.read_instruction(*mnemonic, operands, take_allowed());
    } else {
      reject_word(line, head.word);
    }
  }

  void read_keyword(const Keyword& keyword, std::string_view word, const Line& line, const Head& head) {
    if (keyword.role == Role::Scopes || keyword.role == Role::Step) close_command();
    if (word == "VLOOP") open_command(line.span(head.word));
    const bool surveyed =
        keyword.role == Role::Declares || keyword.role == Role::Expands || keyword.role == Role::Scopes;
    if (context_.surveying() && !surveyed) return;
    if (word == ".ALLOW") {
      read_allow(line, head);
      return;
    }
    Operands operands(line, head, keyword.form, context_);
    keyword.read(*this, operands);
  }

  [[noreturn]] void reject_word(const Line& line, std::string_view word) {
    const isa::Span span = line.span(word);
    if (const Symbol* symbol = context_.symbols.find(word)) {
      if (symbol->kind == Symbol::Kind::Broken) throw FollowOn{};
      if (symbol->kind == Symbol::Kind::Macro)
        fail("syntax", span, "a macro cannot follow '||' or a predicate");
    }
    std::vector<std::string> known =
        names_in(keywords(), [](const Keyword& k) { return first_word(k.form); });
    if (!word.starts_with('.')) {
      for (std::string& name : context_.symbols.names({Symbol::Kind::Macro}))
        known.push_back(std::move(name));
      for (std::string& name : all_mnemonics()) known.push_back(std::move(name));
    }
    const std::string hint = suggestion(word, known);
    if (hint.empty() && !word.starts_with('.') && context_.symbols.lost_lines()) throw FollowOn{};
    if (word.starts_with('.')) context_.symbols.note_lost_lines();
    if (hint.ends_with(" VLOOP?")) {
      close_command();
      open_command(span);
    }
    Error error{word.starts_with('.') ? "unknown-directive" : "unknown-instruction", span,
                fmt::format("{} is not {}{}", quote(word),
                            word.starts_with('.') ? "a directive" : "an instruction or a macro", hint)};
    if (std::string family = explain_family(upper(word)); !family.empty())
      error.notes.push_back({std::move(family)});
    throw std::move(error);
  }

  // Labels and `.allow` both wait for a later line.

  void read_label(const Line& line, std::string_view name) {
    if (context_.surveying()) return;
    reporter_.attempt([&] { check_no_label(); });
    reporter_.attempt(
        [&] { label_ = {std::string(name), &context_.symbols.declare(name, line.span(name))}; });
  }

  void check_no_label() {
    if (label_.symbol == nullptr) return;
    const Label label = std::exchange(label_, {});
    fail("label", label.symbol->span, "only a VLOOP can have a label, and none follows {}",
         quote(label.name));
  }

  void read_allow(const Line& line, const Head& head) {
    for (std::string_view rest = head.rest;;) {
      const std::size_t comma = rest.find(',');
      const std::string_view name = trimmed(rest.substr(0, comma));
      const auto known = isa::warnings();
      const auto found = std::ranges::find_if(known, [&](std::string_view w) { return same_word(w, name); });
      if (found == known.end()) {
        const std::vector<std::string> names = names_in(known, std::identity());
        throw Error{"unknown-warning",
                    line.span(name.empty() ? head.word : name),
                    name.empty() ? ".allow needs the name of a warning"
                                 : fmt::format("{} is not a warning{}", quote(name), suggestion(name, names)),
                    {{"the warnings are " + join(names, "and")}}};
      }
      allowed_.insert(*isa::find_warning(*found));
      if (comma == std::string_view::npos) return;
      rest.remove_prefix(comma + 1);
    }
  }

  isa::WarningSet take_allowed() { return std::exchange(allowed_, {}); }

  // Steps.

  void open_command(isa::Span span) {
    Label label = std::exchange(label_, {});
    if (label.symbol != nullptr) {
      label.symbol->kind = Symbol::Kind::Label;
      label.symbol->index = static_cast<std::uint32_t>(drafts_.size());
    }
    commands_.open(span, std::move(label.name));
  }

  void close_command() {
    std::optional<WrittenCommand> written = commands_.close();
    if (!written || context_.surveying()) return;
    drafts_.push_back(std::move(written->draft));
    if (tiles_.block() != nullptr) {
      tiles_.add(std::move(written->command));
    } else {
      context_.program.steps.emplace_back(std::move(written->command));
    }
  }

  void add_transfer(Operands& operands, isa::Transfer::Direction direction) {
    isa::Transfer transfer = read_transfer(operands, direction, tiles_.block(), context_);
    transfer.allowed = take_allowed();
    if (tiles_.block() != nullptr) {
      tiles_.add(std::move(transfer));
    } else {
      context_.program.steps.emplace_back(std::move(transfer));
    }
  }

  void check_outside_tiles(const Operands& operands) const {
    if (tiles_.block() == nullptr) return;
    const std::string_view word = operands.head().word;
    throw Error{
        "misplaced",
        operands.span(word),
        fmt::format("{} cannot stand inside .tiles, which holds only FETCH, commands and DRAIN", word),
        {{"the block starts here", tiles_.block()->span}}};
  }

  /// A step of a schedule that is written by hand.
  template <class Read>
  void add_step(Operands& operands, const Read& read_step) {
    check_outside_tiles(operands);
    auto step = read_step(operands);
    const isa::WarningSet allowed = take_allowed();
    if constexpr (requires { step.allowed; }) step.allowed = allowed;
    context_.program.steps.emplace_back(std::move(step));
  }

  void open_tiles(Operands& operands) {
    reporter_.attempt([&] { commands_.check_no_repeat(); });
    if (!reporter_.attempt([&] { check_outside_tiles(operands); })) close_tiles();
    if (!reporter_.attempt([&] { tiles_.open(operands); })) context_.symbols.note_lost_lines();
  }

  void end_tiles(Operands& operands) {
    reporter_.attempt([&] { commands_.check_no_repeat(); });
    if (tiles_.block() == nullptr) {
      if (reporter_.failed()) throw FollowOn{};
      fail("unmatched-block", operands.span(), "this .endtiles has no .tiles");
    }
    close_tiles();
    operands.finish();
  }

  void close_tiles() {
    isa::TileBlock block = tiles_.close();
    if (!context_.surveying()) context_.program.steps.emplace_back(std::move(block));
  }

  void finish() {
    close_command();
    reporter_.attempt([&] { check_no_label(); });
    reporter_.attempt([&] { commands_.check_no_repeat(); });
    if (tiles_.block() != nullptr) {
      if (!context_.symbols.lost_lines())
        reporter_.add(Error{"unmatched-block", tiles_.block()->span, "this .tiles has no .endtiles"});
      close_tiles();
    }
    check_arguments(context_);
  }

  struct Label {
    std::string name;
    Symbol* symbol = nullptr;
  };

  Context& context_;
  Reporter& reporter_;
  Reader reader_;
  Layout layout_{context_};
  BufferDeclarations buffers_{layout_, context_};
  CommandReader commands_{context_};
  TileReader tiles_{layout_, context_};
  std::vector<Draft> drafts_;
  Label label_;
  isa::WarningSet allowed_;
  std::size_t files_reported_ = 0;
};

std::span<const Pass::Keyword> Pass::keywords() {
  using enum Role;
  using Direction = isa::Transfer::Direction;
  static constexpr auto table = std::to_array<Keyword>({
      {".const name = value", Declares, [](Pass& p, Operands& o) { define_constant(o, p.context_); }},
      {".arg name = default", Declares, [](Pass& p, Operands& o) { define_argument(o, p.context_); }},
      {".reg name = Vn", Declares, [](Pass& p, Operands& o) { define_register_name(o, p.context_); }},
      {".buffer name, type, [dimensions], memory, attributes = contents", Declares,
       [](Pass& p, Operands& o) { p.buffers_.declare_buffer(o); }},
      {".frame name, type, [dimensions], attributes", Declares,
       [](Pass& p, Operands& o) { p.buffers_.declare_frame(o); }},
      {".view name, frame, [dimensions]", Declares, [](Pass& p, Operands& o) { p.buffers_.declare_view(o); }},
      {".macro name a, b", Declares, [](Pass& p, Operands& o) { p.reader_.define_macro(o); }},
      {".include \"file\"", Expands, [](Pass& p, Operands& o) { p.reader_.include(o); }},
      {".rept count, name", Expands, [](Pass& p, Operands& o) { p.reader_.repeat(o); }},
      {".if condition", Expands, [](Pass& p, Operands& o) { p.reader_.branch(o); }},
      {".else", Expands, reject_loose_end},
      {".endif", Expands, reject_loose_end},
      {".endr", Expands, reject_loose_end},
      {".endm", Expands, reject_loose_end},
      {".assert condition, \"message\"", Checks,
       [](Pass& p, Operands& o) { check_assertion(o, p.tiles_.block(), p.context_); }},
      {".allow warning", Checks, nullptr},
      {".param Pn = value", InCommand, [](Pass& p, Operands& o) { p.commands_.read_parameter(o, 1); }},
      {".param32 Pn = value", InCommand, [](Pass& p, Operands& o) { p.commands_.read_parameter(o, 2); }},
      {".nopair", InCommand, [](Pass& p, Operands& o) { p.commands_.read_nopair(o); }},
      {".tiles y: count, x: count", Scopes, [](Pass& p, Operands& o) { p.open_tiles(o); }},
      {".endtiles", Scopes, [](Pass& p, Operands& o) { p.end_tiles(o); }},
      {"VCTRL n, RPT_END", Scopes, [](Pass& p, Operands& o) { p.commands_.read_repeat(o); }},
      {"VLOOP COMP, I1: count, I2: count, I3: count, I4: count", Step,
       [](Pass& p, Operands& o) { p.commands_.read_loop(o, p.tiles_.block() != nullptr, p.take_allowed()); }},
      {"FETCH frame[origin], buffer, BORDER: value, SHAPE: [dimensions], AT: [origin]", Step,
       [](Pass& p, Operands& o) { p.add_transfer(o, Direction::Fetch); }},
      {"DRAIN buffer, frame[origin], SHAPE: [dimensions], AT: [origin]", Step,
       [](Pass& p, Operands& o) { p.add_transfer(o, Direction::Drain); }},
      {"DMA source, target, LEN: bytes, COUNT: n, SRC_STRIDE: bytes, DST_STRIDE: bytes", Step,
       [](Pass& p, Operands& o) { p.add_step(o, [&](Operands& dma) { return read_dma(dma, p.context_); }); }},
      {"WAIT DMA, or WAIT VCOP", Step, [](Pass& p, Operands& o) { p.add_step(o, read_wait); }},
      {"SWITCH IBUFLA: VCOP, IBUFLB: SYSTEM", Step, [](Pass& p, Operands& o) { p.add_step(o, read_switch); }},
      {"VIEW FLAT, or VIEW ALIASED", Step, [](Pass& p, Operands& o) { p.add_step(o, read_view); }},
  });
  return table;
}

}  // namespace

void run_pass(const Outline& main, Context& context) { Pass(main, context).run(); }

}  // namespace vcop::assembler

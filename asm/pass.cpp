// Hands each statement to the part of the assembler that knows it, and carries on after an error.

#include "asm/pass.hpp"

#include <algorithm>
#include <unordered_map>

#include "asm/macro_expander.hpp"
#include "asm/statements/buffers.hpp"
#include "asm/statements/constants.hpp"
#include "asm/statements/steps.hpp"
#include "asm/statements/transfers.hpp"
#include "base/words.hpp"
#include "link/linker.hpp"

namespace vcop::assembler {
namespace {

/// The source shows only the defaults of the arguments that inputs set, which would not explain a buffer's
/// size.
std::optional<std::string> describe_inferred_arguments(const Context& context) {
  std::vector<std::string> items;
  for (const auto& [name, number] : context.arguments) {
    if (!context.options.arguments.contains(name)) items.push_back(fmt::format("{} to {}", name, number));
  }
  if (items.empty()) return std::nullopt;
  return "the shapes of the inputs set " + base::listed(items);
}

struct Parts {
  Context& context;
  MacroExpander expander;
  link::MemoryLayout layout{context.unlinked, describe_inferred_arguments(context)};
  BufferDeclarations buffers{layout, context};
  Steps steps{layout, context};
  Kernels kernels{context};
};

struct Keyword {
  /// What a statement means to the lines around it.
  enum class Role : std::uint8_t {
    Declares,  ///< the name that follows it
    Expands,   ///< to lines
    Scopes,    ///< a step that starts or ends the life of names
    Step,
    InCommand,
    Checks,
  };

  std::string_view form;  ///< its first word is the keyword
  Role role;
  void (*read)(Parts&, Operands&);
  /// In place of `read`, for a statement that our grammar cannot parse.
  void (*read_text)(Parts&, const Line&, const Head&) = nullptr;

  bool is_surveyed() const { return role == Role::Declares || role == Role::Expands || role == Role::Scopes; }
};

/// The statement index has taken every end that stands at the start of a line.
void reject_loose_end(Parts& /*parts*/, Operands& operands) { reject_hidden_block_word(operands); }

std::span<const Keyword> keywords() {
  using enum Keyword::Role;
  using enum isa::Transfer::Direction;
  using P = Parts&;
  using O = Operands&;
  // clang-format off
  static constexpr auto table = std::to_array<Keyword>({
      {".const name = value", Declares, [](P p, O o) { define_constant(o, p.context); }},
      {".arg name = default", Declares, [](P p, O o) { define_argument(o, p.context); }},
      {".reg name = Vn", Declares, [](P p, O o) { define_register_name(o, p.context); }},
      {".buffer name, type, [dimensions], memory, attributes = contents", Declares,
       [](P p, O o) { p.buffers.declare_buffer(o); }},
      {".frame name, type, [dimensions], attributes", Declares, [](P p, O o) { p.buffers.declare_frame(o); }},
      {".view name, frame, [dimensions]", Declares, [](P p, O o) { p.buffers.declare_view(o); }},
      {".macro name a, b", Declares, [](P p, O o) { p.expander.define_macro(o); }},
      {".include \"file\"", Expands, [](P p, O o) { p.expander.include(o); }},
      {".rept count, name", Expands, [](P p, O o) { p.expander.repeat(o); }},
      {".if condition", Expands, [](P p, O o) { p.expander.branch(o); }},
      {".else", Expands, reject_loose_end},
      {".endif", Expands, reject_loose_end},
      {".endr", Expands, reject_loose_end},
      {".endm", Expands, reject_loose_end},
      {".assert condition, \"message\"", Checks,
       [](P p, O o) { p.steps.read_assertion(o); }},
      {".allow warning", Checks, nullptr, [](P p, const Line& l, const Head& h) { p.steps.read_allow(l, h); }},
      {".import \"file.k\"", Checks, nullptr, [](P p, const Line& l, const Head& h) { p.kernels.read_import(l, h); }},
      {".param Pn = value", InCommand, [](P p, O o) { p.steps.commands().read_parameter(o, 1); }},
      {".param32 Pn = value", InCommand, [](P p, O o) { p.steps.commands().read_parameter(o, 2); }},
      {".nopair", InCommand, [](P p, O o) { p.steps.commands().read_nopair(o); }},
      {".continues", InCommand, [](P p, O o) { p.steps.commands().read_continues(o); }},
      {".tiles y: count, x: count, SPLIT", Scopes, [](P p, O o) { p.steps.open_tiles(o); }},
      {".endtiles", Scopes, [](P p, O o) { p.steps.end_tiles(o); }},
      {".core number", Step, [](P p, O o) { p.steps.add(read_core(o), o); }},
      {".endcore", Step, [](P p, O o) { p.steps.add(read_end_core(o), o); }},
      {"VCTRL n, RPT_END", Scopes, [](P p, O o) { p.steps.commands().read_repeat(o); }},
      {"VLOOP COMP, I1: count, I2: count, I3: count, I4: count", Step,
       [](P p, O o) { p.steps.read_loop(o); }},
      {"CALL kernel(arguments)", Step, [](P p, O o) { p.steps.read_call(o, p.kernels); }},
      {"FETCH frame[origin], buffer, BORDER: value, SHAPE: [dimensions], AT: [origin]", Step,
       [](P p, O o) { p.steps.add(read_transfer(o, Fetch, p.steps.tile_block(), p.context)); }},
      {"DRAIN buffer, frame[origin], SHAPE: [dimensions], AT: [origin]", Step,
       [](P p, O o) { p.steps.add(read_transfer(o, Drain, p.steps.tile_block(), p.context)); }},
      {"APPEND buffer, frame, COUNT: buffer", Step, [](P p, O o) { p.steps.add(read_append(o, p.context)); }},
      {"DMA source, target, LEN: bytes, COUNT: n, SRC_STRIDE: bytes, DST_STRIDE: bytes", Step,
       [](P p, O o) { p.steps.add(read_dma(o, p.context), o); }},
      {"WAIT DMA, WAIT VCOP or WAIT CORES", Step, [](P p, O o) { p.steps.add(read_wait(o), o); }},
      {"SWITCH IBUFLA: VCOP, IBUFLB: SYSTEM", Step, [](P p, O o) { p.steps.add(read_switch(o), o); }},
      {"VIEW FLAT, or VIEW ALIASED", Step, [](P p, O o) { p.steps.add(read_view(o), o); }},
  });
  // clang-format on
  return table;
}

/// `word` is in upper case.
const Keyword* find_keyword(const std::string& word) {
  static const auto index = [] {
    std::unordered_map<std::string, const Keyword*> made;
    for (const Keyword& keyword : keywords()) made[base::upper(base::first_word(keyword.form))] = &keyword;
    return made;
  }();
  const auto found = index.find(word);
  return found == index.end() ? nullptr : found->second;
}

class Pass {
 public:
  Pass(const StatementIndex& main, Context& context) : context_(context), parts_{context, {main, context}} {}

  void run() {
    report_new_files();
    while (const std::optional<Line> line = parts_.expander.next()) {
      read(*line);
      report_new_files();
    }
    if (context_.surveying()) return;
    parts_.steps.finish();
    check_arguments(context_);
    link::link(context_.unlinked, parts_.layout);
  }

 private:
  using Role = Keyword::Role;

  void report_new_files() {
    const auto& indexes = context_.files.indexes();
    for (; files_reported_ < indexes.size(); ++files_reported_) {
      for (const base::Error& problem : indexes[files_reported_].problems()) {
        context_.symbols.note_lost_lines();
        context_.reporter.add(problem);
      }
    }
  }

  void read(const Line& line) {
    Head head = parse_head(line);
    if (!head.label.empty()) parts_.steps.read_label(head.label, line.span(head.label));
    const bool calls = parts_.expander.is_macro(head.word);
    const std::string word = calls ? std::string() : base::upper(head.word);
    const Keyword* keyword = find_keyword(word);
    const bool is_instruction = !word.empty() && keyword == nullptr;
    // The bars of a macro's call are on another line, so an error about them points at the mnemonic.
    if (is_instruction && parts_.expander.take_bars() && head.bars.empty()) head.bars = head.word;
    mark_boundary(word, keyword, line.span(head.word));
    const bool succeeded = context_.reporter.attempt([&] {
      check_characters(line);
      check_head(line, head);
      if (calls) {
        parts_.expander.call_macro(line, head);
      } else if (keyword != nullptr) {
        read_keyword(*keyword, line, head);
      } else if (is_instruction && !context_.surveying()) {
        read_instruction(word, line, head);
      }
    });
    if (!succeeded) recover(keyword, line, head);
  }

  /// What the first word means for the lines around it holds even if the rest of the line is wrong.
  void mark_boundary(const std::string& word, const Keyword* keyword, base::Span span) {
    if (word == "VLOOP") {
      parts_.steps.open_command(span);
      return;
    }
    const bool is_step = keyword != nullptr && (keyword->role == Role::Scopes || keyword->role == Role::Step);
    if (is_step) parts_.steps.close_command();
    if (word == "CALL") return;
    if (is_step || (!word.empty() && word[0] != '.')) parts_.steps.check_no_label();
  }

  void read_keyword(const Keyword& keyword, const Line& line, const Head& head) {
    check_no_prefix(line, head);
    if (context_.surveying() && !keyword.is_surveyed()) return;
    if (keyword.read_text != nullptr) {
      keyword.read_text(parts_, line, head);
      return;
    }
    Operands operands(line, head, keyword.form, context_);
    keyword.read(parts_, operands);
  }

  void read_instruction(const std::string& word, const Line& line, const Head& head) {
    const std::optional<Mnemonic> mnemonic = find_mnemonic(word);
    if (!mnemonic) reject_word(head.word, line.span(head.word));
    Operands operands(line, head, mnemonic->form, context_);
    parts_.steps.commands().read_instruction(*mnemonic, operands, parts_.steps.take_allowed());
  }

  [[noreturn]] void reject_word(std::string_view word, base::Span span) {
    Symbols& symbols = context_.symbols;
    std::vector<std::string> known =
        base::names_in(keywords(), [](const Keyword& k) { return base::first_word(k.form); });
    if (word.starts_with('.')) {
      symbols.note_lost_lines();
      base::fail("unknown-directive", span, "{} is not a directive{}", base::quote(word),
                 base::suggestion(word, known));
    }
    std::ranges::move(symbols.names({Symbol::Kind::Macro}), std::back_inserter(known));
    const MnemonicHint hint = hint_for_mnemonic(word, std::move(known));
    const Symbol* symbol = symbols.find(word);
    if (symbol != nullptr ? symbol->kind == Symbol::Kind::Broken : !hint.closest && symbols.lost_lines()) {
      throw base::FollowOn{};
    }
    if (hint.closest == "VLOOP") parts_.steps.open_command(span);
    throw base::Error{
        "unknown-instruction", span,
        fmt::format("{} is not an instruction or a macro{}", base::quote(word),
                    base::did_you_mean(hint.closest)),
        hint.family.empty() ? std::vector<base::Remark>() : std::vector<base::Remark>{{hint.family}}};
  }

  /// Keeps a failed line from raising errors on other lines.
  void recover(const Keyword* keyword, const Line& line, const Head& head) {
    const Role role = keyword != nullptr ? keyword->role : Role::InCommand;
    if (role == Role::InCommand || role == Role::Expands) parts_.steps.commands().spoil();
    if (role == Role::Expands || (keyword == nullptr && !find_mnemonic(base::upper(head.word)))) {
      parts_.steps.commands().end_fragment();
    }
    if (role == Role::Expands || base::same_word(head.word, ".tiles")) context_.symbols.note_lost_lines();
    if (base::same_word(head.word, "VCTRL")) context_.repeating = true;
    const std::string_view name = base::first_word(head.rest);
    if (role == Role::Declares) context_.symbols.note_broken(name, line.span(name));
  }

  Context& context_;
  Parts parts_;
  std::size_t files_reported_ = 0;
};

}  // namespace

void run_pass(const StatementIndex& main, Context& context) { Pass(main, context).run(); }

}  // namespace vcop::assembler

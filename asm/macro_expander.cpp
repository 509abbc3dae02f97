#include "asm/macro_expander.hpp"

#include <algorithm>
#include <limits>

#include "asm/limits.hpp"
#include "base/words.hpp"

namespace vcop::assembler {
namespace {

[[noreturn]] void fail_to_expand(base::Span span, std::int64_t lines) {
  base::fail(base::limit_error, span, "the source expands to more than {}",
             lines > max_lines ? "a million lines" : "16 MB");
}

/// The words of `.macro name a, b`, where the first comma is optional.
std::vector<const Node*> macro_words(const std::vector<Node>& operands) {
  std::vector<const Node*> words;
  for (const Node& operand : operands) {
    if (words.empty() && operand.kind == Node::Kind::Sequence && operand.children.size() == 2) {
      words = {&operand.children[0], &operand.children[1]};
    } else {
      words.push_back(&operand);
    }
  }
  return words;
}

}  // namespace

void reject_hidden_block_word(const Operands& operands) {
  const std::string_view word = operands.head().word;
  base::fail("unmatched-block", operands.span(word), "{} must be written out, at the start of its line",
             word);
}

MacroExpander::MacroExpander(const StatementIndex& main, Context& context) : context_(context) {
  levels_.push_back({Level::Kind::File, {&main, 0, static_cast<std::uint32_t>(main.entries().size())}});
}

std::optional<Line> MacroExpander::next() {
  block_.reset();
  while (!levels_.empty()) {
    Level& level = levels_.back();
    if (level.at >= level.range.end) {
      finish_turn();
      continue;
    }
    const StatementIndex& index = *level.range.index;
    const std::uint32_t at = std::exchange(level.at, index.after(level.at));
    const StatementIndex::Entry& entry = index.entries()[at];
    if (entry.role != StatementIndex::Role::Statement && entry.role != StatementIndex::Role::Opener) {
      count(entry.lines, entry.end - entry.begin, entry);
      continue;
    }
    Line line(index, entry, level.expansion, level.range.substitutions.get());
    count(entry.lines, std::max<std::size_t>(line.text().size(), entry.end - entry.begin), entry);
    if (entry.role == StatementIndex::Role::Opener) block_ = at;
    return line;
  }
  return std::nullopt;
}

void MacroExpander::count(std::int64_t lines, std::size_t bytes, const StatementIndex::Entry& entry) {
  lines_ += lines;
  bytes_ += bytes;
  if (lines_ <= max_lines && bytes_ <= max_source_bytes) return;
  base::Span span = levels_.back().range.index->span(entry.begin, entry.end);
  span.expansion = levels_.back().expansion;
  fail_to_expand(span, lines_);
}

/// Refuses at once a `.rept` whose own lines, without those that they expand to, would pass a limit.
void MacroExpander::check_room(const Level& level, base::Span span) const {
  const StatementIndex& index = *level.range.index;
  std::int64_t lines = lines_;
  std::size_t bytes = bytes_;
  for (std::uint32_t at = level.range.first; at < level.range.end; at = index.after(at)) {
    const StatementIndex::Entry& entry = index.entries()[at];
    lines += level.turns * entry.lines;
    bytes += level.turns * (entry.end - entry.begin);
  }
  if (lines > max_lines || bytes > max_source_bytes) fail_to_expand(span, lines);
}

bool MacroExpander::has_own_labels(const Level& level) const {
  return !context_.surveying() && (level.kind == Level::Kind::Macro || level.kind == Level::Kind::Repeat);
}

void MacroExpander::finish_turn() {
  Level& level = levels_.back();
  if (has_own_labels(level)) context_.labels.leave_scope();
  if (++level.turn < level.turns) {
    if (has_own_labels(level)) context_.labels.enter_scope();
    level.at = level.range.first;
    if (level.counter == nullptr) return;
    level.counter->value = level.turn;
    level.counter_text->items[0].text = std::to_string(level.turn);
    return;
  }
  if (level.counter != nullptr) level.counter->kind = Symbol::Kind::Expired;
  if (bars_ && bars_->depth == levels_.size()) {
    context_.reporter.add(base::Error{"bad-pair", bars_->span, "the macro has no instruction to pair"});
    bars_.reset();
  }
  // A survey keeps no span, so a runaway macro need not fill memory with its calls.
  const bool expanded = level.kind == Level::Kind::File || level.kind == Level::Kind::Macro;
  if (context_.surveying() && expanded && level.expansion >= 0) {
    context_.program.source.expansions.resize(level.expansion);
  }
  --depths_[level.kind];
  levels_.pop_back();
}

void MacroExpander::enter(Level level, base::Span span) {
  using enum Level::Kind;
  // The statement index bounds the depth of `.if` in any one file or macro.
  if (depths_[level.kind] == max_nesting && level.kind != Branch) {
    base::fail(base::limit_error, span, "{} nested more than {} deep",
               level.kind == File     ? "includes are"
               : level.kind == Repeat ? ".rept is"
                                      : "macros are",
               max_nesting);
  }
  ++depths_[level.kind];
  if (has_own_labels(level)) context_.labels.enter_scope();
  levels_.push_back(std::move(level));
}

int MacroExpander::add_expansion(base::Expansion expansion) {
  auto& expansions = context_.program.source.expansions;
  expansions.push_back(std::move(expansion));
  return static_cast<int>(expansions.size()) - 1;
}

MacroExpander::EntryRange MacroExpander::block_body(const Operands& operands) const {
  if (!block_) reject_hidden_block_word(operands);
  const EntryRange& around = levels_.back().range;
  return {around.index, *block_ + 1, around.index->entries()[*block_].partner, around.substitutions};
}

void MacroExpander::include(Operands& operands) {
  const Node& file = operands.next("a file name");
  operands.finish();
  const StatementIndex& index =
      context_.files.include(operands.string(file, "a file name"), operands.span(file));
  const int expansion = add_expansion({operands.span(), "in the file included here"});
  enter({Level::Kind::File, {&index, 0, static_cast<std::uint32_t>(index.entries().size())}, expansion},
        operands.span());
}

void MacroExpander::define_macro(Operands& operands) {
  Macro macro{block_body(operands), {}};
  const std::vector<const Node*> words = macro_words(operands.all());
  const Node& name = words.empty() ? operands.next("a name") : *words[0];
  Symbol& symbol = context_.symbols.declare(operands.name(name, "a name"), operands.span(name));
  operands.finish();
  if (words.size() > 1 + max_macro_parameters) {
    base::fail(base::limit_error, operands.span(name), "the macro has more than {} parameters",
               max_macro_parameters);
  }
  for (const Node* word : std::span(words).subspan(1)) {
    if (std::ranges::count(macro.parameters, operands.name(*word, "a parameter's name")) != 0) {
      base::fail("duplicate-name", operands.span(*word), "the macro already has a parameter {}",
                 base::quote(word->text));
    }
    macro.parameters.emplace_back(word->text);
  }
  macro.note = fmt::format("in the macro {}, called here", base::quote(name.text));
  symbol.kind = Symbol::Kind::Macro;
  symbol.index = static_cast<std::uint32_t>(macros_.size());
  macros_.push_back(std::move(macro));
}

bool MacroExpander::is_macro(std::string_view word) const {
  const Symbol* symbol = macros_.empty() ? nullptr : context_.symbols.find(word);
  return symbol != nullptr && symbol->kind == Symbol::Kind::Macro;
}

void MacroExpander::call_macro(const Line& line, const Head& head) {
  if (!head.predicate.empty()) {
    base::fail("syntax", line.span(head.word), "a macro's call takes no predicate");
  }
  const Symbol* symbol = context_.symbols.find(head.word);
  const Macro& macro = macros_[symbol->index];
  const base::Span span = line.span(head.word);
  const std::vector<std::string_view> arguments = split_at_commas(head.rest);
  if (arguments.size() != macro.parameters.size()) {
    throw base::Error{"macro-arguments",
                      span,
                      fmt::format("the macro {} takes {}, but is given {}", base::quote(head.word),
                                  base::counted(std::ssize(macro.parameters), "argument"), arguments.size()),
                      {{"it is defined here", symbol->span}}};
  }
  EntryRange body = macro.body;
  if (!arguments.empty()) {
    Substitutions substitutions{.outer = body.substitutions};
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      substitutions.items.push_back({macro.parameters[i], std::string(arguments[i])});
    }
    body.substitutions = std::make_shared<const Substitutions>(std::move(substitutions));
  }
  const int expansion =
      add_expansion({span, macro.note, std::string(head.word), std::string(base::trimmed(line.text()))});
  enter({Level::Kind::Macro, std::move(body), expansion}, span);
  if (!head.bars.empty() && !bars_) bars_ = Bars{line.span(head.bars), levels_.size()};
}

void MacroExpander::repeat(Operands& operands) {
  Level level{Level::Kind::Repeat, block_body(operands), levels_.back().expansion};
  const Node& turns = operands.next("a count");
  const Node* name = operands.has_next() ? &operands.next("a name") : nullptr;
  operands.finish();
  level.turns = operands.number(turns, {0, std::numeric_limits<std::int64_t>::max()}, "the count");
  if (level.turns > max_turns - turns_) {
    base::fail(base::limit_error, operands.span(turns), "the source has more than a million turns of .rept");
  }
  turns_ += level.turns;
  if (level.turns > 0) check_room(level, operands.span(turns));
  if (name != nullptr) {
    level.counter = &context_.symbols.declare(operands.name(*name, "a name"), operands.span(*name));
    level.counter->kind = level.turns == 0 ? Symbol::Kind::Expired : Symbol::Kind::Counter;
    level.counter_text = std::make_shared<Substitutions>(
        Substitutions{{{std::string(name->text), "0"}}, level.range.substitutions});
    level.range.substitutions = level.counter_text;
  }
  if (level.turns > 0) enter(std::move(level), operands.span());
}

void MacroExpander::branch(Operands& operands) {
  EntryRange body = block_body(operands);
  const Node& condition = operands.next("a condition");
  operands.finish();
  if (operands.number(condition) == 0) {
    const std::uint32_t end = body.index->entries()[body.end].partner;
    if (end == 0) return;
    body.first = body.end + 1;
    body.end = end;
  }
  enter({Level::Kind::Branch, std::move(body), levels_.back().expansion}, operands.span());
}

}  // namespace vcop::assembler

#include "asm/statements/steps.hpp"

#include <algorithm>

#include "asm/statements/transfers.hpp"
#include "base/words.hpp"

namespace vcop::assembler {
namespace {

base::Warning read_warning(std::string_view name, base::Span span) {
  for (const base::WarningInfo& warning : base::warnings()) {
    if (base::same_word(warning.name, name)) return warning.id;
  }
  const std::vector<std::string> names = base::names_in(base::warnings(), &base::WarningInfo::name);
  throw base::Error{
      "unknown-warning",
      span,
      name.empty() ? ".allow needs the name of a warning"
                   : fmt::format("{} is not a warning{}", base::quote(name), base::suggestion(name, names)),
      {{"the warnings are " + base::listed(names)}}};
}

}  // namespace

void Steps::read_label(std::string_view name, base::Span span) {
  if (context_.surveying()) return;
  check_no_label();
  context_.reporter.attempt([&] {
    label_ = {std::string(name), &context_.symbols.declare(name, span)};
    label_.symbol->kind = Symbol::Kind::Label;
  });
}

void Steps::check_no_label() {
  if (label_.symbol == nullptr) return;
  const Label label = std::exchange(label_, {});
  label.symbol->kind = Symbol::Kind::Broken;
  context_.reporter.add(base::Error{
      "label", label.symbol->span,
      fmt::format("only a VLOOP can have a label, and none follows {}", base::quote(label.name))});
}

/// A warning's name has hyphens, so the grammar would take it for a subtraction.
void Steps::read_allow(const Line& line, const Head& head) {
  for (std::string_view rest = head.rest;;) {
    const std::size_t comma = rest.find(',');
    const std::string_view name = base::trimmed(rest.substr(0, comma));
    allowed_.insert(read_warning(name, line.span(name.empty() ? head.word : name)));
    if (comma == std::string_view::npos) return;
    rest.remove_prefix(comma + 1);
  }
}

base::WarningSet Steps::take_allowed() { return std::exchange(allowed_, {}); }

template <class Step>
void Steps::add_here(Step step) {
  if (tiles_.block() != nullptr) {
    tiles_.add(std::move(step));
  } else {
    context_.program.steps.emplace_back(std::move(step));
  }
}

void Steps::open_command(base::Span span) {
  close_command();
  Label label = std::exchange(label_, {});
  if (label.symbol != nullptr)
    label.symbol->index = static_cast<std::uint32_t>(context_.unlinked.commands.size());
  commands_.open(span, std::move(label.name));
}

void Steps::close_command() {
  std::optional<WrittenCommand> written = commands_.close();
  if (!written || context_.surveying()) return;
  context_.unlinked.commands.push_back(std::move(written->draft));
  add_here(std::move(written->command));
}

void Steps::read_transfer(Operands& operands, isa::Transfer::Direction direction) {
  isa::Transfer transfer = assembler::read_transfer(operands, direction, tiles_.block(), context_);
  transfer.allowed = take_allowed();
  add_here(std::move(transfer));
}

void Steps::check_outside_tiles(const Operands& operands) const {
  if (tiles_.block() == nullptr) return;
  const std::string_view word = operands.head().word;
  throw base::Error{
      "misplaced",
      operands.span(word),
      fmt::format("{} cannot stand inside .tiles, which holds only FETCH, commands and DRAIN", word),
      {{"the block starts here", tiles_.block()->span}}};
}

void Steps::add(isa::Step step, const Operands& operands) {
  check_outside_tiles(operands);
  const base::WarningSet allowed = take_allowed();
  if (auto* dma = std::get_if<isa::Dma>(&step)) dma->allowed = allowed;
  context_.program.steps.push_back(std::move(step));
}

void Steps::open_tiles(Operands& operands) {
  commands_.check_no_repeat();
  if (!context_.reporter.attempt([&] { check_outside_tiles(operands); })) close_tiles();
  tiles_.open(operands);
}

void Steps::end_tiles(Operands& operands) {
  commands_.check_no_repeat();
  if (tiles_.block() == nullptr) {
    if (context_.reporter.failed()) throw base::FollowOn{};
    base::fail("unmatched-block", operands.span(), "this .endtiles has no .tiles");
  }
  close_tiles();
  operands.finish();
}

void Steps::close_tiles() {
  isa::TileBlock block = tiles_.close();
  if (!context_.surveying()) context_.program.steps.emplace_back(std::move(block));
}

void Steps::resolve(link::LabelUse& use) {
  const Symbol& symbol = context_.symbols.get(use.label, use.span, {Symbol::Kind::Label});
  if (symbol.kind != Symbol::Kind::Label) {
    base::fail("label", use.span, "{} is {}, and not the label of a command", base::quote(use.label),
               describe(symbol.kind));
  }
  use.command = symbol.index;
  use.definition = symbol.span;
}

void Steps::finish() {
  close_command();
  check_no_label();
  commands_.check_no_repeat();
  if (const isa::TileBlock* block = tiles_.block()) {
    if (!context_.symbols.lost_lines()) {
      context_.reporter.add(base::Error{"unmatched-block", block->span, "this .tiles has no .endtiles"});
    }
    close_tiles();
  }
  for (link::LabelUse& use : context_.unlinked.label_uses) context_.reporter.attempt([&] { resolve(use); });
}

}  // namespace vcop::assembler

#include "asm/statements/steps.hpp"

#include "asm/statements/constants.hpp"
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
    const std::string text(name);
    if (!context_.labels.may_repeat(text)) context_.symbols.declare(name, span).kind = Symbol::Kind::Label;
    label_ = {text, span};
  });
}

void Steps::check_no_label() {
  if (!label_) return;
  const Label label = *std::exchange(label_, std::nullopt);
  context_.symbols.find(label.name)->kind = Symbol::Kind::Broken;
  context_.reporter.add(base::Error{
      "label", label.span,
      fmt::format("only a VLOOP or a CALL can have a label, and none follows {}", base::quote(label.name))});
}

/// A warning's name has hyphens, so the grammar would take it for a subtraction.
void Steps::read_allow(const Line& line, const Head& head) {
  for (std::string_view rest = head.rest;;) {
    const std::size_t comma = rest.find(',');
    const std::string_view name = base::trimmed(rest.substr(0, comma));
    context_.allowed.insert(read_warning(name, line.span(name.empty() ? head.word : name)));
    if (comma == std::string_view::npos) return;
    rest.remove_prefix(comma + 1);
  }
}

base::WarningSet Steps::take_allowed() { return std::exchange(context_.allowed, {}); }

template <class Step>
void Steps::add_here(Step step) {
  if (tiles_.block() != nullptr) {
    tiles_.add(std::move(step));
  } else {
    context_.program.steps.emplace_back(std::move(step));
  }
}

/// The name of the label that waits, which now stands for the next command.
std::string Steps::take_label() {
  if (!label_) return {};
  Label label = *std::exchange(label_, std::nullopt);
  context_.labels.define(label.name, context_.unlinked.commands.size(), label.span);
  return std::move(label.name);
}

void Steps::open_command(base::Span span) {
  close_command();
  commands_.open(span, take_label());
}

void Steps::close_command() {
  std::optional<link::PendingCommand> written = commands_.close();
  if (!written || context_.surveying()) return;
  context_.unlinked.commands.push_back(std::move(written->unlinked));
  add_here(std::move(written->command));
}

void Steps::read_loop(Operands& operands) {
  commands_.read_loop(operands, tiles_.block(), context_.allowed);
  take_allowed();
}

void Steps::read_call(Operands& operands, Kernels& kernels) {
  commands_.check_no_repeat();
  // A call that fails, or has no commands, leaves its label standing for nothing.
  const std::optional<Label> label = std::exchange(label_, std::nullopt);
  std::vector<link::PendingCommand> commands = kernels.read_call(operands);
  if (commands.empty() && label) base::fail("label", label->span, "the kernel has no command to label");
  label_ = label;
  const base::WarningSet allowed = take_allowed();
  for (auto& [command, unlinked] : commands) {
    command.label = take_label();
    command.allowed.bits |= allowed.bits;
    for (isa::Statement& statement : command.body) statement.allowed.bits |= allowed.bits;
    commands_.reserve_blocks(command);
    context_.unlinked.commands.push_back(std::move(unlinked));
    add_here(std::move(command));
  }
}

/// An assertion that reads a frame is for the scalar core, which checks it before the open command, or before
/// each tile.
void Steps::read_assertion(Operands& operands) {
  if (std::optional<isa::Assertion> late = check_assertion(operands, tiles_.block(), context_)) {
    add_here(std::move(*late));
  }
}

void Steps::add(isa::Transfer transfer) {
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

void Steps::resolve(std::size_t number, link::LabelUse& use) {
  const Symbol& symbol = context_.symbols.get(use.label, use.span, {Symbol::Kind::Label});
  if (symbol.kind != Symbol::Kind::Label) {
    base::fail("label", use.span, "{} is {}, and not the label of a command", base::quote(use.label),
               describe(symbol.kind));
  }
  context_.labels.resolve(number, use);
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
  for (std::size_t n = 0; n < context_.unlinked.label_uses.size(); ++n) {
    context_.reporter.attempt([&] { resolve(n, context_.unlinked.label_uses[n]); });
  }
}

}  // namespace vcop::assembler

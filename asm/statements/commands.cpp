#include "asm/statements/commands.hpp"

#include <algorithm>

#include "asm/statements/instructions.hpp"
#include "base/words.hpp"
#include "isa/issue.hpp"
#include "isa/legality.hpp"

namespace vcop::assembler {
namespace {

constexpr std::int64_t max_trips = 65536;

/// None if the key is left out, or has the word that stands for the right value.
std::optional<link::Claim> read_claim(const Operands& operands, const Node* node, std::string_view right) {
  if (node == nullptr || is_word(*node, right)) return std::nullopt;
  return link::Claim{operands.number(*node), operands.span(*node)};
}

bool is_paired(const isa::Statement& statement) {
  const auto* operation = std::get_if<isa::Operation>(&statement.instruction);
  return operation != nullptr && operation->paired;
}

/// Whether VHLD and VHST have one base is known only once the parameters are, and is checked then.
isa::Command without_bases(isa::Command command) {
  for (isa::Statement& statement : command.body) {
    if (auto* load = std::get_if<isa::HistLoad>(&statement.instruction)) load->base = {};
    if (auto* store = std::get_if<isa::HistStore>(&statement.instruction)) store->base = {};
  }
  return command;
}

}  // namespace

void CommandReader::read_repeat(Operands& operands) {
  static const std::vector<std::string> controls{"RPT_END"};
  check_no_repeat();
  context_.repeating = true;
  repeat_ = operands.span();
  const Node& count = operands.next("a count");
  operands.keyword(operands.next("RPT_END"), "a control register", controls);
  const Node* runs = operands.option("RUNS");
  operands.finish();
  runs_ =
      1 + static_cast<int>(operands.number(count, {0, isa::max_runs - 1}, "the number of the last repeat"));
  if (runs != nullptr && !context_.surveying()) {
    late_runs_ = operands.value(*runs, {isa::on_tile | isa::on_data | isa::on_scratch})
                     .within({0, runs_}, "the number of runs", operands.span(*runs));
  }
}

void CommandReader::check_no_repeat() {
  if (!repeat_) return;
  runs_ = 1;
  late_runs_.reset();
  context_.repeating = false;
  context_.symbols.expire(isa::on_repeat);
  context_.reporter.add(
      base::Error{"misplaced", *std::exchange(repeat_, std::nullopt), "this VCTRL has no command to repeat"});
}

void CommandReader::open(base::Span span, std::string label) {
  open_ = {{.label = std::move(label), .runs = std::exchange(runs_, 1), .span = span}, {.broken = true}};
  repeat_.reset();
  fragment_ = 0;
  open_->unlinked.runs = std::exchange(late_runs_, std::nullopt);
  reserve_blocks(open_->command);
}

void CommandReader::reserve_blocks(const isa::Command& command) {
  least_block_bytes_ += command.block_address(command.runs);
  if (const std::int64_t room = isa::info(isa::Region::Wbuf).size; least_block_bytes_ > room) {
    base::fail(
        base::limit_error, command.span,
        "the commands and repeats so far need at least {} bytes of parameter blocks, and the largest memory "
        "has {}",
        least_block_bytes_, room);
  }
}

void CommandReader::read_loop(Operands& operands, const isa::TileBlock* block, base::WarningSet allowed) {
  using enum isa::CommandKind;
  auto& [command, unlinked] = *open_;
  command.span = operands.span();
  command.allowed = allowed;
  command.kind =
      read_choice(operands, operands.next("a kind"), "a kind of command", std::array{Comp, Tlu, Hist});
  for (int loop = 0; loop < isa::loop_count; ++loop) {
    if (const Node* node = operands.option(link::loop_names[loop])) {
      read_trips(operands, *node, loop, block != nullptr);
    }
  }
  unlinked.length = read_claim(operands, operands.option("CL#"), "cmd_len");
  unlinked.words = read_claim(operands, operands.option("PL#"), "param_len");
  operands.finish();
  unlinked.broken = false;
}

void CommandReader::read_trips(const Operands& operands, const Node& node, int loop, bool in_tiles) {
  link::UnlinkedCommand& unlinked = open_->unlinked;
  const base::Span span = operands.span(node);
  const isa::Formula trips = operands.count(node, {isa::on_anything & ~isa::on_label});
  if (in_tiles) unlinked.skip = either(unlinked.skip, equal(trips, 0));
  unlinked.set(isa::first_block_parameter + loop, trips.within({1, max_trips}, "the trip count", span) - 1,
               span);
}

link::PendingCommand& CommandReader::current(const Operands& operands) {
  if (open_) return *open_;
  // The lines that follow go into this broken command, and are not reported too.
  open(operands.span(), {});
  const std::string_view word = operands.head().word;
  throw base::Error{"misplaced",
                    operands.span(word),
                    fmt::format("{} must be inside a command", word),
                    {{"a command runs from its VLOOP to the next VLOOP, VCTRL, transfer or other step"}}};
}

void CommandReader::read_instruction(const Mnemonic& mnemonic, Operands& operands, base::WarningSet allowed) {
  auto& [command, unlinked] = current(operands);
  // One more than any command can hold is enough for check_body() to refuse.
  if (command.body.size() > isa::max_body) return;
  assembler::read_instruction(mnemonic, operands, command, unlinked, context_);
  command.body.back().allowed = allowed;
}

void CommandReader::read_parameter(Operands& operands, int width) {
  link::UnlinkedCommand& unlinked = current(operands).unlinked;
  const Node& target = operands.next("a parameter");
  const std::optional<isa::PReg> p = operands.parameter(target);
  if (!p) operands.reject(target, "a parameter, P2 to P63");
  const base::Span span = operands.span(target);
  if (p->number < isa::first_block_parameter) {
    base::fail("bad-register", span, "P{0} is always {0}; a block holds P2 to P63", p->number);
  }
  if (width == 2 && !p->is_even()) {
    base::fail("odd-parameter", span, "a 32-bit value needs an even parameter, not P{}", p->number);
  }
  const Node& node = operands.assigned("a value");
  operands.finish();
  const std::int64_t count = std::int64_t{1} << 16 * width;
  const isa::Formula value =
      operands.value(node, {isa::on_anything})
          .within({-count / 2, count - 1}, width == 1 ? "the 16-bit value" : "the 32-bit value",
                  operands.span(node));
  for (int half = 0; half < width; ++half) unlinked.set(p->number + half, value >> 16 * half & 0xFFFF, span);
}

void CommandReader::read_nopair(Operands& operands) {
  current(operands).unlinked.pairs = false;
  operands.finish();
}

void CommandReader::read_continues(Operands& operands) {
  current(operands).command.continues_call = true;
  operands.finish();
}

void CommandReader::spoil() {
  if (open_) open_->unlinked.broken = true;
}

void CommandReader::end_fragment() {
  if (!open_) return;
  const std::span<const isa::Statement> body = open_->command.body;
  base::Diagnostics found;
  isa::check_fragment(body.subspan(std::exchange(fragment_, body.size())), context_.program.source, found);
  for (base::Diagnostic& error : found) context_.reporter.add(std::move(error));
}

void CommandReader::check(const link::PendingCommand& written, base::Diagnostics& found) const {
  const auto& [command, unlinked] = written;
  const base::Source& source = context_.program.source;
  isa::check_body(command.kind == isa::CommandKind::Hist ? without_bases(command) : command, source, found);
  const std::int64_t length = 1 + std::ssize(command.body);
  if (found.empty() && unlinked.length && unlinked.length->value != length) {
    found.push_back(source.diagnose("command-length", base::Severity::Error, unlinked.length->span,
                                    fmt::format("CL# is {}, but the command has {}, VLOOP included",
                                                unlinked.length->value, base::counted(length, "instruction")),
                                    {{"write cmd_len, or leave CL# out"}}));
  }
}

std::optional<link::PendingCommand> CommandReader::close() {
  if (open_ && open_->unlinked.broken) end_fragment();
  std::optional<link::PendingCommand> written = std::exchange(open_, std::nullopt);
  if (!written) return written;
  context_.repeating = false;
  context_.symbols.expire(isa::on_repeat);
  auto& [command, unlinked] = *written;
  for (const link::ParameterUse& use : unlinked.uses) {
    if (use.field == link::ParameterUse::Field::Base) {
      command.body[use.statement].buffer = unlinked.value_of(use).buffer();
    }
  }
  if (unlinked.broken) return written;

  base::Diagnostics found;
  check(*written, found);
  unlinked.broken = !found.empty();
  for (base::Diagnostic& error : found) context_.reporter.add(std::move(error));
  if (!unlinked.broken && unlinked.pairs && std::ranges::none_of(command.body, is_paired)) {
    isa::pair_automatically(command);
  }
  return written;
}

}  // namespace vcop::assembler

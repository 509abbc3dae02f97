#include "profile/advice/equivalence.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <optional>

#include "driver/arrays.hpp"
#include "driver/run.hpp"
#include "isa/table.hpp"

namespace vcop::profile {
namespace {

/// Returns nothing for scratch whose memory a later buffer took, and for a `length:` that is out of range.
std::optional<io::Array> final_contents(const emu::Sequencer& run, const std::string& name) {
  try {
    return driver::read_result(run, driver::find_result(run.program(), name));
  } catch (const base::Error&) {
    return std::nullopt;
  }
}

/// Whether the rows agree in the columns that both have, and the columns that go held nothing.
bool is_repitched_copy(const emu::Machine& machine, const isa::Buffer& buffer, const io::Array& before,
                       const io::Array& after, const Padding& padding) {
  if (before.size() * padding.new_columns != after.size() * padding.columns) return false;
  for (std::int64_t index = 0; index < std::ssize(before); ++index) {
    const std::int64_t column = index % padding.columns;
    const bool is_kept =
        column < padding.new_columns
            ? before.get(index) == after.get(index / padding.columns * padding.new_columns + column)
            : machine.marks(buffer)[buffer.offset_of(index)] == 0;
    if (!is_kept) return false;
  }
  return true;
}

/// Whether a buffer has initial contents that no command stores over and no transfer has replaced.
bool is_constant_table(const emu::Sequencer& run, isa::BufferId id) {
  const isa::Program& program = run.program();
  const auto stores_to_it = [&](const isa::Command* command) {
    return std::ranges::any_of(command->body, [&](const isa::Statement& statement) {
      return statement.buffer == id && isa::is_store(statement.instruction);
    });
  };
  const std::vector<std::uint8_t>& initial = program[id].contents;
  const std::vector<std::uint8_t> now = run.machine().contents(program, id);
  for (std::size_t n = 0; n < now.size(); ++n) {
    if (initial.empty() || now[n] != initial[n % initial.size()]) return false;
  }
  return std::ranges::none_of(program.commands(), stores_to_it);
}

/// The bytes of a local buffer that hold a value. Others read as something here, but as anything on silicon.
std::int64_t bytes_set(const emu::Sequencer& run, const std::string& name) {
  const isa::Buffer& buffer = run.program()[*run.program().find_buffer(name)];
  if (!buffer.is_local()) return 0;
  return buffer.bytes() - std::ranges::count(run.machine().marks(buffer), 0);
}

bool is_result_kept(const emu::Sequencer& original, const emu::Sequencer& changed, const Change& change,
                    const isa::Buffer& buffer) {
  const std::optional<io::Array> before = final_contents(original, buffer.name);
  const std::optional<io::Array> after = final_contents(changed, buffer.name);
  if (!before) return true;
  if (before == after) return bytes_set(changed, buffer.name) >= bytes_set(original, buffer.name);
  if (!after) return false;

  const auto padding = std::ranges::find(change.paddings, buffer.name, &Padding::buffer);
  if (padding != change.paddings.end() &&
      is_repitched_copy(original.machine(), buffer, *before, *after, *padding)) {
    return true;
  }
  if (!change.resizes || !buffer.is_local()) return false;
  const auto is_table_in = [&](const emu::Sequencer& run) {
    return is_constant_table(run, *run.program().find_buffer(buffer.name));
  };
  const bool is_resized_tile = before->shape() != after->shape() && bytes_set(original, buffer.name) == 0;
  return !buffer.output && (is_resized_tile || (is_table_in(original) && is_table_in(changed)));
}

/// Value numbering: two registers get one number if the same operations made them from the same registers.
class ValueNumbering {
 public:
  using Registers = std::array<std::int64_t, isa::vector_count>;

  /// The values that a command's operations leave.
  Registers after(const isa::Command& command) {
    const isa::Parameters parameters = command.initial_parameters();
    Registers values;
    std::iota(values.begin(), values.end(), -isa::vector_count);
    for (const isa::Statement& statement : command.body) {
      const auto* operation = std::get_if<isa::Operation>(&statement.instruction);
      if (operation == nullptr) continue;
      const std::array<isa::Role, 3>& roles = isa::info(operation->opcode).roles;
      std::vector<std::int64_t> expression{static_cast<int>(operation->opcode),
                                           static_cast<int>(operation->when), parameters[operation->scale]};
      for (std::size_t n = 0; n < roles.size(); ++n) {
        if (isa::reads(roles[n])) expression.push_back(values[operation->operands[n].number]);
      }
      for (std::size_t n = 0; n < roles.size(); ++n) {
        expression.push_back(0);  // tells an operation's results apart
        if (!isa::writes(roles[n])) continue;
        values[operation->operands[n].number] =
            numbers_.try_emplace(expression, std::ssize(numbers_)).first->second;
      }
    }
    return values;
  }

 private:
  std::map<std::vector<std::int64_t>, std::int64_t> numbers_;
};

}  // namespace

bool has_same_results(const emu::Sequencer& original, const emu::Sequencer& changed, const Change& change) {
  return std::ranges::all_of(original.program().buffers, [&](const isa::Buffer& buffer) {
    return is_result_kept(original, changed, change, buffer);
  });
}

bool has_same_outputs(const emu::Sequencer& original, const emu::Sequencer& changed) {
  return std::ranges::all_of(original.program().buffers, [&](const isa::Buffer& buffer) {
    return !buffer.output || final_contents(original, buffer.name) == final_contents(changed, buffer.name);
  });
}

bool has_same_dataflow(const isa::Program& original, const isa::Program& changed) {
  ValueNumbering numbering;
  const auto dataflow_of = [&](const isa::Program& program) {
    std::vector<ValueNumbering::Registers> commands;
    for (const isa::Command* command : program.commands()) commands.push_back(numbering.after(*command));
    // Folding, which may come with an order, turns neighbours that are alike into one command.
    commands.erase(std::unique(commands.begin(), commands.end()), commands.end());
    return commands;
  };
  return dataflow_of(original) == dataflow_of(changed);
}

}  // namespace vcop::profile

#include "isa/command.hpp"

#include <algorithm>

namespace vcop::isa {

Parameters Command::initial_parameters(int run, std::size_t tile) const {
  const std::size_t size = block_size();
  const std::size_t first = run * size;
  Parameters result = Parameters::from_block(std::span(parameters).subspan(first, size));
  for (const Column& column : columns) {
    if (column.slot >= first && column.slot < first + size && tile < column.values.size()) {
      result.values[first_block_parameter + column.slot - first] =
          static_cast<std::uint16_t>(column.values[tile]);
    }
  }
  return result;
}

bool Command::can_exit_early() const {
  return std::ranges::any_of(body, [](const Statement& statement) {
    const auto* operation = std::get_if<Operation>(&statement.instruction);
    return operation != nullptr && operation->opcode == Opcode::ExitNz;
  });
}

Increments increments(const Command& command, const Parameters& parameters) {
  Increments result{};
  for (const Statement& statement : command.body) {
    const auto* agen = std::get_if<Agen>(&statement.instruction);
    if (agen == nullptr) continue;
    for (int loop = 0; loop < loop_count; ++loop) {
      result[agen->target.number][loop] = static_cast<std::int16_t>(parameters[agen->increments[loop]]);
    }
  }
  return result;
}

}  // namespace vcop::isa

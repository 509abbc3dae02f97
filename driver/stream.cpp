#include "driver/stream.hpp"

#include <utility>

#include "driver/arrays.hpp"

namespace vcop::driver {

bool is_state(const isa::Program& program, std::string_view name) {
  const std::optional<isa::BufferId> id = program.find_buffer(name);
  return id && program[program.storage_of(*id)].state;
}

Run Stream::after(const Run& previous, Inputs item) const {
  Run run = start_.copy();
  const isa::Program& program = run.program();
  run.sequencer().carry_state(previous.sequencer());
  for (auto& [name, data] : item) {
    const isa::BufferId id = find_buffer(program, name);
    run.sequencer().supply(id, to_contents(std::move(data), program[id]));
  }
  return run;
}

}  // namespace vcop::driver

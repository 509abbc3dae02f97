#include "driver/stream.hpp"

#include <algorithm>
#include <utility>

#include "driver/arrays.hpp"

namespace vcop::driver {
namespace {

void supply_item(Run& run, Inputs item) {
  for (auto& [name, data] : item) {
    const isa::BufferId id = find_buffer(run.program(), name);
    run.sequencer().supply(id, to_contents(std::move(data), run.program()[id]));
  }
}

}  // namespace

bool is_state(const isa::Program& program, std::string_view name) {
  const std::optional<isa::BufferId> id = program.find_buffer(name);
  return id && program[program.storage_of(*id)].state;
}

bool has_state(const isa::Program& program) {
  return std::ranges::any_of(program.buffers, &isa::Buffer::state);
}

Stream Stream::for_one_thread() const {
  Stream own(start_);
  own.start_.sequencer().keep_to_one_thread();
  return own;
}

Run Stream::start(Inputs item) const {
  Run run = start_.copy();
  supply_item(run, std::move(item));
  return run;
}

Run Stream::after(const Run& previous, Inputs item) const {
  // State comes first, since an item of the libraries may supply it afresh.
  Run run = start_.copy();
  run.sequencer().carry_state(previous.sequencer());
  supply_item(run, std::move(item));
  return run;
}

}  // namespace vcop::driver

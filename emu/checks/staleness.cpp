#include "emu/checks/staleness.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/words.hpp"
#include "emu/timing/access_timer.hpp"
#include "emu/used_lanes.hpp"

namespace vcop::emu {

void Staleness::Waiting::add_to(std::span<Lag> lags, isa::Address first) const {
  const isa::Address end = std::min(address + size, first + std::ssize(lags));
  for (isa::Address byte = std::max(address, first); byte < end; ++byte) {
    Lag& lag = lags[byte - first];
    lag = {statement, iteration, lag.statement != nullptr ? lag.seen : old[byte - address]};
  }
}

void Staleness::storing(const Context& context, const Access& access) {
  const Memory& memory = context.machine.memory;
  for (int element = 0; element < Access::max_elements; ++element) {
    for (int byte = 0; access.is_enabled(element) && byte < base::size_of(access.type); ++byte) {
      const PhysicalAddress physical = *memory.locate(access.addresses[element] + byte);
      overwritten_[element][byte] = memory.marks()[physical] != 0 ? OldByte{memory.bytes()[physical]} : unset;
    }
  }
}

void Staleness::stored(const Context& context, const isa::Statement& statement, const Access& access) {
  const Pipeline& pipeline = context.timer->pipeline();
  const PerPort<std::int64_t>& issued = pipeline.issued();
  const auto* store = std::get_if<isa::Store>(&statement.instruction);
  const bool lane_by_lane = store != nullptr && store->distribution == isa::StoreDistribution::Sdda;
  const auto only_port = static_cast<int>(std::ranges::mismatch(issued, issued_).in1 - issued.begin());
  const int size = base::size_of(access.type);

  for (int element = 0; element < Access::max_elements; ++element) {
    if (!access.is_enabled(element)) continue;
    Waiting made{access.addresses[element], size, overwritten_[element], &statement, context.run.iterations};
    for (std::size_t n = 0; n < copies_.size(); ++n) {
      const LoadBuffer& buffer = pipeline.load_buffers()[n];
      if (buffer.filled) made.add_to(copies_[n], buffer.first);
    }
    if (store == nullptr) continue;  // a histogram's bins bypass the store buffer
    made.port = lane_by_lane ? port_at(made.address) : only_port;
    made.turn = lane_by_lane ? ++issued_[made.port] : issued[made.port];
    waiting_.push_back(made);
  }
  issued_ = issued;
}

void Staleness::loaded(const Context& context, const isa::Statement& statement, const Access& access) {
  const isa::Command& command = *context.run.command;
  const auto place = static_cast<std::size_t>(&statement - command.body.data());
  const LoadBuffer& buffer = context.timer->load_buffer(place);
  auto& copy = copies_[place - first_load(command)];
  if (buffer.filled && !buffer.hit) {
    copy = {};
    for (const Waiting& store : waiting_) store.add_to(copy, buffer.first);
  }

  const Memory& memory = context.machine.memory;
  for (int element = 0, used = used_elements(command, statement); element < used; ++element) {
    if (!access.is_enabled(element)) continue;
    const isa::Address address = access.addresses[element];
    for (isa::Address byte = address; byte < address + base::size_of(access.type); ++byte) {
      const Lag lag = buffer.holds(byte, 1) ? copy[byte - buffer.first] : lag_of_memory(byte);
      if (lag.statement != nullptr && lag.seen != memory.bytes()[*memory.locate(byte)]) {
        return report(context, statement, element, byte, lag);
      }
    }
  }
}

void Staleness::end_iteration(const Context& context) {
  const PerPort<std::int64_t> written = context.timer->pipeline().written();
  std::erase_if(waiting_, [&](const Waiting& store) { return store.turn <= written[store.port]; });
}

Staleness::Lag Staleness::lag_of_memory(isa::Address address) const {
  Lag lag;
  for (const Waiting& store : waiting_) store.add_to({&lag, 1}, address);
  return lag;
}

void Staleness::report(const Context& context, const isa::Statement& statement, int element,
                       isa::Address address, const Lag& lag) const {
  if (!context.log.wants(statement, base::Warning::StaleRead)) return;
  const auto age = static_cast<std::int64_t>(context.run.iterations - lag.iteration);
  const bool in_store_buffer = lag_of_memory(address).statement != nullptr;
  context.warn(statement, base::Warning::StaleRead,
               fmt::format("this load needs what line {} stored {} ago, but {}", lag.statement->span.line,
                           base::counted(age, "iteration"),
                           in_store_buffer ? "silicon has not yet written that to memory"
                                           : "on silicon its load buffer holds an older copy"),
               {.lane = element % isa::lane_count,
                .address = address,
                .hint = "carry the value in a register, or read it in a later command"});
}

}  // namespace vcop::emu

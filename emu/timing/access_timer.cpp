#include "emu/timing/access_timer.hpp"

#include <bit>

namespace vcop::emu {
namespace {

/// Whether the elements of an EXP run round the end of their ring.
bool wraps_round(const Access& access) {
  const int last = std::bit_width(access.enabled) - 1;
  return last >= 0 && access.addresses[last] < access.start;
}

}  // namespace

AccessTimer::AccessTimer(const CommandRun& run)
    : command_(run.command),
      first_load_(first_load(*command_)),
      pipeline_(operation_cycles(*command_, run.parameters)) {
  for (std::size_t place = first_load_; place < command_->body.size(); ++place) {
    if (const auto* found = std::get_if<isa::Store>(&command_->body[place].instruction)) {
      idle_ports_[place] = port_at(isa::Base::decode(run.parameters.pair(found->base)).address);
    }
  }
}

void AccessTimer::access(std::size_t statement, const Access& access) {
  const isa::Instruction& instruction = command_->body[statement].instruction;
  if (std::holds_alternative<isa::Load>(instruction)) {
    pipeline_.load(statement - first_load_, access.start, access.span);
  } else if (const auto* found = std::get_if<isa::Store>(&instruction)) {
    store(*found, statement, access);
  } else if (std::holds_alternative<isa::TableLoad>(instruction)) {
    pipeline_.read(port_at(access.addresses[0]), 1);
  } else if (std::holds_alternative<isa::HistLoad>(instruction)) {
    pipeline_.read(port_at(access.addresses[0]), 2);  // VHST's access counts as a load too
  } else if (std::holds_alternative<isa::ExpandLoad>(instruction)) {
    pipeline_.load(statement - first_load_, access.start, access.span, wraps_round(access));
  }
}

void AccessTimer::store(const isa::Store& instruction, std::size_t statement, const Access& access) {
  const auto enabled = static_cast<isa::LaneMask>(access.enabled);
  const int idle_port = idle_ports_[statement];
  if (instruction.distribution == isa::StoreDistribution::Sdda) {
    pipeline_.scatter_in_turn(enabled, access.addresses.data(), idle_port);
  } else if (instruction.distribution == isa::StoreDistribution::Pdda) {
    pipeline_.scatter_at_once(enabled, access.addresses.data(), idle_port);
  } else if (instruction.distribution == isa::StoreDistribution::Collat && enabled == 0) {
    pipeline_.write(idle_port, 1);
  } else {
    pipeline_.write(port_at(access.start), accesses_for(access.start, access.span));
  }
}

Beats AccessTimer::finish() {
  pipeline_.drain();
  return pipeline_.totals();
}

}  // namespace vcop::emu

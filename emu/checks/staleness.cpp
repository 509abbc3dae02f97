#include "emu/checks/staleness.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "emu/timing/access_timer.hpp"

namespace vcop::emu {
namespace {

template <class Copy, class Writer>
void mark_bytes(Copy& copy, isa::Address first, isa::Address address, int size, Writer writer) {
  const isa::Address end = std::min(address + size, first + isa::line_bytes);
  for (isa::Address byte = std::max(address, first); byte < end; ++byte) copy[byte - first] = writer;
}

}  // namespace

void Staleness::stored(const Context& context, const isa::Statement& statement, const Access& access) {
  const Pipeline& pipeline = context.timer->pipeline();
  const PerPort<std::int64_t>& issued = pipeline.issued();
  const auto* store = std::get_if<isa::Store>(&statement.instruction);
  const bool lane_by_lane = store != nullptr && store->distribution == isa::StoreDistribution::Sdda;
  const auto only_port = static_cast<int>(std::ranges::mismatch(issued, issued_).in1 - issued.begin());
  const Writer writer{&statement, context.run.iterations};
  const int size = base::size_of(access.type);

  for (int element = 0; element < Access::max_elements; ++element) {
    if (!access.is_enabled(element)) continue;
    const isa::Address address = access.addresses[element];
    for (std::size_t n = 0; n < copies_.size(); ++n) {
      const LoadBuffer& buffer = pipeline.load_buffers()[n];
      if (buffer.filled) mark_bytes(copies_[n], buffer.first, address, size, writer);
    }
    if (store == nullptr) continue;  // a histogram's bins bypass the store buffer
    const int port = lane_by_lane ? port_at(address) : only_port;
    waiting_.push_back({address, size, port, lane_by_lane ? ++issued_[port] : issued[port], writer});
  }
  issued_ = issued;
}

void Staleness::loaded(const Context& context, const isa::Statement& statement, const Access& access) {
  const isa::Command& command = *context.run.command;
  const auto place = static_cast<std::size_t>(&statement - command.body.data());
  const LoadBuffer& buffer = context.timer->load_buffer(place);
  Copy& copy = copies_[place - first_load(command)];
  if (buffer.filled && !buffer.hit) refill(copy, buffer.first);

  for (int element = 0; element < Access::max_elements; ++element) {
    if (!access.is_enabled(element)) continue;
    const isa::Address address = access.addresses[element];
    for (isa::Address byte = address; byte < address + base::size_of(access.type); ++byte) {
      const Writer writer = buffer.holds(byte, 1) ? copy[byte - buffer.first] : waiting_at(byte);
      if (writer.statement != nullptr) return report(context, statement, element, byte, writer);
    }
  }
}

void Staleness::end_iteration(const Context& context) {
  const PerPort<std::int64_t> written = context.timer->pipeline().written();
  std::erase_if(waiting_, [&](const Waiting& store) { return store.turn <= written[store.port]; });
}

Staleness::Writer Staleness::waiting_at(isa::Address address) const {
  Writer latest;
  for (const Waiting& store : waiting_) {
    if (address >= store.address && address < store.address + store.size) latest = store.writer;
  }
  return latest;
}

void Staleness::refill(Copy& copy, isa::Address first) const {
  copy = {};
  for (const Waiting& store : waiting_) mark_bytes(copy, first, store.address, store.size, store.writer);
}

void Staleness::report(const Context& context, const isa::Statement& statement, int element,
                       isa::Address address, Writer writer) const {
  if (!context.log.wants(statement, base::Warning::StaleRead)) return;
  const std::uint64_t age = context.run.iterations - writer.iteration;
  const bool in_store_buffer = waiting_at(address).statement != nullptr;
  context.warn(statement, base::Warning::StaleRead,
               fmt::format("this load needs what line {} stored {} iteration{} ago, but {}",
                           writer.statement->span.line, age, age == 1 ? "" : "s",
                           in_store_buffer ? "silicon has not yet written that to memory"
                                           : "on silicon its load buffer holds an older copy"),
               {.lane = element % isa::lane_count,
                .address = address,
                .hint = "carry the value in a register, or read it in a later command"});
}

}  // namespace vcop::emu

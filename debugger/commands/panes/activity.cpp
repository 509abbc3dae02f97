#include "debugger/commands/panes/activity.hpp"

#include <algorithm>
#include <bit>
#include <memory>

#include <fmt/format.h>

#include "base/words.hpp"

namespace vcop::debugger {
namespace {

std::optional<isa::BufferId> owner_of(const isa::Program& program, const isa::Statement& statement,
                                      isa::Address address) {
  return statement.buffer ? statement.buffer : program.buffer_at(address);
}

std::string summarise_moves(const isa::Program& program, const std::vector<emu::Move>& moves) {
  std::int64_t bytes = 0;
  const isa::Descriptor* copy = nullptr;
  for (const emu::Move& move : moves) {
    bytes += move.descriptor.rows() * move.descriptor.length;
    if (move.descriptor.role != isa::Descriptor::Role::Fill) copy = &move.descriptor;
  }
  return fmt::format("moves {} from {} to {}", base::counted(bytes, "byte"),
                     copy != nullptr ? program[copy->source.buffer].name : "the border",
                     program[moves[0].descriptor.target.buffer].name);
}

}  // namespace

MemoryActivity::MemoryActivity(const Session& session) : view_(session.view()) {
  const State& state = view_.state();
  const isa::Statement* statement = view_.position().statement();
  const bool touches_memory = statement != nullptr ? isa::memory_operand(statement->instruction).has_value()
                                                   : view_.position().command() == nullptr;
  if (touches_memory && view_.is_after()) {
    add_present(state, session.marked_element());
  } else if (touches_memory && !state.ended() && state.has_turn() && !state.waits()) {
    const auto trial = std::make_unique<State>(state);
    trial->step();
    if (!trial->faulted()) add_present(*trial, session.marked_element());
  }

  const auto& accesses = state.accesses();
  for (std::size_t back = 0; state.last_accessor() && back < accesses.size(); ++back) {
    const std::size_t place = (*state.last_accessor() + accesses.size() - back) % accesses.size();
    if (accesses[place]) add(state.run().command->body[place], *accesses[place], past_);
  }
  for (const emu::Move& move : state.moves()) add(move, past_);
}

std::optional<std::int64_t> MemoryActivity::focus_in(isa::BufferId buffer) const {
  const isa::Program& program = view_.program();
  for (const Focus& focus : foci_) {
    if (program.storage_of(focus.buffer) == program.storage_of(buffer)) return focus.index;
  }
  return std::nullopt;
}

Tone MemoryActivity::tone_of(const ByteRange& bytes) const {
  const auto in = [&](const emu::ByteSet& set) {
    return set.intersects(bytes.space, bytes.offset, bytes.length);
  };
  if (!(bytes & marked_).empty()) return Tone::Marked;
  if (in(present_.written)) return Tone::Writing;
  if (in(present_.read)) return Tone::Reading;
  if (in(past_.written)) return Tone::Written;
  return in(past_.read) ? Tone::Read : Tone::Plain;
}

void MemoryActivity::add_present(const State& after, std::optional<int> marked) {
  const isa::Statement* statement = view_.position().statement();
  if (statement == nullptr) {
    // WAIT, SWITCH and VIEW leave the moves of the transfer before them.
    if (after.moves().empty() || after.moves()[0].span != view_.position().span()) return;
    for (const emu::Move& move : after.moves()) add(move, present_);
    summary_ = summarise_moves(view_.program(), after.moves());
    return;
  }
  if (after.last_accessor() != view_.run().next) return;
  access_ = after.accesses()[view_.run().next];
  if (marked && !access_->is_enabled(*marked)) marked.reset();
  if (marked) marked_ = bytes_of(view_.machine(), *access_, *marked);
  add(*statement, *access_, present_);
  summary_ = summarise(*statement, marked);
}

void MemoryActivity::add(const isa::Statement& statement, const emu::Access& access, Marks& marks) {
  for (int element = 0; element < emu::Access::max_elements; ++element) {
    if (!access.is_enabled(element)) continue;
    const ByteRange bytes = bytes_of(view_.machine(), access, element);
    (access.is_store ? marks.written : marks.read).insert(bytes.space, bytes.offset, bytes.length);
  }
  const isa::Address first =
      access.enabled == 0 ? access.start : access.addresses[std::countr_zero(access.enabled)];
  if (const auto buffer = owner_of(view_.program(), statement, first)) {
    add_focus(*buffer, first - view_.program()[*buffer].address, access.is_store);
  }
}

void MemoryActivity::add(const emu::Move& move, Marks& marks) {
  const isa::Descriptor& descriptor = move.descriptor;
  marks.written.insert(emu::Rows::target_of(view_.program(), move));
  add_focus(descriptor.target.buffer, descriptor.target.offset, true);
  if (descriptor.role == isa::Descriptor::Role::Fill) return;
  marks.read.insert(emu::Rows::source_of(view_.program(), move));
  add_focus(descriptor.source.buffer, descriptor.source.offset, false);
}

void MemoryActivity::add_focus(isa::BufferId buffer, std::int64_t offset, bool is_write) {
  const isa::Buffer& holder = view_.program()[buffer];
  const auto index = holder.index_at(std::clamp<std::int64_t>(offset, 0, holder.bytes() - 1));
  foci_.push_back({buffer, index.value_or(0), is_write});
}

std::string MemoryActivity::describe(const isa::Statement& statement, int element) const {
  const isa::Program& program = view_.program();
  const isa::Address address = access_->addresses[element];
  const auto buffer = owner_of(program, statement, address);
  const auto index = buffer ? program[*buffer].index_at(address - program[*buffer].address) : std::nullopt;
  return index ? element_name(program[*buffer], *index) : program.describe(address, buffer);
}

std::string MemoryActivity::summarise(const isa::Statement& statement, std::optional<int> marked) const {
  const std::string_view verb = access_->is_store ? "writes" : "reads";
  if (access_->enabled == 0) return fmt::format("{} nothing: every lane is off", verb);
  if (marked) {
    return fmt::format("lane {} {} {}", *marked % isa::lane_count, verb, describe(statement, *marked));
  }
  const std::string first = describe(statement, std::countr_zero(access_->enabled));
  const std::string last = describe(statement, std::bit_width(access_->enabled) - 1);
  const int lanes = std::popcount(static_cast<isa::LaneMask>(access_->enabled));
  return fmt::format("{} {}{}{}", verb, first, last == first ? "" : " to " + last,
                     lanes == isa::lane_count ? "" : fmt::format(", {} of {} lanes", lanes, isa::lane_count));
}

}  // namespace vcop::debugger

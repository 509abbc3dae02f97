#include "isa/program.hpp"

#include <algorithm>
#include <cstdlib>

#include <fmt/format.h>

#include "base/arithmetic.hpp"

namespace vcop::isa {

std::size_t TileBlock::tile_count() const {
  std::int64_t count = 1;
  for (const TileCounter& counter : counters) {
    count = base::saturating_product(count, counter.count, max_tiles + 1);
  }
  return static_cast<std::size_t>(count);
}

bool TileBlock::has_late_count() const {
  return std::ranges::any_of(counters,
                             [](const TileCounter& counter) { return counter.late_count.has_value(); });
}

std::vector<std::int64_t> TileBlock::counters_at(std::size_t tile) const {
  std::vector<std::int64_t> values(counters.size());
  auto rest = static_cast<std::int64_t>(tile);
  for (std::size_t n = counters.size(); n-- > 0 && rest != 0;) {
    values[n] = rest % counters[n].count;
    rest /= counters[n].count;
  }
  return values;
}

std::string TileBlock::describe(std::size_t tile) const {
  const std::vector<std::int64_t> values = counters_at(tile);
  std::string text;
  for (std::size_t n = 0; n < counters.size(); ++n) {
    text += fmt::format("{}{} = {}", n == 0 ? "" : ", ", counters[n].name, values[n]);
  }
  return text;
}

base::Span span_of(const Step& step) {
  return std::visit([](const auto& any) { return any.span; }, step);
}

std::optional<BufferId> Program::find_buffer(std::string_view name) const {
  const auto found = std::ranges::find(buffers, name, &Buffer::name);
  if (found == buffers.end()) return std::nullopt;
  return static_cast<BufferId>(found - buffers.begin());
}

std::optional<BufferId> Program::buffer_at(Address address) const {
  const auto found = std::ranges::find_if(buffers, [&](const Buffer& buffer) {
    return buffer.is_local() && address >= buffer.address && address < buffer.end();
  });
  if (found == buffers.end()) return std::nullopt;
  return static_cast<BufferId>(found - buffers.begin());
}

BufferId Program::storage_of(BufferId id) const {
  return (*this)[id].kind == Buffer::Kind::View ? (*this)[id].frame : id;
}

bool Program::has_frames() const { return !std::ranges::all_of(buffers, &Buffer::is_local); }

std::vector<const Command*> Program::commands() const {
  std::vector<const Command*> list;
  for_each_command(*this,
                   [&](const Command& command, const TileBlock* /*block*/) { list.push_back(&command); });
  return list;
}

std::string Program::describe(Address address, std::optional<BufferId> owner) const {
  if (!owner) owner = buffer_at(address);
  if (!owner) return fmt::format("{:#x}", address);
  const Buffer& buffer = (*this)[*owner];
  const std::int64_t offset = address - buffer.address;
  return fmt::format("{} {} {}", buffer.name, offset < 0 ? '-' : '+', std::abs(offset));
}

}  // namespace vcop::isa

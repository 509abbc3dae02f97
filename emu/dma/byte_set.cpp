#include "emu/dma/byte_set.hpp"

#include <algorithm>

namespace vcop::emu {
namespace {

Rows rows_at(const isa::Program& program, const Move& move, isa::Endpoint end,
             std::optional<PhysicalAddress> physical) {
  end.offset += physical.value_or(0);
  return {physical ? Rows::local : static_cast<int>(program.storage_of(end.buffer)), end,
          move.descriptor.length, move.descriptor.counts};
}

/// Calls `visit` with each word that has some of the bits [first, first + count), and with those bits.
void for_each_word(std::int64_t first, std::int64_t count, auto visit) {
  for (const std::int64_t end = first + count; first < end;) {
    const std::int64_t bits = std::min(64 - first % 64, end - first);
    visit(static_cast<std::size_t>(first / 64), ~std::uint64_t{0} >> (64 - bits) << first % 64);
    first += bits;
  }
}

}  // namespace

Rows Rows::source_of(const isa::Program& program, const Move& move) {
  Rows rows = rows_at(program, move, move.descriptor.source, move.physical_source);
  if (move.descriptor.role == isa::Descriptor::Role::Fill) rows.length = 0;
  return rows;
}

Rows Rows::target_of(const isa::Program& program, const Move& move) {
  return rows_at(program, move, move.descriptor.target, move.physical_target);
}

void ByteSet::insert(int space, std::int64_t offset, std::int64_t length) {
  std::vector<std::uint64_t>& words = bits_[space];
  words.resize(std::max<std::size_t>(words.size(), (offset + length + 63) / 64));
  for_each_word(offset, length, [&](std::size_t word, std::uint64_t bits) { words[word] |= bits; });
}

void ByteSet::insert(const Rows& rows) {
  rows.all_of([&](std::int64_t offset) {
    insert(rows.space, offset, rows.length);
    return true;
  });
}

bool ByteSet::intersects(int space, std::int64_t offset, std::int64_t length) const {
  const auto found = bits_.find(space);
  if (found == bits_.end()) return false;
  const std::vector<std::uint64_t>& words = found->second;
  std::uint64_t common = 0;
  for_each_word(offset, length, [&](std::size_t word, std::uint64_t bits) {
    if (word < words.size()) common |= words[word] & bits;
  });
  return common != 0;
}

bool ByteSet::intersects(const Rows& rows) const {
  return bits_.contains(rows.space) &&
         !rows.all_of([&](std::int64_t offset) { return !intersects(rows.space, offset, rows.length); });
}

}  // namespace vcop::emu

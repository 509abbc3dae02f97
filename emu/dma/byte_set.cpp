#include "emu/dma/byte_set.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <functional>
#include <utility>

namespace vcop::emu {
namespace {

Rows rows_at(const isa::Program& program, const Move& move, isa::Endpoint end,
             std::optional<PhysicalAddress> physical) {
  end.offset += physical.value_or(0);
  return {physical ? Rows::local : static_cast<int>(program.storage_of(end.buffer)), end,
          move.descriptor.length, move.descriptor.counts};
}

/// Splits [first, first + count) at the multiples of `size`, and calls `visit(piece, start in it, length)`
/// for each part.
void for_each_part(std::int64_t first, std::int64_t count, std::int64_t size, auto visit) {
  for (const std::int64_t end = first + count; first < end;) {
    const std::int64_t length = std::min(size - first % size, end - first);
    visit(first / size, first % size, length);
    first += length;
  }
}

/// Calls `visit` with each word that has some of the bits [first, first + count), and with those bits.
/// `count` is not 0.
void for_each_word(std::int64_t first, std::int64_t count, auto visit) {
  constexpr std::uint64_t all = ~std::uint64_t{0};
  const std::int64_t last = first + count - 1;
  std::uint64_t bits = all << first % 64;
  for (std::int64_t word = first / 64; word < last / 64; ++word) visit(word, std::exchange(bits, all));
  visit(last / 64, bits & all >> (63 - last % 64));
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
  for_each_part(offset, length, page_bits, [&](std::int64_t number, std::int64_t first, std::int64_t count) {
    std::shared_ptr<Page>& page = pages_[{space, number}];
    if (page.use_count() != 1) page = page ? std::make_shared<Page>(*page) : std::make_shared<Page>();
    for_each_word(first, count, [&](std::int64_t word, std::uint64_t bits) { (*page)[word] |= bits; });
  });
}

void ByteSet::insert(const Rows& rows) {
  rows.all_of([&](std::int64_t offset) {
    insert(rows.space, offset, rows.length);
    return true;
  });
}

void ByteSet::insert(const ByteSet& other) {
  for (const auto& [id, theirs] : other.pages_) {
    const auto [entry, is_new] = pages_.try_emplace(id, theirs);
    if (is_new) continue;
    const auto both = std::make_shared<Page>();
    std::ranges::transform(*entry->second, *theirs, both->begin(), std::bit_or{});
    entry->second = both;
  }
}

bool ByteSet::intersects(int space, std::int64_t offset, std::int64_t length) const {
  std::uint64_t common = 0;
  for_each_part(offset, length, page_bits, [&](std::int64_t number, std::int64_t first, std::int64_t count) {
    const auto page = pages_.find({space, number});
    if (page == pages_.end()) return;
    for_each_word(first, count,
                  [&](std::int64_t word, std::uint64_t bits) { common |= (*page->second)[word] & bits; });
  });
  return common != 0;
}

bool ByteSet::intersects(const Rows& rows) const {
  const auto first = pages_.lower_bound({rows.space, 0});
  return first != pages_.end() && first->first.first == rows.space &&
         !rows.all_of([&](std::int64_t offset) { return !intersects(rows.space, offset, rows.length); });
}

bool ByteSet::intersects(const ByteSet& other) const {
  for (const auto& [id, page] : pages_) {
    const auto theirs = other.pages_.find(id);
    for (std::size_t word = 0; theirs != other.pages_.end() && word < page->size(); ++word) {
      if (((*page)[word] & (*theirs->second)[word]) != 0) return true;
    }
  }
  return false;
}

void ByteSet::for_each_stretch(const std::function<void(int, std::int64_t, std::int64_t)>& visit) const {
  // The first bit of a page, at or after `bit`, that is set or is clear; or else page_bits.
  const auto find = [](const Page& page, std::int64_t bit, bool is_set) {
    for (; bit < page_bits; bit += 64 - bit % 64) {
      const std::uint64_t rest = (is_set ? page[bit / 64] : ~page[bit / 64]) >> bit % 64;
      if (rest != 0) return bit + std::countr_zero(rest);
    }
    return page_bits;
  };
  for (const auto& [id, page] : pages_) {
    for (std::int64_t first = find(*page, 0, true); first < page_bits;) {
      const std::int64_t end = find(*page, first, false);
      visit(id.first, id.second * page_bits + first, end - first);
      first = find(*page, end, true);
    }
  }
}

bool ByteSet::contains(int space, std::int64_t offset, std::int64_t length) const {
  std::uint64_t missing = 0;
  for_each_part(offset, length, page_bits, [&](std::int64_t number, std::int64_t first, std::int64_t count) {
    const auto page = pages_.find({space, number});
    for_each_word(first, count, [&](std::int64_t word, std::uint64_t bits) {
      missing |= page == pages_.end() ? bits : bits & ~(*page->second)[word];
    });
  });
  return missing == 0;
}

std::int64_t ByteSet::bytes_apart_from(const ByteSet& other) const {
  constexpr std::size_t node_bytes = sizeof(decltype(pages_)::value_type) + 4 * sizeof(void*);
  std::size_t bytes = pages_.size() * node_bytes;
  for (const auto& [id, page] : pages_) {
    const auto theirs = other.pages_.find(id);
    if (theirs == other.pages_.end() || theirs->second != page) bytes += sizeof(Page);
  }
  return static_cast<std::int64_t>(bytes);
}

}  // namespace vcop::emu

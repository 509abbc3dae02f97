#include "emu/paged_bytes.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/arithmetic.hpp"

namespace vcop::emu {

PagedBytes::PagedBytes(std::int64_t size) : size_(size), pages_(base::ceil_div(size, page_bytes)) {}

PagedBytes::PagedBytes(std::vector<std::uint8_t> bytes) : PagedBytes(std::ssize(bytes)) {
  const auto storage = std::make_shared<std::vector<std::uint8_t>>(std::move(bytes));
  for (std::size_t page = 0; page < pages_.size(); ++page) {
    pages_[page] = {storage, storage->data() + page * page_bytes};
  }
}

void PagedBytes::read(std::int64_t offset, std::span<std::uint8_t> out) const {
  while (!out.empty()) {
    const std::size_t count = std::min<std::size_t>(out.size(), page_bytes - offset % page_bytes);
    if (const std::uint8_t* page = pages_[offset / page_bytes].get()) {
      std::copy_n(page + offset % page_bytes, count, out.begin());
    } else {
      std::fill_n(out.begin(), count, 0);
    }
    offset += static_cast<std::int64_t>(count);
    out = out.subspan(count);
  }
}

void PagedBytes::write(std::int64_t offset, std::span<const std::uint8_t> data) {
  while (!data.empty()) {
    const std::size_t count = std::min<std::size_t>(data.size(), page_bytes - offset % page_bytes);
    std::copy_n(data.begin(), count, own_page(offset / page_bytes) + offset % page_bytes);
    offset += static_cast<std::int64_t>(count);
    data = data.subspan(count);
  }
}

void PagedBytes::read(std::int64_t offset, std::uint8_t* out, const SpacedRows& rows) const {
  const auto [length, count, frame_stride, host_stride] = rows;
  for (std::int64_t n = 0; n < count; ++n, offset += frame_stride) {
    const std::uint8_t* page = pages_[static_cast<std::size_t>(offset) / page_bytes].get();
    const std::int64_t within = offset & (page_bytes - 1);
    if (page != nullptr && within + length <= page_bytes) {
      std::memcpy(out + n * host_stride, page + within, length);
    } else {
      read(offset, std::span(out + n * host_stride, length));
    }
  }
}

void PagedBytes::write(std::int64_t offset, const std::uint8_t* data, const SpacedRows& rows) {
  const auto [length, count, frame_stride, host_stride] = rows;
  std::uint8_t* page = nullptr;
  std::int64_t page_start = -1;
  for (std::int64_t n = 0; n < count; ++n, offset += frame_stride) {
    const std::int64_t within = offset & (page_bytes - 1);
    if (within + length > page_bytes) {
      write(offset, std::span(data + n * host_stride, length));
      continue;
    }
    if (std::exchange(page_start, offset - within) != offset - within) page = own_page(offset / page_bytes);
    std::memcpy(page + within, data + n * host_stride, length);
  }
}

std::int64_t PagedBytes::bytes_apart_from(const PagedBytes& other) const {
  std::int64_t apart = 0;
  for (std::size_t page = 0; page < pages_.size(); ++page) {
    apart += pages_[page] != other.pages_[page] ? 1 : 0;
  }
  return std::min(apart * page_bytes, size_);
}

std::uint8_t* PagedBytes::own_page(std::size_t page) {
  if (pages_[page].use_count() != 1) {
    const std::int64_t first = static_cast<std::int64_t>(page) * page_bytes;
    const auto count = static_cast<std::size_t>(std::min(page_bytes, size_ - first));
    std::shared_ptr<std::uint8_t[]> copy = std::make_unique_for_overwrite<std::uint8_t[]>(count);
    read(first, {copy.get(), count});
    pages_[page] = std::move(copy);
  }
  return pages_[page].get();
}

bool PagedBytes::operator==(const PagedBytes& other) const {
  if (size_ != other.size_) return false;
  for (std::int64_t first = 0; first < size_; first += page_bytes) {
    if (pages_[first / page_bytes] == other.pages_[first / page_bytes]) continue;
    std::vector<std::uint8_t> ours(std::min(page_bytes, size_ - first));
    std::vector<std::uint8_t> theirs(ours.size());
    read(first, ours);
    other.read(first, theirs);
    if (ours != theirs) return false;
  }
  return true;
}

}  // namespace vcop::emu

// Copy-on-write storage for frames, which keeps snapshots cheap.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace vcop::emu {

/// Rows of one length, evenly spaced both in a frame and in the host's memory.
struct SpacedRows {
  std::int64_t length = 0;
  std::int64_t count = 0;
  std::int64_t frame_stride = 0;
  std::int64_t host_stride = 0;
};

/// A long run of bytes whose copies share each page until one of them writes to it. Pages of zeros take no
/// room.
class PagedBytes {
 public:
  static constexpr std::int64_t page_bytes = 64 * 1024;

  explicit PagedBytes(std::int64_t size = 0);
  /// Takes over the storage without copying it.
  explicit PagedBytes(std::vector<std::uint8_t> bytes);

  std::int64_t size() const { return size_; }
  void read(std::int64_t offset, std::span<std::uint8_t> out) const;
  void write(std::int64_t offset, std::span<const std::uint8_t> data);
  /// The same for many rows, which is far quicker than a call for each. The first is at `offset`.
  void read(std::int64_t offset, std::uint8_t* out, const SpacedRows& rows) const;
  void write(std::int64_t offset, const std::uint8_t* data, const SpacedRows& rows);
  /// The size of its pages that `other`, which has the same size, does not share.
  std::int64_t bytes_apart_from(const PagedBytes& other) const;

  bool operator==(const PagedBytes& other) const;

 private:
  std::uint8_t* own_page(std::size_t page);

  std::int64_t size_ = 0;
  std::vector<std::shared_ptr<std::uint8_t[]>> pages_;
};

}  // namespace vcop::emu

// A list that can grow long without making snapshots large.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace vcop::emu {

/// A vector in chunks, which its copies share until one of them changes a chunk.
template <class T>
class SharedVector {
 public:
  std::size_t size() const { return size_; }
  const T& operator[](std::size_t n) const { return (*chunks_[n / chunk_size])[n % chunk_size]; }
  /// An element that may be changed.
  T& edit(std::size_t n) { return own(n / chunk_size)[n % chunk_size]; }

  void push_back(const T& element) {
    if (size_ / chunk_size == chunks_.size()) chunks_.push_back(std::make_shared<Chunk>());
    own(size_++ / chunk_size).push_back(element);
  }
  /// Keeps the first chunk's storage, since a tile block empties its queues for each tile.
  void clear() {
    if (size_ == 0) return;
    chunks_.resize(1);
    own(0).clear();
    size_ = 0;
  }

  std::vector<T> to_vector() const {
    std::vector<T> elements;
    elements.reserve(size_);
    for (const auto& chunk : chunks_) elements.insert(elements.end(), chunk->begin(), chunk->end());
    return elements;
  }
  /// The memory that it takes, leaving out the chunks that it shares with `other`.
  std::int64_t bytes_apart_from(const SharedVector& other) const {
    std::size_t bytes = chunks_.size() * sizeof(std::shared_ptr<Chunk>);
    for (std::size_t n = 0; n < chunks_.size(); ++n) {
      if (n >= other.chunks_.size() || chunks_[n] != other.chunks_[n]) {
        bytes += chunks_[n]->capacity() * sizeof(T);
      }
    }
    return static_cast<std::int64_t>(bytes);
  }

 private:
  static constexpr std::size_t chunk_size = 128;
  using Chunk = std::vector<T>;

  Chunk& own(std::size_t n) {
    if (chunks_[n].use_count() != 1) chunks_[n] = std::make_shared<Chunk>(*chunks_[n]);
    return *chunks_[n];
  }

  std::vector<std::shared_ptr<Chunk>> chunks_;
  std::size_t size_ = 0;
};

}  // namespace vcop::emu

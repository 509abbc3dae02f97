#pragma once

// The jobs of ../kernels, as one would write them in C++ for the host. The sizes are those of the kernels.

#include <cstdint>
#include <vector>

namespace vcop::bench {

/// A kernel's buffers, as the bytes of their saved shapes. It may have no `aux`.
struct Buffers {
  std::vector<std::uint8_t> src;
  std::vector<std::uint8_t> aux;
  std::vector<std::uint8_t> dst;
};

void saturating_add(Buffers& buffers);
void fir(Buffers& buffers);
void median(Buffers& buffers);
void lookup(Buffers& buffers);
void histogram(Buffers& buffers);
void compaction(Buffers& buffers);
void wide_sums(Buffers& buffers);

}  // namespace vcop::bench

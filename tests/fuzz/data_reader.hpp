#pragma once

#include <cstdlib>
#include <optional>

#include "base/text.hpp"
#include "io/data.hpp"

namespace vcop::fuzz {

/// Any bytes are either refused with a base::Error, or give an array that survives being written and read.
inline int try_data_reader(std::span<const std::uint8_t> bytes, const std::string& path) {
  std::optional<io::Data> data;
  try {
    data = io::decode_data(bytes, path);
    for (std::size_t rank = 1; rank <= 3; ++rank) {
      if (const auto shape = io::shape_for_rank(*data, rank, base::ElementType::S16))
        io::fit(*data, base::ElementType::S16, *shape);
    }
  } catch (const base::Error& error) {
    if (base::printable(error.what()) != error.what()) std::abort();
  }
  if (!data || data->array.size() == 0) return 0;
  const std::string copy = path.ends_with(".pgm") && data->array.shape().size() == 3 ? "copy.ppm" : path;
  const io::Array again = io::decode_data(base::as_bytes(io::encode_data(data->array, copy)), copy).array;
  // Text has no shape of one dimension, and a reader may choose a narrower type.
  const bool keeps_shape = data->array.shape().size() == 1 || again.shape() == data->array.shape();
  if (!keeps_shape || again.values() != data->array.values()) std::abort();
  return 0;
}

}  // namespace vcop::fuzz

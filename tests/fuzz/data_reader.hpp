#pragma once

#include <cstdlib>
#include <optional>

#include "base/text.hpp"
#include "io/data.hpp"
#include "io/formats.hpp"

namespace vcop::fuzz {

using Writer = void (*)(const io::Array&, const std::string&, const io::Sink&);

/// Any bytes are either refused with an base::Error, or give an array that survives being written and read.
inline int try_data_reader(std::span<const std::uint8_t> bytes, const std::string& path, Writer write) {
  std::optional<io::Data> data;
  try {
    data = io::decode_data(bytes, path);
    for (std::size_t rank = 1; rank <= 3; ++rank) {
      if (const auto shape = io::shape_for_rank(*data, rank)) io::fit(*data, base::ElementType::S16, *shape);
    }
  } catch (const base::Error& error) {
    if (base::printable(error.what()) != error.what()) std::abort();
  }
  if (!data) return 0;
  std::string written;
  write(data->array, path, [&written](std::string_view piece) { written += piece; });
  if (io::decode_data(base::as_bytes(written), path).array != data->array) std::abort();
  return 0;
}

}  // namespace vcop::fuzz

#include "io/print.hpp"

#include <algorithm>
#include <string>

#include "io/formats.hpp"

namespace vcop::io {

void print_array(const Array& array, const Sink& sink) {
  const base::Shape& shape = array.shape();
  const std::size_t row = shape.empty() ? 1 : shape.back();
  const std::size_t plane = shape.size() < 2 ? row : row * shape[shape.size() - 2];
  const auto [least, most] = ValueRange::of(array);
  const std::size_t width = std::max(std::to_string(least).size(), std::to_string(most).size());

  constexpr std::size_t piece_size = 4096;
  std::string piece;
  for (std::size_t index = 0; index < array.size(); ++index) {
    if (index > 0 && index % plane == 0) piece += '\n';
    const std::string value = std::to_string(array.get(index));
    piece.append(width - value.size(), ' ').append(value) += (index + 1) % row == 0 ? '\n' : ' ';
    if (piece.size() >= piece_size || index + 1 == array.size()) {
      sink(piece);
      piece.clear();
    }
  }
}

}  // namespace vcop::io

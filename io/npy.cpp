// NumPy's .npy: a magic string, a Python dictionary that describes the array, then its elements.

#include "io/npy.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "base/text.hpp"
#include "io/number.hpp"

namespace vcop::io {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";

struct NpyType {
  std::string_view code;
  base::ElementType type;  ///< for floating point, one of the same size
};

/// The first row of each type is the one that is written.
constexpr std::array<NpyType, 12> npy_types{{{"i1", base::ElementType::S8},
                                             {"u1", base::ElementType::U8},
                                             {"i2", base::ElementType::S16},
                                             {"u2", base::ElementType::U16},
                                             {"i4", base::ElementType::S32},
                                             {"u4", base::ElementType::U32},
                                             {"i8", base::ElementType::S64},
                                             {"u8", base::ElementType::S64},
                                             {"b1", base::ElementType::U8},
                                             {"f2", base::ElementType::U16},
                                             {"f4", base::ElementType::U32},
                                             {"f8", base::ElementType::S64}}};

[[noreturn]] void reject_npy_header(const std::string& path, std::string_view cause) {
  reject_data({path}, fmt::format("the .npy header is damaged: {}", cause));
}

/// The text of {'descr': '<i4', 'fortran_order': False, 'shape': (2, 3), }
class NpyHeader {
 public:
  NpyHeader(std::string_view text, const std::string& path) : path_(path), text_(text) {}

  std::string descr() const {
    const std::string_view text = value_of("descr");
    if (!text.starts_with('\'') && !text.starts_with('"')) return "structured";
    return std::string(text.substr(1, text.find(text[0], 1) - 1));
  }

  bool fortran_order() const {
    const std::string_view text = value_of("fortran_order");
    if (!text.starts_with("True") && !text.starts_with("False")) {
      damaged("'fortran_order' is not True or False");
    }
    return text.starts_with("True");
  }

  /// A scalar is a list of one.
  base::Shape shape() const {
    constexpr std::size_t max_rank = 64;
    std::string_view text = value_of("shape");
    if (!text.starts_with('(')) damaged("'shape' is not a tuple");
    base::Shape shape;
    for (text = after(text.substr(1), " "); !text.starts_with(')'); text = after(text, "L, ")) {
      std::int64_t extent = 0;
      const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), extent);
      if (error != std::errc{} || extent < 0 || shape.size() == max_rank) damaged("'shape' is not a shape");
      shape.push_back(extent);
      text.remove_prefix(end - text.data());
    }
    return shape.empty() ? base::Shape{1} : shape;
  }

 private:
  static std::string_view after(std::string_view text, std::string_view skipped) {
    return text.substr(std::min(text.find_first_not_of(skipped), text.size()));
  }

  /// From the start of the key's value to the end of the header.
  std::string_view value_of(std::string_view key) const {
    const std::size_t colon = text_.find(':', text_.find(key));
    if (colon == std::string_view::npos) damaged(fmt::format("it has no '{}'", key));
    return after(text_.substr(colon + 1), " ");
  }

  [[noreturn]] void damaged(std::string_view cause) const { reject_npy_header(path_, cause); }

  const std::string& path_;
  std::string_view text_;
};

const NpyType& find_npy_type(std::string_view descr, const std::string& path) {
  const std::string_view code = descr.substr(descr.find_first_of("<>|=") == 0 ? 1 : 0);
  const auto* found = std::ranges::find(npy_types, code, &NpyType::code);
  if (found != npy_types.end()) return *found;
  reject_data(
      {path},
      fmt::format("the array's type is '{}', not an integer type", base::printable(descr.substr(0, 24))),
      {"convert it before saving: numpy.save(path, array.round().astype(numpy.int32))"});
}

Array from_column_major(const Array& source) {
  const base::Shape& shape = source.shape();
  Array result(source.type(), shape);
  if (result.size() == 0) return result;
  base::Shape strides(shape.size(), 1);
  for (std::size_t axis = 1; axis < shape.size(); ++axis) strides[axis] = strides[axis - 1] * shape[axis - 1];
  base::Shape position(shape.size());
  std::int64_t from = 0;
  for (std::size_t to = 0; to < result.size(); ++to) {
    result.set(to, source.get(from));
    for (std::size_t axis = shape.size(); axis-- > 0;) {
      from += strides[axis];
      if (++position[axis] < shape[axis]) break;
      from -= strides[axis] * std::exchange(position[axis], 0);
    }
  }
  return result;
}

/// Unsigned 64-bit elements are held as signed ones, where the largest would pass for negative.
void require_63_bits(const Array& array, const std::string& path) {
  for (std::size_t index = 0; index < array.size(); ++index) {
    if (array.get(index) >= 0) continue;
    throw base::Error(
        "value-range", {path},
        fmt::format("the value {} at {} fits no buffer", static_cast<std::uint64_t>(array.get(index)),
                    base::format_position(array.shape(), index)));
  }
}

double float_at(const Array& bits, std::size_t index) {
  const std::int64_t word = bits.get(index);
  if (bits.type() == base::ElementType::S64) return std::bit_cast<double>(word);
  if (bits.type() == base::ElementType::U32) return std::bit_cast<float>(static_cast<std::uint32_t>(word));
  // Half precision has a sign, 5 bits of exponent and 10 of fraction.
  const auto exponent = static_cast<int>(word >> 10 & 31);
  const auto fraction = static_cast<double>(word & 1023);
  const double size = exponent == 31  ? std::nan("")
                      : exponent == 0 ? std::ldexp(fraction, -24)
                                      : std::ldexp(fraction + 1024, exponent - 25);
  return word >> 15 == 0 ? size : -size;
}

Array whole_numbers(const Array& bits, const std::string& path) {
  NumberList values(path);
  for (std::size_t index = 0; index < bits.size(); ++index) {
    const double value = float_at(bits, index);
    if (value != std::trunc(value) || std::abs(value) >= 0x1p63) {
      reject_data({path}, "the array holds floating-point numbers, not integers",
                  {fmt::format("the value at {} is {:g}", base::format_position(bits.shape(), index), value),
                   "scale them to fixed point, such as Q15: numpy.save(path, (array * "
                   "2**15).round().clip(-32768, 32767))"});
    }
    values.add(static_cast<std::int64_t>(value));
  }
  Array array = std::move(values).take().array;
  array.reshape(bits.shape());
  return array;
}

}  // namespace

std::size_t NpyLayout::header_size(std::string_view prefix, const std::string& path) {
  constexpr std::size_t length_at = npy_magic.size() + 2;
  if (!prefix.starts_with(npy_magic)) {
    reject_data({path}, "this is not a .npy file", {"numpy.save writes one; numpy.savez does not"});
  }
  if (prefix.size() < prefix_size) reject_npy_header(path, "it ends too early");
  const int version = static_cast<std::uint8_t>(prefix[npy_magic.size()]);
  if (version < 1 || version > 3) {
    reject_npy_header(path, fmt::format("its version is {}, not 1, 2 or 3", version));
  }
  const std::size_t length_size = version == 1 ? 2 : 4;
  std::size_t length = 0;
  for (std::size_t byte = length_size; byte-- > 0;) {
    length = length << 8 | base::as_bytes(prefix)[length_at + byte];
  }
  return std::max(length_at + length_size + length, prefix_size);
}

NpyLayout NpyLayout::parse(std::string_view header, const std::string& path) {
  const std::size_t size = header_size(header, path);
  if (size > header.size()) reject_npy_header(path, "it ends too early");
  const NpyHeader fields(header.substr(0, size), path);
  const std::string descr = fields.descr();
  return {descr, find_npy_type(descr, path).type, fields.shape(), fields.fortran_order()};
}

Array NpyLayout::decode(FileBytes bytes, const std::string& path) const {
  const std::string_view code = find_npy_type(descr, path).code;
  // NumPy takes any byte but 0 for true, and Pillow writes 255.
  if (code == "b1") std::ranges::replace_if(bytes, [](std::uint8_t byte) { return byte > 1; }, 1);
  Array array(type, shape, std::move(bytes));
  if (descr.starts_with('>')) swap_bytes(array);
  if (fortran_order) array = from_column_major(array);
  if (code == "u8") require_63_bits(array, path);
  if (code.starts_with('f')) return whole_numbers(array, path);
  return array;
}

std::string npy_header(base::ElementType type, const base::Shape& shape, std::size_t least_size) {
  constexpr std::size_t alignment = 64;
  constexpr std::size_t prefix_size = npy_magic.size() + 4;
  const std::string extents = base::format_shape(shape);
  std::string text =
      fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                  size_of(type) == 1 ? '|' : '<', std::ranges::find(npy_types, type, &NpyType::type)->code,
                  extents.substr(1, extents.size() - 2), shape.size() == 1 ? "," : "");
  const std::size_t size = std::max(((prefix_size + text.size()) / alignment + 1) * alignment, least_size);
  text.resize(size - prefix_size, ' ');
  text.back() = '\n';
  return std::string(npy_magic) +
         std::string{1, 0, static_cast<char>(text.size()), static_cast<char>(text.size() >> 8)} + text;
}

Data read_npy(FileBytes bytes, const std::string& path) {
  const NpyLayout layout = NpyLayout::parse(base::as_text(bytes), path);
  const std::size_t start = NpyLayout::header_size(base::as_text(bytes), path);
  const std::size_t size = decoded_size(layout.type, layout.shape, path);
  if (bytes.size() - start != size) {
    reject_data({path}, fmt::format("the header claims the shape {}, but {} bytes follow it instead of {}",
                                    base::format_shape(layout.shape), bytes.size() - start, size));
  }
  bytes.erase(bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(start));
  return {layout.decode(std::move(bytes), path), {path}};
}

void write_npy(const Array& array, const Destination& to) {
  to.sink(npy_header(array.type(), array.shape()));
  to.sink(base::as_text(array.bytes()));
}

}  // namespace vcop::io

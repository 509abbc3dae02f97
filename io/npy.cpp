// NumPy's .npy: a magic string, a Python dictionary that describes the array, then its elements.

#include <algorithm>
#include <array>
#include <charconv>

#include <fmt/core.h>

#include "base/text.hpp"
#include "io/formats.hpp"

namespace vcop::io {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";

struct NpyType {
  std::string_view code;
  base::ElementType type;
};

/// The first row of each type is the one that is written.
constexpr std::array<NpyType, 9> npy_types{{{"i1", base::ElementType::S8},
                                            {"u1", base::ElementType::U8},
                                            {"i2", base::ElementType::S16},
                                            {"u2", base::ElementType::U16},
                                            {"i4", base::ElementType::S32},
                                            {"u4", base::ElementType::U32},
                                            {"i8", base::ElementType::S64},
                                            {"u8", base::ElementType::S64},
                                            {"b1", base::ElementType::U8}}};

/// The text of {'descr': '<i4', 'fortran_order': False, 'shape': (2, 3), }
class NpyHeader {
 public:
  NpyHeader(std::string_view file, const std::string& path) : path_(path) {
    constexpr std::size_t length_at = npy_magic.size() + 2;
    if (!file.starts_with(npy_magic)) {
      reject_data({path}, "this is not a .npy file", {"numpy.save writes one; numpy.savez does not"});
    }
    if (file.size() < length_at + 4) damaged("it ends too early");
    const int version = static_cast<std::uint8_t>(file[npy_magic.size()]);
    if (version < 1 || version > 3) damaged(fmt::format("its version is {}, not 1, 2 or 3", version));
    const std::size_t length_size = version == 1 ? 2 : 4;
    std::size_t length = 0;
    for (std::size_t byte = length_size; byte-- > 0;)
      length = length << 8 | base::as_bytes(file)[length_at + byte];
    size_ = length_at + length_size + length;
    if (size_ > file.size()) damaged("it ends too early");
    text_ = file.substr(size_ - length, length);
  }

  std::size_t size() const { return size_; }

  std::string descr() const {
    const std::string_view text = value_of("descr");
    if (!text.starts_with('\'') && !text.starts_with('"')) return "structured";
    return std::string(text.substr(1, text.find(text[0], 1) - 1));
  }

  bool fortran_order() const {
    const std::string_view text = value_of("fortran_order");
    if (!text.starts_with("True") && !text.starts_with("False"))
      damaged("'fortran_order' is not True or False");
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

  [[noreturn]] void damaged(std::string_view cause) const {
    reject_data({path_}, fmt::format("the .npy header is damaged: {}", cause));
  }

  const std::string& path_;
  std::string_view text_;
  std::size_t size_ = 0;
};

const NpyType& find_npy_type(std::string_view descr, const std::string& path) {
  const std::string_view code = descr.substr(descr.find_first_of("<>|=") == 0 ? 1 : 0);
  const auto* found = std::ranges::find(npy_types, code, &NpyType::code);
  if (found != npy_types.end()) return *found;
  reject_data({path},
              code.starts_with('f') ? "the array holds floating-point numbers, not integers"
                                    : fmt::format("the array's type is '{}', not an integer type",
                                                  base::printable(descr.substr(0, 24))),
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

}  // namespace

Array read_npy(FileBytes bytes, const std::string& path) {
  const NpyHeader header(base::as_text(bytes), path);
  const std::string descr = header.descr();
  const NpyType& type = find_npy_type(descr, path);
  const base::Shape shape = header.shape();
  const bool fortran_order = header.fortran_order();
  const std::size_t size = decoded_size(type.type, shape, path);
  if (bytes.size() - header.size() != size) {
    reject_data({path}, fmt::format("the header claims the shape {}, but {} bytes follow it instead of {}",
                                    base::format_shape(shape), bytes.size() - header.size(), size));
  }
  bytes.erase(bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(header.size()));
  Array array(type.type, shape, std::move(bytes));
  if (descr.starts_with('>')) swap_bytes(array);
  if (fortran_order) array = from_column_major(array);
  if (type.code == "u8") require_63_bits(array, path);
  return array;
}

void write_npy(const Array& array, const std::string& /*path*/, const Sink& sink) {
  constexpr std::size_t alignment = 64;
  constexpr std::size_t prefix_size = npy_magic.size() + 4;
  const std::string extents = base::format_shape(array.shape());
  std::string header =
      fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                  size_of(array.type()) == 1 ? '|' : '<',
                  std::ranges::find(npy_types, array.type(), &NpyType::type)->code,
                  extents.substr(1, extents.size() - 2), array.shape().size() == 1 ? "," : "");
  header.append(alignment - 1 - (prefix_size + header.size()) % alignment, ' ') += '\n';
  sink(npy_magic);
  sink(std::string{1, 0, static_cast<char>(header.size()), static_cast<char>(header.size() >> 8)});
  sink(header);
  sink(base::as_text(array.bytes()));
}

}  // namespace vcop::io

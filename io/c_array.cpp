// The one array of a C header, such as `static const short taps[2][3] = {{1, 2, 3}, {4, 5, 6}};`.
// Its elements are literals: nothing is preprocessed or evaluated.

#include <algorithm>
#include <charconv>
#include <set>
#include <utility>

#include <boost/token_functions.hpp>
#include <fmt/format.h>

#include "base/text.hpp"
#include "base/words.hpp"
#include "io/cells.hpp"
#include "io/formats.hpp"
#include "io/number.hpp"

namespace vcop::io {
namespace {

/// Turns comments and the insides of strings into spaces, so that everything else keeps its place.
void blank_comments(std::string& text) {
  for (std::size_t at = 0; (at = text.find_first_of("/\"", at)) != std::string::npos;) {
    std::size_t end = at + 1;
    if (text[at] == '"') {
      end = text.find_first_of("\"\r\n", at + 1);
      if (end != std::string::npos && text[end] == '"') ++end;
      ++at;
    } else if (text.compare(at, 2, "//") == 0) {
      end = text.find_first_of("\r\n", at);
    } else if (text.compare(at, 2, "/*") == 0) {
      end = std::min(text.find("*/", at + 2), text.size()) + 2;
    } else {
      ++at;
    }
    for (; at < std::min(end, text.size()); ++at) {
      if (!base::is_blank(text[at])) text[at] = ' ';
    }
  }
}

/// A literal as parse_number() takes it: without its suffix, and with octal and binary in hexadecimal.
std::string plain_literal(std::string literal) {
  const std::size_t start = literal.find_first_not_of("+-");
  if (start == std::string::npos || !base::is_digit(literal[start])) return literal;
  literal.erase(literal.find_last_not_of(literal.find('.') == std::string::npos ? "uUlL" : "fFlL") + 1);
  const bool is_binary = base::same_word(literal.substr(start, 2), "0b");
  if (literal[start] != '0' || literal.find_first_of(".xXeE") != std::string::npos) return literal;
  std::uint64_t value = 0;
  const char* last = literal.data() + literal.size();
  const auto [end, error] =
      std::from_chars(&literal[start + (is_binary ? 2 : 0)], last, value, is_binary ? 2 : 8);
  if (error != std::errc{} || end != last) return literal + " (in C)";
  return fmt::format("{}0x{:X}", literal.substr(0, start), value);
}

/// The type that these words, in capitals, name: C's own, <stdint.h>'s, or a usual typedef such as `Int16` or
/// `u8`. A plain `char` has none, since compilers differ on its sign.
std::optional<base::ElementType> declared_type(const std::set<std::string>& words) {
  using enum base::ElementType;
  for (const base::ElementType type : base::machine_types) {
    const std::string name = fmt::format("{}INT{}", is_signed(type) ? "" : "U", 8 * size_of(type));
    if (words.contains(name) || words.contains(name + "_T") ||
        words.contains(base::upper(base::name(type)))) {
      return type;
    }
  }
  const bool is_unsigned = words.contains("UNSIGNED");
  if (words.contains("CHAR") && (is_unsigned || words.contains("SIGNED"))) return is_unsigned ? U8 : S8;
  if (words.contains("SHORT")) return is_unsigned ? U16 : S16;
  if (words.contains("INT") && !words.contains("LONG")) return is_unsigned ? U32 : S32;
  return std::nullopt;
}

class CArrayReader {
 public:
  CArrayReader(std::string_view text, const std::string& path) : lines_(text), path_(path), values_(path) {}

  Data read() && {
    if (!find_array()) reject_data({path_}, "the file has no array with values, such as `int a[] = {1, 2};`");
    const base::Place start = place();
    const Declaration declaration = declaration_;
    read_list(0);
    if (find_array()) {
      reject_data(place(),
                  fmt::format("the file has more than one array: '{}' and '{}'",
                              base::printable(declaration.name), base::printable(declaration_.name)),
                  {"give each array a file of its own"});
    }
    const base::Shape shape = shape_for(declaration, start);
    Data data = std::move(values_).take();
    data.array.reshape(shape);
    // In C, 0xFFFE in an array of short is -2, however wide the buffer is.
    if (const std::optional<base::ElementType> type = declared_type(declaration.specifiers)) {
      data.array = fit(data, *type, shape, fmt::format("the array '{}'", base::printable(declaration.name)));
    }
    if (data.array.shape().size() > 1) data.kind = Data::Kind::Shaped;
    return data;
  }

 private:
  struct Declaration {
    std::string name;
    base::Shape extents;               ///< 0 where there is no plain number
    std::set<std::string> specifiers;  ///< the words before the name
  };

  bool advance() {
    while (!tokenizer_(at_, line_.text.end(), token_)) {
      const std::optional<TextLine> line = lines_.next();
      if (!line) return false;
      line_ = *line;
      at_ = line_.text.begin();
      const bool is_directive = base::trimmed(line_.text).starts_with('#');
      if (is_directive && !in_array_) at_ = line_.text.end();
    }
    return true;
  }

  int column() const { return static_cast<int>(at_ - line_.text.begin() - std::ssize(token_)) + 1; }
  base::Place place() const { return {path_, line_.number, std::max(column(), 1)}; }

  /// Moves to the `{` of `NAME[...] = {`.
  bool find_array() {
    in_array_ = false;
    declaration_ = {};
    std::string before;
    for (std::string previous; advance(); before = std::exchange(previous, token_)) {
      if (token_ == "{" && !declaration_.extents.empty() && (previous == "=" || previous == "]")) {
        return in_array_ = true;
      }
      if (token_ == ";") declaration_ = {};
      if (token_ == "[" && declaration_.extents.empty()) declaration_.name = previous;
      if (token_ == "]") {
        declaration_.extents.push_back(before == "[" ? parse_number(plain_literal(previous)).value : 0);
      }
      const bool is_name = token_ == "[" || token_ == ";";
      if (declaration_.name.empty() && !is_name) declaration_.specifiers.insert(base::upper(previous));
    }
    return false;
  }

  void advance_in_array() {
    if (!advance()) reject_data({path_, line_.number, 1}, "the file ends inside the array");
  }

  /// list := '{' [element {',' element} [',']] '}'
  void read_list(std::size_t depth) {
    constexpr std::size_t max_depth = 8;
    if (depth == max_depth) reject_data(place(), "the braces nest too deeply");
    if (depth == braces_.size()) braces_.push_back(-1);
    std::int64_t count = 0;
    for (advance_in_array(); token_ != "}"; ++count) {
      token_ == "{" ? read_list(depth + 1) : read_value(depth);
      advance_in_array();
      if (token_ == "}") continue;
      if (token_ != ",") {
        reject_data(
            place(),
            fmt::format("expected ',' or '}}', but found '{}'", base::printable(token_.substr(0, 40))),
            {"the elements must be plain numbers"});
      }
      advance_in_array();
    }
    if (braces_[depth] >= 0 && braces_[depth] != count) {
      reject_data(place(),
                  fmt::format("this row's length is {}, but that of the first is {}", count, braces_[depth]));
    }
    braces_[depth] = count;
  }

  void read_value(std::size_t depth) {
    if (depth + 1 != braces_.size()) reject_data(place(), "this value stands beside rows, and not in one");
    const int start = column();
    std::string literal = token_;
    if (token_ == "-" || token_ == "+") {
      advance_in_array();
      literal += token_;
    }
    values_.add(plain_literal(std::move(literal)), line_.number, start);
  }

  /// C would pad a list that is shorter than it is declared.
  base::Shape shape_for(const Declaration& declaration, const base::Place& start) const {
    base::Shape shape = declaration.extents;
    const std::int64_t count = base::element_count(braces_);
    if (shape.size() == braces_.size()) {
      std::ranges::transform(shape, braces_, shape.begin(),
                             [](auto own, auto found) { return own > 0 ? own : found; });
      if (shape == braces_ && std::cmp_equal(count, values_.size())) return shape;
    } else if (std::cmp_equal(count, values_.size())) {
      if (std::ranges::any_of(shape, [](std::int64_t extent) { return extent <= 0; })) return braces_;
      if (base::element_count(shape) == count) return shape;
    }
    reject_data(
        start,
        fmt::format("'{}' is declared as {}, but its values make {}", base::printable(declaration.name),
                    base::format_shape(shape), base::format_shape(braces_)),
        {"write out every value, zeros too"});
  }

  TextLines lines_;
  TextLine line_{""};
  std::string_view::const_iterator at_ = line_.text.begin();
  boost::char_separator<char> tokenizer_{" \t\v\f", "{}[](),;=-"};
  std::string token_;
  const std::string& path_;
  Declaration declaration_;
  bool in_array_ = false;
  base::Shape braces_;  ///< the length of the lists at each depth
  NumberList values_;
};

}  // namespace

Data read_c_array(FileBytes bytes, const std::string& path) {
  std::string text = text_of(std::move(bytes), path);
  blank_comments(text);
  return CArrayReader(text, path).read();
}

void write_c_array(const Array& array, const Destination& to) {
  to.sink(fmt::format("#include <stdint.h>\n\nstatic const {}int{}_t data",
                      is_signed(array.type()) ? "" : "u", 8 * size_of(array.type())));
  for (const std::int64_t extent : array.shape()) to.sink(fmt::format("[{}]", extent));
  to.sink(" = {");
  for (std::size_t index = 0; index < array.size(); ++index) {
    to.sink(fmt::format("{}{},", index % array.shape().back() % 16 == 0 ? "\n  " : " ", array.get(index)));
  }
  to.sink("\n};\n");
}

}  // namespace vcop::io

// Code Composer Studio's data files: a line of `1651 FORMAT ADDRESS PAGE LENGTH`, then one word to a line.

#include <charconv>
#include <utility>

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/words.hpp"
#include "io/cells.hpp"
#include "io/formats.hpp"
#include "io/number.hpp"

namespace vcop::io {
namespace {

/// Up to the first seven, which are more than any line of a dump has.
std::vector<Cell> first_cells(const TextLine& line) {
  std::vector<Cell> found;
  Cells cells(line.text);
  for (std::optional<Cell> cell; found.size() < 7 && (cell = cells.next());) found.push_back(*cell);
  return found;
}

std::vector<Cell> next_cells(TextLines& lines, int& number) {
  while (const std::optional<TextLine> line = lines.next()) {
    number = line->number;
    if (std::vector<Cell> cells = first_cells(*line); !cells.empty()) return cells;
  }
  return {};
}

std::string_view hex_digits(std::string_view word) {
  return word.substr(word.starts_with("0x") || word.starts_with("0X") ? 2 : 0);
}

}  // namespace

bool is_memory_dump(std::string_view text) {
  TextLines lines(text);
  int line = 0;
  const std::vector<Cell> header = next_cells(lines, line);
  return (header.size() == 5 || header.size() == 6) && header[0].text == "1651" &&
         header.back().commas == 0 && next_cells(lines, line).size() == 1;
}

Data read_memory_dump(std::string_view text, const std::string& path) {
  TextLines lines(text);
  int line = 0;
  const std::vector<Cell> header = next_cells(lines, line);
  const base::Place header_place{path, line, header[1].column};
  const std::string_view format = header[1].text;
  const bool is_hex = format == "1";
  if (!is_hex && format != "2" && format != "3" && format != "4") {
    reject_data(header_place, fmt::format("the dump's format is {}, not 1 to 4", base::printable(format)),
                {"in Code Composer, save the memory as TI Data, in the format 32-Bit Hex - TI Style"});
  }

  NumberList values(path);
  std::size_t digits = 0;  // of every word, or 8 if they differ
  for (std::vector<Cell> cells; !(cells = next_cells(lines, line)).empty();) {
    if (cells.size() > 1) reject_data({path, line, cells[1].column}, "a memory dump has one word to a line");
    const std::string_view word = hex_digits(cells[0].text);
    if (is_hex && word.size() > 8) {
      reject_data({path, line, 1}, "a word of a memory dump has 32 bits at most");
    }
    values.add(is_hex ? "0x" + std::string(word) : std::string(cells[0].text), line, cells[0].column);
    digits = digits == 0 || digits == word.size() ? word.size() : 8;
  }
  Data data = std::move(values).take();

  const Number length = parse_number("0x" + std::string(hex_digits(header[4].text)));
  if (length.value != 0 && std::cmp_not_equal(length.value, data.array.size())) {
    reject_data(header_place,
                fmt::format("the first line claims 0x{:X} words, which is {}, but the dump has {}",
                            length.value, length.value, data.array.size()));
  }
  if (!is_hex) return data;
  using enum base::ElementType;
  data.array = converted(data.array, digits == 2 ? U8 : digits == 4 ? U16 : U32);
  data.kind = Data::Kind::Words;
  return data;
}

}  // namespace vcop::io

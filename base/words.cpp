#include "base/words.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/diagnostic.hpp"

namespace vcop::assembler {
namespace {

constexpr std::size_t longest_quotation = 60;

constexpr char upper_letter(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c; }

}  // namespace

std::string upper(std::string_view word) {
  std::string result(word);
  std::ranges::transform(result, result.begin(), upper_letter);
  return result;
}

bool same_word(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, upper_letter, upper_letter);
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view first_word(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  std::size_t end = text.starts_with('.') ? 1 : 0;
  while (end < text.size() && continues_name(text[end])) ++end;
  return text.substr(0, end);
}

std::string quote(std::string_view text) {
  const std::size_t end = std::min(text.find_first_of("\r\n"), longest_quotation);
  return fmt::format("'{}{}'", text.substr(0, end), end < text.size() ? "..." : "");
}

std::string join(std::span<const std::string> words, std::string_view conjunction) {
  std::string text;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i > 0) text += i + 1 == words.size() ? fmt::format(" {} ", conjunction) : ", ";
    text += words[i];
  }
  return text;
}

std::string plural(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string suggestion(std::string_view word, std::span<const std::string> candidates) {
  if (word.size() > longest_quotation) return {};
  const auto closest = isa::closest_word(word, candidates);
  return closest ? fmt::format("; did you mean {}?", *closest) : std::string();
}

}  // namespace vcop::assembler

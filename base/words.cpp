#include "base/words.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

namespace vcop::base {
namespace {

constexpr std::size_t longest_quotation = 60;

constexpr char upper_letter(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c; }

/// Insertions, deletions, replacements and swaps of neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto same = [&](std::size_t i, std::size_t j) {
    return upper_letter(a[i - 1]) == upper_letter(b[j - 1]);
  };
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  std::vector<std::size_t> two_above = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    std::swap(two_above, above);
    std::swap(above, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) row[j] = std::min(row[j], two_above[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::string upper(std::string_view word) {
  std::string result(word);
  std::ranges::transform(result, result.begin(), upper_letter);
  return result;
}

bool same_word(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, upper_letter, upper_letter);
}

bool has_suffix(std::string_view text, std::string_view suffix) {
  return text.size() >= suffix.size() && same_word(text.substr(text.size() - suffix.size()), suffix);
}

bool is_identifier(std::string_view text) {
  return !text.empty() && starts_name(text[0]) && std::ranges::all_of(text, continues_name);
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

std::string listed(std::span<const std::string> words, std::string_view conjunction) {
  std::string text;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i > 0) text += i + 1 == words.size() ? fmt::format(" {} ", conjunction) : ", ";
    text += words[i];
  }
  return text;
}

std::string grouped(std::int64_t number) {
  std::string text = std::to_string(number);
  for (auto at = std::ssize(text) - 3; at > (number < 0 ? 1 : 0); at -= 3) text.insert(at, ",");
  return text;
}

std::string counted(std::int64_t count, std::string_view noun, Digits digits) {
  return fmt::format("{} {}{}", digits == Digits::Grouped ? grouped(count) : std::to_string(count), noun,
                     count == 1 ? "" : "s");
}

std::optional<std::string> closest_word(std::string_view word, std::span<const std::string> candidates) {
  constexpr std::size_t longest_word = 64;
  if (word.size() > longest_word) return std::nullopt;
  std::optional<std::string> best;
  std::size_t to_beat = std::max<std::size_t>(word.size() / 3, 1) + 1;
  for (const std::string& candidate : candidates) {
    if (std::max(candidate.size(), word.size()) - std::min(candidate.size(), word.size()) >= to_beat) {
      continue;
    }
    const std::size_t distance = edit_distance(word, candidate);
    if (distance < to_beat && distance < word.size()) {
      to_beat = distance;
      best = candidate;
    }
  }
  return best;
}

std::string did_you_mean(const std::optional<std::string>& word) {
  return word ? fmt::format("; did you mean {}?", *word) : std::string();
}

std::string suggestion(std::string_view word, std::span<const std::string> candidates) {
  return did_you_mean(closest_word(word, candidates));
}

}  // namespace vcop::base

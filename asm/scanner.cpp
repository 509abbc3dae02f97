#include "asm/scanner.hpp"

#include <algorithm>

#include "base/words.hpp"

namespace vcop::assembler {

Token take_token(std::string_view& text, Language language) {
  const auto take = [&](Token::Kind kind, std::size_t length) {
    const Token token{kind, text.substr(0, length)};
    text.remove_prefix(token.text.size());
    return token;
  };
  const auto take_all = [&](Token::Kind kind, auto belongs) {
    std::size_t length = 1;
    while (length < text.size() && belongs(text[length])) ++length;
    return take(kind, length);
  };
  const auto in_line = [](char c) { return c != '\n' && c != '\r'; };
  if (base::continues_name(text[0])) return take_all(Token::Kind::Word, base::continues_name);
  if (base::is_blank(text[0])) return take_all(Token::Kind::Blanks, base::is_blank);
  if (text.starts_with("//") || (text[0] == ';' && language == Language::Assembly))
    return take_all(Token::Kind::Comment, in_line);
  if (language == Language::KernelC && text.starts_with("/*")) {
    return take(Token::Kind::Comment, std::min(text.find("*/", 2), text.size()) + 2);
  }
  if (text[0] != '"') return take(Token::Kind::Symbol, 1);
  const std::size_t end = end_of_string(text, 0);
  return end == std::string_view::npos ? take_all(Token::Kind::String, in_line)
                                       : take(Token::Kind::String, end);
}

std::size_t find_comment(std::string_view line) {
  for (std::string_view rest = line; !rest.empty();) {
    const Token token = take_token(rest);
    if (token.kind == Token::Kind::Comment) return token.text.data() - line.data();
  }
  return line.size();
}

std::vector<std::string_view> split_at_commas(std::string_view text) {
  std::vector<std::string_view> parts;
  if (base::trimmed(text).empty()) return parts;
  auto start = text.begin();
  for (int depth = 0; !text.empty();) {
    const Token token = take_token(text);
    if (token.is('(') || token.is('[') || token.is('{')) ++depth;
    if (token.is(')') || token.is(']') || token.is('}')) --depth;
    if (!token.is(',') || depth > 0) continue;
    parts.push_back(base::trimmed({start, token.text.begin()}));
    start = text.begin();
  }
  parts.push_back(base::trimmed({start, text.end()}));
  return parts;
}

std::size_t end_of_string(std::string_view text, std::size_t quote_at) {
  for (std::size_t i = quote_at + 1; i < text.size() && text[i] != '\n' && text[i] != '\r'; ++i) {
    if (text[i] == '"') return i + 1;
    if (text[i] == '\\') ++i;
  }
  return std::string_view::npos;
}

}  // namespace vcop::assembler

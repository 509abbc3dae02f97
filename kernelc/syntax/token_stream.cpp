#include "kernelc/syntax/token_stream.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/words.hpp"
#include "kernelc/syntax/limits.hpp"

namespace vcop::kernelc {
namespace {

constexpr auto type_words =
    std::to_array<std::string_view>({"char", "short", "int", "long", "signed", "unsigned", "float", "double",
                                     "void", "const", "volatile", "register", "struct", "union", "enum"});

constexpr auto statement_words = std::to_array<std::string_view>(
    {"for",     "foreach", "if",      "else",     "goto",           "while",           "do",
     "switch",  "case",    "default", "break",    "continue",       "return",          "sizeof",
     "typedef", "static",  "extern",  "__vector", "__vector_int32", "__vector_uint32", "__agen"});

}  // namespace

bool is_type_word(std::string_view word) { return std::ranges::find(type_words, word) != type_words.end(); }

bool is_keyword(std::string_view word) {
  return word.size() > 1 &&
         (is_type_word(word) || std::ranges::find(statement_words, word) != statement_words.end());
}

const Token& TokenStream::peek(std::size_t ahead) const {
  return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
}

bool TokenStream::at_identifier(std::size_t ahead) const {
  return peek(ahead).kind == Token::Kind::Name && !is_keyword(peek(ahead).text);
}

const Token& TokenStream::take() {
  const Token& token = peek();
  if (!at_end()) ++next_;
  return token;
}

bool TokenStream::accept(std::string_view text) {
  if (!at(text)) return false;
  ++next_;
  return true;
}

void TokenStream::expect(std::string_view text, std::string_view why) {
  if (!accept(text)) fail_expecting(fmt::format("'{}' {}", text, why));
}

ast::Identifier TokenStream::expect_identifier(std::string_view what) {
  if (!at_identifier()) fail_expecting(what);
  const Token& token = take();
  return {token.text, token.span};
}

void TokenStream::fail_expecting(std::string_view wanted) const {
  const Token& found = peek();
  if (found.kind == Token::Kind::Stray) {
    const base::Place place = source_.place(found.span);
    const char c = place.column > 0 ? place.text[place.column - 1] : '@';
    if (c == '"' || c == '\'') base::fail("syntax", found.span, "this quotation mark has no partner");
    base::fail(
        "bad-character", found.span, "this character {}",
        (c & 0x80) != 0 ? "is not ASCII, so it may stand only in a comment" : "has no meaning in Kernel-C");
  }
  if (at_end()) base::fail("syntax", found.span, "expected {}, but the file ends here", wanted);
  // What is missing at the end of a line is best shown there.
  const bool starts_line = next_ > 0 && tokens_[next_ - 1].span.expansion == found.span.expansion &&
                           tokens_[next_ - 1].span.line != found.span.line;
  base::fail("syntax", starts_line && wanted.starts_with("';'") ? tokens_[next_ - 1].span : found.span,
             "expected {}, not {}", wanted, base::quote(found.text));
}

base::Span TokenStream::span_since(std::size_t start) const {
  // A caret under more than this would show nothing more, and a long expression would take quadratic time.
  constexpr std::size_t most_tokens = 64;
  base::Span span = tokens_[start].span;
  for (std::size_t n = start + 1; n < std::min(next_, start + most_tokens); ++n) {
    span = cover(span, tokens_[n].span);
  }
  return span;
}

base::Span TokenStream::cover(base::Span a, base::Span b) const {
  // An expansion comes after that of its call, so the later of two is never the one that holds both.
  while (a.expansion != b.expansion) {
    base::Span& inner = a.expansion > b.expansion ? a : b;
    inner = source_.expansions[inner.expansion].call;
  }
  if (a.file != b.file || a.line != b.line) return a;
  const int end = std::max(a.column + a.length, b.column + b.length);
  a.column = std::min(a.column, b.column);
  a.length = end - a.column;
  return a;
}

TokenStream::Nesting::Nesting(TokenStream& stream) : stream_(stream) {
  if (stream.depth_ == max_nesting) {
    base::fail(base::limit_error, stream.peek().span, "this is nested more than {} deep", max_nesting);
  }
  ++stream.depth_;
}

}  // namespace vcop::kernelc

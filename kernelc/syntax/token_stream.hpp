// The parser's place in the tokens.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "base/source.hpp"
#include "kernelc/syntax/ast.hpp"
#include "kernelc/syntax/token.hpp"

namespace vcop::kernelc {

/// Whether C or Kernel-C keeps the word for itself. Names of functions and methods are not among these.
bool is_keyword(std::string_view word);
/// Whether the word is one of C's own that name or qualify a type.
bool is_type_word(std::string_view word);

class TokenStream {
 public:
  /// The last token is an End.
  TokenStream(std::span<const Token> tokens, const base::Source& source) : tokens_(tokens), source_(source) {}

  const Token& peek(std::size_t ahead = 0) const;
  bool at(std::string_view text, std::size_t ahead = 0) const { return peek(ahead).text == text; }
  bool at_end() const { return peek().kind == Token::Kind::End; }
  /// Whether a name that is no keyword comes next.
  bool at_identifier(std::size_t ahead = 0) const;

  const Token& take();
  bool accept(std::string_view text);
  /// `why` ends the error: "to close the index".
  void expect(std::string_view text, std::string_view why);
  ast::Identifier expect_identifier(std::string_view what);
  /// Throws the error for a next token that is not `wanted`.
  [[noreturn]] void fail_expecting(std::string_view wanted) const;

  std::size_t position() const { return next_; }
  void rewind(std::size_t position) { next_ = position; }
  /// The tokens that have been taken since `start`.
  std::span<const Token> since(std::size_t start) const { return tokens_.subspan(start, next_ - start); }
  /// Covers those tokens, as far as they lie on one line. If only some come from a macro, it covers the call.
  base::Span span_since(std::size_t start) const;

  /// Counts a level of the parser's recursion while it lives, and throws base::Error beyond max_nesting.
  class Nesting {
   public:
    explicit Nesting(TokenStream& stream);
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { --stream_.depth_; }

   private:
    TokenStream& stream_;
  };

 private:
  base::Span cover(base::Span a, base::Span b) const;

  std::span<const Token> tokens_;
  const base::Source& source_;
  std::size_t next_ = 0;
  int depth_ = 0;
};

}  // namespace vcop::kernelc

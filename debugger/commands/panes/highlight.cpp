#include "debugger/commands/panes/highlight.hpp"

#include "asm/syntax.hpp"
#include "kernelc/syntax/token_stream.hpp"

namespace vcop::debugger {

StyledLine highlight_assembly(std::string_view line) {
  const assembler::Line statement(line);
  const std::string_view word = assembler::parse_head(statement).word;
  const std::string_view code = statement.text();
  return StyledLine(std::string_view(code.begin(), word.begin()))
      .add(word, word.starts_with('.') ? Tone::Name : Tone::Strong)
      .add(std::string_view(word.end(), code.end()))
      .add(line.substr(code.size()), Tone::Faint);
}

StyledLine KernelHighlighter::highlight(std::string_view line) {
  StyledLine styled;
  while (!line.empty()) {
    while (token_.text.end() <= line.begin()) advance();
    const std::string_view part = line.substr(0, token_.text.end() - line.begin());
    styled.add(part, tone_);
    line.remove_prefix(part.size());
  }
  return styled;
}

void KernelHighlighter::advance() {
  const bool after_hash = token_.is('#');
  token_ = assembler::take_token(rest_, assembler::Language::KernelC);
  const bool is_word = token_.kind == assembler::Token::Kind::Word;
  const bool is_type = is_word && (kernelc::is_type_word(token_.text) || token_.text.starts_with("__"));
  tone_ = token_.kind == assembler::Token::Kind::Comment         ? Tone::Faint
          : is_type || token_.is('#') || (is_word && after_hash) ? Tone::Name
          : is_word && kernelc::is_keyword(token_.text)          ? Tone::Strong
                                                                 : Tone::Plain;
}

}  // namespace vcop::debugger

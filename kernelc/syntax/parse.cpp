// Recursive descent over kernels and statements. Each function has its rule above it. After an error the
// parser goes back to the start of the statement, and skips to its end by the brackets and semicolons alone.

#include "kernelc/syntax/parse.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <utility>

#include "base/error.hpp"
#include "base/words.hpp"
#include "kernelc/syntax/limits.hpp"
#include "kernelc/syntax/parse_expression.hpp"
#include "kernelc/syntax/token_stream.hpp"

namespace vcop::kernelc {
namespace {

constexpr auto ti_qualifiers = std::to_array<std::string_view>({"__update", "__tscratch", "__output_only"});
constexpr auto c_qualifiers =
    std::to_array<std::string_view>({"const", "volatile", "register", "restrict", "__restrict"});
constexpr auto declaration_words =
    std::to_array<std::string_view>({"__vector", "__vector_int32", "__vector_uint32", "__agen"});
constexpr auto assignment_operators =
    std::to_array<std::string_view>({"=", "+=", "-=", "*=", "&=", "|=", "^=", "/=", "%=", "<<=", ">>="});

constexpr std::string_view loop_form = "a loop is written: for (int i = 0; i < count; i++) { ... }";

/// A parameter as C declares it: "const unsigned short taps[][3]".
std::string c_declaration(std::span<const Token> tokens) {
  std::string text;
  for (const Token& token : tokens) {
    const bool follows_word = !text.empty() && base::continues_name(text.back());
    const bool joins_operators = !text.empty() && token.text.find_first_of("+-&*") == 0 &&
                                 text.back() == token.text[0] && token.text != "*";
    if (joins_operators || (follows_word && (base::continues_name(token.text[0]) || token.text == "*"))) {
      text += ' ';
    }
    text += token.text;
  }
  return text;
}

class Parser {
 public:
  Parser(std::span<const Token> tokens, base::Reporter& reporter)
      : tokens_(tokens, reporter.source()), reporter_(reporter) {}

  // file = kernel+
  void file(const std::function<void(const ast::Kernel&)>& consume) {
    if (tokens_.at_end()) {
      reporter_.add(base::Error("syntax", tokens_.peek().span, "the file has no kernel",
                                {"a kernel is written: void name(parameters) { statements }"}));
    }
    while (!tokens_.at_end()) {
      const std::size_t start = tokens_.position();
      ast::Kernel read;
      if (reporter_.attempt([&] { read = kernel(); })) {
        consume(read);
      } else {
        skip_statement(start);
        if (tokens_.position() == start) tokens_.take();
      }
    }
  }

 private:
  // kernel = "void" name "(" (parameter ("," parameter)*)? ")" block
  ast::Kernel kernel() {
    if (tokens_.peek().kind == Token::Kind::Stray) tokens_.fail_expecting("a kernel");
    if (!tokens_.accept("void")) {
      throw base::Error("syntax", tokens_.peek().span,
                        fmt::format("a file holds only kernels, and {} does not start one",
                                    base::quote(tokens_.peek().text)),
                        {"a kernel is written: void name(parameters) { statements }",
                         "a macro can name a constant or a type"});
    }
    names_ = 0;
    ast::Kernel result{tokens_.expect_identifier("the kernel's name")};
    tokens_.expect("(", "after the kernel's name");
    if (tokens_.at("void") && tokens_.at(")", 1)) {
      base::fail("syntax", tokens_.peek().span, "a kernel with no parameters has '()', not '(void)'");
    }
    if (!tokens_.at(")")) {
      do {
        if (result.parameters.size() == max_kernel_parameters) {
          base::fail(base::limit_error, tokens_.peek().span, "a kernel may have at most {} parameters",
                     max_kernel_parameters);
        }
        result.parameters.push_back(parameter());
      } while (tokens_.accept(","));
    }
    tokens_.expect(")", "or ',' after a parameter");
    if (tokens_.at(";")) {
      throw base::Error("syntax", result.name.span, "a kernel cannot be declared without its body",
                        {"kernels do not call each other, so remove the prototype"});
    }
    result.body = block("to start the kernel's body");
    return result;
  }

  // parameter = ti-qualifier* (c-qualifier | type)+ ("*" c-qualifier*)* name ("[" expression? "]")*
  ast::Parameter parameter() {
    ast::Parameter result;
    // TI's qualifiers mean nothing to a C compiler, so the declaration leaves them out.
    std::vector<Token> qualifiers;
    while (at_one_of(ti_qualifiers) || at_one_of(c_qualifiers)) {
      if (at_one_of(c_qualifiers)) qualifiers.push_back(tokens_.peek());
      tokens_.take();
    }
    const std::size_t start = tokens_.position();
    result.type = type();
    for (; tokens_.accept("*"); skip_qualifiers()) ++result.stars;
    result.name = tokens_.expect_identifier("the parameter's name");
    while (tokens_.accept("[")) {
      skip_qualifiers();
      result.extents.push_back(tokens_.at("]") ? std::nullopt : std::optional(parse_expression(tokens_)));
      tokens_.expect("]", "to close the '['");
    }
    qualifiers.insert(qualifiers.end(), tokens_.since(start).begin(), tokens_.since(start).end());
    result.declaration = c_declaration(qualifiers);
    return result;
  }

  // type = ("struct" | "union" | "enum")? name | ("char" | "short" | "int" | "long" | "signed" | ...)+
  std::vector<std::string> type() {
    std::vector<std::string> words;
    if (tokens_.at("struct") || tokens_.at("union") || tokens_.at("enum")) {
      words.push_back(tokens_.take().text);
    }
    if (!words.empty() || !is_type_word(tokens_.peek().text)) {
      words.push_back(tokens_.expect_identifier("a parameter's type").text);
      skip_qualifiers();
      return words;
    }
    for (; is_type_word(tokens_.peek().text); skip_qualifiers()) words.push_back(tokens_.take().text);
    return words;
  }

  void skip_qualifiers() {
    while (at_one_of(c_qualifiers)) tokens_.take();
  }

  // block = "{" statement* "}"
  ast::Block block(std::string_view why) {
    const TokenStream::Nesting nesting(tokens_);
    const base::Span open = tokens_.peek().span;
    tokens_.expect("{", why);
    ast::Block body;
    while (!tokens_.accept("}")) {
      // A kernel's head is the surest sign that the one before it lacks a brace.
      if (tokens_.at_end() || (tokens_.at("void") && tokens_.at("(", 2))) {
        reporter_.add(base::Error("syntax", open, "this '{' has no '}'"));
        body.emplace_back();
        break;
      }
      const std::size_t start = tokens_.position();
      if (reporter_.attempt([&] { statement(body); })) continue;
      body.emplace_back();
      skip_statement(start);
    }
    return body;
  }

  // statement = declaration | for | foreach | if | name ":" ";" | assignment ";" | expression ";"
  void statement(ast::Block& body) {
    if (at_one_of(declaration_words)) return declaration(body);
    if (tokens_.at("for")) return body.push_back(for_loop());
    if (tokens_.at("foreach")) return body.push_back(foreach_loop());
    if (tokens_.at("if")) return body.push_back(conditional());
    refuse_other_statements();
    const std::size_t start = tokens_.position();
    if (tokens_.at(":", 1) && tokens_.at_identifier()) {
      const Token& name = tokens_.take();
      tokens_.take();
      tokens_.expect(";", "after a label, as in 'done:;'");
      return body.push_back({ast::Label{name.text}, name.span});
    }
    ast::Expression first = parse_expression(tokens_);
    ast::Statement result;
    if (at_one_of(assignment_operators)) {
      result.form = assignment(std::move(first));
    } else {
      result.form = ast::Evaluation{std::move(first)};
    }
    result.span = tokens_.span_since(start);
    tokens_.expect(";", "to end the statement");
    body.push_back(std::move(result));
  }

  /// Says why C's other statements are not Kernel-C.
  void refuse_other_statements() const {
    const Token& first = tokens_.peek();
    const auto refuse = [&](std::string message, std::string_view fix) {
      throw base::Error("syntax", first.span, std::move(message), {std::string(fix)});
    };
    if (tokens_.at(";")) {
      refuse("Kernel-C has no empty statement", "remove the ';'; a macro may have brought one of its own");
    }
    if (tokens_.at("{")) refuse("Kernel-C has no free-standing block", "remove the braces");
    if (tokens_.at("else")) {
      refuse("an 'if' has no 'else'", "to choose between lanes, use select(c, a, d) or a store's predicate");
    }
    if (tokens_.at("goto")) {
      refuse("a 'goto' stands only in an exit", "an exit is written: if (v[0]) goto name;");
    }
    if (tokens_.at("while") || tokens_.at("do")) {
      refuse(fmt::format("Kernel-C has no '{}' loop", first.text), loop_form);
    }
    if (tokens_.at("break") || tokens_.at("continue") || tokens_.at("return")) {
      refuse(fmt::format("Kernel-C has no '{}'", first.text),
             "to leave a nest early, write: if (v[0]) goto name;");
    }
    if (first.kind == Token::Kind::Name &&
        (is_type_word(first.text) || (tokens_.at_identifier() && tokens_.at_identifier(1)))) {
      refuse(fmt::format("a kernel has no scalar variables: {} is neither __vector nor __agen",
                         base::quote(first.text)),
             "write the expression where it is used, name it with a macro, or pass it as a parameter");
    }
  }

  // declaration = ("__vector" | "__agen") declarator ("," declarator)* ";"
  // declarator  = name ("=" expression)?
  void declaration(ast::Block& body) {
    const bool is_generator = tokens_.take().text == "__agen";
    do {
      const std::size_t start = tokens_.position();
      const ast::Identifier name =
          tokens_.expect_identifier(is_generator ? "a generator's name" : "a vector's name");
      if (++names_ > max_names) {
        base::fail(base::limit_error, name.span, "a kernel may declare at most {} names", max_names);
      }
      body.push_back({ast::Declaration{is_generator, name}, name.span});
      if (tokens_.at("[")) {
        base::fail("syntax", tokens_.peek().span, "Kernel-C has no arrays; declare each one by name");
      }
      if (!tokens_.at("=")) continue;
      ast::Assignment initializer = assignment({.span = name.span, .text = name.text});
      body.push_back({std::move(initializer), tokens_.span_since(start)});
    } while (tokens_.accept(","));
    tokens_.expect(";", "to end the declaration");
  }

  // assignment = expression ("=" | "+=" | "-=" | ...) expression
  ast::Assignment assignment(ast::Expression target) {
    if (!at_one_of(assignment_operators)) tokens_.fail_expecting("'='");
    std::string op = tokens_.take().text;
    return {std::move(target), std::move(op), parse_expression(tokens_)};
  }

  // for  = "for" "(" "int" name "=" "0" ";" name "<" expression ";" step ")" block
  // step = name "++" | "++" name | name "+=" "1"
  ast::Statement for_loop() {
    const std::size_t start = tokens_.position();
    tokens_.take();
    tokens_.expect("(", "after 'for'");
    require(tokens_.accept("int"), "a loop declares its own counter, as an 'int'");
    ast::For loop{tokens_.expect_identifier("the counter's name")};
    require(tokens_.accept("=") && accept_literal('0') && tokens_.accept(";"),
            "a counter starts at the literal 0", "add the start to the bases of the accesses instead");
    expect_counter(loop.counter, "test");
    require(tokens_.accept("<"), "a loop's test is '<'");
    loop.trips = parse_expression(tokens_);
    tokens_.expect(";", "after the trip count");
    const bool is_prefix = tokens_.accept("++");
    require(tokens_.at_identifier(), "a counter steps by 1");
    expect_counter(loop.counter, "step");
    require((is_prefix || tokens_.accept("++") || (tokens_.accept("+=") && accept_literal('1'))) &&
                tokens_.accept(")"),
            "a counter steps by 1", "divide the trip count by the step, and multiply the strides by it");
    const base::Span head = tokens_.span_since(start);
    loop.body = loop_body(head);
    return {std::move(loop), head};
  }

  // foreach = "foreach" "(" name "," expression "," expression ")" block
  ast::Statement foreach_loop() {
    const std::size_t start = tokens_.position();
    tokens_.take();
    tokens_.expect("(", "after 'foreach'");
    ast::Foreach loop{tokens_.expect_identifier("the counter's name")};
    tokens_.expect(",", "and the number of repeats");
    loop.count = parse_expression(tokens_);
    tokens_.expect(",", "and the most repeats, as in foreach (r, count, 8)");
    loop.most = parse_expression(tokens_);
    tokens_.expect(")", "after the most repeats");
    const base::Span head = tokens_.span_since(start);
    loop.body = loop_body(head);
    return {std::move(loop), head};
  }

  ast::Block loop_body(base::Span head) {
    require(tokens_.at("{"), "a loop's body needs braces", "put { and } around it");
    ast::Block body = block("to start the loop's body");
    if (body.empty()) base::fail("bad-loop", head, "a loop's body is never empty");
    return body;
  }

  // if = "if" "(" expression ")" ("goto" name | assignment) ";"
  ast::Statement conditional() {
    const std::size_t start = tokens_.position();
    tokens_.take();
    tokens_.expect("(", "after 'if'");
    ast::Expression condition = parse_expression(tokens_);
    tokens_.expect(")", "after the condition");
    require(!tokens_.at("{"), "an 'if' guards one copy or one exit, without braces",
            "give each statement an 'if' of its own");
    ast::Statement result;
    if (tokens_.accept("goto")) {
      result.form = ast::ConditionalGoto{std::move(condition), tokens_.expect_identifier("a label")};
    } else {
      result.form = ast::ConditionalAssignment{std::move(condition), assignment(parse_expression(tokens_))};
    }
    result.span = tokens_.span_since(start);
    tokens_.expect(";", "to end the statement");
    return result;
  }

  void expect_counter(const ast::Identifier& counter, std::string_view part) {
    const ast::Identifier name =
        tokens_.expect_identifier(fmt::format("'{}' in the loop's {}", counter.text, part));
    if (name.text == counter.text) return;
    reporter_.warn(
        base::Warning::CounterMismatch, name.span,
        fmt::format("the {} names '{}', but the loop's counter is '{}'", part, name.text, counter.text),
        {"the machine counts with the declared name; TI's host emulation does as the text says"});
  }

  /// Takes a literal whose value is one digit, however it is spelled.
  bool accept_literal(char digit) {
    std::string_view text = tokens_.peek().text;
    if (tokens_.peek().kind != Token::Kind::Number) return false;
    text = text.substr(0, text.find_last_not_of("uUlL") + 1);
    if (!text.ends_with(digit) ||
        text.substr(0, text.size() - 1).find_first_not_of("0xX") != std::string_view::npos) {
      return false;
    }
    tokens_.take();
    return true;
  }

  void require(bool holds, std::string_view rule, std::string_view fix = loop_form) const {
    if (!holds) throw base::Error("syntax", tokens_.peek().span, std::string(rule), {std::string(fix)});
  }

  bool at_one_of(std::span<const std::string_view> words) const {
    return std::ranges::find(words, tokens_.peek().text) != words.end();
  }

  /// Moves past the statement that begins at `start`: to a ';' or a '}' of its own, or to the '}' of its
  /// block.
  void skip_statement(std::size_t start) {
    tokens_.rewind(start);
    // Only the head of a `for` has semicolons inside its brackets.
    int semicolons = tokens_.at("for") ? 3 : 1;
    int braces = 0;
    while (!tokens_.at_end() && (braces > 0 || !tokens_.at("}"))) {
      const std::string& text = tokens_.take().text;
      if (text == "{") ++braces;
      if (text == "}" && --braces == 0) {
        tokens_.accept(";");
        return;
      }
      if (text == ";" && braces == 0 && --semicolons == 0) return;
    }
  }

  TokenStream tokens_;
  base::Reporter& reporter_;
  int names_ = 0;  ///< that the current kernel has declared
};

}  // namespace

void parse(std::span<const Token> tokens, base::Reporter& reporter,
           const std::function<void(const ast::Kernel&)>& consume) {
  Parser(tokens, reporter).file(consume);
}

}  // namespace vcop::kernelc

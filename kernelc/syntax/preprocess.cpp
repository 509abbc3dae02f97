// Boost.Wave runs the directives and expands macros. This is the only file that includes it, as it is slow
// to compile.
//
// Wave reads LogicalLines, and tells Preprocessor of each step through Hooks. A token of Wave's has no room
// for a Span, so one that passes through a macro's definition is stamped: its position loses its file, and
// its line becomes an index into a table of spans.

#include "kernelc/syntax/preprocess.hpp"

#include <algorithm>
#include <deque>
#include <list>
#include <map>
#include <optional>
#include <string_view>
#include <utility>

#include <boost/wave/cpp_context.hpp>
#include <boost/wave/cpplexer/cpp_lex_iterator.hpp>
#include <boost/wave/cpplexer/cpp_lex_token.hpp>

#include "base/error.hpp"
#include "base/words.hpp"
#include "kernelc/syntax/condition.hpp"
#include "kernelc/syntax/files.hpp"
#include "kernelc/syntax/limits.hpp"
#include "kernelc/syntax/logical_lines.hpp"
#include "kernelc/syntax/macro_tracker.hpp"

namespace vcop::kernelc {
namespace {

namespace wave = boost::wave;
using WaveToken = wave::cpplexer::lex_token<>;
using WaveTokens = std::list<WaveToken, boost::fast_pool_allocator<WaveToken>>;
using WavePosition = WaveToken::position_type;
using WaveError = wave::preprocess_exception;

/// A directive takes about as long as so many tokens, and each of a condition's characters as the second.
constexpr std::int64_t directive_cost = 30;
constexpr std::int64_t condition_cost = 2;

/// Span::expansion of a token that is still in its macro's definition.
constexpr std::int32_t in_definition = -2;

std::string_view text_of(const WaveToken& token) {
  return {token.get_value().c_str(), token.get_value().size()};
}

bool is_in(const WaveToken& token, wave::token_category category) {
  return (static_cast<unsigned>(wave::token_id(token)) & static_cast<unsigned>(wave::TokenTypeMask)) ==
         (static_cast<unsigned>(category) & static_cast<unsigned>(wave::TokenTypeMask));
}

bool is_layout(const WaveToken& token) {
  return !token.is_valid() || is_in(token, wave::WhiteSpaceTokenType) || is_in(token, wave::EOLTokenType) ||
         is_in(token, wave::EOFTokenType) || wave::token_id(token) == wave::T_PLACEMARKER;
}

/// How many tokens there are, where a long one counts as several.
std::int64_t weight(const WaveTokens& tokens) {
  std::int64_t total = 0;
  for (const WaveToken& token : tokens) total += 1 + (token.is_valid() ? std::ssize(text_of(token)) / 16 : 0);
  return total;
}

Token::Kind kind_of(std::string_view text) {
  using enum Token::Kind;
  if (base::starts_name(text[0])) return text.ends_with('"') || text.ends_with('\'') ? String : Name;
  if (base::is_digit(text[0]) || (text.size() > 1 && text[0] == '.' && base::is_digit(text[1]))) {
    return Number;
  }
  if (text[0] == '"') return String;
  if (text[0] == '\'') return Character;
  return text[0] == stray_byte ? Stray : Punctuator;
}

std::string describe(const WaveError& error) {
  switch (error.get_errorcode()) {
    case WaveError::too_few_macroarguments:
    case WaveError::empty_macroarguments: return "this macro is given too few arguments";
    case WaveError::too_many_macroarguments: return "this macro is given too many arguments";
    case WaveError::improperly_terminated_macro: return "the arguments of this macro have no ')'";
    case WaveError::ill_formed_expression: return "'defined' needs the name of a macro";
    case WaveError::ill_formed_directive: return "this directive is not well formed";

    default: return WaveError::error_text(error.get_errorcode());
  }
}

/// "=text", made plain for Context::add_macro_definition().
std::string macro_body(const std::string& text, base::Span origin) {
  return std::string(base::trimmed(LogicalLines("=" + text, origin).text()));
}

class Preprocessor;

/// Wave's names for the steps that Preprocessor follows. Its hooks are given constants, but the tokens in
/// them are its own working copies, which may be stamped.
struct Hooks : wave::context_policies::default_preprocessing_hooks {
  Preprocessor* to = nullptr;

  bool found_directive(const auto&, const WaveToken& directive);
  bool locate_include_file(auto&, std::string& name, bool, const char*, std::string&, std::string& path);
  void returning_from_include_file(const auto&);
  void defined_macro(const auto&, const WaveToken& name, bool, const std::vector<WaveToken>& parameters,
                     const WaveTokens& body, bool is_predefined);
  bool evaluated_conditional_expression(const auto&, const WaveToken&, const WaveTokens& condition, bool);
  bool expanding_object_like_macro(const auto&, const WaveToken&, const WaveTokens&, const WaveToken& call);
  template <class Iterator>
  bool expanding_function_like_macro(const auto&, const WaveToken&, const std::vector<WaveToken>&,
                                     const WaveTokens& body, const WaveToken& call,
                                     const std::vector<WaveTokens>& arguments, const Iterator&,
                                     const Iterator& close);
  void expanded_macro(const auto&, const WaveTokens& tokens);
  void rescanned_macro(const auto&, const WaveTokens& tokens);
  const WaveToken& generated_token(const auto&, const WaveToken& token);
  void throw_exception(const auto&, const auto& error);
};

/// Gives Wave the text of the file that has just been located.
struct IncludedText {
  template <class Iteration>
  // NOLINTNEXTLINE(readability-identifier-naming, bugprone-crtp-constructor-accessibility): Wave's design
  struct inner {
    static void init_iterators(Iteration& iteration, const WavePosition&, wave::language_support language) {
      std::string& text = iteration.ctx.get_hooks().to->current_text();
      iteration.first = {text.begin(), text.end(), WavePosition(iteration.filename), language};
      iteration.last = {};
    }
  };
};

using Context =
    wave::context<std::string::iterator, wave::cpplexer::lex_iterator<WaveToken>, IncludedText, Hooks>;

class Preprocessor {
 public:
  Preprocessor(const Options& options, GivenMacros given, base::Source& source, base::Reporter& reporter)
      : options_(options),
        given_(given),
        source_(source),
        reporter_(reporter),
        files_(options, source),
        macros_(source) {}

  Preprocessed run(const base::SourceFile& file) {
    const FileIndex index = files_.add(file);
    open(index, -1, {index, 1, 1});
    std::string& text = current_text();
    Context context(text.begin(), text.end());
    context_ = &context;
    context.get_hooks().to = this;
    context.set_language(
        wave::language_support(wave::support_c99 | wave::support_option_no_character_validation));
    try {
      define_given_macros();
      const WavePosition start(file.name().empty() ? "-" : file.name().c_str());
      for (Context::iterator_type at(context, text.begin(), text.end(), start); at != context.end();) ++at;
    } catch (const wave::cpplexer::lexing_exception& error) {
      fail(error);
    } catch (const WaveError& error) {
      fail(error);
    }
    const base::Span last = result_.tokens.empty() ? base::Span{index, 1, 1} : result_.tokens.back().span;
    result_.tokens.push_back({Token::Kind::End, "", last});
    return std::move(result_);
  }

  std::string& current_text() { return open_files_.back().text; }

  /// Returns whether the directive has been dealt with, so that Wave must skip it.
  bool begin_directive(const WaveToken& token) {
    if (directive() == nullptr) base::fail("preprocessor", here(), "a directive must start its line");
    const auto& [name, argument, span] = *directive();
    macros_.spend(directive_cost, span);
    if (name == "if" || name == "elif") {
      define_condition();
    } else if (name == "define") {
      forget(std::string(base::first_word(argument)));
    } else if (wave::token_id(token) == wave::T_PP_ERROR) {
      run_own_directive();
      return true;
    }
    return false;
  }

  /// Opens the file that the current directive includes, and returns its path. `name` is what Wave made of
  /// it.
  std::string include(const std::string& name) {
    const auto& [word, argument, span] = *directive();
    if (open_files_.size() > max_include_depth) {
      base::fail(base::limit_error, span,
                 "includes are nested more than {} deep; does a file include itself?", max_include_depth);
    }
    const bool is_literal = argument.starts_with('"') || argument.starts_with('<');
    const std::optional<FileIndex> file =
        files_.include(is_literal ? argument : '"' + name + '"', span.file, span);
    if (!file) {
      open_files_.push_back({LogicalLines("", span), "\n"});
      return "-";
    }
    source_.expansions.push_back({span, "in the file that is included here"});
    open(*file, static_cast<std::int32_t>(source_.expansions.size()) - 1, span);
    return source_.files[*file].name();
  }

  void close_file() { open_files_.pop_back(); }

  void define(const WaveToken& name, const std::vector<WaveToken>& parameters, bool is_function,
              WaveTokens& body) {
    Definition definition{is_function ? "(" : "", directive() == nullptr ? base::Span{} : span_of(name)};
    if (parameters.size() > max_macro_parameters) {
      base::fail(base::limit_error, definition.span, "a macro may have at most {} parameters",
                 max_macro_parameters);
    }
    for (const WaveToken& parameter : parameters) (definition.text += text_of(parameter)) += ',';
    int pastes = 0;
    bool follows_paste = false;
    for (WaveToken& token : body) {
      if (is_layout(token)) continue;
      (definition.text += ' ') += text_of(token);
      const bool is_paste = text_of(token) == "##";
      pastes = is_paste ? pastes + 1 : follows_paste ? pastes : 0;
      follows_paste = is_paste;
      if (pastes > max_pastes) {
        base::fail(base::limit_error, definition.span, "a token may be pasted from at most {} parts",
                   max_pastes + 1);
      }
      base::Span span = directive() == nullptr ? base::Span{} : span_of(token);
      span.expansion = in_definition;
      stamp(token, span);
    }
    if (replaced_ && replaced_->text != definition.text) {
      const bool has_place = replaced_->span.line != 0;
      reporter_.warn(
          base::Warning::MacroRedefined, definition.span,
          fmt::format("the macro '{}' is defined again, differently", text_of(name)),
          {{has_place ? "it was defined here" : "it was defined before the file was read", replaced_->span}});
    }
    replaced_.reset();
    definitions_[std::string(text_of(name))] = std::move(definition);
  }

  void note_use(const WaveToken& name) {
    if (options_.macros.empty() || is_layout(name)) return;
    const std::string text(text_of(name));
    if (options_.macros.contains(text)) result_.used_macros.insert(text);
  }

  /// Returns whether the name must be left as it is.
  bool call_object(const WaveToken& name) {
    if (text_of(name) == condition_macro) return false;
    const bool is_left = given_ == GivenMacros::InDirectives && directive() == nullptr &&
                         options_.macros.contains(std::string(text_of(name)));
    if (is_left) return true;
    note_use(name);
    macros_.enter(text_of(name), span_of(name), 1);
    return false;
  }

  void call_function(const WaveToken& name, const WaveTokens& body, const std::vector<WaveTokens>& arguments,
                     const WaveToken& close) {
    base::Span call = span_of(name);
    const base::Span end = span_of(close);
    if (end.file == call.file && end.line == call.line && end.expansion == call.expansion) {
      call.length = std::max(call.length, end.column + 1 - call.column);
    }
    // Wave numbers the uses of each parameter in their token ids.
    std::map<wave::token_id, std::int64_t> uses;
    std::int64_t copies = 1;
    for (const WaveToken& token : body) {
      if (is_in(token, wave::ParameterTokenType)) copies = std::max(copies, ++uses[token]);
    }
    macros_.enter(text_of(name), call, copies);
    for (const WaveTokens& argument : arguments) macros_.spend(weight(argument) * copies, call);
  }

  void substitute(WaveTokens& tokens) {
    if (!macros_.is_expanding()) return begin_condition(tokens);
    macros_.substituted();
    macros_.spend(weight(tokens), macros_.call());
    for (WaveToken& token : tokens) {
      if (is_layout(token)) continue;
      if (token.get_position().get_file() == "<built-in>") stamp(token, macros_.call());
      if (!token.get_position().get_file().empty()) continue;
      const base::Span span = span_of(token);
      if (span.expansion == in_definition) stamp(token, macros_.expanded(span));
    }
  }

  void end_call(WaveTokens& tokens) {
    if (!macros_.is_expanding()) return end_condition(tokens);
    macros_.leave(weight(tokens));
  }

  void emit(const WaveToken& token) {
    const bool was_adjacent = std::exchange(is_adjacent_, !is_layout(token));
    if (is_layout(token) || text_of(token).empty()) return;
    Token next{kind_of(text_of(token)), std::string(text_of(token)), span_of(token)};
    // Wave splits a malformed number, such as 0b101, into tokens that are sound.
    const bool is_word = next.kind == Token::Kind::Name || next.kind == Token::Kind::Number;
    if (was_adjacent && is_word && result_.tokens.back().kind == Token::Kind::Number) {
      Token& number = result_.tokens.back();
      number.text += next.text;
      if (next.span != number.span) number.span.length += next.span.length;
    } else {
      result_.tokens.push_back(std::move(next));
    }
  }

  [[noreturn]] void fail(const WaveError& error) const {
    base::fail("preprocessor", here(), "{}", describe(error));
  }
  [[noreturn]] void fail(const wave::cpplexer::lexing_exception&) const {
    base::fail("preprocessor", here(), "the text after this is not made of C's tokens");
  }

 private:
  struct OpenFile {
    LogicalLines lines;
    std::string text;  ///< Wave's lexer is built only for iterators that can write
  };

  struct Definition {
    std::string text;  ///< equal for equal definitions
    base::Span span;
  };

  void open(FileIndex file, std::int32_t expansion, base::Span blame) {
    const std::string& text = source_.files[file].text();
    LogicalLines lines(text, {.file = file, .expansion = expansion});
    macros_.spend(lines.token_count() + std::ssize(text) / 16, blame);
    std::string copy = lines.text();
    open_files_.push_back({std::move(lines), std::move(copy)});
  }

  /// The directive that is being run, or null.
  const Directive* directive() const {
    const WavePosition& position = context_->get_main_pos();
    return position.get_file().empty()
               ? nullptr
               : open_files_.back().lines.directive(static_cast<int>(position.get_line()));
  }

  void define_given_macros() {
    const std::vector<WaveToken::string_type> builtins(context_->macro_names_begin(),
                                                       context_->macro_names_end());
    for (const WaveToken::string_type& name : builtins) {
      if (name != "__DATE__" && name != "__TIME__" && name != "__STDC__") {
        context_->remove_macro_definition(name, true);
      }
    }
    std::map<std::string, std::string> macros = options_.macros;
    macros.emplace("VCOP_HOST_EMULATION", "0");
    for (const auto& [name, value] : macros) {
      const std::string body = macro_body(value, here());
      if (!base::starts_name(name[0]) || !std::ranges::all_of(name, base::continues_name) ||
          body.find('\n') != std::string_view::npos || body.size() > max_directive_bytes) {
        base::fail("preprocessor", here(), "the macro {} cannot be defined as {}", base::quote(name),
                   base::quote(value));
      }
      context_->add_macro_definition(name + body);
    }
  }

  /// Makes way for a new definition, since Wave would keep the old one.
  void forget(const std::string& name) {
    replaced_.reset();
    const auto known = definitions_.find(name);
    if (known == definitions_.end() || !context_->is_defined_macro(name)) return;
    replaced_ = known->second;
    context_->remove_macro_definition(name);
  }

  void run_own_directive() {
    const auto& [name, argument, span] = *directive();
    if (name == "error") {
      reporter_.add(base::Error("preprocessor", span, "#error " + argument));
    } else if (name == "warning") {
      reporter_.warn(base::Warning::WarningDirective, span, "#warning " + argument);
    } else if (name == "pragma") {
      if (argument == "once") files_.include_only_once(span.file);
    } else if (name != "line") {
      const std::vector<std::string> names{"define", "undef", "include", "if",    "ifdef",
                                           "ifndef", "elif",  "else",    "endif", "error"};
      reporter_.add(base::Error(
          "preprocessor", span,
          fmt::format("there is no directive {}{}", base::quote("#" + name), base::suggestion(name, names))));
    }
  }

  // Wave has no hook between expanding a condition and evaluating it. So the condition is made the body of a
  // macro, whose expansion is then replaced by its value.

  void define_condition() {
    macros_.spend(directive_cost + condition_cost * std::ssize(directive()->argument), directive()->span);
    context_->remove_macro_definition(std::string(condition_macro), true);
    context_->add_macro_definition(
        std::string(condition_macro) + macro_body(directive()->argument, directive()->span), true);
  }

  void begin_condition(WaveTokens& tokens) {
    for (WaveToken& token : tokens) {
      note_use(token);
      stamp(token, directive()->span);
    }
  }

  void end_condition(WaveTokens& tokens) {
    std::vector<Token> condition;
    for (const WaveToken& token : tokens) {
      if (is_layout(token) || wave::token_id(token) == wave::T_PLACEHOLDER) continue;
      condition.push_back({kind_of(text_of(token)), std::string(text_of(token))});
    }
    const bool holds = evaluate_condition(std::move(condition), directive()->span, source_);
    tokens = {WaveToken(wave::T_INTLIT, holds ? "1" : "0", context_->get_main_pos())};
  }

  void stamp(WaveToken& token, base::Span span) {
    token.set_position(WavePosition(no_file_, stamps_.size(), 1));
    stamps_.push_back(span);
  }

  base::Span locate(const WavePosition& position, std::size_t length) const {
    const std::size_t line = position.get_line();
    if (position.get_file().empty()) return line < stamps_.size() ? stamps_[line] : base::Span{};

    return open_files_.back().lines.locate(static_cast<int>(line), static_cast<int>(position.get_column()),
                                           static_cast<int>(length));
  }

  base::Span span_of(const WaveToken& token) const {
    return locate(token.get_position(), token.get_value().size());
  }

  /// The best place for an error that Wave finds.
  base::Span here() const {
    if (directive() != nullptr) return directive()->span;
    if (macros_.is_expanding() && macros_.call().line != 0) return macros_.call();
    const WavePosition& position = context_->get_main_pos();
    const bool has_started = !position.get_file().empty() || !result_.tokens.empty();
    return has_started ? locate(position, 1) : open_files_.back().lines.locate(0, 0, 0);
  }

  const Options& options_;
  GivenMacros given_;
  base::Source& source_;
  base::Reporter& reporter_;
  Files files_;
  MacroTracker macros_;
  Context* context_ = nullptr;
  std::deque<OpenFile> open_files_;

  std::map<std::string, Definition> definitions_;
  std::optional<Definition> replaced_;  ///< what the `#define` that is being run replaces
  const WaveToken::string_type no_file_;
  std::vector<base::Span> stamps_;
  bool is_adjacent_ = false;  ///< whether no blank has followed the last token
  Preprocessed result_;
};

bool Hooks::found_directive(const auto&, const WaveToken& directive) {
  return to->begin_directive(directive);
}

bool Hooks::locate_include_file(auto&, std::string& name, bool, const char*, std::string&,
                                std::string& path) {
  path = to->include(name);
  return true;
}

void Hooks::returning_from_include_file(const auto&) { to->close_file(); }

void Hooks::defined_macro(const auto&, const WaveToken& name, bool is_function,
                          const std::vector<WaveToken>& parameters, const WaveTokens& body,
                          bool is_predefined) {
  if (!is_predefined) to->define(name, parameters, is_function, const_cast<WaveTokens&>(body));
}

bool Hooks::evaluated_conditional_expression(const auto&, const WaveToken&, const WaveTokens& condition,
                                             bool) {
  for (const WaveToken& token : condition) to->note_use(token);
  return false;
}

bool Hooks::expanding_object_like_macro(const auto&, const WaveToken&, const WaveTokens&,
                                        const WaveToken& call) {
  return to->call_object(call);
}

template <class Iterator>
bool Hooks::expanding_function_like_macro(const auto&, const WaveToken&, const std::vector<WaveToken>&,
                                          const WaveTokens& body, const WaveToken& call,
                                          const std::vector<WaveTokens>& arguments, const Iterator&,
                                          const Iterator& close) {
  to->call_function(call, body, arguments, *close);
  return false;
}

void Hooks::expanded_macro(const auto&, const WaveTokens& tokens) {
  to->substitute(const_cast<WaveTokens&>(tokens));
}

void Hooks::rescanned_macro(const auto&, const WaveTokens& tokens) {
  to->end_call(const_cast<WaveTokens&>(tokens));
}

const WaveToken& Hooks::generated_token(const auto&, const WaveToken& token) {
  to->emit(token);
  return token;  // NOLINT(bugprone-return-const-ref-from-parameter): Wave's signature
}

void Hooks::throw_exception(const auto&, const auto& error) { to->fail(error); }

}  // namespace

Preprocessed preprocess(const base::SourceFile& file, const Options& options, GivenMacros given,
                        base::Source& source, base::Reporter& reporter) {
  return Preprocessor(options, given, source, reporter).run(file);
}

}  // namespace vcop::kernelc

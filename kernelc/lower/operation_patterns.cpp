// A statement is compared with each pattern as text. Its canonical text has no spare brackets, so equal text
// means an equal tree, and each letter of a pattern stands for the name of a vector.

#include "kernelc/lower/operation_patterns.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "base/words.hpp"

namespace vcop::kernelc {
namespace {

struct OperationPattern {
  std::string_view source;
  isa::Opcode opcode;
  std::string_view operands;  ///< the letters, in the order of isa::Operation
};

// clang-format off
constexpr auto operation_patterns = [] {
  using enum isa::Opcode;
  return std::to_array<OperationPattern>({
    {"d = a + b", Add, "abd"},          {"d += a", Add, "dad"},
    {"d = a - b", Sub, "abd"},          {"d -= a", Sub, "dad"},
    {"d = a * b", Mpy, "abd"},          {"d *= a", Mpy, "dad"},
    {"d = a & b", And, "abd"},          {"d &= a", And, "dad"},
    {"d = a | b", Or, "abd"},           {"d |= a", Or, "dad"},
    {"d = a ^ b", Xor, "abd"},          {"d ^= a", Xor, "dad"},
    {"d = a & ~b", AndN, "abd"},        {"d &= ~a", AndN, "dad"},
    {"d = a + hi(b)", AddH, "abd"},     {"d += hi(a)", AddH, "dad"},
    {"d = a + b + d", Add3, "abd"},     {"d += a + b", Add3, "abd"},
    {"d = a - b + d", Adif3, "abd"},    {"d += a - b", Adif3, "abd"},
    {"d = a & b & d", And3, "abd"},     {"d &= a & b", And3, "abd"},
    {"d = a | b | d", Or3, "abd"},      {"d |= a | b", Or3, "abd"},
    {"d += a * b", Madd, "abd"},        {"d -= a * b", Msub, "abd"},
    {"d = a << b", Shf, "abd"},         {"d |= a << b", ShfOr, "abd"},
    {"d = ~a", Not, "ad"},              {"d = abs(a)", Abs, "ad"},
    {"d = abs(a - b)", AbsDif, "abd"},  {"d += abs(a - b)", Sad, "abd"},
    {"d = a == b", CmpEq, "abd"},
    {"d = a > b", CmpGt, "abd"},        {"d = a < b", CmpGt, "bad"},
    {"d = a >= b", CmpGe, "abd"},       {"d = a <= b", CmpGe, "bad"},
    {"d = min(a, b)", Min, "abd"},      {"(m, f) = minf(a, m)", MinSetF, "amf"},
    {"d = max(a, b)", Max, "abd"},      {"(m, f) = maxf(a, m)", MaxSetF, "amf"},
    {"d = round(a, b)", Rnd, "abd"},
    {"d = select(c, a, d)", Sel, "cad"},
    {"d = apply_sign(a, b)", Sign, "abd"},
    {"d = pack(a >= b)", BitPk, "abd"},
    {"d = unpack(a, b)", BitUnpk, "abd"},
    {"d = count_bits(a)", BitC, "ad"},
    {"d = reverse_bits(a)", BitR, "ad"},
    {"d = transpose_bits(a)", BitTr, "ad"},
    {"d = binlog(a)", BinLog, "ad"},
    {"d = leading_bit(a, b)", Lmbd, "abd"},
    {"d = interleave_bits(a, b)", BitI, "abd"},
    {"(d, e) = deinterleave_bits(a)", BitDi, "ade"},
    {"(d, e) = jus16(a)", Shf16, "ade"},
    {"(a, b).minmax()", Sort2, "ab"},
    {"(a, b).addsub()", AddSub, "ab"},
    {"(a, b).interleave()", Intrlv, "ab"},
    {"(a, b).interleave2()", Intrlv2, "ab"},
    {"(a, b).interleave4()", Intrlv4, "ab"},
    {"(a, b).deinterleave()", Dintrlv, "ab"},
    {"(a, b).deinterleave2()", Dintrlv2, "ab"},
    {"(a, b).swap(c)", Swap, "cab"},
  });
}();

struct MissingOperator {
  std::string_view symbol;
  std::string_view fix;
};

constexpr auto missing_operators = std::to_array<MissingOperator>({
  {">>",  "shift left by a negative vector: 'n = -3;' and then 'y = x << n;'; or store 'x.truncate(3)'"},
  {">>=", "shift left by a negative vector: 'n = -3;' and then 'x = x << n;'"},
  {"<<=", "write 'x = x << n;'"},
  {"/",   "multiply by a reciprocal and shift, or look the quotient up in a table"},
  {"/=",  "multiply by a reciprocal and shift, or look the quotient up in a table"},
  {"%",   "for a power of two, use & with a vector that holds the mask"},
  {"%=",  "for a power of two, use & with a vector that holds the mask"},
  {"!=",  "compare with ==, and then use ^ with a vector of ones"},
  {"!",   "compare with a vector of zeros"},
  {"&&",  "comparisons give 0 or 1, so use & on their results"},
  {"||",  "comparisons give 0 or 1, so use | on their results"},
});
// clang-format on

class PatternMatcher {
 public:
  PatternMatcher(const ast::Expression* target, std::string_view op, const ast::Expression& value,
                 Scope& scope)
      : value_(value), scope_(scope) {
    check_operator(op, value);
    if (target != nullptr) {
      read_operands(*target);
      text_ = canonical_text(*target) + std::string(op);
    }
    read_operands(value);
    text_ += canonical_text(value);
  }

  ir::Operation match() const {
    for (const OperationPattern& pattern : operation_patterns) {
      if (const std::optional<std::string> letters = letters_in(pattern)) return operation(pattern, *letters);
    }
    explain_mismatch();
  }

 private:
  using enum ast::Expression::Kind;

  /// Lists the vectors in the order of the text, and refuses what no pattern has.
  void read_operands(const ast::Expression& expression) {
    if (expression.kind == Call || expression.kind == Method) check_function(expression);
    if (expression.kind == Name || !scope_.mentions(expression, Symbol::Kind::Vector) ||
        expression.kind == Index || expression.kind == Cast) {
      vectors_.push_back(scope_.vector(expression, "an operand"));
      return;
    }
    check_operator(expression.text, expression);
    if (expression.is(Unary, "-")) {
      refuse(expression, "vectors have no unary '-'", "subtract from a vector of zeros");
    }
    if (expression.kind == Conditional) {
      refuse(expression, "vectors have no '?:'", "write 'd = b;' and then 'd = select(c, a, d);'");
    }
    for (const ast::Expression& operand : expression.operands) read_operands(operand);
  }

  void check_function(const ast::Expression& call) const {
    if (find_function(call.text) != nullptr && !call.is(Method, "round")) return;
    if (!scope_.mentions(call, Symbol::Kind::Vector) && scope_.mentions(call, Symbol::Kind::Generator)) {
      return;
    }
    if (call.text == "round" || call.text == "truncate" || call.text == "saturate" ||
        call.text == "predicate") {
      refuse(call, fmt::format("{}() cannot stand here, as it modifies a store", call.text),
             "a whole product can be rounded too, as in d = (a * b).round(8); for other values use round(a, "
             "b), min and max");
    }
    std::vector<std::string> names;
    for (const OperationPattern& pattern : operation_patterns) {
      if (const std::string_view name = function_of(pattern); !name.empty()) names.emplace_back(name);
    }
    base::fail("unknown-function", call.span, "vectors have no operation '{}'{}", call.text,
               base::suggestion(call.text, names));
  }

  static void check_operator(std::string_view symbol, const ast::Expression& where) {
    const auto* missing = std::ranges::find(missing_operators, symbol, &MissingOperator::symbol);
    if (missing != missing_operators.end()) {
      refuse(where, fmt::format("vectors have no '{}'", symbol), missing->fix);
    }
  }

  /// The name of the function or the method in a pattern; empty if it has none.
  static std::string_view function_of(const OperationPattern& pattern) {
    for (std::size_t at = 0; at < pattern.source.size(); ++at) {
      const std::string_view word =
          base::starts_name(pattern.source[at]) ? base::first_word(pattern.source.substr(at)) : "";
      if (word.size() > 1) return word;
    }
    return {};
  }

  static const OperationPattern* find_function(std::string_view name) {
    const auto* found = std::ranges::find(operation_patterns, name, function_of);
    return found == operation_patterns.end() ? nullptr : found;
  }

  /// If the statement has the pattern's shape, the letter for each of its vectors.
  std::optional<std::string> letters_in(const OperationPattern& pattern) const {
    const auto next_token = [](std::string_view& rest) {
      if (rest.starts_with(' ')) rest.remove_prefix(1);
      std::size_t length = std::min<std::size_t>(rest.size(), 1);
      const auto is_word = [](char c) { return base::continues_name(c) || c == '$'; };
      while (length < rest.size() && is_word(rest[0]) && is_word(rest[length])) ++length;
      return std::exchange(rest, rest.substr(length)).substr(0, length);
    };
    std::string letters;
    std::string_view source = pattern.source;
    std::string_view text = text_;
    while (!source.empty() || !text.empty()) {
      const std::string_view wanted = next_token(source);
      const std::string_view found = next_token(text);
      const bool is_letter = wanted.size() == 1 && base::starts_name(wanted[0]);
      if (is_letter ? found.empty() || !base::starts_name(found[0]) : wanted != found) return std::nullopt;
      if (is_letter) letters += wanted;
    }
    return letters.size() == vectors_.size() ? std::optional(letters) : std::nullopt;
  }

  ir::Operation operation(const OperationPattern& pattern, const std::string& letters) const {
    for (std::size_t n = 0; n < letters.size(); ++n) {
      const ir::VectorId first = vectors_[letters.find(letters[n])];
      if (first == vectors_[n]) continue;
      refuse(value_,
             fmt::format("this is written '{}', so {} and {} must be the same vector", pattern.source,
                         scope_.quote(first), scope_.quote(vectors_[n])),
             fmt::format("the instruction works in place; copy {} to {} first", scope_.quote(vectors_[n]),
                         scope_.quote(first)));
    }
    ir::Operation result{{.opcode = pattern.opcode}};
    for (std::size_t n = 0; n < pattern.operands.size(); ++n) {
      result.operands[n] = vectors_[letters.find(pattern.operands[n])];
    }
    return result;
  }

  [[noreturn]] void explain_mismatch() const {
    std::vector<std::string> forms;
    for (const OperationPattern& pattern : operation_patterns) {
      const bool is_call = value_.kind == Call || value_.kind == Method;
      if (is_call && function_of(pattern) == value_.text) {
        forms.push_back(fmt::format("'{}'", pattern.source));
      }
    }
    refuse(value_, "a statement is one instruction, and the machine has none for this",
           forms.empty() ? "split it into statements of one operator each; 'd += a * b' and 'd += a + b' are "
                           "among those with two"
                         : fmt::format("{} is written {}", value_.text, base::listed(forms, "or")));
  }

  [[noreturn]] static void refuse(const ast::Expression& where, const std::string& message,
                                  std::string_view fix) {
    throw base::Error("operand", where.span, message, {std::string(fix)});
  }

  const ast::Expression& value_;
  Scope& scope_;
  std::string text_;
  std::vector<ir::VectorId> vectors_;
};

}  // namespace

ir::Operation match_operation(const ast::Expression* target, std::string_view op,
                              const ast::Expression& value, Scope& scope) {
  return PatternMatcher(target, op, value, scope).match();
}

}  // namespace vcop::kernelc

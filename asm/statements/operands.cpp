#include "asm/statements/operands.hpp"

#include <algorithm>

#include "base/words.hpp"

namespace vcop::assembler {

bool is_word(const Node& node, std::string_view word) {
  return node.kind == Node::Kind::Name && base::same_word(node.text, word);
}

bool is_call(const Node& node, std::string_view function) {
  return node.kind == Node::Kind::Call && is_word(node.children[0], function);
}

Operands::Operands(const Line& line, const Head& head, std::string_view form, Context& context)
    : line_(line),
      head_(head),
      form_(form),
      context_(context),
      tail_(parse_tail(line, head.rest)),
      used_(tail_.operands.size()) {}

base::Span Operands::span() const {
  const char* begin = head_.word.data();
  if (!head_.predicate.empty()) begin = line_.text().data() + line_.text().find('[');
  return line_.span(base::trimmed({begin, head_.rest.data() + head_.rest.size()}));
}

bool Operands::has_next() {
  while (next_ < used_.size() && tail_.operands[next_].kind == Node::Kind::Keyed) ++next_;
  return next_ < used_.size();
}

const Node& Operands::next(std::string_view what) {
  if (!has_next()) reject_missing(what);
  used_[next_] = true;
  return tail_.operands[next_++];
}

const Node* Operands::option(std::string_view key) {
  keys_.push_back(key);
  const Node* found = nullptr;
  for (std::size_t i = 0; i < used_.size(); ++i) {
    const Node& operand = tail_.operands[i];
    if (operand.kind != Node::Kind::Keyed || !base::same_word(operand.children[0].text, key)) continue;
    if (found != nullptr) base::fail("operand", span(operand.children[0]), "{} is given twice", key);
    used_[i] = true;
    found = &operand.children[1];
  }
  return found;
}

const Node* Operands::assigned() {
  assignment_used_ = true;
  return tail_.assigned ? &*tail_.assigned : nullptr;
}

const Node& Operands::assigned(std::string_view what) {
  if (assigned() != nullptr) return *tail_.assigned;
  finish();
  reject_missing(fmt::format("'=' and {}", what));
}

const std::vector<Node>& Operands::all() {
  used_.assign(used_.size(), true);
  return tail_.operands;
}

void Operands::finish() {
  for (std::size_t i = 0; i < used_.size(); ++i) {
    if (used_[i]) continue;
    const Node& operand = tail_.operands[i];
    if (operand.kind != Node::Kind::Keyed) {
      reject_with(span(operand), fmt::format("{} is one operand too many", base::quote(operand.text)));
    }
    const std::string_view key = operand.children[0].text;
    reject_with(span(key), fmt::format("{} takes no {}{}", head_.word, base::quote(std::string(key) + ":"),
                                       base::suggestion(key, base::names_in(keys_, std::identity()))));
  }
  if (tail_.assigned && !assignment_used_) {
    reject_with(span(*tail_.assigned), fmt::format("{} takes no '='", head_.word));
  }
}

void Operands::reject_with(base::Span span, std::string message) const {
  throw base::Error{"operand", span, std::move(message), {{fmt::format("the form is {}", form_)}}};
}

void Operands::reject(const Node& node, std::string_view what) const {
  if (node.kind == Node::Kind::Sequence) {
    const char separator = form_.find('=') < form_.find(',') ? '=' : ',';
    base::fail("syntax", span(node.children[1]), "expected '{}', but found {}", separator,
               base::quote(node.children[1].text));
  }
  reject_with(span(node), fmt::format("expected {}, but found {}", what, base::quote(node.text)));
}

void Operands::reject_missing(std::string_view what) const {
  const std::string_view text = base::trimmed(line_.text());
  reject_with(span(text.substr(text.size())), fmt::format("{} is missing {}", head_.word, what));
}

std::int64_t Operands::number(const Node& node) const {
  const isa::Formula bound = value(node, {});
  if (!bound.is_number()) context_.unlinked.budget.spend_steps(bound.cost(), 1, span(node));
  return bound.evaluate({});
}

std::int64_t Operands::number(const Node& node, isa::Range range, std::string_view name) const {
  const std::int64_t result = number(node);
  if (!range.contains(result)) isa::check_range(result, range, name, span(node));
  return result;
}

std::string_view Operands::name(const Node& node, std::string_view what) const {
  if (node.kind != Node::Kind::Name) reject(node, what);
  return node.text;
}

std::string Operands::string(const Node& node, std::string_view what) const {
  if (node.kind != Node::Kind::String) reject(node, fmt::format("{} in double quotes", what));
  std::string text;
  for (std::size_t i = 1; i + 1 < node.text.size(); ++i) {
    if (node.text[i] == '\\' && (node.text[i + 1] == '"' || node.text[i + 1] == '\\')) ++i;
    text += node.text[i];
  }
  return text;
}

const std::vector<Node>& Operands::brackets(const Node& node, std::string_view what) const {
  if (node.kind != Node::Kind::Brackets) reject(node, fmt::format("{} in brackets", what));
  if (node.children.size() > isa::max_rank) {
    base::fail("range", span(node), "there are {} dimensions, but there may be 1 to {}", node.children.size(),
               isa::max_rank);
  }
  return node.children;
}

std::size_t Operands::keyword(const Node& node, std::string_view what,
                              std::span<const std::string> words) const {
  const auto found =
      std::ranges::find_if(words, [&](const std::string& word) { return is_word(node, word); });
  if (found != words.end()) return found - words.begin();
  if (node.kind == Node::Kind::Sequence) reject(node, what);
  base::fail("operand", span(node), "expected {} ({}), but found {}{}", what, base::listed(words, "or"),
             base::quote(node.text), base::suggestion(node.text, words));
}

std::optional<int> Operands::register_number(const Node& node, char letter, int count) const {
  const auto word = node.kind == Node::Kind::Name ? isa::register_word(node.text) : std::nullopt;
  if (!word || word->letter != letter) return std::nullopt;
  if (word->number < count) return word->number;
  if (context_.symbols.find(node.text) != nullptr) return std::nullopt;
  base::fail("bad-register", span(node), "there is no {}; the registers are {}0 to {}{}", node.text, letter,
             letter, count - 1);
}

isa::VReg Operands::vector_register(const Node& node) const {
  if (const auto number = register_number(node, 'V', isa::vector_count)) return isa::VReg(*number);
  const auto word = isa::register_word(node.text);
  if (node.kind != Node::Kind::Name || (word && word->exists())) reject(node, "a vector register");
  const Symbol& symbol = context_.symbols.get(node.text, span(node), {Symbol::Kind::Register});
  if (symbol.kind != Symbol::Kind::Register) {
    reject_with(span(node), fmt::format("expected a vector register, but {} is {}", base::quote(node.text),
                                        describe(symbol.kind)));
  }
  return isa::VReg(static_cast<int>(symbol.index));
}

isa::AReg Operands::generator(const Node& node) const {
  const auto number = register_number(node, 'A', isa::agen_count);
  if (!number) reject(node, "an address generator, A0 to A7");
  return isa::AReg(*number);
}

std::optional<isa::PReg> Operands::parameter(const Node& node) const {
  const auto number = register_number(node, 'P', isa::parameter_count);
  if (!number) return std::nullopt;
  return isa::PReg(*number);
}

}  // namespace vcop::assembler

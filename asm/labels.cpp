#include "asm/labels.hpp"

#include <iterator>

#include "base/words.hpp"

namespace vcop::assembler {

void Labels::enter_scope() {
  scopes_.push_back({.outer = current_});
  current_ = static_cast<ScopeId>(scopes_.size() - 1);
}

void Labels::leave_scope() {
  scopes_[current_].last = static_cast<ScopeId>(scopes_.size() - 1);
  current_ = scopes_[current_].outer;
}

bool Labels::may_repeat(const std::string& name) const {
  const auto found = definitions_.find(name);
  return found != definitions_.end() && !found->second.contains(current_);
}

void Labels::define(const std::string& name, std::size_t command, base::Span span) {
  definitions_[name].emplace(current_, Definition{command, span});
}

void Labels::resolve(std::size_t number, link::LabelUse& use) const {
  const auto found = definitions_.find(use.label);
  if (found == definitions_.end()) throw base::FollowOn{};
  for (ScopeId scope = use_scopes_[number];; scope = scopes_[scope].outer) {
    const auto first = found->second.lower_bound(scope);
    const auto end = found->second.upper_bound(scopes_[scope].last);
    if (first == end) continue;
    if (first->first != scope && std::next(first) != end) {
      throw base::Error(
          "label", use.span,
          fmt::format("{} labels a command in each of several macro calls or turns", base::quote(use.label)),
          {{"use it inside the same one, or paste a counter or an argument into its name",
            first->second.span}});
    }
    use.command = first->second.command;
    use.definition = first->second.span;
    return;
  }
}

}  // namespace vcop::assembler

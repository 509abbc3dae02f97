#include "debugger/tui/prompt.hpp"

#include <utility>

#include "debugger/commands/styled_line.hpp"

namespace vcop::debugger {
namespace {

bool continues_character(char byte) { return (byte & 0xC0) == 0x80; }

}  // namespace

void Prompt::press(Key pressed) {
  switch (pressed) {
    case key::left:
    case key::control('B'): cursor_ = character_before(); break;
    case key::right:
    case key::control('F'): cursor_ = character_after(); break;
    case key::home:
    case key::control('A'): cursor_ = 0; break;
    case key::end:
    case key::control('E'): cursor_ = text_.size(); break;
    case key::up:
    case key::control('P'): recall(entry_ - 1); break;
    case key::down:
    case key::control('N'): recall(entry_ + 1); break;
    case key::backspace:
    case key::control('H'): replace(character_before(), ""); break;
    case key::erase:
    case key::control('D'): text_.erase(cursor_, character_after() - cursor_); break;
    case key::control('W'): replace(word_before(), ""); break;
    case key::control('U'): replace(0, ""); break;
    case key::control('K'): text_.erase(cursor_); break;
    case key::control('C'):
      text_.clear();
      accept();
      break;
    default:
      if (pressed >= U' ' && pressed < key::first_special) replace(cursor_, to_utf8(pressed));
  }
}

std::string Prompt::accept() {
  history_.pop_back();
  if (!text_.empty() && (history_.empty() || history_.back() != text_)) history_.push_back(text_);
  entry_ = history_.size();
  history_.emplace_back();
  cursor_ = 0;
  return std::exchange(text_, {});
}

void Prompt::replace(std::size_t start, const std::string& word) {
  text_.replace(start, cursor_ - start, word);
  cursor_ = start + word.size();
}

std::size_t Prompt::character_before() const {
  std::size_t at = cursor_ - (cursor_ > 0 ? 1 : 0);
  while (at > 0 && continues_character(text_[at])) --at;
  return at;
}

std::size_t Prompt::character_after() const {
  std::size_t at = cursor_ + (cursor_ < text_.size() ? 1 : 0);
  while (at < text_.size() && continues_character(text_[at])) ++at;
  return at;
}

std::size_t Prompt::word_before() const {
  const std::string_view before = before_cursor();
  return before.substr(0, before.find_last_not_of(' ') + 1).rfind(' ') + 1;
}

void Prompt::recall(std::size_t entry) {
  if (entry >= history_.size()) return;
  if (entry_ + 1 == history_.size()) history_.back() = text_;
  entry_ = entry;
  text_ = history_[entry];
  cursor_ = text_.size();
}

}  // namespace vcop::debugger

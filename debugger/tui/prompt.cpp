#include "debugger/tui/prompt.hpp"

#include <utility>

#include "base/text.hpp"

namespace vcop::debugger {

void Prompt::press(Key pressed) {
  const std::size_t before = base::previous_character(text_, cursor_);
  const std::size_t after = base::next_character(text_, cursor_);
  switch (pressed) {
    case key::left:
    case key::control('B'): cursor_ = before; break;
    case key::right:
    case key::control('F'): cursor_ = after; break;
    case key::home:
    case key::control('A'): cursor_ = 0; break;
    case key::end:
    case key::control('E'): cursor_ = text_.size(); break;
    case key::up:
    case key::control('P'): recall(entry_ - 1); break;
    case key::down:
    case key::control('N'): recall(entry_ + 1); break;
    case key::backspace:
    case key::control('H'): replace(before, ""); break;
    case key::erase:
    case key::control('D'): text_.erase(cursor_, after - cursor_); break;
    case key::control('W'): replace(word_before(), ""); break;
    case key::control('U'): replace(0, ""); break;
    case key::control('K'): text_.erase(cursor_); break;
    case key::control('C'):
      text_.clear();
      accept();
      break;
    default:
      if (pressed >= U' ' && pressed < key::first_special) replace(cursor_, base::to_utf8(pressed));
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

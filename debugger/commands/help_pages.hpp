// The help that no other table holds: general topics, directives, and statements outside a command's body.
#pragma once

#include <span>
#include <string_view>

namespace vcop::debugger {

struct HelpPage {
  std::string_view name;
  std::string_view text;  ///< a heading, and then paragraphs, one to a line
};

std::span<const HelpPage> topic_pages();
std::span<const HelpPage> statement_pages();
std::span<const HelpPage> directive_pages();

}  // namespace vcop::debugger

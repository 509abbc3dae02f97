#include "console/outcome.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "console/diagnostics.hpp"

namespace vcop::console {

std::string describe(const suite::WrongBuffer& buffer, std::string_view indent) {
  std::string text = fmt::format("{}{}: {}\n", indent, buffer.name, buffer.summary);
  for (const std::string& line : buffer.details) text += fmt::format("{}  {}\n", indent, line);
  if (buffer.left_by_update) text += "  --update rewrites golden files, but neither arrays nor inputs\n";
  return text;
}

std::string describe(const suite::Outcome& outcome, Style style) {
  std::string text = render(outcome.warnings, style) + render(outcome.errors, style);
  for (const suite::WrongBuffer& buffer : outcome.wrong_buffers) text += describe(buffer, "  ");
  for (const std::string& complaint : outcome.complaints) text += "  " + base::printable(complaint) + "\n";
  return text;
}

}  // namespace vcop::console

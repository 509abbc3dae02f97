#include <ostream>
#include <sstream>

#include <fmt/format.h>

#include "api/cpp/translate.hpp"
#include "base/text.hpp"

namespace vcop {
namespace {

/// "file:line:column: ", without the parts that there are not.
std::string prefix(const std::string& file, int line, int column) {
  if (file.empty()) return {};
  if (line == 0) return file + ": ";
  return column == 0 ? fmt::format("{}:{}: ", file, line) : fmt::format("{}:{}:{}: ", file, line, column);
}

std::string joined(const std::vector<Diagnostic>& diagnostics) {
  std::ostringstream text;
  for (const Diagnostic& diagnostic : diagnostics) {
    text << (&diagnostic == diagnostics.data() ? "" : "\n") << diagnostic;
  }
  return text.str();
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const Diagnostic& diagnostic) {
  const bool is_warning = diagnostic.severity == Diagnostic::Severity::Warning;
  out << base::printable(fmt::format("{}{}: {} [{}]",
                                     prefix(diagnostic.file, diagnostic.line, diagnostic.column),
                                     is_warning ? "warning" : "error", diagnostic.message, diagnostic.name));
  for (const std::string& note : diagnostic.notes) out << "\n  note: " << base::printable(note);
  return out;
}

Error::Error(std::vector<Diagnostic> diagnostics)
    : std::runtime_error(joined(diagnostics)), diagnostics_(std::move(diagnostics)) {}

std::vector<Diagnostic> api::to_public(const base::Diagnostics& diagnostics) {
  using enum Diagnostic::Severity;
  std::vector<Diagnostic> list;
  for (const base::Diagnostic& d : diagnostics) {
    const auto severity = std::array{Warning, Error, Fault}[static_cast<int>(d.severity)];
    list.push_back({d.name, severity, d.place.file, d.place.line, d.place.column, d.message, {}});
    for (const base::Note& note : d.notes) {
      list.back().notes.push_back(prefix(note.place.file, note.place.line, note.place.column) + note.message);
    }
  }
  return list;
}

}  // namespace vcop

#include <ostream>
#include <sstream>

#include <fmt/format.h>

#include "api/cpp/translate.hpp"
#include "base/text.hpp"
#include "console/diagnostics.hpp"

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

Diagnostic::Severity public_severity(base::Severity severity) {
  switch (severity) {
    case base::Severity::Warning: return Diagnostic::Severity::Warning;
    case base::Severity::Fault: return Diagnostic::Severity::Fault;
    case base::Severity::Error: break;
  }
  return Diagnostic::Severity::Error;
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
  std::vector<Diagnostic> list;
  for (const base::Diagnostic& d : diagnostics) {
    list.push_back(
        {d.name, public_severity(d.severity), d.place.file, d.place.line, d.place.column, d.message, {}});
    for (const base::Note& note : d.notes) {
      list.back().notes.push_back(prefix(note.place.file, note.place.line, note.place.column) +
                                  console::wording(note));
    }
  }
  return list;
}

}  // namespace vcop

#include "base/error.hpp"

namespace vcop::base {

Diagnostic Error::diagnostic(const Source& source, Severity severity) const {
  std::vector<Note> resolved;
  resolved.reserve(notes.size());
  for (const Remark& remark : notes) {
    resolved.push_back(
        {remark.message, remark.span.line == 0 ? Place{} : source.place(remark.span), false, remark.remedy});
  }
  if (location.place.file.empty()) {
    return source.diagnose(name, severity, location.span, message, std::move(resolved));
  }
  return {name, severity, location.place, message, std::move(resolved)};
}

}  // namespace vcop::base

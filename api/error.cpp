#include "api/error.hpp"

namespace vcop::api {

isa::Diagnostic to_diagnostic(const io::Error& error) {
  const io::Place& place = error.place();
  isa::Diagnostic diagnostic{
      error.name(), isa::Severity::Error, {place.file, place.line, place.column}, error.what()};
  for (const std::string& note : error.notes()) diagnostic.notes.push_back({note});
  return diagnostic;
}

}  // namespace vcop::api

// What goes wrong in a program, a file or a run, and the exception that carries it.
#pragma once

#include <iosfwd>
#include <stdexcept>
#include <string>
#include <vector>

namespace vcop {

struct Diagnostic {
  enum class Severity {
    Warning,
    Error,  ///< in a source, a file or an array
    Fault,  ///< it ended a run
  };

  std::string name;  ///< such as "out-of-bounds"
  Severity severity = Severity::Error;
  std::string file;
  int line = 0;  ///< lines and columns count from 1, and are 0 where there is none
  int column = 0;
  std::string message;
  std::vector<std::string> notes;
};

/// `file:line:column: error: cause [name]`, and a line for each note.
std::ostream& operator<<(std::ostream& out, const Diagnostic& diagnostic);

/// Thrown for a bad program, file, name or array. what() has every diagnostic as text.
class Error : public std::runtime_error {
 public:
  explicit Error(std::vector<Diagnostic> diagnostics);

  const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }

 private:
  std::vector<Diagnostic> diagnostics_;
};

}  // namespace vcop

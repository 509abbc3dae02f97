#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <vcop/array.hpp>
#include <vcop/diagnostic.hpp>

namespace vcop {

namespace driver {
class Run;
}

/// Set the fields of these two by name: later releases add more at the end.
struct AssemblyOptions {
  std::map<std::string, std::int64_t> arguments{};  ///< -D
  std::vector<std::string> include_folders{};       ///< -I
};

struct RunOptions {
  enum class Engine { Auto, Reference, Jit };

  Engine engine = Engine::Auto;
  bool timing = true;
  bool check = false;
  bool single_buffer = false;
  std::uint8_t fill = 0;  ///< each byte of memory that nothing has set
  std::uint64_t max_iterations = 1'000'000'000;
};

/// The sums over all runs of one command. Cycles are estimates, and 0 with timing off.
struct CommandReport {
  std::string label;
  int line = 0;
  std::uint64_t runs = 0;
  std::uint64_t iterations = 0;
  std::int64_t cycles = 0;
};

/// What a run left behind.
class Result {
 public:
  /// Whether it reached the end. If not, the last diagnostic is the fault.
  bool finished() const;
  /// The warnings from assembling, and then all that the run raised.
  const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }

  /// Any buffer or frame. An unknown name throws Error.
  Array operator[](const std::string& name) const;
  /// Empty if a buffer is within `tolerance` of `expected`; else how many elements differ, and the first few.
  std::string differences(const std::string& name, const Array& expected, std::uint64_t tolerance = 0) const;

  /// An estimate for the whole run, transfers included; none with timing off.
  std::optional<std::int64_t> cycles() const;
  std::vector<CommandReport> commands() const;

 private:
  friend class Program;
  Result() = default;

  std::shared_ptr<const driver::Run> run_;
  std::vector<Diagnostic> diagnostics_;
};

/// An assembled program. It never changes, is cheap to copy, and may run on several threads at once.
class Program {
 public:
  /// From a .vasm or a .vbc file. Both functions throw Error if the program has errors.
  static Program load(const std::string& path, const AssemblyOptions& options = {});
  /// `name` appears in diagnostics, and includes are relative to it.
  static Program assemble(const std::string& source, const AssemblyOptions& options = {},
                          const std::string& name = "source.vasm");

  const std::vector<Diagnostic>& warnings() const;

  /// Runs on a machine of its own, from reset. If the shape of an input calls for other arguments, the source
  /// is assembled again first. Bad inputs throw Error; a fault does not.
  Result run(const std::map<std::string, Array>& inputs = {}, const RunOptions& options = {}) const;

 private:
  struct State;
  explicit Program(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

}  // namespace vcop

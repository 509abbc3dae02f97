// Loading a program, running it, and reading what it left.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <vcop/array.hpp>
#include <vcop/diagnostic.hpp>
#include <vcop/profile.hpp>

namespace vcop {

namespace driver {
class Run;
class Stream;
}  // namespace driver

/// Set the fields of these three by name: later releases add more at the end.
struct AssemblyOptions {
  std::map<std::string, std::int64_t> arguments{};  ///< -D
  std::vector<std::string> include_folders{};       ///< -I

  // These are for a Kernel-C file.
  std::optional<std::string> kernel{};                       ///< needed if the file has several
  std::map<std::string, std::vector<std::int64_t>> lists{};  ///< the arguments that are lists
  std::map<std::string, std::string> definitions{};          ///< macros or arguments, as -D would spell them
  std::map<std::string, Shape> shapes{};                     ///< of pointers
  std::map<std::string, std::string> places{};               ///< of pointers, such as "IBUFH"
  bool schedule = true;                                      ///< it also applies to imported kernels

  /// How many cores share the work, from 1 to 4. If it is not set, a source has one, and bytecode keeps its
  /// own.
  std::optional<std::int64_t> cores{};
};

/// What the timing of transfers assumes. Cycles are VCOP's. A figure that is not set has its default.
struct DmaFigures {
  std::optional<std::int64_t> channel_bytes{};   ///< in one move of a channel
  std::optional<std::int64_t> channel_cycles{};  ///< from one move to the next
  std::optional<std::int64_t> ddr_bytes{};       ///< that DDR moves in a cycle
  std::optional<std::int64_t> burst_bytes{};
  std::optional<std::int64_t> latency{};  ///< the cycles that a descriptor waits first
  std::optional<std::int64_t> switch_cycles{};
  std::optional<std::int64_t> cpu_copy{};  ///< the MB/s at which the scalar core copies a secure frame
};

struct RunOptions {
  enum class Engine { Auto, Reference, Jit };

  Engine engine = Engine::Auto;
  bool timing = true;
  bool check = false;
  bool single_buffer = false;
  std::uint8_t fill = 0;  ///< each byte of memory that nothing has set
  std::uint64_t max_iterations = 1'000'000'000;
  std::optional<std::uint64_t> random_fill{};  ///< a seed, for random bytes in place of `fill`
  DmaFigures dma{};
  /// Warnings that are newer than release 1.0 and could fire on its programs are reported only if they are
  /// named here, or if "all" is.
  std::vector<std::string> extra_warnings{};
  /// The buffers to record in every tile. The result "probe.NAME" then has a plane for each tile.
  std::vector<std::string> probes{};
  /// A model of this DRAM, such as "ddr3-1066", takes the place of DmaFigures::ddr_bytes and burst_bytes.
  std::optional<std::string> dram{};
  std::int64_t dram_channels = 1;
  double clock_mhz = 650;  ///< VCOP's, which turns rates in MB/s, such as the DRAM's, into cycles
  /// The most host threads for a program's cores, which changes no result; 0 for one for each processor.
  std::uint64_t threads = 0;
};

/// The sums over all runs of one command. Cycles are estimates, and 0 with timing off. CommandProfile has
/// more.
struct CommandReport {
  std::string label;
  int line = 0;
  std::uint64_t runs = 0;
  std::uint64_t iterations = 0;
  std::int64_t cycles = 0;
};

/// A buffer, a frame or a view, as the run had it.
struct BufferInfo {
  std::string name;
  ElementType type = ElementType::U8;
  Shape shape;
  std::string memory;  ///< such as "IBUFLA", or "DDR"
  bool is_input = false;
  bool is_output = false;
  std::int64_t slack_before = 0;  ///< the bytes beside it that its accesses may reach
  std::int64_t slack_after = 0;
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
  /// The same for a list whose rows may come in any order, and must be exact.
  std::string unordered_differences(const std::string& name, const Array& expected) const;
  std::vector<BufferInfo> buffers() const;

  /// An estimate for the whole run, transfers included; none with timing off.
  std::optional<std::int64_t> cycles() const;
  std::vector<CommandReport> commands() const;
  Profile profile() const;
  /// What the emulation took, without loading and copying.
  double host_seconds() const;

 private:
  friend class Stream;
  Result() = default;

  std::shared_ptr<const driver::Run> run_;
  std::vector<Diagnostic> diagnostics_;
};

/// An assembled or compiled program. It never changes, is cheap to copy, and may run on several threads at
/// once.
class Program {
 public:
  /// From a .vasm, a .k or a .vbc file. All three functions throw Error if the program has errors.
  static Program load(const std::string& path, const AssemblyOptions& options = {});
  /// `name` appears in diagnostics, and includes are relative to it.
  static Program assemble(const std::string& source, const AssemblyOptions& options = {},
                          const std::string& name = "source.vasm");
  /// The same for Kernel-C.
  static Program compile(const std::string& source, const AssemblyOptions& options = {},
                         const std::string& name = "source.k");

  const std::vector<Diagnostic>& warnings() const;

  /// Runs on a machine of its own, from reset. If the shapes of the inputs call for it, the program is first
  /// made again from the sources that it keeps. Bad inputs throw Error; a fault does not.
  Result run(const std::map<std::string, Array>& inputs = {}, const RunOptions& options = {}) const;
  /// The same, but an input that nothing else refers to is not copied.
  Result consume(std::map<std::string, Array>&& inputs, const RunOptions& options = {}) const;

 private:
  friend class Stream;
  class State;
  explicit Program(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

/// Runs a program on one item after another, such as the pictures of a video. What the program marks `state`
/// keeps its contents, and it is compiled only once.
class Stream {
 public:
  explicit Stream(Program program, RunOptions options = {});

  /// The first item has all the inputs, and sets the shapes. A later one has those that differ from the
  /// first's.
  Result run(std::map<std::string, Array> inputs);

 private:
  friend class Program;

  Program program_;
  RunOptions options_;
  bool has_later_items_ = true;
  std::shared_ptr<const driver::Stream> stream_;
  std::shared_ptr<const driver::Run> previous_;
};

/// The file that `name` stands for: itself if it exists, or else the program of that name under `folder`, as
/// `vcop run` finds a bundled one. Throws Error if there is none.
std::string find_program(const std::string& name, const std::string& folder);

}  // namespace vcop

// Turns a source or a bytecode file into a program.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/warning.hpp"
#include "io/data.hpp"
#include "isa/program.hpp"

namespace vcop::driver {

class FileCache;

/// What the caller supplies, by the buffer's name.
using Inputs = std::map<std::string, io::Data>;

/// What a request may say about Kernel-C. All but `schedule` are only for a file that is run directly.
struct KernelRequest {
  std::optional<std::string> name{};
  /// Arguments and macros as they were written, such as "1,2,3". They come before Request::arguments.
  std::map<std::string, std::string> definitions{};
  std::map<std::string, base::Shape> shapes{};
  std::map<std::string, isa::Region> places{};
  bool schedule = true;
};

/// A memory by its name, in either letter case. IBUFL and IBUFH are the A copies.
std::optional<isa::Region> find_memory(std::string_view name);
/// Those that find_memory() knows, as "A, B or C".
std::string memory_names();

/// The name of the error for a kernel's pointer whose size nothing tells.
inline constexpr std::string_view missing_shape_error = "missing-shape";

struct Request {
  /// A source or a bytecode file.
  std::string path;
  /// Source to use instead of the file's. `path` still names it, and includes are relative to it.
  std::optional<std::string> text{};
  std::map<std::string, std::int64_t> arguments{};
  std::vector<std::string> include_folders{};
  base::WarningSet silenced{};
  /// Where the files are kept from one load to the next. If it is null, each load reads them afresh.
  std::shared_ptr<FileCache> files{};
  KernelRequest kernel{};
  bool text_is_kernel_c = false;
  /// How many cores the program is for. If none is given, a source is for one, and bytecode says for itself.
  std::optional<std::int64_t> cores{};
};

/// A file is Kernel-C if its name ends in .k.
bool is_kernel_c(const Request& request);

struct Loaded {
  std::shared_ptr<const isa::Program> program;  ///< null if there is an error
  base::Diagnostics diagnostics;
};

/// Assembles, compiles or decodes a program. The shapes of `inputs` set its arguments. They and the shapes of
/// `expected` size the pointers of a kernel. Every failure is a diagnostic.
Loaded load(Request request, const Inputs& inputs = {}, const Inputs& expected = {});

/// Whether each input that names a buffer has a shape which that buffer takes.
bool shapes_fit(const isa::Program& program, const Inputs& inputs);

}  // namespace vcop::driver

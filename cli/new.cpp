#include <filesystem>

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal.hpp"
#include "io/output.hpp"

namespace vcop::cli {
namespace {

constexpr std::string_view starter_kernel = R"(; Add `amount` to every pixel, and saturate at 0 and 255.

.arg height = 2                                 ; the shape of the input sets these two
.arg width  = 8
.arg amount = 40                                ; -D amount=N sets this one
.assert width % 8 == 0, "width must be a multiple of 8"

.buffer src, u8, [height, width], IBUFL, in     ; in different memories, so that loads
.buffer dst, u8, [height, width], IBUFH, out    ; and stores do not wait for one port

.reg pixels = V0
.reg offset = V2
.reg sums   = V4

brighten: VLOOP COMP, I3: height, I4: width / 8 ; eight lanes in each iteration
  VINITH_ONCE amount, offset
  VAGEN A0, I3: width, I4: 8                    ; strides, in bytes
  VLDBU_NPT src[A0], pixels
  VADD pixels, offset, sums
  VSTBU_NPT_ALWS sums, dst[A0], RND_SAT: sat
)";

constexpr std::string_view starter_test = R"([[case]]
name = "adds the amount, and saturates"
program = "{}"
args = {{ amount = 100 }}
# An array, or the name of a data file. `vcop test --update` writes an expected file.
in.src     = [[  0,   1,   2,   3,   4,   5,   6,   7], [100, 150, 154, 155, 156, 200, 250, 255]]
expect.dst = [[100, 101, 102, 103, 104, 105, 106, 107], [200, 250, 254, 255, 255, 255, 255, 255]]
)";

Status start_kernel(const Arguments& arguments) {
  std::filesystem::path stem = arguments.operand("name");
  if (stem.extension() == ".vasm") stem.replace_extension();
  const std::string name = stem.filename();
  if (name.empty() || name.front() == '.' || name.find_first_of("\"\\") != std::string::npos ||
      base::printable(name) != name) {
    usage_error(fmt::format("'{}' cannot name a kernel", stem.string()), {"try a word, such as brighten"});
  }
  const std::string kernel = stem.string() + ".vasm";
  const std::string test = stem.string() + ".test.toml";
  std::error_code error;
  for (const std::string& path : {kernel, test}) {
    if (!std::filesystem::exists(std::filesystem::symlink_status(path, error))) continue;
    throw base::Error("cannot-write", {path}, "the file exists already",
                      {"choose another name, or remove it first"});
  }
  std::filesystem::create_directories(stem.parent_path(), error);
  io::OutputSet files;
  files.open(kernel).write(starter_kernel);
  files.open(test).write(fmt::format(starter_test, name + ".vasm"));
  files.commit();
  print(
      base::printable_lines(fmt::format("Wrote {} and {}. Now try:\n  vcop test {}\n  vcop debug {}\n",
                                        kernel, test, console::shell_word(test), console::shell_word(test))));
  return Status::Success;
}

}  // namespace

Subcommand new_subcommand() {
  return {
      .name = "new",
      .operands = "NAME",
      .summary = "start a kernel, with a test that passes",
      .description =
          "Writes NAME.vasm, a small commented kernel, and NAME.test.toml, which tests it. It never replaces "
          "a file.",
      .examples = {"vcop new brighten", "vcop new kernels/blur"},
      .run = start_kernel,
  };
}

}  // namespace vcop::cli

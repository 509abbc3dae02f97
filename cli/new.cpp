#include <filesystem>

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/words.hpp"
#include "cli/new_driver.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal.hpp"
#include "console/invocation.hpp"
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

constexpr std::string_view starter_kernel_c = R"(// Add `amount` to every pixel, and saturate at 0 and 255.

void brighten(__vptr_uint8 src, __vptr_uint8 dst, int width, int height, int amount)
{
  __vector pixels, offset, sums;                  // eight lanes each
  offset = amount;
  for (int y = 0; y < height; y++) {
    for (int x = 0; x < (width + 7) / 8; x++) {
      __agen at = y * width + x * 8;              // in bytes
      pixels = src[at];
      sums = pixels + offset;                     // one statement is one instruction
      dst[at] = sums.saturate();
    }
  }
}
)";

constexpr std::string_view starter_test = R"([[case]]
name = "adds the amount, and saturates"
program = "{}"
args = {{ {} }}
# An array, or the name of a data file. `vcop test --update` writes an expected file.
in.src     = [[  0,   1,   2,   3,   4,   5,   6,   7], [100, 150, 154, 155, 156, 200, 250, 255]]
expect.dst = [[100, 101, 102, 103, 104, 105, 106, 107], [200, 250, 254, 255, 255, 255, 255, 255]]
)";

std::filesystem::path stem_of(std::filesystem::path operand) {
  if (operand.extension() == ".vasm" || operand.extension() == ".k") operand.replace_extension();
  const std::string name = operand.filename();
  if (name.empty() || name.front() == '.' || name.find_first_of("\"\\") != std::string::npos ||
      base::printable(name) != name) {
    usage_error(fmt::format("'{}' cannot name a kernel", operand.string()), {"try a word, such as brighten"});
  }
  return operand;
}

NewFiles starter_files(const std::filesystem::path& stem, bool in_kernel_c) {
  const char* extension = in_kernel_c ? ".k" : ".vasm";
  const char* arguments = in_kernel_c ? "width = 8, height = 2, amount = 100" : "amount = 100";
  return {{stem.string() + extension, std::string(in_kernel_c ? starter_kernel_c : starter_kernel)},
          {stem.string() + ".test.toml",
           fmt::format(starter_test, stem.filename().string() + extension, arguments)}};
}

void refuse_to_replace(const std::string& path) {
  std::error_code absent;
  if (!std::filesystem::exists(std::filesystem::symlink_status(path, absent))) return;
  throw base::Error("cannot-write", {path}, "the file exists already",
                    {"choose another name, or remove it first"});
}

Status start_kernel(const Arguments& arguments) {
  suite::RunSpec spec{.request = {.path = arguments.operand("name")}};
  const std::filesystem::path stem = stem_of(spec.request.path);
  const bool is_kernel_c = driver::is_kernel_c(spec.request);
  std::error_code error;
  const bool wants_driver =
      is_kernel_c && (std::filesystem::exists(spec.request.path, error) || !arguments.given().empty());
  if (!wants_driver && !arguments.given().empty()) {
    usage_error("the options of 'vcop new' are for a Kernel-C file");
  }
  console::apply_options(arguments, spec);

  if (wants_driver) refuse_to_replace(stem.string() + ".vasm");
  const NewFiles files = wants_driver ? driver_files(spec, stem) : starter_files(stem, is_kernel_c);
  for (const auto& file : files) refuse_to_replace(file.first);
  std::filesystem::create_directories(stem.parent_path(), error);
  io::OutputSet outputs;
  for (const auto& [path, contents] : files) outputs.open(path).write(contents);
  outputs.commit();
  print(base::printable_lines(fmt::format("Wrote {0}. Now try:\n  vcop test {1}\n  vcop debug {1}\n",
                                          base::listed(base::names_in(files, &NewFiles::value_type::first)),
                                          console::shell_word(files[1].first))));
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
          "a file.\n"
          "For NAME.k, the kernel is in Kernel-C. If NAME.k exists, it writes a driver in assembly that "
          "calls it, and "
          "guesses what the options leave open.",
      .examples = {"vcop new brighten", "vcop new kernels/blur.k", "vcop new blur.k -D width=64 -D height=8"},
      .groups = {console::program_options({"case", "Wno-", "Werror", "Werror=", "no-schedule"})},
      .run = start_kernel,
  };
}

}  // namespace vcop::cli

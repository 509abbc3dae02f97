#include "io/output.hpp"

#include <csignal>
#include <filesystem>

#include <gtest/gtest.h>
#include <sys/resource.h>

#include "base/text.hpp"
#include "io/data.hpp"
#include "io/input.hpp"
#include "tests/support/scratch_folder.hpp"

namespace vcop::io {
namespace {

namespace fs = std::filesystem;
using test_support::ScratchFolder;

std::string contents(const std::string& path) {
  return std::string(base::as_text(read_bytes(path, 1 << 20)));
}

std::ptrdiff_t file_count(const ScratchFolder& folder) {
  return std::distance(fs::directory_iterator(folder.path()), {});
}

TEST(Output, EveryFormatReadsBack) {
  const ScratchFolder folder;
  for (const base::ElementType type :
       {base::ElementType::U8, base::ElementType::U16, base::ElementType::S32}) {
    for (const base::Shape& shape :
         {base::Shape{7}, base::Shape{5, 6}, base::Shape{5, 6, 3}, base::Shape{1, 5, 6}}) {
      Array array(type, shape);
      for (std::size_t index = 0; index < array.size(); ++index) array.set(index, index * 701);
      for (const char* extension : {"png", shape.back() == 3 ? "ppm" : "pgm", "npy", "csv", "txt", "bin"}) {
        const std::string path = folder / "array." + extension;
        write_data(path, array);
        EXPECT_TRUE(fit(read_data(path), type, shape) == array) << extension << base::format_shape(shape);
      }
    }
  }
}

TEST(Output, NpyIsByteForByteWhatNumpyWrites) {
  const ScratchFolder folder;
  const std::string sample = VCOP_SOURCE_DIR "/tests/io/samples/cube.npy";
  write_data(folder / "cube.npy", read_data(sample).array);
  EXPECT_EQ(contents(folder / "cube.npy"), contents(sample));
}

TEST(Output, ARefusedImageLeavesTheOldFile) {
  const ScratchFolder folder;
  write_file(folder / "a.png", "old");
  EXPECT_THROW(write_data(folder / "a.png", Array(base::ElementType::S8, {2}, {1, 0xFF})), base::Error);
  EXPECT_THROW(write_data(folder / "a.png", Array(base::ElementType::U8, {2, 2, 5})), base::Error);
  EXPECT_THROW(OutputFile(folder / "absent/a.png"), base::Error);
  EXPECT_THROW(OutputFile(folder.path()), base::Error);
  EXPECT_EQ(contents(folder / "a.png"), "old");
  EXPECT_EQ(file_count(folder), 1);
}

TEST(Output, ASetThatRunsOutOfRoomReplacesNothing) {
  const ScratchFolder folder;
  write_file(folder / "small", "old");
  OutputSet outputs;
  outputs.open(folder / "small").write("new");
  outputs.open(folder / "large").write(std::string(5000, 'x'));
  EXPECT_THROW(outputs.open(folder / "./small"), base::Error);

  rlimit usual{};
  ::getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight{1000, usual.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  ::setrlimit(RLIMIT_FSIZE, &tight);
  EXPECT_THROW(outputs.commit(), base::Error);
  ::setrlimit(RLIMIT_FSIZE, &usual);
  EXPECT_EQ(contents(folder / "small"), "old");
  EXPECT_EQ(file_count(folder), 1);
}

TEST(Output, ARefusedRenameSaysSo) {
  const ScratchFolder folder;
  try {
    OutputFile file(folder / "taken");
    fs::create_directory(folder / "taken");
    file.commit();
    FAIL();
  } catch (const base::Error& error) {
    EXPECT_EQ(error.notes.at(0).message, "an output takes its place by a rename, which was refused");
  }
  EXPECT_EQ(file_count(folder), 1);
}

TEST(Output, KeepsLinksAndPermissions) {
  const ScratchFolder folder;
  fs::create_symlink("target", folder / "link");
  write_file(folder / "link", "first");
  fs::permissions(folder / "target", fs::perms::owner_all);
  write_file(folder / "link", "second");
  EXPECT_EQ(contents(folder / "target"), "second");
  EXPECT_EQ(fs::status(folder / "target").permissions(), fs::perms::owner_all);
}

TEST(Text, PrintableEscapesWhatCouldSteerATerminal) {
  EXPECT_EQ(base::printable("é图\x1B\n\xC2\x9B\xB2\xED\xA0\x80"),
            "é图\\x1B\\x0A\\xC2\\x9B\\xB2\\xED\\xA0\\x80");
  EXPECT_EQ(base::valid_utf8("a\xB2\té\xE5"), "a?\té?");
}

}  // namespace
}  // namespace vcop::io

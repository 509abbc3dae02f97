// The first byte picks a program and a size of screen. The rest is typed into that screen, where a byte from
// 0x80 is a special key. Nothing is written to any file: `save` goes to the rig.

#include <cstdlib>

#include "debugger/tui/screen.hpp"
#include "tests/debugger/rig.hpp"

namespace vcop::debugger {
namespace {

Key key_of(std::uint8_t byte) {
  if (byte < 0x80) return byte;
  if (byte < 0x90) return key::first_special + byte - 0x80;
  return byte < 0xA0 ? key::function(byte - 0x90) : U'一' + byte;
}

/// Each is assembled once.
struct Subject {
  explicit Subject(const std::string& source) : rig(source) {
    rig.settings.max_iterations = 500;
    if (source != testing::tables) rig.expected["dst"] = {io::Array(base::ElementType::U8, {4, 16})};
    target = rig.load();
  }

  testing::Rig rig;
  Target target;
};

void try_keys(std::uint8_t choice, std::span<const std::uint8_t> bytes) {
  static std::array subjects{Subject(testing::keep), Subject(testing::tiled), Subject(testing::faulty),
                             Subject(testing::tables)};
  constexpr auto sizes =
      std::to_array<Size>({{80, 24}, {160, 50}, {40, 12}, {1, 1}, {121, 33}, {50, 41}, {39, 9}, {0, 0}});
  Subject& subject = subjects[choice % subjects.size()];
  const Size size = sizes[choice / subjects.size() % sizes.size()];
  const auto palette = static_cast<Palette>(choice / 32 % 3);

  Screen screen(subject.rig.host(), subject.target);
  // Drawing takes far longer than most commands, so it happens only twice.
  for (const auto half : {bytes.first(bytes.size() / 2), bytes.subspan(bytes.size() / 2)}) {
    for (const std::uint8_t byte : half) screen.press(key_of(byte));
    for (const unsigned char c : screen.draw(size, palette).text()) {
      if (c < ' ' && c != '\n') std::abort();
    }
  }
}

}  // namespace
}  // namespace vcop::debugger

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size > 0) vcop::debugger::try_keys(data[0], {data + 1, size - 1});
  return 0;
}

// The real screen, in a tmux server of the test's own.

#include <chrono>
#include <cstdio>
#include <thread>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "debugger/commands/panes/panes.hpp"
#include "io/output.hpp"
#include "tests/debugger/rig.hpp"
#include "tests/support/scratch_folder.hpp"

namespace vcop::debugger::testing {
namespace {

using Texts = std::initializer_list<std::string_view>;

const std::string colourful = "LC_ALL=C.UTF-8 TERM=xterm-256color";

class Tmux : public ::testing::Test {
 protected:
  void SetUp() override {
    if (shell("command -v tmux").empty()) GTEST_SKIP() << "tmux is not installed";
  }
  void TearDown() override { tmux("kill-server"); }

  /// When the debugger ends, the shell says how, and whether the terminal's modes are as they were.
  void launch(Size size, const std::string& source, const std::string& environment) {
    io::write_file(folder_ / "k.vasm", source);
    io::write_file(folder_ / "session.sh",
                   fmt::format(R"sh(unset NO_COLOR; trap : INT; echo before; modes=$(stty -g)
{} sh -c 'echo $$ >pid; exec "$0" debug k.vasm' '{}'
echo "status $?"; [ "$modes" = "$(stty -g)" ] && echo restored; read -r line)sh",
                               environment, VCOP_PROGRAM));
    tmux(fmt::format("new-session -d -x {} -y {} sh session.sh", size.width, size.height));
  }
  void start(Size size, const std::string& source, const std::string& environment = colourful) {
    launch(size, source, environment);
    await({"(vcop)", "at the start", "quit"});
  }

  std::string tmux(const std::string& arguments) const {
    return shell("LC_ALL=C.UTF-8 tmux -u -S ./socket -f /dev/null " + arguments);
  }
  void press(const std::string& keys) const { tmux("send-keys " + keys); }
  void type(const std::string& command) const {
    tmux(fmt::format("send-keys -l '{}' \\; send-keys Enter", command));
  }

  /// Waits until the screen shows all of them. The limit only ends a test that has failed.
  void await(Texts texts, const std::string& flags = "") const {
    const auto limit = std::chrono::steady_clock::now() + std::chrono::seconds(HasFailure() ? 0 : 90);
    for (;;) {
      const std::string screen = tmux("capture-pane -p " + flags);
      const auto* missing =
          std::ranges::find_if(texts, [&](auto text) { return screen.find(text) == std::string::npos; });
      if (missing == texts.end()) return;
      if (std::chrono::steady_clock::now() > limit) FAIL() << "no '" << *missing << "' in\n" << screen;
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
  }

  void tour(Size size, Size other, Texts only_in_other) {
    start(size, keep);
    await({"▶keep: VLOOP", "I4 0/2", "A0 src + 0", "V15"});
    type("step 2");
    await({"▶  VLDBU_NPT", "next: reads src[0, 0] to src[0, 7]"});
    press("Right");
    await({"▶  VCMPGT", "step 3"});
    press("Left");
    await({"▶  VLDBU_NPT", "step 2"});

    type("break 11 if I3 == 1");
    press("F5");
    await({"●11▶", "Breakpoint 1, k.vasm:11", "I3 1/4", "A0 dst + 16", "4 of 8 lanes"});
    press("p r i Tab V 0 Enter");
    await({"V0 = {17, 18, 19, 20, 21, 22, 23, 24}"});

    tmux(fmt::format("resize-window -x {} -y {}", other.width, other.height));
    await(only_in_other);
    tmux("resize-window -x 20 -y 6");
    await({"The terminal is too\nsmall"});
    tmux(fmt::format("resize-window -x {} -y {}", size.width, size.height));
    await({"●11▶", "V15", "quit"});

    type("view src picture");
    await({"▀▀▀▀▀▀▀▀"});
    await({"\x1b[38;5;23"}, "-e");
    type("quit");
    await({"before\nstatus 0\nrestored"});
  }

  std::string shell(const std::string& command) const {
    FILE* pipe = popen(fmt::format("cd '{}' && {} 2>/dev/null", folder_.path(), command).c_str(), "r");
    std::string output;
    for (int c = 0; (c = std::fgetc(pipe)) != EOF;) output += static_cast<char>(c);
    pclose(pipe);
    return output;
  }

 private:
  test_support::ScratchFolder folder_;
};

TEST_F(Tmux, At80By24) {
  tour({80, 24}, {160, 50}, {"●11▶", "load V0 hit  src + 0..31", "2641 trunc(1) sat(0, 30)\n"});
}

TEST_F(Tmux, At160By50) { tour({160, 50}, {80, 24}, {"●11▶", "Lanes  Memory  Pipeline", "quit"}); }

TEST_F(Tmux, WithoutColourOrUnicode) {
  start({80, 24}, keep, "LC_ALL=C TERM=vt100");
  type("break 9");
  type("c");
  type("view src picture");
  await({"* 9>  VLDBU_NPT", "- Lanes", "::::::::", "<- -> step"});
  const std::string screen = tmux("capture-pane -p -e");
  EXPECT_TRUE(std::ranges::all_of(screen, [](unsigned char c) { return c < 0x80; })) << screen;
  EXPECT_EQ(screen.find("\x1b[36m"), std::string::npos) << screen;
  press("C-d");
  await({"status 0\nrestored"});
}

TEST_F(Tmux, IgnoresUnknownKeys) {
  start({80, 24}, keep);
  type("step 3");
  press("Home End C-F5 M-Left M-'<' C-S-Up");
  type("print 6 * 7");
  await({"6 * 7 = 42", "step 3 "});
  press("1 Home p Space End 2 Enter");
  await({"12 = 12"});
}

TEST_F(Tmux, ExplainsAnUnknownTerminal) {
  launch({120, 24}, keep, "TERM=no-such-terminal");
  await({"TERM is 'no-such-terminal', which this system has no description of", "(vcop)"});
  type("print 6 * 7");
  await({"6 * 7 = 42"});
}

TEST_F(Tmux, InterruptsAndDiesCleanly) {
  start({80, 24},
        "VLOOP COMP, I3: 15000, I4: 65536\n  VINITH_ALWS 1, V0\n  VADD V0, V0, V1\n  VADD V1, V1, V2\n");
  type("continue");
  await({"Running"});
  press("C-c");
  await({"Interrupted at k.vasm"});
  type("print V0[0] + 41");
  await({"V0[0] + 41 = 42"});
  shell("kill -TERM $(cat pid)");
  await({"before\n", "status 143\nrestored"});
}

}  // namespace
}  // namespace vcop::debugger::testing

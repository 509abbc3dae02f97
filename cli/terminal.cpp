#include "cli/terminal.hpp"

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "base/error.hpp"

namespace vcop::cli {

namespace {
bool standard_output_is_reserved = false;
}  // namespace

void reserve_standard_output() { standard_output_is_reserved = true; }

void print(std::string_view text) {
  if (standard_output_is_reserved) return print_aside(text);
  if (text.empty() || (std::fwrite(text.data(), text.size(), 1, stdout) == 1 && std::fflush(stdout) == 0)) {
    return;
  }
  throw base::Error("cannot-write", {},
                    "cannot write to standard output: " + std::generic_category().message(errno));
}

void print_aside(std::string_view text) {
  if (!text.empty()) std::fwrite(text.data(), text.size(), 1, stderr);
}

void print_diagnostics(const base::Diagnostics& diagnostics) {
  print_aside(console::render(diagnostics, console::Style::of(console::Stream::Error)));
}

}  // namespace vcop::cli

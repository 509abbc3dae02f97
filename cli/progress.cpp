#include "cli/progress.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "cli/terminal.hpp"

namespace vcop::cli {

ProgressBar::ProgressBar(std::string label)
    : label_(std::move(label)), enabled_(console::Style::of(console::Stream::Error).colour) {}

void ProgressBar::show(double share) {
  constexpr int width = 30;
  const Clock::time_point now = Clock::now();
  if (!enabled_ || now < next_draw_) return;
  next_draw_ = now + std::chrono::milliseconds(100);
  share = std::clamp(share, 0.0, 1.0);
  const double elapsed = std::chrono::duration<double>(now - start_).count();
  const std::string left = share > 0.01 ? fmt::format(", {:.0f} s left", elapsed * (1 - share) / share) : "";
  print_aside(fmt::format("\r{} [{:<{}}] {:3.0f}%{}\x1B[K", label_,
                          std::string(static_cast<int>(share * width), '#'), width, share * 100, left));
  drawn_ = true;
}

void ProgressBar::clear() {
  if (std::exchange(drawn_, false)) print_aside("\r\x1B[K");
}

}  // namespace vcop::cli

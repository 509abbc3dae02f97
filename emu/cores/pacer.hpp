// How a long run tells its caller how far it has got.
#pragma once

#include <chrono>
#include <functional>

namespace vcop::emu {

/// Is given a share of the work, from 0 to 1, on the thread that started the run.
using Progress = std::function<void(double)>;

/// Says when progress is worth working out again: 50 times a second at most.
class Pacer {
 public:
  bool is_due() {
    const Clock::time_point now = Clock::now();
    if (now - last_ < std::chrono::milliseconds(20)) return false;
    last_ = now;
    return true;
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point last_ = Clock::now();
};

}  // namespace vcop::emu

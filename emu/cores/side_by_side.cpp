#include "emu/cores/side_by_side.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <future>
#include <span>
#include <system_error>
#include <utility>

#include "base/threads.hpp"

namespace vcop::emu {
namespace {

/// Copies of the cores, each with its own copy of what they share.
class Speculation {
 public:
  Speculation(const std::vector<Eve>& eves, std::size_t turn, const Progress& progress)
      : eves_(eves), turn_(turn), progress_(progress), next_(turn) {
    for (Eve& eve : std::span(eves_).subspan(turn + 1)) eve.copy_shared(eves_[turn]);
    for (std::size_t core = 0; progress_ && core < eves_.size(); ++core)
      shares_[core] = eves_[core].progress();
  }

  /// False if a core has faulted.
  bool run(std::size_t threads) {
    std::vector<std::future<void>> helpers;
    while (helpers.size() + 1 < threads && start_helper(helpers)) continue;
    work(true);
    for (std::future<void>& helper : helpers) helper.get();
    return !is_abandoned_;
  }

  /// Gathers what the cores share in the one whose turn it was. False if two of them race.
  bool merge() {
    for (Eve& eve : std::span(eves_).subspan(turn_ + 1)) {
      if (eves_[turn_].system().claims.clashes_with(eve.system().claims, eve.system().core)) return false;
      eves_[turn_].merge_shared(eve);
      eve.drop_shared();
    }
    return true;
  }

  std::vector<Eve> cores() && { return std::move(eves_); }

 private:
  /// False if the host has no more threads to give; those that it gave share the work.
  bool start_helper(std::vector<std::future<void>>& helpers) try {
    helpers.push_back(std::async(std::launch::async, [this] { work(false); }));
    return true;
  } catch (const std::system_error&) {
    return false;
  }

  void work(bool tells_progress) try {
    Pacer pacer;
    for (std::size_t core = next_++; core < eves_.size(); core = next_++) {
      Eve& eve = eves_[core];
      while (!is_abandoned_ && !eve.waits()) {
        eve.hurry({});
        if (eve.system().log.faulted()) is_abandoned_ = true;
        if (!progress_ || !pacer.is_due()) continue;
        shares_[core] = eve.progress();
        if (tells_progress) progress_(mean_share());
      }
    }
  } catch (...) {
    is_abandoned_ = true;
    throw;
  }

  double mean_share() const {
    double sum = 0;
    for (const std::atomic<double>& share : shares_) sum += share;
    return sum / static_cast<double>(eves_.size());
  }

  std::vector<Eve> eves_;
  std::size_t turn_;
  const Progress& progress_;
  std::array<std::atomic<double>, isa::max_cores> shares_{};
  std::atomic<std::size_t> next_;  ///< the first core that no thread has taken
  std::atomic<bool> is_abandoned_ = false;
};

}  // namespace

bool run_side_by_side(std::vector<Eve>& eves, std::size_t turn, const Progress& progress) {
  if (eves[turn].will_append_in_turn()) return false;
  const std::size_t chosen = eves[0].system().settings.threads;
  const std::size_t threads = std::min(eves.size() - turn, chosen != 0 ? chosen : base::usable_threads());
  if (threads == 1) return false;
  Speculation speculation(eves, turn, progress);
  if (!speculation.run(threads) || !speculation.merge()) return false;
  eves = std::move(speculation).cores();
  return true;
}

}  // namespace vcop::emu

// Works on a sequence of items on several threads, and hands them back in order.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <stop_token>
#include <thread>
#include <vector>

namespace vcop::suite {

/// One thread reads the items, each worker takes the next that is free, and the caller gets them from next().
/// What reading or working throws is thrown by next() in that item's turn, so the caller sees just what a
/// plain loop would show it.
class Pipeline {
 public:
  /// What is left to do for an item, on the caller's thread.
  using Finish = std::function<void()>;
  /// The part of an item that any worker may do. It may wait for an earlier item's, and should give up soon
  /// once a stop is requested.
  using Work = std::function<Finish(std::size_t worker, const std::stop_token& stop)>;
  /// Returns an empty function at the end.
  using Read = std::function<Work()>;

  struct Plan {
    std::size_t workers = 1;
    std::size_t depth = 1;  ///< the most items that are read and not yet handed back
    /// Whether `read` may wait for ever, as on a pipe. Its thread is then left behind if the caller stops
    /// early, so it must own all that it uses.
    bool read_may_block = false;
  };

  /// Returns null, and has read nothing, if the system has no threads to spare.
  static std::unique_ptr<Pipeline> start(const Plan& plan, Read read);
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;
  /// Drops the items that are left, and waits for the workers.
  ~Pipeline();

  /// Returns an empty function at the end.
  Finish next();

 private:
  struct Slot {
    Work work{};
    Finish finish{};
    std::exception_ptr error{};
    bool is_done = false;
  };
  struct Queue {
    Plan plan;
    std::mutex mutex{};
    std::condition_variable has_room{};
    std::condition_variable has_work{};
    std::condition_variable has_result{};
    std::deque<Slot> slots{};
    std::size_t claimed = 0;  ///< the slots at the front that workers have taken
    bool is_reading = false;
    std::stop_source stop{};

    void read_all(const Read& read);
    void work(std::size_t worker);
  };

  explicit Pipeline(const Plan& plan) : queue_(new Queue{plan}) {}

  std::shared_ptr<Queue> queue_;
  std::vector<std::thread> workers_;
  std::thread reader_;
};

}  // namespace vcop::suite

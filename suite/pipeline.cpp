#include "suite/pipeline.hpp"

#include <csignal>
#include <system_error>
#include <utility>

#include <pthread.h>

namespace vcop::suite {
namespace {

/// Threads that start while this lives leave the signals that end a process to the caller's thread. Its
/// handler then cannot run while that thread is making a temporary file.
class SignalsWithheld {
 public:
  SignalsWithheld() {
    sigset_t signals;
    sigemptyset(&signals);
    for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) sigaddset(&signals, number);
    pthread_sigmask(SIG_BLOCK, &signals, &before_);
  }
  SignalsWithheld(const SignalsWithheld&) = delete;
  SignalsWithheld& operator=(const SignalsWithheld&) = delete;
  ~SignalsWithheld() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

}  // namespace

std::unique_ptr<Pipeline> Pipeline::start(const Plan& plan, Read read) {
  std::unique_ptr<Pipeline> pipeline(new Pipeline(plan));
  const SignalsWithheld withheld;
  try {
    for (std::size_t n = 0; n < plan.workers; ++n) {
      pipeline->workers_.emplace_back(&Queue::work, pipeline->queue_, n);
    }
    pipeline->reader_ = std::thread(&Queue::read_all, pipeline->queue_, std::move(read));
  } catch (const std::system_error&) {
    return nullptr;
  }
  return pipeline;
}

Pipeline::~Pipeline() {
  std::unique_lock lock(queue_->mutex);
  queue_->stop.request_stop();
  const bool may_be_stuck = queue_->is_reading && queue_->plan.read_may_block;
  lock.unlock();
  queue_->has_room.notify_one();
  queue_->has_work.notify_all();
  for (std::thread& worker : workers_) worker.join();
  if (reader_.joinable()) may_be_stuck ? reader_.detach() : reader_.join();
}

Pipeline::Finish Pipeline::next() {
  Queue& queue = *queue_;
  std::unique_lock lock(queue.mutex);
  queue.has_result.wait(lock, [&] { return !queue.slots.empty() && queue.slots.front().is_done; });
  Slot& slot = queue.slots.front();
  if (slot.error) std::rethrow_exception(slot.error);
  if (!slot.finish) return {};
  Finish finish = std::move(slot.finish);
  queue.slots.pop_front();
  --queue.claimed;
  lock.unlock();
  queue.has_room.notify_one();
  return finish;
}

void Pipeline::Queue::read_all(const Read& read) {
  std::unique_lock lock(mutex);
  for (bool goes_on = true; goes_on;) {
    has_room.wait(lock, [&] { return stop.stop_requested() || slots.size() < plan.depth; });
    if (stop.stop_requested()) return;
    is_reading = true;
    lock.unlock();
    Slot slot;
    try {
      slot.work = read();
    } catch (...) {
      slot.error = std::current_exception();
    }
    lock.lock();
    is_reading = false;
    goes_on = slot.work != nullptr;
    slot.is_done = !goes_on;
    slots.push_back(std::move(slot));
    (goes_on ? has_work : has_result).notify_one();
  }
}

void Pipeline::Queue::work(std::size_t worker) {
  std::unique_lock lock(mutex);
  while (true) {
    has_work.wait(lock,
                  [&] { return stop.stop_requested() || (claimed < slots.size() && slots[claimed].work); });
    if (stop.stop_requested()) return;
    // The ends of a deque change without moving what lies between them.
    Slot& slot = slots[claimed++];
    lock.unlock();
    try {
      slot.finish = std::exchange(slot.work, {})(worker, stop.get_token());
    } catch (...) {
      slot.error = std::current_exception();
    }
    lock.lock();
    slot.is_done = true;
    if (&slot == &slots.front()) has_result.notify_one();
  }
}

}  // namespace vcop::suite

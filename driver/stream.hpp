// The runs of one program on the items of a stream.
#pragma once

#include <string_view>

#include "driver/run.hpp"

namespace vcop::driver {

/// Whether a buffer, or the frame that it views, is marked `state`.
bool is_state(const isa::Program& program, std::string_view name);

bool has_state(const isa::Program& program);

/// Each item starts from the same snapshot, which holds the inputs that do not change and the compiled code.
/// Only `state` comes from the item before. Several threads may start items at once.
class Stream {
 public:
  /// `first` has not been executed.
  explicit Stream(const Run& first) : start_(first.copy()) {}

  /// The same stream for one of several threads, whose runs wait for no other thread's, and start none.
  Stream for_one_thread() const;

  /// The run of an item with the initial state, ready to start.
  Run start(Inputs item) const;
  /// The run of the item after `previous`, ready to start.
  Run after(const Run& previous, Inputs item) const;

 private:
  Run start_;
};

}  // namespace vcop::driver

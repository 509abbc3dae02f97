// The runs of one program on the items of a stream.
#pragma once

#include <string_view>

#include "driver/run.hpp"

namespace vcop::driver {

/// Whether a buffer, or the frame that it views, is marked `state`.
bool is_state(const isa::Program& program, std::string_view name);

/// Each item starts from the same snapshot, which holds the inputs that do not change and the compiled code.
/// Only `state` comes from the item before.
class Stream {
 public:
  /// `first` has not been executed.
  explicit Stream(const Run& first) : start_(first.copy()) {}

  /// The run of the item after `previous`, ready to start.
  Run after(const Run& previous, Inputs item) const;

 private:
  Run start_;
};

}  // namespace vcop::driver

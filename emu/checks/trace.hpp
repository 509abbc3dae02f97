// The trace of a run, as lines of JSON.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "emu/observer.hpp"

namespace vcop::emu {

/// Writes a line of JSON for each instruction that executes. docs/tuning.md lists the fields.
class Tracer : public Observer {
 public:
  /// `write` is given whole lines, each with its newline, and no more than `limit` of them.
  Tracer(std::function<void(std::string_view)> write, std::uint64_t limit)
      : write_(std::move(write)), lines_left_(limit) {}

  /// Whether an instruction was left out.
  bool truncated() const { return truncated_; }

  void command_started(const Context& context) override;
  void accessing(const Context& context, const isa::Statement& statement, const Access& access) override;
  void executed(const Context& context, const isa::Statement& statement) override;

 private:
  std::function<void(std::string_view)> write_;
  std::uint64_t lines_left_;
  bool truncated_ = false;
  std::string command_fields_;
  std::string access_fields_;  ///< of the instruction that is executing
};

}  // namespace vcop::emu

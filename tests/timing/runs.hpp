#pragma once

#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <string>

#include "driver/load.hpp"
#include "emu/sequencer.hpp"
#include "tests/support/random_program.hpp"

namespace vcop::test_support {

using ProgramPointer = std::shared_ptr<const isa::Program>;

inline ProgramPointer assembled(const driver::Request& request) {
  const driver::Loaded loaded = driver::load(request);
  if (!loaded.program) throw std::runtime_error(loaded.diagnostics.front().message + " in\n" + *request.text);
  return loaded.program;
}

inline ProgramPointer assembled(const std::string& source) {
  return assembled({.path = "test.vasm", .text = source});
}

inline ProgramPointer drawn(std::uint64_t seed, const RandomOptions& options) {
  return std::make_shared<const isa::Program>(random_program(seed, options));
}

/// VCOP_SEEDS asks for a longer search.
inline std::uint64_t seed_count(std::uint64_t usual) {
  const char* asked = std::getenv("VCOP_SEEDS");
  return asked != nullptr ? std::strtoull(asked, nullptr, 10) : usual;
}

/// The program, run to its end.
inline std::unique_ptr<emu::Sequencer> ran(const ProgramPointer& program, const emu::Settings& settings = {},
                                           emu::Observer* observer = nullptr) {
  auto run = std::make_unique<emu::Sequencer>(program, settings);
  run->run({&observer, observer == nullptr ? 0U : 1U});
  return run;
}

}  // namespace vcop::test_support

#pragma once

#include <gtest/gtest.h>

#include "emu/jit/engine.hpp"

namespace vcop::jit_tests {

class WithJit : public testing::Test {
 protected:
  void SetUp() override {
    if (!emu::jit::obstacle().empty()) GTEST_SKIP() << emu::jit::obstacle();
  }
};

}  // namespace vcop::jit_tests

#pragma once

#include <gtest/gtest.h>

#include "emu/jit/engine.hpp"

namespace vcop::jit_tests {

class WithJit : public testing::Test {
 protected:
  void SetUp() override {
    if (!emu::jit::unavailable_reason().empty()) GTEST_SKIP() << emu::jit::unavailable_reason();
  }
};

}  // namespace vcop::jit_tests

// Conditions on a command's scalars. One that the compiler can settle is reported at once, and the others
// become assertions for each call.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/reporter.hpp"
#include "isa/assertion.hpp"

namespace vcop::kernelc {

/// Text with values in it: `Message() << "the count is " << formula`.
struct Message {
  std::vector<std::string> text{""};
  std::vector<isa::Formula> values{};

  Message& operator<<(std::string_view words) {
    text.back() += words;
    return *this;
  }
  Message& operator<<(const isa::Formula& value) {
    values.push_back(value);
    text.emplace_back();
    return *this;
  }
};

class CallChecks {
 public:
  explicit CallChecks(base::Reporter& reporter) : reporter_(reporter) {}

  void warn_if(const isa::Formula& condition, base::Warning warning, base::Span span, const Message& message,
               std::string note);
  /// For an error that follows from trip counts. It always waits for a call, since the counts may be patched.
  void refuse_counts_if(const isa::Formula& condition, base::Span span, const Message& message,
                        std::string note);

  /// The assertions since the last take(). Errors come first, as a warning may only follow from one.
  std::vector<isa::Assertion> take();

 private:
  base::Reporter& reporter_;
  std::vector<isa::Assertion> assertions_;
};

}  // namespace vcop::kernelc

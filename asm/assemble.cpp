#include "asm/assemble.hpp"

#include <algorithm>

#include "asm/pass.hpp"
#include "asm/statements/buffers.hpp"

namespace vcop::assembler {
namespace {

class Assembly {
 public:
  explicit Assembly(const Options& options) : options_(options), arguments_(options.arguments) {}

  Result run(const isa::SourceFile& file) {
    try {
      main_ = &files_.add(file);
    } catch (const Error& error) {
      return {{}, {program_.source.diagnose(error.name, isa::Severity::Error, error.span, error.message)}};
    }
    const isa::Diagnostics surveyed = survey();
    if (const auto limit = std::ranges::find(surveyed, limit_error, &isa::Diagnostic::name);
        limit != surveyed.end()) {
      return {{}, {*limit}};
    }
    Result result{{}, pass(Purpose::Build)};
    if (!isa::has_errors(result.diagnostics)) result.program = std::move(program_);
    return result;
  }

 private:
  /// It starts again at most once for each supplied input.
  isa::Diagnostics survey() {
    while (true) {
      try {
        return pass(Purpose::Survey);
      } catch (const ArgumentChanged&) {
        continue;
      }
    }
  }

  isa::Diagnostics pass(Purpose purpose) {
    program_ = {.source = {.files = std::move(program_.source.files)}};
    Context context{purpose, options_, arguments_, files_, program_};
    try {
      run_pass(*main_, context);
    } catch (const Stop&) {
      return context.reporter.take();
    }
    return context.reporter.take();
  }

  const Options& options_;
  Arguments arguments_;
  isa::Program program_;
  Files files_{options_, program_.source};
  const Outline* main_ = nullptr;
};

}  // namespace

Result assemble(const isa::SourceFile& main, const Options& options) { return Assembly(options).run(main); }

}  // namespace vcop::assembler

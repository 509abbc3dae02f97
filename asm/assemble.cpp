#include "asm/assemble.hpp"

#include <algorithm>

#include "asm/pass.hpp"
#include "asm/statements/buffers.hpp"

namespace vcop::assembler {
namespace {

class Assembly {
 public:
  explicit Assembly(const Options& options) : options_(options), arguments_(options.arguments) {}

  Result run(const base::SourceFile& file) {
    try {
      main_ = &files_.add(file);
    } catch (const base::Error& error) {
      return {{}, {error.diagnostic(program_.source)}};
    }
    const base::Diagnostics surveyed = survey();
    if (const auto limit = std::ranges::find(surveyed, base::limit_error, &base::Diagnostic::name);
        limit != surveyed.end()) {
      return {{}, {*limit}};
    }
    Result result{{}, pass(Purpose::Build)};
    if (!base::has_errors(result.diagnostics)) result.program = std::move(program_);
    return result;
  }

 private:
  /// The survey starts again at most once for each supplied input.
  base::Diagnostics survey() {
    while (true) {
      try {
        return pass(Purpose::Survey);
      } catch (const ArgumentChanged&) {
        continue;
      }
    }
  }

  base::Diagnostics pass(Purpose purpose) {
    program_ = {.source = {.files = std::move(program_.source.files)}, .cores = options_.cores};
    Context context{purpose, options_, arguments_, files_, program_};
    return context.reporter.collect([&] { run_pass(*main_, context); });
  }

  const Options& options_;
  Arguments arguments_;
  isa::Program program_;
  Files files_{options_, program_.source};
  const StatementIndex* main_ = nullptr;
};

}  // namespace

Result assemble(const base::SourceFile& main, const Options& options) { return Assembly(options).run(main); }

}  // namespace vcop::assembler

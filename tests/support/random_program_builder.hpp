// The buffers and the random numbers that the parts of one random program share.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "isa/program.hpp"
#include "tests/support/random_program.hpp"
#include "tests/support/rng.hpp"

namespace vcop::test_support {

/// The buffers that a command may use.
struct Scope {
  std::vector<isa::BufferId> data;  ///< each of RandomProgramBuilder::data_bytes()
  isa::BufferId ring{};
  bool aliased = false;  ///< so new tables must go to WBUF
};

/// What all parts of one random program share: its random numbers, its appetite for faults and its buffers.
class RandomProgramBuilder {
 public:
  RandomProgramBuilder(std::uint64_t seed, const RandomOptions& wanted);

  Rng rng;
  const RandomOptions options;
  isa::Program program;

  /// Whether to make a choice that may well fault.
  bool allow_fault() { return may_fault_ && rng.percent(8); }
  /// A narrow program keeps to 8 and 16 bits, as most real kernels do.
  bool is_narrow() const { return narrow_; }
  base::ElementType type();
  /// The size of every data buffer: a power of two.
  int data_bytes() const { return options.max_iterations > 64 ? 2048 : 1024; }

  /// Any memory with room for a buffer.
  isa::Region region();
  /// Without contents, and of a random shape of that rank.
  isa::BufferId add_data(isa::Region where, base::ElementType element, int rank);
  isa::BufferId add_ring(isa::Region where);
  isa::BufferId add_tables(isa::Region where, base::ElementType element, int tables, int length);
  isa::BufferId add_frame(base::ElementType element, const base::Shape& shape);
  isa::BufferId add_view(isa::BufferId frame);
  /// Gives a buffer initial contents of some random character.
  isa::BufferId filled(isa::BufferId id);
  /// Gives every table of a filled buffer the contents of the first.
  void make_tables_equal(isa::BufferId id);

  /// Where the assembler would put the first parameter block.
  isa::Address first_block() const { return next_[0]; }
  /// A line of its own.
  base::Span span() { return {.line = ++lines_}; }
  int line_count() const { return lines_; }

 private:
  isa::BufferId add(std::string_view stem, isa::Buffer buffer);
  isa::BufferId place(std::string_view stem, isa::Buffer buffer, isa::Region where);

  bool may_fault_;
  bool narrow_;
  std::optional<base::ElementType> pixel_type_;  ///< what most of a filter's operands are
  std::array<isa::Address, isa::region_count> next_{};
  int lines_ = 0;
};

}  // namespace vcop::test_support

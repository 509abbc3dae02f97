// Descriptors and their checks, against loops over every byte.

#include <algorithm>
#include <map>
#include <set>

#include <gtest/gtest.h>

#include "isa/descriptors.hpp"
#include "isa/legality.hpp"
#include "tests/support/rng.hpp"

namespace vcop::isa {
namespace {

using test_support::Rng;

constexpr BufferId frame_id{0};
constexpr BufferId buffer_id{1};
constexpr std::int64_t constant = -1;

std::vector<std::int64_t> bytes_of(const Descriptor& descriptor, const Endpoint& end) {
  std::vector<std::int64_t> bytes;
  for (std::int64_t j = 0; j < descriptor.counts[1]; ++j) {
    for (std::int64_t i = 0; i < descriptor.counts[0]; ++i) {
      for (std::int64_t b = 0; b < descriptor.length; ++b) bytes.push_back(end.row(i, j) + b);
    }
  }
  return bytes;
}

/// Pairs of a byte of the buffer and the byte of the frame that it comes from or goes to.
using Pairs = std::multimap<std::int64_t, std::int64_t>;

Pairs pairs_by_definition(const Program& program, const Transfer& transfer) {
  const Window& w = transfer.window;
  const Extent frame = padded(program[frame_id].shape);
  const Extent buffer = padded(program[buffer_id].shape);
  const int size = size_of(program[frame_id].type);
  Pairs pairs;
  for (std::int64_t n = 0; n < w.shape[0] * w.shape[1] * w.shape[2] * w.shape[3]; ++n) {
    const Extent step{n / w.shape[3] / w.shape[2] / w.shape[1], n / w.shape[3] / w.shape[2] % w.shape[1],
                      n / w.shape[3] % w.shape[2], n % w.shape[3]};
    std::int64_t in_frame = 0;
    std::int64_t in_buffer = 0;
    bool inside = true;
    for (int d = 0; d < max_rank; ++d) {
      const std::int64_t nearest = std::clamp<std::int64_t>(w.origin[d] + step[d], 0, frame[d] - 1);
      inside = inside && nearest == w.origin[d] + step[d];
      in_frame = in_frame * frame[d] + nearest;
      in_buffer = in_buffer * buffer[d] + w.at[d] + step[d];
    }
    if (!inside && transfer.direction == Transfer::Direction::Drain) continue;
    for (int b = 0; b < size; ++b) {
      pairs.emplace(in_buffer * size + b, inside || transfer.replicate ? in_frame * size + b : constant);
    }
  }
  return pairs;
}

TEST(Descriptors, MoveExactlyTheWindow) {
  for (std::uint64_t seed = 0; seed < 1000; ++seed) {
    Rng rng(seed);
    const base::ElementType type = rng.pick(base::machine_types);
    Program program{{{.kind = Buffer::Kind::Frame, .type = type}, {.type = type}}};
    const bool fetches = rng.percent(70);
    Transfer transfer{fetches ? Transfer::Direction::Fetch : Transfer::Direction::Drain, frame_id, buffer_id};
    transfer.replicate = fetches && rng.percent(50);
    for (int d = 0; d < max_rank; ++d) {
      const int size = rng.between(1, 4);
      program.buffers[0].shape.push_back(rng.percent(50) ? size : rng.between(1, 4));
      program.buffers[1].shape.push_back(size);
      transfer.window.shape[d] = rng.percent(60) ? size : rng.between(1, size);
      transfer.window.at[d] = rng.between(0, size - transfer.window.shape[d]);
      transfer.window.origin[d] = rng.percent(60) ? 0 : rng.between(-4, 4);
    }
    Pairs moved;
    for (const Descriptor& d : descriptors(program, transfer)) {
      const auto local = bytes_of(d, fetches ? d.target : d.source);
      const auto remote = bytes_of(d, fetches ? d.source : d.target);
      for (std::size_t n = 0; n < local.size(); ++n) {
        moved.emplace(local[n], d.role == Descriptor::Role::Fill ? constant : remote[n]);
      }
    }
    ASSERT_TRUE(moved == pairs_by_definition(program, transfer)) << "seed " << seed;
  }
}

TEST(Descriptors, BoundsAndOverlapAreExact) {
  constexpr int size = 200;
  const Program program{{{.name = "f", .kind = Buffer::Kind::Frame, .shape = {size}}}};
  std::map<std::string, int> seen;
  for (std::uint64_t seed = 0; seed < 4000; ++seed) {
    Rng rng(seed);
    const auto end = [&] {
      return Endpoint{frame_id, rng.between(-2, size), {rng.between(-20, 20), rng.between(-30, 30)}};
    };
    const Descriptor d{end(), end(), rng.between(1, 4), {rng.between(1, 4), rng.between(1, 4)}};
    const auto read = bytes_of(d, d.source);
    const auto written = bytes_of(d, d.target);
    const std::set distinct(written.begin(), written.end());
    const auto strays = [](std::int64_t byte) { return byte < 0 || byte >= size; };
    std::string expected;
    if (distinct.size() != written.size() ||
        std::ranges::any_of(read, [&](auto byte) { return distinct.contains(byte); })) {
      expected = "dma-overlap";
    }
    if (std::ranges::any_of(read, strays) || std::ranges::any_of(written, strays)) expected = "dma-bounds";

    base::Diagnostics found;
    check_dma(program, {d}, found);
    ASSERT_EQ(found.empty() ? "" : found.front().name, expected) << "seed " << seed;
    ++seen[expected];
  }
  for (const char* outcome : {"", "dma-bounds", "dma-overlap"}) EXPECT_GT(seen[outcome], 300) << outcome;
}

}  // namespace
}  // namespace vcop::isa

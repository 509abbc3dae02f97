#include "tests/support/random_program_builder.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace vcop::test_support {
namespace {

enum class Character : std::uint8_t { Uniform, Edges, Small, Sparse, Mixed };

std::int64_t element_of(Character character, base::ElementType type, Rng& rng) {
  switch (character) {
    case Character::Uniform: return rng.any(type);
    case Character::Edges: return rng.edge(type);
    case Character::Small: return rng.small(type);
    case Character::Sparse: return rng.percent(50) ? 0 : rng.value(type);
    case Character::Mixed: break;
  }
  return rng.value(type);
}

constexpr isa::Address aligned_up(isa::Address address, std::int64_t to) {
  return (address + to - 1) / to * to;
}

}  // namespace

RandomProgramBuilder::RandomProgramBuilder(std::uint64_t seed, const RandomOptions& wanted)
    : rng(seed),
      options(wanted),
      may_fault_(rng.percent(20) && wanted.faults),
      narrow_(rng.percent(40) || wanted.filters) {
  std::ranges::transform(isa::regions, next_.begin(), &isa::RegionInfo::start);
  using enum base::ElementType;
  if (options.filters) pixel_type_ = rng.pick({U8, U8, U8, S8, S8, U16, S16});
}

base::ElementType RandomProgramBuilder::type() {
  if (pixel_type_ && rng.percent(85)) return *pixel_type_;
  return base::machine_types[rng.below(narrow_ && !(pixel_type_ && rng.percent(25)) ? 4 : 6)];
}

isa::Region RandomProgramBuilder::region() {
  // WBUF keeps its room for the parameter blocks, and for the tables of tile blocks.
  const isa::RegionInfo& memory = rng.pick(isa::regions);
  const auto used = [&](const isa::RegionInfo& r) { return next_[static_cast<int>(r.region)] - r.start; };
  return used(memory) < 6144 ? memory.region : std::ranges::min(isa::regions, {}, used).region;
}

isa::BufferId RandomProgramBuilder::add(std::string_view stem, isa::Buffer buffer) {
  buffer.name = std::string(stem) + std::to_string(program.buffers.size());
  buffer.span = span();
  program.buffers.push_back(std::move(buffer));
  return static_cast<isa::BufferId>(program.buffers.size() - 1);
}

isa::BufferId RandomProgramBuilder::place(std::string_view stem, isa::Buffer buffer, isa::Region where) {
  isa::Address& next = next_[static_cast<int>(where)];
  buffer.address = buffer.circular ? aligned_up(next, buffer.bytes()) : next;
  buffer.output = true;
  next = aligned_up(buffer.end(), isa::line_bytes);
  return add(stem, std::move(buffer));
}

isa::BufferId RandomProgramBuilder::add_data(isa::Region where, base::ElementType element, int rank) {
  base::Shape shape(rank, data_bytes() / base::size_of(element));
  for (int d = 0; d + 1 < rank; ++d) {
    shape[d] = rank == 2 ? rng.pick({4, 8, 16}) : rng.pick({1, 2, 4});
    shape.back() /= shape[d];
  }
  return place("data", {.type = element, .shape = shape}, where);
}

isa::BufferId RandomProgramBuilder::add_ring(isa::Region where) {
  const base::ElementType element = type();
  const int bytes = rng.percent(85) ? 1024 : 2048;
  return place("ring", {.type = element, .shape = {bytes / base::size_of(element)}, .circular = true}, where);
}

isa::BufferId RandomProgramBuilder::add_tables(isa::Region where, base::ElementType element, int tables,
                                               int length) {
  return place("table", {.type = element, .shape = {length}, .tables = tables}, where);
}

isa::BufferId RandomProgramBuilder::add_frame(base::ElementType element, const base::Shape& shape) {
  return add("frame", {.kind = isa::Buffer::Kind::Frame, .type = element, .shape = shape, .output = true});
}

isa::BufferId RandomProgramBuilder::add_view(isa::BufferId frame) {
  base::Shape shape = program[frame].shape;
  std::ranges::reverse(shape);
  return add("view",
             {.kind = isa::Buffer::Kind::View, .type = program[frame].type, .shape = shape, .frame = frame});
}

isa::BufferId RandomProgramBuilder::filled(isa::BufferId id) {
  isa::Buffer& buffer = program.buffers[static_cast<std::size_t>(id)];
  const auto character = static_cast<Character>(rng.below(5));
  const int size = base::size_of(buffer.type);
  buffer.contents.resize(buffer.element_count() * size);
  for (auto byte = buffer.contents.begin(); byte != buffer.contents.end();) {
    const std::int64_t value = element_of(character, buffer.type, rng);
    for (int k = 0; k < size; ++k) *byte++ = static_cast<std::uint8_t>(value >> 8 * k);
  }
  return id;
}

void RandomProgramBuilder::make_tables_equal(isa::BufferId id) {
  isa::Buffer& buffer = program.buffers[static_cast<std::size_t>(id)];
  buffer.contents.resize(buffer.shape[0] * base::size_of(buffer.type));  // one table goes to all
}

}  // namespace vcop::test_support

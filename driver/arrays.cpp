#include "driver/arrays.hpp"

#include <fmt/format.h>

#include "base/words.hpp"
#include "isa/lifetimes.hpp"

namespace vcop::driver {

std::string quoted(const isa::Buffer& buffer) { return "'" + buffer.name + "'"; }

base::Error error_at(const isa::Program& program, const isa::Buffer& buffer, std::string_view name,
                     const std::string& message, std::vector<base::Remark> notes) {
  const base::Place place = program.source.place(buffer.span);
  return {name, base::Location(place.file, place.line, place.column), message, std::move(notes)};
}

isa::BufferId find_buffer(const isa::Program& program, std::string_view name) {
  if (const std::optional<isa::BufferId> id = program.find_buffer(name)) return *id;
  constexpr std::size_t most_listed = 24;
  std::vector<std::string> names;
  std::string list;
  for (const isa::Buffer& buffer : program.buffers) {
    names.push_back(buffer.name);
    if (names.size() <= most_listed) list += (list.empty() ? "" : ", ") + buffer.name;
  }
  if (names.size() > most_listed) list += ", ...";
  std::vector<base::Remark> notes{names.empty() ? "it has no buffers" : "its buffers are " + list};
  if (const auto close = base::closest_word(name, names)) {
    notes.push_back(fmt::format("did you mean {}?", *close));
  }
  throw base::Error("unknown-buffer", {program.source.place({}).file},
                    fmt::format("the program has no buffer called '{}'", name), notes);
}

void check_not_shared(const isa::Program& program, isa::BufferId id, When when) {
  const isa::Buffer& buffer = program[id];
  if (!buffer.scratch || !buffer.is_local() || (when == When::Start ? buffer.input : buffer.output)) return;
  const auto lives = isa::lifetimes(program);
  const std::optional<isa::Lifetime>& own = lives[static_cast<std::size_t>(id)];
  for (std::size_t n = 0; n < lives.size(); ++n) {
    const isa::Buffer& other = program.buffers[n];
    const bool shares =
        other.scratch && other.is_local() && other.address < buffer.end() && buffer.address < other.end();
    if (!shares || !lives[n]) continue;
    if (own && (when == When::Start ? lives[n]->last >= own->first : lives[n]->first <= own->last)) continue;
    throw error_at(
        program, buffer, "shared-scratch",
        fmt::format("{} is scratch, and {} uses its memory {}", quoted(buffer), quoted(other),
                    when == When::Start ? "first" : "later"),
        {when == When::Start ? "mark it 'in' to supply it" : "mark it 'out' to keep it to the end"});
  }
}

std::vector<std::uint8_t> to_contents(io::Data data, const isa::Buffer& buffer) {
  const base::ElementType type = buffer.type;
  // Parallel tables take one table for all, which is also what a misfit is told to be, unless it has their
  // rows.
  const bool has_each_table = io::shape_fits(data, type, buffer.saved_shape()) ||
                              (data.array.shape().size() == 2 && data.array.shape()[0] == buffer.tables);
  const base::Shape shape =
      has_each_table && !io::shape_fits(data, type, buffer.shape) ? buffer.saved_shape() : buffer.shape;
  return io::fit(std::move(data), type, shape, quoted(buffer)).take_bytes();
}

io::Array read_array(const isa::Program& program, const emu::Machine& machine, isa::BufferId id) {
  const isa::Buffer& buffer = program[id];
  std::vector<std::uint8_t> bytes = machine.contents(program, id);
  if (!buffer.length) return {buffer.type, buffer.saved_shape(), std::move(bytes)};

  const std::int64_t count = machine.element(program, *buffer.length, 0);
  base::Shape shape = buffer.length_in_rows ? buffer.saved_shape() : base::Shape{buffer.element_count()};
  if (count < 0 || count > shape[0]) {
    throw error_at(
        program, buffer, "bad-length",
        fmt::format("'{}' says that '{}' has {} {}, but it holds 0 to {}", program[*buffer.length].name,
                    buffer.name, count, buffer.length_in_rows ? "rows" : "elements", shape[0]));
  }
  shape[0] = count;
  bytes.resize(base::element_count(shape) * size_of(buffer.type));
  return {buffer.type, std::move(shape), std::move(bytes)};
}

}  // namespace vcop::driver

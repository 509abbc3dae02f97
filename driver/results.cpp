#include "driver/results.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "driver/arrays.hpp"

namespace vcop::driver {
namespace {

io::Array first_rows(const io::Array& array, std::int64_t count) {
  base::Shape shape = array.shape();
  shape[0] = count;
  const auto bytes = array.bytes().first(base::element_count(shape) * size_of(array.type()));
  return {array.type(), std::move(shape), {bytes.begin(), bytes.end()}};
}

/// What a list is held against may have any number of rows, each like those of `actual`.
io::Array fit_list(io::Data data, const io::Array& actual, const std::string& name) {
  base::Shape shape = actual.shape();
  const std::int64_t row = base::element_count({shape.begin() + 1, shape.end()});
  const std::int64_t per_element = data.kind == io::Data::Kind::Raw ? size_of(actual.type()) : 1;
  shape[0] = static_cast<std::int64_t>(data.array.size()) / per_element / row;
  if (data.array.size() == 0) return {actual.type(), shape};
  return io::fit(std::move(data), actual.type(), shape, name);
}

bool is_unset(const emu::Sequencer& run, const isa::Buffer& buffer) {
  return buffer.is_local() && std::ranges::count(run.machine().marks(buffer), 0) == buffer.bytes();
}

}  // namespace

ResultId find_result(const isa::Program& program, std::string_view name) {
  const bool is_probe = name.starts_with(probe_prefix);
  const isa::BufferId id = find_buffer(program, name.substr(is_probe ? probe_prefix.size() : 0));
  check_not_shared(program, id, When::End);
  const isa::Buffer& buffer = program[id];
  if (is_probe && (!buffer.is_local() || !emu::probed_step(program, id))) {
    throw error_at(program, buffer, "bad-probe",
                   fmt::format("{} is not a buffer that a .tiles block uses", quoted(buffer)),
                   {"it keeps its contents to the end, so it needs no probe"});
  }
  return {id, is_probe};
}

base::Shape result_shape(const isa::Program& program, ResultId id) {
  if (!id.is_probe) return program[id.buffer].saved_shape();
  return emu::probe_shape(std::get<isa::TileBlock>(program.steps[*emu::probed_step(program, id.buffer)]),
                          program[id.buffer]);
}

void add_probes(emu::Sequencer& run, std::span<const std::string> names) {
  for (const std::string& name : names) {
    const ResultId id = find_result(run.program(), name);
    if (id.is_probe) run.probes().add(run.program(), id.buffer);
  }
}

io::Array read_result(const emu::Sequencer& run, ResultId id) {
  if (!id.is_probe) return read_array(run.program(), run.machine(), id.buffer);
  const isa::Buffer& buffer = run.program()[id.buffer];
  const emu::Probe* probe = run.probes().find(id.buffer);
  if (probe == nullptr) {
    throw error_at(run.program(), buffer, "bad-probe",
                   fmt::format("the run was not asked to probe {}", quoted(buffer)));
  }
  io::Array array(buffer.type, probe->shape);
  probe->bytes.read(0, array.bytes());
  return array;
}

base::Diagnostics warn_of_unset_results(const emu::Sequencer& run, std::span<const std::string> names) {
  const isa::Program& program = run.program();
  base::Diagnostics warnings;
  if (run.system().log.faulted() || run.system().settings.silenced.contains(base::Warning::UnsetResult)) {
    return warnings;
  }
  for (const std::string& name : names) {
    const std::optional<isa::BufferId> id = program.find_buffer(name);
    if (!id || !is_unset(run, program[*id])) continue;
    std::vector<base::Note> notes;
    if (emu::probed_step(program, *id)) {
      notes.push_back(
          {.message =
               "a tile's buffer holds nothing after its block; a probe shows what each tile left in it",
           .remedy = {base::Remedy::Kind::Probe, {name}}});
    }
    warnings.push_back(program.source.diagnose(
        base::Warning::UnsetResult, program[*id].span,
        fmt::format("nothing in {} is set when the run ends", quoted(program[*id])), std::move(notes)));
  }
  return warnings;
}

std::string Verdict::summary() const {
  if (rows) return rows->summary();
  if (actual.size() == expected.size()) return comparison.summary();
  const bool in_rows = actual.shape().size() > 1;
  const std::string sizes = fmt::format("it has {} {}, and {} were expected", actual.shape()[0],
                                        in_rows ? "rows" : "elements", expected.shape()[0]);
  return comparison.matches() ? sizes
                              : fmt::format("{}; of those that both have, {}", sizes, comparison.summary());
}

std::vector<std::string> Verdict::details() const {
  if (rows) return rows->details();
  std::vector<std::string> lines = comparison.details();
  if (comparison.differing > comparison.first.size()) lines.emplace_back("...");
  return lines;
}

std::optional<std::size_t> Verdict::first_wrong() const {
  if (rows) {
    if (rows->extra.first.empty()) return std::nullopt;
    return rows->extra.first[0].index * rows->extra.first[0].values.size();
  }
  if (!comparison.first.empty()) return comparison.first[0].index;
  return actual.size() > expected.size() ? std::optional(expected.size()) : std::nullopt;
}

Verdict compare(const emu::Sequencer& run, ResultId id, io::Data expected, Criterion criterion) {
  const isa::Buffer& buffer = run.program()[id.buffer];
  Verdict verdict{read_result(run, id)};
  const io::Array& actual = verdict.actual;
  const bool is_list = (buffer.length && !id.is_probe) || criterion.unordered;
  verdict.expected = is_list ? fit_list(std::move(expected), actual, quoted(buffer))
                             : io::fit(std::move(expected), actual.type(), actual.shape(), quoted(buffer));
  if (criterion.unordered) {
    verdict.rows = io::compare_rows(actual, verdict.expected);
  } else if (actual.size() == verdict.expected.size()) {
    verdict.comparison = io::compare(actual, verdict.expected, criterion.tolerance);
  } else {
    const std::int64_t common = std::min(actual.shape()[0], verdict.expected.shape()[0]);
    verdict.comparison =
        io::compare(first_rows(actual, common), first_rows(verdict.expected, common), criterion.tolerance);
  }
  return verdict;
}

}  // namespace vcop::driver

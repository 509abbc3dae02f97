#include "profile/advice/rebuild.hpp"

#include <algorithm>

#include "asm/assemble.hpp"
#include "driver/file_cache.hpp"
#include "driver/kernel/direct.hpp"
#include "driver/source.hpp"

namespace vcop::profile {
namespace {

/// One file may stand in the source more than once, so edits are matched by its name.
std::string edited_text(const base::Source& source, const base::SourceFile& file,
                        const std::vector<LineEdit>& edits) {
  std::map<std::int32_t, std::string_view> replaced;
  for (const LineEdit& edit : edits) {
    if (source.files[edit.file].name() == file.name()) replaced.emplace(edit.line, edit.text);
  }
  std::string text;
  for (std::int32_t line = 1; line <= file.line_count(); ++line) {
    const auto found = replaced.find(line);
    text += found == replaced.end() ? file.line(line) : found->second;
    text += '\n';
  }
  return text;
}

/// Data files and inputs are not read again: the original's buffers stand in for them.
std::shared_ptr<const isa::Program> reassemble(const emu::Sequencer& start, const base::SourceFile& main,
                                               const driver::Request& request) {
  const isa::Program& program = start.program();
  assembler::Options options = driver::assembler_options(request);
  options.read_contents = [&](const std::string& /*path*/, const isa::Buffer& buffer) {
    const std::optional<isa::BufferId> id = program.find_buffer(buffer.name);
    if (!id || program[*id].shape != buffer.shape) base::fail("contents", {}, "the file has another shape");
    return program[*id].contents;
  };
  options.supplied_shape = [&](const std::string& name, std::size_t rank) -> std::optional<base::Shape> {
    const std::optional<isa::BufferId> id = program.find_buffer(name);
    if (!id || std::ranges::count(start.supplied(), *id) == 0 || program[*id].shape.size() != rank) {
      return std::nullopt;
    }
    return program[*id].shape;
  };
  std::optional<isa::Program> built = assembler::assemble(main, options).program;
  return built ? std::make_shared<const isa::Program>(std::move(*built)) : nullptr;
}

}  // namespace

bool is_direct_run(const isa::Program& program) {
  const auto* first = program.steps.empty() ? nullptr : std::get_if<isa::Command>(&program.steps.front());
  return first != nullptr && first->origin && first->origin->call.line == 0;
}

driver::Request recovered_request(const isa::Program& program, driver::Request request) {
  for (const isa::Constant& constant : program.constants) {
    if (constant.is_argument) request.arguments.emplace(constant.name, constant.value);
  }
  if (!is_direct_run(program)) return request;
  request.kernel.name = program.commands().front()->origin->kernel;
  for (const isa::Buffer& buffer : program.buffers) {
    if (buffer.is_local()) request.kernel.places[buffer.name] = buffer.region();
  }
  return request;
}

std::shared_ptr<const isa::Program> rebuild(const emu::Sequencer& start, driver::Request request,
                                            const Change& change) {
  const isa::Program& program = start.program();
  if (program.source.files.empty()) return nullptr;
  std::map<std::string, std::optional<std::string>> texts;
  for (const base::SourceFile& file : program.source.files) {
    texts[file.name()] = edited_text(program.source, file, change.edits);
  }
  const base::SourceFile main(program.source.files.front().name(),
                              *texts[program.source.files.front().name()]);
  request.path = main.name();
  request.files = std::make_shared<driver::FileCache>(std::move(texts));
  request.kernel.schedule = request.kernel.schedule || change.schedules;
  for (const auto& [name, value] : change.arguments) request.arguments[name] = value;
  if (!is_direct_run(program)) return reassemble(start, main, request);

  for (const isa::Buffer& buffer : program.buffers) request.kernel.shapes[buffer.name] = buffer.shape;
  for (const auto& [name, port] : change.places) {
    request.kernel.places[name] = *driver::find_memory(isa::name(port));
  }
  return driver::load_kernel(main, request, {}, {}).program;
}

}  // namespace vcop::profile

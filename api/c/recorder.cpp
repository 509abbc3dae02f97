// The recording is a program of its own. It has a buffer for each stretch of memory that the call used, at
// the same address, and the kernel's commands with the parameters that they ran with.

#include "api/c/recorder.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include <fmt/ranges.h>

#include "base/text.hpp"
#include "driver/run.hpp"
#include "io/output.hpp"
#include "isa/bytecode/file.hpp"

namespace vcop::runtime {
namespace {

class Recording {
 public:
  Recording(const RunPlan& plan, const emu::Machine& before, const emu::Settings& settings)
      : plan_(plan),
        before_(before),
        settings_{.check = settings.check, .max_iterations = settings.max_iterations} {
    program_.source = plan.kernel().program->source;
    for (const isa::RegionInfo& memory : isa::regions) add_buffers(memory);
    for (std::span<const PlannedRun> runs = plan.runs(); !runs.empty();) {
      const auto count = std::ranges::count(runs, runs[0].cursor.command,
                                            [](const PlannedRun& run) { return run.cursor.command; });
      add_command(runs.first(count));
      runs = runs.subspan(count);
    }
    // Most kernels set each register that they read, and are easier to debug without commands that restore
    // them.
    const driver::Run from_reset = replay({});
    if (!std::ranges::equal(from_reset.sequencer().machine().memory.bytes(),
                            replay(before.vectors).sequencer().machine().memory.bytes())) {
      restore_registers();
    }
  }

  std::string save(const std::string& stem) const {
    const std::string name = std::filesystem::path(stem).filename();
    const driver::Run run = replay({});
    io::OutputSet files;
    files.open(stem + ".vbc").write(base::as_text(isa::encode_program(program_)));
    std::string toml = fmt::format(
        "# A call that a C test bench made. It expects what the kernel gave then, right or wrong.\n"
        "[[case]]\nname = '{0}'\nprogram = '{0}.vbc'\ncheck = {1}\n",
        name, settings_.check);
    const auto save = [&files](const std::string& path, const io::Array& array) {
      io::write_data(files.open(path), array, path);
    };
    for (const auto& [buffer, data] : inputs_) {
      save(fmt::format("{}.{}.npy", stem, buffer), data.array);
      toml += fmt::format("in.'{1}' = '{0}.{1}.npy'\n", name, buffer);
      if (!stored_.contains(buffer) || run.faulted()) continue;
      save(fmt::format("{}.{}.expected.npy", stem, buffer), run.read(buffer));
      toml += fmt::format("expect.'{1}' = '{0}.{1}.expected.npy'\n", name, buffer);
    }
    std::set<std::string> raised;
    for (const base::Diagnostic& diagnostic : run.diagnostics()) raised.insert(diagnostic.name);
    if (!raised.empty()) toml += fmt::format("diagnostic = ['{}']\n", fmt::join(raised, "', '"));
    if (raised.empty() && stored_.empty()) {
      toml += fmt::format("cycles = {}\n", run.sequencer().totals().cycles);
    }
    files.open(stem + ".test.toml").write(toml);
    files.commit();
    return stem + ".test.toml";
  }

 private:
  AddressRange range_of(const Target& target) const {
    return target.bounds != AddressRange() ? target.bounds : plan_.reach(target);
  }

  /// Targets that overlap share a buffer, which takes the name and the type of the lowest.
  void add_buffers(const isa::RegionInfo& memory) {
    std::vector<std::pair<AddressRange, const Accessor*>> parts;
    for (const Target& target : plan_.targets()) {
      const AddressRange whole = range_of(target);
      const AddressRange part{std::max(whole.first, memory.start), std::min(whole.end, memory.end())};
      if (part.first < part.end && before_.memory.locate(part.first)) {
        parts.emplace_back(part, target.accessor);
      }
    }
    std::ranges::stable_sort(parts, {}, [](const auto& part) { return part.first.first; });
    for (std::size_t first = 0, end = 0; first < parts.size(); first = end) {
      AddressRange range = parts[first].first;
      bool is_stored = false;
      for (; end < parts.size() && parts[end].first.first < range.end; ++end) {
        range = range.with(parts[end].first);
        is_stored = is_stored || parts[end].second->is_store;
      }
      const isa::KernelParameter& parameter =
          plan_.kernel().compiled.parameters[parts[first].second->pointer];
      const auto bytes =
          before_.memory.bytes().subspan(*before_.memory.locate(range.first), range.end - range.first);
      const bool is_whole = (range.first | range.end) % size_of(parameter.type) == 0;
      add_buffer(parameter.name, is_whole ? parameter.type : base::ElementType::U8, range.first, bytes,
                 parameter.span);
      if (is_stored) stored_.insert(program_.buffers.back().name);
    }
  }

  void add_buffer(const std::string& wanted_name, base::ElementType type, isa::Address address,
                  std::span<const std::uint8_t> bytes, base::Span span) {
    std::string name = wanted_name;
    for (int n = 2; inputs_.contains(name); ++n) name = fmt::format("{}_{}", wanted_name, n);
    const base::Shape shape{std::ssize(bytes) / size_of(type)};
    program_.buffers.push_back(
        {.name = name, .type = type, .shape = shape, .address = address, .input = true, .span = span});
    inputs_[name].array = io::Array(type, shape, {bytes.begin(), bytes.end()});
    taken_.push_back({address, address + std::ssize(bytes)});
  }

  isa::Address reserve(std::int64_t bytes) {
    for (const isa::RegionInfo& memory : isa::regions) {
      if (const auto place = find_room(memory, bytes, taken_)) {
        return taken_.emplace_back(AddressRange{*place, *place + bytes}).first;
      }
    }
    base::fail("memory-full", {}, "the call's buffers leave no room for its parameter blocks");
  }

  void add_command(std::span<const PlannedRun> runs) {
    isa::Command command = plan_.kernel().commands[runs[0].cursor.command].compiled->command;
    command.runs = static_cast<int>(runs.size());
    for (const PlannedRun& run : runs) {
      const auto block =
          std::span(run.parameters.values).subspan(isa::first_block_parameter, command.block_size());
      command.parameters.insert(command.parameters.end(), block.begin(), block.end());
    }
    for (std::size_t n = 0; n < plan_.targets(runs[0]).size(); ++n) {
      const Target& target = plan_.targets(runs[0])[n];
      const auto has_same_bounds = [&](const PlannedRun& run) {
        return plan_.targets(run)[n].bounds == target.bounds;
      };
      if (std::ranges::all_of(runs, has_same_bounds)) {
        command.body[target.accessor->statement].buffer = program_.buffer_at(target.bounds.first);
      }
    }
    command.block = reserve(2 * std::ssize(command.parameters));
    program_.steps.emplace_back(std::move(command));
  }

  /// Loads reach only even registers, so the odd ones are loaded first, and copied.
  void restore_registers() {
    constexpr auto type = base::ElementType::S32;
    io::Array lanes(type, {isa::vector_count * isa::lane_count});
    for (std::size_t n = 0; n < lanes.size(); ++n) {
      lanes.set(n, before_.vectors[n / isa::lane_count][n % isa::lane_count]);
    }
    const isa::Address address = reserve(std::ssize(lanes.bytes()));
    add_buffer("registers", type, address, lanes.bytes(), plan_.kernel().compiled.span);
    for (const int odd : {0, 1}) {
      isa::Command command{.label = odd == 1 ? "restore_odd_registers" : "restore_even_registers",
                           .span = plan_.kernel().compiled.span};
      command.parameters.resize(isa::loop_count);
      std::vector<isa::Statement> copies;
      for (int even = 0; even < isa::vector_count; even += 2) {
        const isa::VReg v(even);
        const isa::PReg base(isa::first_block_parameter + static_cast<int>(command.parameters.size()));
        const isa::Address from = address + std::int64_t{isa::line_bytes} * (even + odd);
        command.parameters.insert(command.parameters.end(),
                                  {static_cast<std::uint16_t>(from), static_cast<std::uint16_t>(from >> 16)});
        command.body.push_back(
            {.instruction = isa::Load{.type = type, .base = base, .target = v}, .span = command.span});
        copies.push_back({.instruction = isa::Operation{isa::Opcode::Or, {v, v, isa::VReg(even + 1)}},
                          .span = command.span});
      }
      if (odd == 1) command.body.insert(command.body.end(), copies.begin(), copies.end());
      command.block_words = static_cast<int>(command.parameters.size()) / 2;
      command.block = reserve(2 * std::ssize(command.parameters));
      program_.steps.emplace(program_.steps.begin(), std::move(command));
    }
  }

  /// It goes through bytecode, whose reader holds the program to the rules.
  driver::Run replay(const decltype(emu::Machine::vectors)& vectors) const {
    isa::Decoded decoded = isa::decode_program(isa::encode_program(program_), "the recording");
    if (!decoded.program) {
      throw base::Error(decoded.diagnostics.front().name, {}, decoded.diagnostics.front().message);
    }
    driver::Run run(std::make_shared<const isa::Program>(std::move(*decoded.program)), inputs_, settings_);
    run.sequencer().machine().vectors = vectors;
    run.execute();
    return run;
  }

  const RunPlan& plan_;
  const emu::Machine& before_;
  emu::Settings settings_;
  isa::Program program_;
  driver::Inputs inputs_;
  std::set<std::string> stored_;
  std::vector<AddressRange> taken_;
};

}  // namespace

std::string record_call(const RunPlan& plan, const emu::Machine& before, const emu::Settings& settings,
                        const std::string& stem) {
  return Recording(plan, before, settings).save(stem);
}

}  // namespace vcop::runtime

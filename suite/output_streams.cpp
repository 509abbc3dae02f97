#include "suite/output_streams.hpp"

#include <algorithm>
#include <filesystem>
#include <iterator>

#include <fmt/format.h>

namespace vcop::suite {
namespace {

bool writes_plane(const io::StreamTarget& target, io::Plane plane) {
  return std::ranges::any_of(target.planes, [plane](io::Plane own) { return overlap(own, plane); });
}

void require_every_plane(const io::StreamTarget& target, const StreamSource& input) {
  using enum io::Plane;
  const io::PixelFormat* format = input.reader().traits().pixel_format;
  std::error_code absent;
  if (format == nullptr || !std::filesystem::equivalent(input.place().file, target.name.path, absent)) return;
  const bool has_luma = writes_plane(target, Y);
  const bool has_chroma =
      target.name.has_pictures(target.pixel_format) && writes_plane(target, U) && writes_plane(target, V);
  if (has_luma && (has_chroma || format->across == 0)) return;
  throw base::Error("usage", {},
                    fmt::format("an output would replace {}, which the run reads", target.name.path),
                    {fmt::format("its {} would be lost; save every plane, or save to another file",
                                 has_luma ? "colour" : "luma")});
}

}  // namespace

void OutputStreams::add(const std::string& result, io::StreamTarget target) {
  const auto other = std::ranges::find_if(outputs_, [&](const Output& earlier) {
    return earlier.target.name.name == target.name.name && target.name.has_pictures(target.pixel_format);
  });
  if (other == outputs_.end()) {
    outputs_.push_back({{result}, std::move(target)});
  } else if (writes_plane(other->target, target.planes[0])) {
    throw base::Error("cannot-write", {target.name.path}, "two outputs name the same plane of this file",
                      {"give each its own file, or its own plane, as in out.y4m:u"});
  } else {
    other->target.planes.push_back(target.planes[0]);
    other->results.push_back(result);
  }
}

void OutputStreams::open(const RunSpec& spec, const isa::Program& program, const InputStreams& inputs,
                         io::OutputSet& files) {
  const bool runs_every_item = spec.items.first == 0 && !spec.items.last;
  for (Output& output : outputs_) {
    io::StreamTarget& target = output.target;
    const auto may_replace = [&](const std::string& result) {
      return spec.may_replace(program, result, target.name.path, Saved::EachItem).has_value();
    };
    if (runs_every_item && std::ranges::all_of(output.results, may_replace)) {
      for (const StreamSource& input : inputs.sources()) require_every_plane(target, input);
      target.may_replace = io::Purpose::Input;
    }
    output.writer = io::open_stream(target, files);
  }
}

std::vector<io::PendingWrite> OutputStreams::prepare(std::int64_t index, const driver::Run& run) const {
  std::vector<io::PendingWrite> writes;
  writes.reserve(outputs_.size());
  for (const Output& output : outputs_) {
    std::vector<io::Array> arrays;
    arrays.reserve(output.results.size());
    for (const std::string& result : output.results) arrays.push_back(run.read(result));
    writes.push_back(output.writer->prepare(index, std::move(arrays)));
  }
  return writes;
}

base::Diagnostics OutputStreams::finish() {
  base::Diagnostics warnings;
  for (const Output& output : outputs_)
    std::ranges::move(output.writer->finish(), std::back_inserter(warnings));
  return warnings;
}

}  // namespace vcop::suite

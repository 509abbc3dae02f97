#include "suite/stream_sources.hpp"

#include <algorithm>

#include "driver/arrays.hpp"
#include "driver/results.hpp"

namespace vcop::suite {

StreamSource::StreamSource(const DataSource& source, const io::PixelFormat* pixel_format, io::Purpose purpose)
    : purpose_(purpose) {
  const io::ReadLog::Scope scope(purpose);
  const io::StreamName name(source.path);
  reader_ = source.literal ? io::open_stream(*source.literal) : io::open_stream(name, pixel_format);
  place_ = source.literal ? source.literal->origin
                          : base::Place{name.path == io::standard_stream ? "<stdin>" : name.path};
}

void StreamSource::cut_for(const isa::Program& program) {
  if (!needs_program()) return;
  const auto& [name, plane] = *std::ranges::min_element(planes_, {}, &decltype(planes_)::value_type::second);
  const driver::ResultId id = purpose_ == io::Purpose::Input
                                  ? driver::ResultId{driver::find_buffer(program, name)}
                                  : driver::find_result(program, name);
  reader_->cut_for(program[id.buffer].type, driver::result_shape(program, id), plane);
}

bool StreamSource::move_to(std::int64_t item) {
  while (passed_ <= item && !has_ended_) {
    has_ended_ = !reader_->advance();
    passed_ += has_ended_ ? 0 : 1;
  }
  return !has_ended_;
}

driver::Inputs StreamSource::item() const {
  const io::ReadLog::Scope scope(purpose_);
  driver::Inputs arrays;
  for (const auto& [name, plane] : planes_) arrays.emplace(name, reader_->item(plane));
  return arrays;
}

std::vector<StreamSource> open_sources(const DataSources& sources, const io::PixelFormat* pixel_format,
                                       io::Purpose purpose) {
  std::vector<StreamSource> opened;
  std::map<std::string, std::size_t> shared;
  for (const auto& [buffer, source] : sources) {
    const io::StreamName name(source.path);
    const bool may_share =
        !source.literal && (name.has_pictures(pixel_format) || name.path == io::standard_stream);
    const std::size_t index =
        may_share ? shared.emplace(name.name, opened.size()).first->second : opened.size();
    if (index == opened.size()) opened.emplace_back(source, pixel_format, purpose);
    opened[index].add_buffer(buffer, name.plane.value_or(io::Plane::Y));
  }
  return opened;
}

}  // namespace vcop::suite

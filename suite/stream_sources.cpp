#include "suite/stream_sources.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/words.hpp"
#include "driver/arrays.hpp"

namespace vcop::suite {
namespace {

/// Two readers of standard input would each get some of its bytes.
void require_one_reader_of_standard_input(const RunSpec& spec) {
  std::optional<std::pair<const DataSources*, std::string>> first;
  for (const DataSources* sources : {&spec.inputs, &spec.expectations}) {
    for (const auto& [buffer, source] : *sources) {
      const io::StreamName name(source.path);
      if (source.literal || !name.is_standard_input()) continue;
      if (const std::pair reader(sources, name.name); !first) {
        first = reader;
      } else if (first != reader) {
        throw base::Error("usage", {},
                          "standard input is named as two different streams, but it holds only one",
                          {"give the other as a file"});
      }
    }
  }
}

}  // namespace

std::string in_item(std::int64_t item) { return fmt::format("in item {} of the stream", item); }

driver::Inputs PendingItem::decode() && {
  const io::ReadLog::Scope scope(purpose);
  driver::Inputs decoded;
  for (const auto& [name, data] : std::exchange(arrays, {})) decoded.emplace(name, data());
  return decoded;
}

StreamSource::StreamSource(const DataSource& source, const io::PixelFormat* pixel_format, io::Purpose purpose)
    : source_(&source), pixel_format_(pixel_format), purpose_(purpose) {
  const io::ReadLog::Scope scope(purpose);
  const io::StreamName name(source.path);
  reader_ = source.literal ? io::open_stream(*source.literal) : io::open_stream(name, pixel_format);
  place_ = source.literal ? source.literal->origin
                          : base::Place{name.path == io::standard_stream ? "<stdin>" : name.path};
}

StreamSource StreamSource::reopened() const {
  StreamSource again(*source_, pixel_format_, purpose_);
  again.planes_ = planes_;
  return again;
}

const std::string& StreamSource::main_buffer() const {
  return std::ranges::min_element(planes_, {}, &decltype(planes_)::value_type::second)->first;
}

void StreamSource::cut_for(base::ElementType type, const base::Shape& shape) {
  if (needs_buffer()) reader_->cut_for(type, shape, planes_.at(main_buffer()));
}

bool StreamSource::move_to(std::int64_t item) {
  while (passed_ <= item && !has_ended_) {
    has_ended_ = !reader_->advance();
    passed_ += has_ended_ ? 0 : 1;
  }
  return !has_ended_;
}

PendingItem StreamSource::item() const {
  PendingItem item{purpose_};
  for (const auto& [name, plane] : planes_) item.arrays.emplace(name, reader_->item(plane));
  return item;
}

void reject_lengths(const StreamSource& shorter, const base::Place& longer) {
  base::fail(stream_length_error, shorter.place(), "this stream ends after {}, but {} goes on",
             base::counted(shorter.passed(), "item"), longer.file);
}

std::vector<StreamSource> open_sources(const RunSpec& spec, const std::vector<std::string>& buffers,
                                       io::Purpose purpose) {
  std::vector<StreamSource> opened;
  std::map<std::string, std::size_t> shared;
  for (const std::string& buffer : buffers) {
    const DataSource& source = (purpose == io::Purpose::Input ? spec.inputs : spec.expectations).at(buffer);
    const io::StreamName name(source.path);
    const bool may_share = !source.literal && (name.has_pictures(spec.pixel_format) || name.is_pipe());
    const std::size_t index =
        may_share ? shared.emplace(name.name, opened.size()).first->second : opened.size();
    if (index == opened.size()) opened.emplace_back(source, spec.pixel_format, purpose);
    opened[index].add_buffer(buffer, name.plane.value_or(io::Plane::Y));
  }
  return opened;
}

InputStreams::InputStreams(const RunSpec& spec) : range_(spec.items), item_(range_.first) {
  require_one_reader_of_standard_input(spec);
  std::vector<std::string> buffers;
  for (const auto& [buffer, source] : spec.inputs) {
    if (spec.is_stream(source)) buffers.push_back(buffer);
  }
  sources_ = open_sources(spec, buffers, io::Purpose::Input);
}

driver::Inputs InputStreams::read_first(StreamSource& source) const {
  if (source.move_to(item_)) return source.item().decode();
  if (source.passed() == 0) base::fail(stream_length_error, source.place(), "the stream has no items");
  base::fail(stream_length_error, source.place(), "the stream has {}, so there is no item {}",
             base::counted(source.passed(), "item"), item_);
}

driver::Inputs InputStreams::read_first_shaped() {
  driver::Inputs inputs;
  for (StreamSource& source : sources_) {
    if (!source.needs_buffer()) inputs.merge(read_first(source));
  }
  return inputs;
}

driver::Inputs InputStreams::read_first_unshaped(const isa::Program& program) {
  driver::Inputs inputs;
  for (StreamSource& source : sources_) {
    if (source.passed() > 0) continue;
    const isa::Buffer& buffer = program[driver::find_buffer(program, source.main_buffer())];
    source.cut_for(buffer.type, buffer.saved_shape());
    inputs.merge(read_first(source));
  }
  return inputs;
}

std::optional<PendingItem> InputStreams::read_next() {
  if (sources_.empty() || item_ == range_.last) return std::nullopt;
  StreamSource& first = sources_.front();
  const bool goes_on = first.move_to(item_ + 1);
  for (StreamSource& source : sources_) {
    if (source.move_to(item_ + 1) == goes_on) continue;
    reject_lengths(goes_on ? source : first, (goes_on ? first : source).place());
  }
  if (!goes_on) return std::nullopt;
  ++item_;
  PendingItem item;
  for (const StreamSource& source : sources_) {
    item.arrays.merge(for_item(item_, [&] { return source.item(); }).arrays);
  }
  return item;
}

io::StreamTraits InputStreams::traits() const {
  io::StreamTraits all;
  for (const StreamSource& source : sources_) {
    const io::StreamTraits own = source.reader().traits();
    if (!all.y4m) all.y4m = own.y4m;
    if (!all.first_number) all.first_number = own.first_number;
  }
  all.first_number = all.first_number.value_or(0) + range_.first;
  return all;
}

std::optional<std::int64_t> InputStreams::count() const {
  if (sources_.empty()) return 1;
  for (const StreamSource& source : sources_) {
    const std::optional<std::int64_t> length = source.reader().count();
    if (length) return std::min(*length - 1, range_.last.value_or(INT64_MAX)) - range_.first + 1;
  }
  return std::nullopt;
}

std::optional<std::int64_t> InputStreams::most_items() const {
  if (count() || !range_.last) return count();
  return std::min(*range_.last - range_.first, INT64_MAX - 1) + 1;
}

}  // namespace vcop::suite

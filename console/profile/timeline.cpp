#include <array>
#include <cmath>

#include <fmt/core.h>

#include "console/profile/view.hpp"

namespace vcop::cli {
namespace {

struct TrackInfo {
  std::string_view name;
  int row;  ///< from the top
};

/// By emu::Track.
constexpr std::array<TrackInfo, 3> tracks{{{"fetch", 1}, {"drain", 3}, {"compute", 2}}};

/// For text that is already printable.
std::string json_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c;
  }
  return quoted + '"';
}

std::string trace_event(const Profile& profile, const emu::Interval& interval) {
  const emu::Activity& job = interval.activity;
  const TrackInfo& track = tracks[static_cast<std::size_t>(job.track)];
  // Both ends are rounded to whole nanoseconds, as viewers do, so that neighbours never seem to overlap.
  const double start = std::round(profile.seconds(interval.start) * 1e9);
  const double end = std::round(profile.seconds(interval.end) * 1e9);
  return fmt::format(R"({{"name":{},"cat":"{}","ph":"X","pid":1,"tid":{},"ts":{:.3f},"dur":{:.3f},)"
                     R"("args":{{"line":{},"start_cycle":{},"cycles":{}{}}}}})",
                     json_string(profile.name_of(job)), track.name, track.row, start / 1e3,
                     (end - start) / 1e3, job.span.line, interval.start, interval.end - interval.start,
                     job.tile < 0 ? "" : fmt::format(R"(,"tile":{})", job.tile));
}

std::string naming_event(std::string_view kind, int row, std::string_view name) {
  return fmt::format(R"({{"name":"{}_name","ph":"M","pid":1,"tid":{},"ts":0,"args":{{"name":"{}"}}}})", kind,
                     row, name);
}

}  // namespace

void write_timeline(const Profile& profile, const Writer& write) {
  write("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n" + naming_event("process", 0, "VCOP and DMA"));
  for (const TrackInfo& track : tracks) write(",\n" + naming_event("thread", track.row, track.name));
  for (const emu::Interval& interval : profile.timeline()) write(",\n" + trace_event(profile, interval));
  write("\n]}\n");
}

}  // namespace vcop::cli

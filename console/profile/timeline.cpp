#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/table.hpp"
#include "base/text.hpp"
#include "console/profile/view.hpp"

namespace vcop::console {
namespace {

struct TrackInfo {
  emu::Track id;
  std::string_view name;
  int row;  ///< from the top
};

constexpr auto tracks = base::table<TrackInfo>(
    {{emu::Track::Fetch, "fetch", 1}, {emu::Track::Drain, "drain", 3}, {emu::Track::Compute, "compute", 2}});

std::string trace_event(const ProfileView& view, const emu::Interval& interval) {
  const emu::Activity& activity = interval.activity;
  const TrackInfo& track = base::row(tracks, activity.track);
  nlohmann::ordered_json details{{"line", activity.span.line},
                                 {"start_cycle", interval.start},
                                 {"cycles", interval.end - interval.start}};
  if (activity.tile >= 0) details["tile"] = activity.tile;
  // Both ends are rounded to whole nanoseconds, as viewers do, so that neighbours never seem to overlap. The
  // times are formatted here because the JSON library cannot write a fixed number of decimals.
  const double start = std::round(view.seconds(interval.start) * 1e9);
  const double end = std::round(view.seconds(interval.end) * 1e9);
  return fmt::format(
      R"({{"name":{},"cat":"{}","ph":"X","pid":1,"tid":{},"ts":{:.3f},"dur":{:.3f},"args":{}}})",
      nlohmann::json(base::printable(view.profile.name_of(activity))).dump(), track.name, track.row,
      start / 1e3, (end - start) / 1e3, details.dump());
}

std::string naming_event(std::string_view kind, int row, std::string_view name) {
  return nlohmann::ordered_json{{"name", kind}, {"ph", "M"}, {"pid", 1},
                                {"tid", row},   {"ts", 0},   {"args", {{"name", name}}}}
      .dump();
}

}  // namespace

void write_timeline(const ProfileView& view, Timeline timeline, const Writer& write) {
  write("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n" + naming_event("process_name", 0, "VCOP and DMA"));
  for (const TrackInfo& track : tracks) write(",\n" + naming_event("thread_name", track.row, track.name));
  for (const emu::Interval& interval : timeline) write(",\n" + trace_event(view, interval));
  write("\n]}\n");
}

}  // namespace vcop::console

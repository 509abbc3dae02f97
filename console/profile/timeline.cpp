#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/table.hpp"
#include "base/text.hpp"
#include "console/profile/view.hpp"

namespace vcop::console {
namespace {

using TraceEvent = nlohmann::ordered_json;

struct TrackInfo {
  emu::Track id;
  std::string_view name;
  int row;  ///< from the top
};

constexpr auto tracks = base::table<TrackInfo>(
    {{emu::Track::Fetch, "fetch", 1}, {emu::Track::Drain, "drain", 3}, {emu::Track::Compute, "compute", 2}});
constexpr TrackInfo scalar_track{{}, "scalar core", 4};

TraceEvent slice_event(const ProfileView& view, std::size_t process, const emu::Interval& interval) {
  const emu::Activity& activity = interval.activity;
  const TrackInfo& track = activity.by_scalar_core ? scalar_track : base::row(tracks, activity.track);
  TraceEvent details{{"line", activity.span.line},
                     {"start_cycle", interval.start},
                     {"cycles", interval.end - interval.start}};
  if (activity.tile >= 0) details["tile"] = activity.tile;
  // Both ends are rounded to whole nanoseconds, as viewers do, so that neighbours never seem to overlap.
  const double start = std::round(view.seconds(interval.start) * 1e9);
  const double end = std::round(view.seconds(interval.end) * 1e9);
  return {{"name", base::printable(view.profile.name_of(activity))},
          {"cat", track.name},
          {"ph", "X"},
          {"pid", process},
          {"tid", track.row},
          {"ts", start / 1e3},
          {"dur", (end - start) / 1e3},
          {"args", std::move(details)}};
}

TraceEvent naming_event(std::string_view kind, std::size_t process, int row, std::string_view name) {
  return {{"name", kind}, {"ph", "M"}, {"pid", process}, {"tid", row}, {"ts", 0}, {"args", {{"name", name}}}};
}

}  // namespace

void write_timeline(const ProfileView& view, const Timeline& timeline, const Writer& write) {
  // There may be millions of events, so each is written as soon as it is made.
  std::string before = "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n";
  const auto add = [&](const TraceEvent& event) { write(std::exchange(before, ",\n") + event.dump()); };
  for (std::size_t core = 0; core < timeline.size(); ++core) {
    const std::size_t process = core + 1;
    const auto name_track = [&](const TrackInfo& track) {
      add(naming_event("thread_name", process, track.row, track.name));
    };
    add(naming_event("process_name", process, 0,
                     timeline.size() == 1 ? "VCOP and DMA" : fmt::format("Core {}", core)));
    std::ranges::for_each(tracks, name_track);
    if (view.profile.totals.copies != 0) name_track(scalar_track);
    for (const emu::Interval& interval : timeline[core]) add(slice_event(view, process, interval));
  }
  write("\n]}\n");
}

}  // namespace vcop::console

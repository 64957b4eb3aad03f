#include "harness/command/timeline.h"

#include <map>
#include <nlohmann/json.hpp>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"

namespace spillway::harness {

std::string FormatTimeline(const Measurement& measurement) {
  using Json = nlohmann::json;
  constexpr double kMicrosecondsPerSecond = 1e6;
  Json events = Json::array();
  std::map<std::string, size_t> tracks;
  const auto add_event = [&](const std::string& track, std::string_view name, double start,
                             Json event) {
    const auto [entry, is_new] = tracks.try_emplace(track, tracks.size() + 1);
    const Json track_id = {{"pid", 1}, {"tid", entry->second}};
    if (is_new) {
      events.push_back({{"ph", "M"}, {"name", "thread_name"}, {"args", {{"name", track}}}});
      events.back().update(track_id);
    }
    event.update({{"name", name}, {"ts", kMicrosecondsPerSecond * start}});
    event.update(track_id);
    events.push_back(std::move(event));
  };

  const Report& report = measurement.report;
  add_event("prove", "prove", 0,
            {{"ph", "X"}, {"dur", kMicrosecondsPerSecond * measurement.prove_seconds}});
  for (const Step& step : report.steps) {
    add_event(step.strategy, Name(step.site), step.start_seconds,
              {{"ph", "X"},
               {"dur", kMicrosecondsPerSecond * step.seconds},
               {"args", {{"shard", step.shard}}}});
  }
  for (const Recovery& recovery : report.recoveries) {
    add_event(
        "recoveries",
        absl::StrCat(std::string(Name(recovery.site)), ": ", std::string(Name(recovery.action))),
        recovery.at_seconds, {{"ph", "i"}, {"s", "t"}, {"args", {{"cause", recovery.cause}}}});
  }
  return Json{{"traceEvents", events}}.dump(-1, ' ', /*ensure_ascii=*/true,
                                            Json::error_handler_t::replace) +
         "\n";
}

}  // namespace spillway::harness

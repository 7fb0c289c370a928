#include <algorithm>
#include <nlohmann/json.hpp>

#include "experiments/report/drawings.hpp"

namespace experiments {
namespace {

constexpr int most_timeline_events = 14'000, most_timeline_rows = 256, fewest_timeline_rows = 16;

bool touches_first(const simulator::Event& event, int rows) { return std::min(event.from, event.to) < rows; }

int timeline_rows(const simulator::Trace& trace, int processors) {
  const auto fits = [&](int rows) {
    return std::ranges::count_if(trace.events, [&](const auto& event) { return touches_first(event, rows); }) <=
           most_timeline_events;
  };
  if (processors <= most_timeline_rows && fits(processors)) return processors;
  return std::min(processors, fits(2 * fewest_timeline_rows) ? 2 * fewest_timeline_rows : fewest_timeline_rows);
}

Json stuck_ranks(const simulator::Trace& trace, int rows) {
  Json stuck = Json::array();
  for (const auto& [rank, since, site] : trace.stuck)
    if (rank < rows)
      stuck.push_back({{"rank", rank},
                       {"since", since},
                       {"call", site == simulator::no_site ? "a call" : site_name(trace.sites[site])}});
  return stuck;
}

}  // namespace

Json timeline_of(const simulator::Outcome& outcome, int processors) {
  const simulator::Trace& trace = outcome.trace;
  const int rows = timeline_rows(trace, processors);
  std::vector<bool> is_critical(trace.events.size());
  for (const int index : trace.critical_path) is_critical[index] = true;

  std::vector<int> shown;
  for (int index = 0; index < std::ssize(trace.events); ++index)
    if (const simulator::Event& event = trace.events[index];
        is_critical[index] || (touches_first(event, rows) && !event.belongs_to_a_send()))
      shown.push_back(index);
  std::ranges::stable_sort(shown, {}, [&](int index) { return trace.events[index].start; });
  Json timeline{{"rows", rows},
                {"processors", processors},
                {"end", outcome.time},
                {"cut_at", nullptr},
                {"frames", Json::array()},
                {"events", Json::array()},
                {"stuck", stuck_ranks(trace, rows)}};
  for (const auto& [rank, time, text] : trace.mistakes)
    if (rank < rows) timeline["mistakes"].push_back({{"rank", rank}, {"time", time}, {"text", text}});
  for (const simulator::Site& site : trace.sites) timeline["sites"].push_back(site_name(site));
  if (constexpr int with_path = most_timeline_events + 2000; std::ssize(shown) > with_path) {
    timeline["cut_at"] = trace.events[shown[with_path]].start;
    shown.resize(with_path);
  }

  int last_frame = -1;
  for (const int index : shown) {
    const simulator::Event& event = trace.events[index];
    last_frame = std::max(last_frame, event.frame);
    timeline["events"].push_back({event.from, event.to, event.frame, event.start, event.end, event.amount,
                                  event.contention, static_cast<bool>(is_critical[index])});
    if (trace.sites.empty() && !event.is_pause()) continue;
    Json& row = timeline["events"].back();
    row.insert(row.end(), {event.site, event.receiver_site, event.is_pause() ? event.pause_name() : ""});
  }
  for (int frame = 0; frame <= last_frame; ++frame) timeline["frames"].push_back(frame_name(trace.frames[frame]));
  return timeline;
}

}  // namespace experiments

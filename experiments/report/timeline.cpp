#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "experiments/report/drawings.hpp"
#include "experiments/running/waits.hpp"

namespace experiments {
namespace {

constexpr int most_timeline_events = 14'000, most_timeline_rows = 256, fewest_timeline_rows = 16;

/// Whether each rank has a row.
using Rows = std::vector<bool>;

bool has_row(const simulator::Event& event, const Rows& rows) { return rows.at(event.from) || rows.at(event.to); }

Rows timeline_rows(const simulator::Trace& trace, int processors, const std::vector<platforms::Rank>& named) {
  const auto with_first = [&](int count) {
    Rows rows(processors);
    std::fill_n(rows.begin(), std::min(count, processors), true);
    for (const platforms::Rank rank : named) rows[rank] = true;
    return rows;
  };
  for (const int count : {processors, 2 * fewest_timeline_rows})
    if (Rows rows = with_first(count);
        count <= most_timeline_rows && std::ranges::count_if(trace.events, [&](const auto& event) {
                                         return has_row(event, rows);
                                       }) <= most_timeline_events)
      return rows;
  return with_first(fewest_timeline_rows);
}

/// The start, where each mistake is first marked, the end of a failed run, and a program's longest step on the path.
std::set<double> named_moments(const Run& run) {
  constexpr std::size_t most_mistakes = 12;
  const simulator::Trace& trace = run.outcome.trace;
  std::set<double> moments{0};
  std::set<std::string_view> texts;
  for (const simulator::MistakeMark& mark : trace.mistakes)
    if (texts.size() < most_mistakes && texts.insert(mark.text).second) moments.insert(mark.time);
  if (!run.result.time) moments.insert(run.outcome.time);
  const auto length = [&](int index) { return trace.events[index].end - trace.events[index].start; };
  if (!run.sentences.empty() && !trace.critical_path.empty())
    moments.insert(trace.events[std::ranges::max(trace.critical_path, {}, length)].start);
  return moments;
}

using Stretches = std::vector<std::pair<double, double>>;

/// What lies between the events that are nearest to the moments. `starts` are in order.
Stretches stretches_to_omit(const std::vector<double>& starts, const std::set<double>& moments, double end) {
  constexpr std::ptrdiff_t with_path = most_timeline_events + 2000;
  const std::ptrdiff_t count = std::ssize(starts), each = with_path / std::ssize(moments);
  if (count <= with_path) return {};
  Stretches omitted;
  std::ptrdiff_t kept = 0;
  for (const double moment : moments) {
    const std::ptrdiff_t at = std::ranges::lower_bound(starts, moment) - starts.begin();
    const std::ptrdiff_t first = std::clamp<std::ptrdiff_t>(at - each / 2, 0, count - each);
    if (first > kept) omitted.emplace_back(starts[kept], starts[first]);
    kept = first + each;
  }
  if (kept < count) omitted.emplace_back(starts[kept], end);
  return omitted;
}

Json event_for_page(const simulator::Trace& trace, const simulator::Event& event, bool is_critical) {
  Json row{event.from, event.to, event.frame, event.start, event.end, event.amount, event.contention, is_critical};
  if (trace.sites.empty() && !event.is_pause()) return row;
  row.insert(row.end(), {event.site, event.receiver_site, event.is_pause() ? event.pause_name() : ""});
  if (event.split == simulator::no_split) return row;
  Json& parts = row.emplace_back(Json::array());
  for (const auto& [site, caller, share] : trace.parts_of(event)) parts.push_back({site, caller, share});
  return row;
}

}  // namespace

Json timeline_of(const Run& run, int processors) {
  const simulator::Trace& trace = run.outcome.trace;
  const std::vector<platforms::Rank> named = named_ranks(run, processors);
  const Rows rows = timeline_rows(trace, processors, named);
  std::vector<bool> is_critical(trace.events.size());
  for (const int index : trace.critical_path) is_critical.at(index) = true;

  std::vector<int> shown;
  for (int index = 0; index < std::ssize(trace.events); ++index)
    if (const simulator::Event& event = trace.events[index];
        is_critical[index] || (has_row(event, rows) && !event.belongs_to_a_send()))
      shown.push_back(index);
  std::ranges::stable_sort(shown, {}, [&](int index) { return trace.events[index].start; });
  std::vector<double> starts;
  for (const int index : shown) starts.push_back(trace.events[index].start);
  const Stretches omitted = stretches_to_omit(starts, named_moments(run), run.outcome.time);
  const auto is_drawn = [&](double start, double end) {
    return std::ranges::none_of(omitted, [&](const auto& gap) { return start >= gap.first && end <= gap.second; });
  };

  Json timeline{{"named", named}, {"processors", processors}, {"end", run.outcome.time}, {"omitted", omitted}};
  for (const char* list : {"ranks", "frames", "events", "waits", "outside", "stuck", "mistakes"})
    timeline[list] = Json::array();
  timeline["sites"] = sites_of(trace);
  for (int rank = 0; rank < processors; ++rank)
    if (rows[rank]) timeline["ranks"].push_back(rank);
  for (const auto& [rank, start, end, site] : waits_of(trace, rows))
    if (is_drawn(start, end)) timeline["waits"].push_back({rank, start, end, site});
  for (const auto& [rank, start, end] : trace.outside)
    if (rows.at(rank) && is_drawn(start, end)) timeline["outside"].push_back({rank, start, end});
  for (const auto& [rank, since, site, is_deadlocked] : trace.stuck)
    if (rows.at(rank))
      timeline["stuck"].push_back({{"rank", rank}, {"since", since}, {"site", site}, {"deadlocked", is_deadlocked}});
  for (const auto& [rank, time, text, site] : trace.mistakes)
    if (rows.at(rank)) timeline["mistakes"].push_back({{"rank", rank}, {"time", time}, {"text", text}, {"site", site}});

  int last_frame = -1;
  for (const int index : shown) {
    const simulator::Event& event = trace.events[index];
    if (!is_drawn(event.start, event.end)) continue;
    last_frame = std::max(last_frame, event.frame);
    timeline["events"].push_back(event_for_page(trace, event, is_critical[index]));
  }
  for (int frame = 0; frame <= last_frame; ++frame) timeline["frames"].push_back(frame_name(trace.frames[frame]));
  return timeline;
}

}  // namespace experiments

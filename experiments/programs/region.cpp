#include "experiments/programs/region.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "experiments/programs/stretches.hpp"
#include "experiments/system/terminal.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/text.hpp"
#include "simulator/core/folded_path.hpp"

namespace experiments {
namespace {

using simulator::Event;
using simulator::no_event;
using Intervals = std::vector<Stretches::Interval>;

using IsInside = std::function<bool(const Event&)>;

constexpr int waiting_frame = -1;

/// A region's clock starts with it, and stands still outside it.
void move_to_region_time(simulator::Trace& trace, const Intervals& intervals) {
  std::vector<double> before{0};
  for (const auto& [begin, end] : intervals) before.push_back(before.back() + (end->time - begin->time));
  const auto move = [&](double& time) {
    const auto open =
        std::ranges::lower_bound(intervals, time, {}, [](const auto& interval) { return interval.end->time; });
    time = before[open - intervals.begin()] + (open == intervals.end() ? 0 : std::max(0.0, time - open->begin->time));
  };
  for (Event& event : trace.events) move(event.start), move(event.end);
  for (simulator::MistakeMark& mistake : trace.mistakes) move(mistake.time);
  for (simulator::RankSpan& span : trace.outside) move(span.start), move(span.end);
  std::erase_if(trace.outside, [](const simulator::RankSpan& span) { return span.end <= span.start; });
}

// Follows the path back from the interval's end. What it meets that is not wholly within the region becomes a pause.
void add_path_of(const Stretches::Interval& interval, std::vector<Event>& events, std::vector<bool>& is_kept,
                 const IsInside& is_inside, std::vector<int>& path) {
  const double begin = interval.begin->time, margin = 1e-13 * interval.end->time;
  const auto first = std::ssize(path);
  const int last =
      append_path(interval.end->later_events, interval.end->last_event, events, interval.begin->later_events, begin);
  while (is_kept.size() < events.size()) is_kept.push_back(is_inside(events[is_kept.size()]));
  for (int index = last; index != no_event && index != interval.begin->last_event;) {
    const Event event = events[index];
    const bool began_before = event.start < begin - margin;
    const double start = std::max(event.start, begin);
    if (is_kept[index] && !began_before) {
      path.push_back(index);
    } else if (event.end > start + margin) {
      const simulator::Rank rank = interval.begin->rank;
      path.push_back(static_cast<int>(events.size()));
      events.push_back({rank, rank, waiting_frame, no_event, start, event.end});
      events.back().other = event.end - start;
      events.back().cause = platforms::Deviation::pause;
      is_kept.push_back(true);
    }
    index = began_before ? no_event : event.previous;
  }
  std::reverse(path.begin() + first, path.end());
}

void add_to(simulator::PathTerms& terms, const Event& event) {
  terms.startups += event.startups;
  terms.hops += event.hops;
  (event.is_message() ? terms.words : terms.flops) += event.amount * (event.is_message() ? event.transfers : 1);
  terms.contention += event.contention;
  terms.other += event.other;
}

void count_path(simulator::Outcome& outcome) {
  simulator::PathTerms& terms = outcome.path.emplace();
  outcome.deviations = {};
  for (const int index : outcome.trace.critical_path) {
    const Event& event = outcome.trace.events[index];
    add_to(terms, event);
    if (event.cause) outcome.deviations[*event.cause] += event.other;
  }
}

void keep_only(simulator::Outcome& outcome, const Intervals& intervals, const IsInside& is_inside, std::size_t ranks) {
  std::vector<Event>& events = outcome.trace.events;
  std::vector<bool> is_kept;
  for (const Event& event : events) is_kept.push_back(is_inside(event));
  std::vector<int> path;
  for (const Stretches::Interval& interval : intervals) add_path_of(interval, events, is_kept, is_inside, path);

  std::vector<int> new_index(events.size(), no_event);
  double computing = 0;
  int kept = 0;
  outcome.messages = outcome.words = 0;
  for (std::size_t index = 0; index < events.size(); ++index) {
    if (!is_kept[index]) continue;
    new_index[index] = kept;
    Event& event = events[kept++] = events[index];
    event.previous = event.previous == no_event ? no_event : new_index[event.previous];
    if (event.is_only_on_path) continue;
    outcome.messages += event.startups;
    if (event.is_message()) outcome.words += event.amount;
    if (!event.is_message() && !event.is_pause()) computing += event.end - event.start;
  }
  events.resize(kept);
  int previous = no_event;
  for (int& index : path) {
    index = new_index[index];
    events[index].previous = std::exchange(previous, index);
  }

  outcome.trace.critical_path = std::move(path);
  outcome.time = length_of(intervals);
  outcome.compute_time = computing / static_cast<double>(ranks);
  count_path(outcome);
}

/// The mean over the ranks. Each counts only its own time in the region.
double comm_time_within(const simulator::ProgramLog& log, const std::vector<Intervals>& region) {
  double total = 0;
  for (const auto& [rank, start, end, seconds] : log.outcome.trace.comm_spans) {
    const Intervals& own = region[rank];
    auto inside = std::ranges::upper_bound(own, start, {}, [](const auto& interval) { return interval.end->time; });
    for (; inside != own.end() && inside->begin->time < end; ++inside)
      total += seconds * ((std::min(end, inside->end->time) - std::max(start, inside->begin->time)) / (end - start));
  }
  return total / static_cast<double>(region.size());
}

std::vector<simulator::RankSpan> spans_outside(const std::vector<Intervals>& region) {
  std::vector<simulator::RankSpan> spans;
  for (simulator::Rank rank = 0; rank < std::ssize(region); ++rank) {
    spans.push_back({rank, 0, HUGE_VAL});
    for (const auto& [begin, end] : region[rank]) {
      spans.back().end = begin->time;
      spans.push_back({rank, end->time, HUGE_VAL});
    }
  }
  return spans;
}

std::string names_of_parts(const Stretches& stretches) {
  std::vector<std::string> names;
  for (const auto& [name, time] : stretches.times()) names.push_back(platforms::in_quotes(name));
  return names.empty() ? "it times no part with MPI_Wtime, and names none with meshmul_phase"
                       : fmt::format("its parts are {}", fmt::join(names, ", "));
}

struct Region {
  std::string description;
  Intervals intervals;
};

/// Drops the events and the uncounted work outside the region. Gives nothing for the whole run.
std::optional<Region> cut_to_region(simulator::ProgramLog& log, const Stretches& phases, std::string_view name) {
  const auto cut = [&](std::string description, const Stretches& stretches,
                       const Stretches::Choice& is_chosen) -> std::optional<Region> {
    Region region{std::move(description), stretches.longest(is_chosen)};
    if (region.intervals.empty()) return std::nullopt;
    const std::vector<Intervals> of_each_rank = stretches.of_each_rank(is_chosen);
    log.outcome.comm_time = comm_time_within(log, of_each_rank);
    log.outcome.trace.outside = spans_outside(of_each_rank);
    std::erase_if(log.uncounted, [&](const simulator::UncountedWork& work) {
      return !is_chosen(stretches.part_at(work.mark, work.time));
    });
    keep_only(
        log.outcome, region.intervals, [&](const Event& event) { return is_chosen(stretches.part_of(event)); },
        log.ranks.size());
    return region;
  };
  if (name == "all") return std::nullopt;
  if (name.empty() || name == "marked") {
    auto region = cut("what the program marks", Stretches::by_regions(log), &Stretches::Part::is_inside);
    if (region || name.empty()) return region;
    throw platforms::RunFailure("the program marks no region; put it between MPI_Pcontrol(1) and MPI_Pcontrol(0)");
  }
  if (name == "timers") {
    const Stretches timers = Stretches::by_timers(log, log.outcome.trace.sites, false);
    if (auto region = cut("from a rank's first timer to its last", timers, &Stretches::Part::is_inside)) return region;
    throw platforms::RunFailure("the program has no region between timers, as no rank calls MPI_Wtime twice");
  }
  for (const std::string_view prefix : {"", "lines ", "stretch "}) {
    const std::string whole = fmt::format("{}{}", prefix, name);
    if (auto region = cut(printable(whole), phases, [&](const Stretches::Part& part) { return part.name == whole; }))
      return region;
  }
  throw platforms::RunFailure("the program has no region {}; {}", platforms::in_quotes(name), names_of_parts(phases));
}

std::string_view kind_of_call(const Event& event, const std::vector<simulator::Site>& sites) {
  if (event.frame == waiting_frame) return waiting_phase;
  if (event.is_message() || event.belongs_to_a_send()) return sites[event.site].call;
  return event.is_pause() ? "polling and sleeping" : "computation";
}

// A program without marks has a phase for each kind of call.
std::string_view phase_name(const Event& event, const Stretches& phases, const std::vector<simulator::Site>& sites) {
  return phases.parts().empty() || event.frame == waiting_frame ? kind_of_call(event, sites)
                                                                : phases.part_of(event).name;
}

/// Adds each event of the critical path to the value of its name. The names are in the order of the path.
template <class Value>
std::vector<std::pair<std::string, Value>> path_by_name(const simulator::Trace& trace, const auto& name_of,
                                                        const auto& add) {
  std::vector<std::pair<std::string, Value>> values;
  std::map<std::string_view, std::size_t> listed;
  for (const int index : trace.critical_path) {
    const auto [place, is_new] = listed.try_emplace(name_of(trace.events[index]), listed.size());
    if (is_new) values.emplace_back(place->first, Value{});
    add(values[place->second].second, trace.events[index]);
  }
  return values;
}

void number_frames(std::vector<Event>& events, const std::function<std::string_view(const Event&)>& name_of,
                   Measured& measured) {
  std::map<std::string_view, int> frames;
  for (Event& event : events) {
    const std::string_view name = name_of(event);
    auto known = frames.find(name);
    if (known == frames.end())
      known = frames.emplace(measured.names->emplace_back(name), static_cast<int>(frames.size())).first;
    event.frame = known->second;
  }
}

}  // namespace

Measured measure_region(simulator::ProgramLog& log, std::vector<simulator::Site> sites, std::string_view region) {
  simulator::Trace& trace = log.outcome.trace;
  trace.sites = std::move(sites);
  const Stretches phases =
      log.phase_names.empty() ? Stretches::by_timers(log, trace.sites, true) : Stretches::by_phases(log);
  Measured measured{.stretches = phases.times(),
                    .knows_phases = !log.folded_ranks_together || phases.follow_from_marks()};
  const std::optional<Region> chosen = cut_to_region(log, phases, region);
  number_frames(
      trace.events,
      [&](const Event& event) {
        return measured.knows_phases ? phase_name(event, phases, trace.sites) : kind_of_call(event, trace.sites);
      },
      measured);
  if (chosen) {
    move_to_region_time(trace, chosen->intervals);
    measured.region = chosen->description;
  }
  for (const std::string& name : *measured.names) trace.frames.push_back({name});

  for (const Event& event : trace.events) {
    if (event.is_message() || event.is_pause() || event.is_only_on_path || log.sites[event.site].is_reduction) continue;
    measured.flops += event.amount;
    if (event.from == 0) measured.flops_of_rank_0 += event.amount;
  }
  const auto phase_of = [&](const Event& event) { return trace.frames[event.frame].name; };
  log.outcome.phases =
      path_by_name<double>(trace, phase_of, [](double& time, const Event& event) { time += event.end - event.start; });
  measured.path_by_phase = path_by_name<simulator::PathTerms>(trace, phase_of, add_to);
  measured.path_by_call = path_by_name<simulator::PathTerms>(
      trace, [&](const Event& event) { return kind_of_call(event, trace.sites); }, add_to);
  measured.outcome = std::move(log.outcome);
  return measured;
}

}  // namespace experiments

#include "experiments/programs/stretches.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace experiments {

using simulator::Mark;

Stretches::Stretches(const simulator::ProgramLog& log, const std::function<bool(Mark::Kind)>& cuts,
                     const Naming& naming)
    : marks_(log.marks), marks_of_rank_(log.ranks.size()), part_after_(log.marks.size(), borrowed) {
  std::vector<Cuts> cuts_of_rank(log.ranks.size());
  for (int index = 0; index < std::ssize(marks_); ++index) {
    marks_of_rank_[marks_[index].rank].push_back(index);
    if (cuts(marks_[index].kind)) cuts_of_rank[marks_[index].rank].push_back(&marks_[index]);
  }
  leader_ = std::ranges::max_element(cuts_of_rank, {}, &Cuts::size) - cuts_of_rank.begin();
  std::map<std::string, int> numbers;
  const auto number_of = [&](const std::optional<Part>& part) {
    if (!part) return borrowed;
    const auto [place, is_new] = numbers.try_emplace(part->name, static_cast<int>(parts_.size()));
    if (is_new) parts_.push_back(*part);
    return place->second;
  };
  for (std::size_t rank = 0; rank < cuts_of_rank.size(); ++rank) {
    if (cuts_of_rank[rank].empty()) continue;
    std::size_t passed = 0;
    int part = number_of(naming(cuts_of_rank[rank], cuts_of_rank[leader_], 0));
    for (const int index : marks_of_rank_[rank]) {
      if (cuts(marks_[index].kind)) part = number_of(naming(cuts_of_rank[rank], cuts_of_rank[leader_], ++passed));
      part_after_[index] = part;
    }
  }
}

Stretches Stretches::by_timers(const simulator::ProgramLog& log, const std::vector<simulator::Site>& sites,
                               bool with_regions) {
  using enum Mark::Kind;
  const auto is_read_twice = [&](Mark::Kind kind) {
    std::set<simulator::Rank> readers;
    return std::ranges::any_of(
        log.marks, [&](const Mark& mark) { return mark.kind == kind && !readers.insert(mark.rank).second; });
  };
  const Mark::Kind clock = is_read_twice(timer) ? timer : other_clock;
  const bool has_clock = is_read_twice(clock);
  const auto cuts = [&](Mark::Kind kind) {
    return (has_clock && kind == clock) || (with_regions && (kind == region_on || kind == region_off));
  };
  // Lines say nothing where they are unknown, or where the program reads the clock in one function of its own.
  std::set<int> lines;
  for (const Mark& mark : log.marks)
    if (cuts(mark.kind)) lines.insert(sites[mark.site].line);
  const bool has_lines = lines.size() > 1 && !lines.contains(0);
  const auto line = [&](const Mark* mark) { return sites[mark->site].line; };

  return {log, cuts, [&](const Cuts& own, const Cuts& leading, std::size_t nth) -> std::optional<Part> {
            constexpr std::size_t most_numbered = 20;
            if (nth == 0 && has_lines && line(own.front()) != line(leading.front())) return std::nullopt;
            if (nth == 0)
              return Part{has_lines ? fmt::format("before line {}", line(own.front())) : "before the timers"};
            if (nth < own.size() && has_lines)
              return Part{fmt::format("lines {}-{}", line(own[nth - 1]), line(own[nth])), true};
            if (nth < own.size())
              return Part{nth <= most_numbered ? fmt::format("stretch {}", nth) : "later stretches", true};
            if (has_lines ? line(own.back()) != line(leading.back()) : own.size() != leading.size())
              return std::nullopt;
            return Part{has_lines ? fmt::format("after line {}", line(own.back())) : "after the timers"};
          }};
}

// Before its first mark, a rank is where that mark takes it from.
Stretches Stretches::by_regions(const simulator::ProgramLog& log) {
  using enum Mark::Kind;
  return {log, [](Mark::Kind kind) { return kind == region_on || kind == region_off; },
          [](const Cuts& own, const Cuts&, std::size_t nth) {
            const bool is_inside = nth == 0 ? own[0]->kind == region_off : own[nth - 1]->kind == region_on;
            return Part{is_inside ? "marked" : "unmarked", is_inside};
          }};
}

Stretches Stretches::by_phases(const simulator::ProgramLog& log) {
  return {log, [](Mark::Kind kind) { return kind == Mark::Kind::phase; },
          [&](const Cuts& own, const Cuts&, std::size_t nth) {
            return nth == 0 ? Part{"before the first phase"} : Part{log.phase_names[own[nth - 1]->phase], true};
          }};
}

bool Stretches::follow_from_marks() const {
  std::map<std::pair<int, int>, int> parts;
  for (std::size_t index = 0; index < marks_.size(); ++index) {
    const Mark& mark = marks_[index];
    const int part = part_after_[index];
    if (part != borrowed && mark.kind != Mark::Kind::end &&
        parts.try_emplace({mark.site, mark.phase}, part).first->second != part)
      return false;
  }
  return true;
}

const Stretches::Part& Stretches::part_at(int last_mark, double time) const {
  if (part_after_[last_mark] != borrowed) return parts_[part_after_[last_mark]];
  const std::vector<int>& leading = marks_of_rank_[leader_];
  const auto later =
      std::ranges::upper_bound(leading, time * (1 + 1e-13), {}, [this](int index) { return marks_[index].time; });
  return parts_[part_after_[*std::prev(later)]];
}

std::vector<Stretches::Interval> Stretches::intervals_of(std::size_t rank, const Choice& is_chosen,
                                                         const std::vector<Interval>& leaders) const {
  const std::vector<int>& own = marks_of_rank_[rank];
  std::vector<Interval> intervals;
  for (std::size_t next = 1; next < own.size(); ++next) {
    const Mark *begin = &marks_[own[next - 1]], *end = &marks_[own[next]];
    if (const int part = part_after_[own[next - 1]]; part == borrowed) {
      auto lent = std::ranges::upper_bound(leaders, begin->time, {}, [](const Interval& one) { return one.end->time; });
      for (; lent != leaders.end() && lent->begin->time < end->time; ++lent)
        intervals.push_back(
            {lent->begin->time > begin->time ? lent->begin : begin, lent->end->time < end->time ? lent->end : end});
    } else if (is_chosen(parts_[part])) {
      if (intervals.empty() || intervals.back().end != begin) intervals.push_back({begin});
      intervals.back().end = end;
    }
  }
  return intervals;
}

std::vector<std::vector<Stretches::Interval>> Stretches::of_each_rank(const Choice& is_chosen) const {
  const std::vector<Interval> leaders = intervals_of(leader_, is_chosen, {});
  std::vector<std::vector<Interval>> all(marks_of_rank_.size());
  for (std::size_t rank = 0; rank < all.size(); ++rank) all[rank] = intervals_of(rank, is_chosen, leaders);
  return all;
}

std::vector<Stretches::Interval> Stretches::longest(const Choice& is_chosen) const {
  std::vector<Interval> best;
  for (std::size_t rank = 0; rank < marks_of_rank_.size(); ++rank) {
    std::vector<Interval> intervals = intervals_of(rank, is_chosen, {});
    if (best.empty() || length_of(intervals) > length_of(best) * (1 + 1e-12)) best = std::move(intervals);
  }
  return best;
}

std::vector<std::pair<std::string, double>> Stretches::times() const {
  std::vector<double> longest(parts_.size());
  for (const std::vector<int>& own : marks_of_rank_) {
    std::map<int, double> spent;
    for (std::size_t next = 1; next < own.size(); ++next)
      spent[part_after_[own[next - 1]]] += marks_[own[next]].time - marks_[own[next - 1]].time;
    spent.erase(borrowed);
    for (const auto& [part, time] : spent) longest[part] = std::max(longest[part], time);
  }
  std::vector<std::pair<std::string, double>> times;
  for (std::size_t part = 0; part < parts_.size(); ++part)
    if (parts_[part].is_inside) times.emplace_back(parts_[part].name, longest[part]);
  return times;
}

double length_of(const std::vector<Stretches::Interval>& intervals) {
  double length = 0;
  for (const auto& [begin, end] : intervals) length += end->time - begin->time;
  return length;
}

}  // namespace experiments

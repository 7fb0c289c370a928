#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "experiments/report/drawings.hpp"

namespace experiments {
namespace {

constexpr int time_slices = 500, most_activity_groups = 16, most_path_marks = 1500;

struct Stretch {
  double start, end;
};

// `shares` are the slices of `total` time. Stretches that overlap count once.
void add_union(std::vector<Stretch>& stretches, double total, double weight, std::vector<double>& shares) {
  std::ranges::sort(stretches, {}, &Stretch::start);
  double counted = 0;
  for (const Stretch& stretch : stretches) {
    const double from = std::max(counted, stretch.start / total * time_slices);
    const double to = std::min<double>(time_slices, stretch.end / total * time_slices);
    for (auto slice = static_cast<int>(from); slice < to && from < to; ++slice)
      shares[slice] += weight * (std::min(to, slice + 1.0) - std::max<double>(from, slice));
    counted = std::max(counted, to);
  }
}

Json rounded_shares(const std::vector<double>& shares) {
  Json rounded = Json::array();
  for (const double share : shares) rounded.push_back(std::round(1e4 * share) / 1e4);
  return rounded;
}

}  // namespace

Json activity_of(const simulator::Outcome& outcome, int processors) {
  const simulator::Trace& trace = outcome.trace;
  std::vector<std::vector<Stretch>> computing(processors), busy(processors);
  for (const simulator::Event& event : trace.events) {
    if (event.occupies_sender()) busy[event.from].push_back({event.start, event.end});
    if (!event.is_pause()) (event.is_message() ? busy : computing)[event.to].push_back({event.start, event.end});
  }

  Json groups = Json::array();
  const int group_size = (processors + most_activity_groups - 1) / most_activity_groups;
  for (int first = 0; first < processors; first += group_size) {
    const int size = std::min(group_size, processors - first);
    std::vector<double> computing_shares(time_slices), busy_shares(time_slices);
    for (int rank = first; rank < first + size; ++rank) {
      add_union(computing[rank], outcome.time, 1.0 / size, computing_shares);
      add_union(busy[rank], outcome.time, 1.0 / size, busy_shares);
    }
    groups.push_back({{"first", first},
                      {"size", size},
                      {"computing", rounded_shares(computing_shares)},
                      {"busy", rounded_shares(busy_shares)}});
  }

  Json path = Json::array();
  const std::size_t length = trace.critical_path.size();
  for (std::size_t at = 0; at < length; at += 1 + length / most_path_marks) {
    const simulator::Event& event = trace.events[trace.critical_path[at]];
    path.push_back({event.start, event.from});
    path.push_back({event.end, event.to});
  }
  return {{"end", outcome.time}, {"groups", groups}, {"path", path}};
}

}  // namespace experiments

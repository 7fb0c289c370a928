#include "experiments/running/waits.hpp"

#include <algorithm>
#include <utility>

namespace experiments {

std::vector<Wait> waits_of(const simulator::Trace& trace, const std::vector<bool>& is_wanted_rank) {
  std::vector<Wait> busy;
  const auto add = [&](const Wait& span) {
    if (is_wanted_rank.at(span.rank)) busy.push_back(span);
  };
  for (const auto& [rank, start, end] : trace.outside) add({rank, start, end});
  for (const simulator::Event& event : trace.events) {
    const bool sleeps = event.cause == platforms::Deviation::pause && !event.is_outside_region();
    const bool sends = event.is_message() || event.belongs_to_a_send();
    if (event.occupies_sender() || sleeps)
      add({event.from, event.start, event.end, sends ? event.site : simulator::no_site});
    if (event.is_message()) add({event.to, event.start, event.end, event.receiver_site});
  }
  std::ranges::stable_sort(busy, {}, [](const Wait& span) { return std::pair(span.rank, span.start); });

  constexpr double rounding = 1e-12;
  std::vector<Wait> waits;
  simulator::Rank last_rank = -1;
  double busy_until = 0;
  for (const auto& [rank, start, end, site] : busy) {
    if (std::exchange(last_rank, rank) != rank) busy_until = 0;
    if (start * (1 - rounding) > busy_until) waits.push_back({rank, busy_until, start, site});
    busy_until = std::max(busy_until, end);
  }
  return waits;
}

}  // namespace experiments

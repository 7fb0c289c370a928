#include <algorithm>
#include <map>
#include <numeric>

#include "experiments/programs/region.hpp"
#include "experiments/system/terminal.hpp"

namespace experiments {

std::vector<std::string> places_of_much_work(const std::vector<simulator::UncountedWork>& work, double time,
                                             double t_flop) {
  constexpr double share_of_time = 0.05, fewest_operations = 1000, share_of_a_place = 0.1;
  constexpr std::size_t most_places = 4;
  if (t_flop == 0) return {};
  const double much = std::max(fewest_operations, share_of_time * time / t_flop);

  std::map<simulator::Rank, std::map<std::string_view, double>> by_rank;
  for (const simulator::UncountedWork& some : work) by_rank[some.rank][some.place] += some.operations;
  std::map<std::string_view, double> most;
  for (const auto& [rank, places] : by_rank) {
    const double total = std::accumulate(places.begin(), places.end(), 0.0,
                                         [](double sum, const auto& place) { return sum + place.second; });
    if (total < much) continue;
    const double least = std::min(much, total * std::min(share_of_a_place, 1 / static_cast<double>(places.size())));
    for (const auto& [place, operations] : places)
      if (operations >= least * (1 - 1e-9)) most[place] = std::max(most[place], operations);
  }

  std::vector<std::pair<std::string_view, double>> busiest(most.begin(), most.end());
  std::ranges::stable_sort(busiest, std::greater(), [](const auto& place) { return place.second; });
  std::vector<std::string> names;
  for (const auto& [place, operations] : busiest)
    if (names.size() < most_places) names.push_back(printable(place));
  return names;
}

}  // namespace experiments

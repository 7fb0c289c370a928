#include "algorithms/grid/grids.hpp"

#include <fmt/ranges.h>

#include <numeric>

#include "platforms/base/errors.hpp"

namespace algorithms {
namespace {

using platforms::Shape;

std::vector<int> divisors_of(int number) {
  std::vector<int> divisors;
  for (int small = 1; small <= number / small; ++small) {
    if (number % small != 0) continue;
    divisors.push_back(small);
    if (small != number / small) divisors.push_back(number / small);
  }
  std::ranges::sort(divisors);
  return divisors;
}

std::vector<Shape> grids_of(int processors, std::span<const Index> limits) {
  if (limits.size() == 1) return processors <= limits[0] ? std::vector<Shape>(1, {processors}) : std::vector<Shape>{};
  std::vector<Shape> grids;
  for (const int first : divisors_of(processors))
    if (first <= limits[0])
      for (Shape& rest : grids_of(processors / first, limits.subspan(1))) {
        rest.insert(rest.begin(), first);
        grids.push_back(std::move(rest));
      }
  return grids;
}

int spread_of_sides(const Shape& grid) { return std::ranges::max(grid) - std::ranges::min(grid); }

}  // namespace

constinit const platforms::Setting grid_setting{
    "grid", platforms::Kind::shape,
    "the process grid: 4x8 for summa, or 2x4x8 for 3d; chosen for the sizes unless given"};

int grid_side(int processors, int axes, const Sizes& sizes) {
  int side = 1;
  while (side < sizes.least() && std::pow(side + 1, axes) <= processors) ++side;
  return side;
}

void arrange_in_square(Plan& plan, int processors) {
  const int q = grid_side(processors, 2, plan.sizes);
  plan.cut_into(q, q);
  plan.grid = {q, q};
}

std::vector<Shape> fullest_grids(int processors, const SideLimits& limits) {
  const double room = std::accumulate(limits.begin(), limits.end(), 1.0, std::multiplies<>());
  for (auto used = static_cast<int>(std::min<double>(processors, room));; --used)
    if (std::vector<Shape> grids = grids_of(used, limits); !grids.empty()) return grids;
}

std::vector<Shape> grids_worth_trying(int processors, const SideLimits& limits) {
  std::vector<Shape> tried;
  int least_spread = processors;
  for (int most = processors; least_spread > 0 && 2 * most > processors;) {
    const std::vector<Shape> grids = fullest_grids(most, limits);
    const int spread = spread_of_sides(std::ranges::min(grids, {}, spread_of_sides));
    if (spread < least_spread) tried.insert(tried.end(), grids.begin(), grids.end());
    least_spread = std::min(least_spread, spread);
    most = platforms::node_count(grids[0]) - 1;
  }
  return tried;
}

std::optional<Shape> given_grid(const Plan& plan, int processors, const SideLimits& limits, std::string_view form) {
  const std::string_view text = plan.variant.text(grid_setting);
  if (text.empty()) return std::nullopt;
  Shape grid = platforms::parse_shape(text, "grid");
  if (grid.size() != limits.size()) throw platforms::UnsupportedSetting("grid is {}; write {}", text, form);
  if (const int needed = platforms::node_count(grid); needed > processors)
    throw platforms::UnsupportedSetting("grid {} needs {} processors, but p is {}", text, needed, processors);
  if (!std::ranges::equal(grid, limits, std::less_equal()))
    throw platforms::UnsupportedSetting("grid {} would have empty blocks; these sizes allow at most {}", text,
                                        fmt::join(limits, "x"));
  return grid;
}

}  // namespace algorithms

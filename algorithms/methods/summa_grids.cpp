
#include <numeric>
#include <set>

#include "algorithms/grid/grids.hpp"
#include "algorithms/methods/layers.hpp"
#include "algorithms/methods/summa.hpp"
#include "platforms/base/errors.hpp"

namespace algorithms {
namespace {

using platforms::Given;
using platforms::Shape;
using platforms::UnsupportedSetting;

SideLimits summa_limits(const Sizes& sizes) {
  return {std::min(sizes.rows, sizes.inner), std::min(sizes.cols, sizes.inner)};
}

// The widest that goes evenly into the blocks and into a layer's share, or else the widest that fits into them.
Index usual_panel(Index inner, const Shape& grid, Index copies) {
  const Index parts = std::lcm(std::lcm<Index>(grid[0], grid[1]), copies), most = std::ranges::max(grid);
  return inner % parts == 0 ? inner / parts : std::min((inner + most - 1) / most, inner / copies);
}

// Around the usual one, and by doubling from one column up to all.
std::set<Index> panels_worth_trying(Index inner, const Shape& grid, Index copies) {
  std::set<Index> panels{1, inner / copies};
  const Index usual = usual_panel(inner, grid, copies);
  for (Index wider = usual; wider <= inner / copies; wider *= 2) panels.insert(wider);
  for (Index narrower = usual; narrower > 1; narrower = (narrower + 1) / 2) panels.insert(narrower);
  return panels;
}

}  // namespace

void summa_arrange(Plan& plan, int processors) {
  Variant& variant = plan.variant;
  const Index inner = plan.sizes.inner, copies = variant.count(copies_setting).value_or(1);
  if (copies > std::min<Index>(processors, inner))
    throw UnsupportedSetting("copies is {}, but each layer needs a processor and a column of A", copies);
  const int in_a_layer = processors / static_cast<int>(copies);

  const SideLimits limits = summa_limits(plan.sizes);
  const auto given = given_grid(plan, processors, limits, "rows and columns, like 4x8");
  const Shape grid = given ? *given : std::ranges::min(fullest_grids(in_a_layer, limits), {}, [](const Shape& sides) {
    return sides[0] + sides[1];
  });
  if (platforms::node_count(grid) > in_a_layer)
    throw UnsupportedSetting("{} copies of grid {} need {} processors, but p is {}", copies,
                             platforms::format_shape(grid), copies * platforms::node_count(grid), processors);
  variant.set(grid_setting, platforms::format_shape(grid));
  plan.cut_into(grid[0], grid[1]);
  plan.grid = grid;
  if (copies > 1) plan.grid.insert(plan.grid.begin(), static_cast<int>(copies));

  const Index panel = variant.count(panel_setting).value_or(usual_panel(inner, grid, copies));
  if (panel > inner) throw UnsupportedSetting("panel is {}, but A has only {} columns", panel, inner);
  variant.set(panel_setting, static_cast<double>(panel));
  if (const int panels = Panels(plan).count(); panels < copies)
    throw UnsupportedSetting("panel {} makes {} steps, too few for {} copies; lower either", panel, panels, copies);
}

std::vector<Given> summa_arrangements(const Sizes& sizes, int processors, const Given& fixed) {
  std::vector<Given> all;
  for (Given layered : every_number_of_copies({sizes.inner, sizes.inner, sizes.inner}, processors, fixed)) {
    const Variant variant{.own = layered};
    const Index copies = *variant.count(copies_setting);
    if (copies > std::min<Index>(processors, sizes.inner)) return {fixed};
    // Only numbers of layers that divide p, which keeps the search small.
    if (!fixed.contains(copies_setting.name) && processors % copies != 0) continue;
    if (!fixed.contains(copies_setting.name) && copies == 1) layered = fixed;
    const std::string_view given = variant.text(grid_setting);
    for (const Shape& grid : given.empty()
                                 ? grids_worth_trying(processors / static_cast<int>(copies), summa_limits(sizes))
                                 : std::vector<Shape>{platforms::parse_shape(given, "grid")}) {
      layered.insert_or_assign(std::string(grid_setting.name), platforms::format_shape(grid));
      if (grid.size() != 2 || variant.count(panel_setting))
        all.push_back(layered);
      else
        for (const Index panel : panels_worth_trying(sizes.inner, grid, copies))
          all.emplace_back(layered).emplace(panel_setting.name, static_cast<double>(panel));
    }
  }
  return all;
}

}  // namespace algorithms

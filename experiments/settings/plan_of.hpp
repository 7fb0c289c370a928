#pragma once

#include "algorithms/grid/algorithm.hpp"
#include "experiments/settings/table.hpp"
#include "platforms/base/setting_reader.hpp"

namespace experiments {

/// The plan of the chosen algorithm. Where files hold the matrices, the sizes that are given must be `in_files`.
algorithms::Plan plan_of(platforms::SettingReader& settings, int p, std::optional<algorithms::Sizes> in_files = {});

/// Rebuilds the plan from a point's resolved settings, as another process must.
algorithms::Plan plan_of(const Given& settings);

/// How ranks are taken to be arranged when no algorithm says.
platforms::Shape square_or_line(int ranks);

}  // namespace experiments

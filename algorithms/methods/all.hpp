#pragma once

#include <span>

#include "algorithms/grid/algorithm.hpp"
#include "platforms/base/setting_reader.hpp"

namespace algorithms {

std::span<const Algorithm* const> all_algorithms();
/// The name must be that of one of them.
const Algorithm& algorithm_named(std::string_view name);

/// The rows of the table of settings that change an algorithm's schedule.
std::vector<platforms::Setting> variant_settings();
/// Whether it is a setting that only other algorithms have.
bool belongs_to_others(std::string_view setting, const Algorithm& algorithm);

/// The plan that the settings ask for. Throws UnsupportedSetting.
Plan resolve_plan(platforms::SettingReader& settings, const Algorithm& algorithm, Sizes sizes, int processors);
/// With the grid that the algorithm takes when no block could be empty.
Plan plan_for_large_matrices(const Algorithm& algorithm, int processors, Variant variant);

}  // namespace algorithms

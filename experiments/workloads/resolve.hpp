#pragma once

#include "experiments/running/workload.hpp"

namespace experiments {

/// Throws UnsupportedSetting when the values are valid and their combination is not, and otherwise InputError.
/// It reads each file once for all points, and is cheap enough to call for every point of a sweep.
Point resolve(const Given& given, const std::vector<UserFormula>& formulas, Unused unused);

/// A point that has only a machine, for `p` ranks or for the grid of `algorithm` if that is given.
Point resolve_machine(const Given& given);

/// What can be said of a point that does not resolve: its numbers, without the settings of other algorithms.
Given skipped_settings(Given given);

/// The symbols of a stored result's cost model. It reads no file.
Symbols model_symbols(const Given& settings);

}  // namespace experiments

#pragma once

#include "experiments/running/workload.hpp"
#include "experiments/system/content_key.hpp"

namespace experiments {

/// A hash of the values, so equal points have equal keys.
Key settings_key(const Given& settings);

/// A hash of all that a result depends on: the settings, the contents of the input files and this program.
/// It leaves out where the files are, and the user's formulas, which are worked out anew.
Key result_key(const Point& point);

/// A hash of the point's output files as they are now. It is 0 if there are none, or one is missing.
Key outputs_key(const Point& point);

/// Whether a value of this setting may be a path.
inline bool names_a_file(const Setting& setting) {
  return setting.kind == Kind::file || setting.kind == Kind::name_or_file;
}

}  // namespace experiments

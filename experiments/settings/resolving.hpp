#pragma once

// The steps of `resolve`.

#include "experiments/settings/platform_files.hpp"
#include "experiments/settings/setting_reader.hpp"

namespace experiments {

/// Sets `p`, which a machine of a fixed size gives when nothing else does.
void resolve_processors(Point& point, SettingReader& settings, const PlatformFile& platform);

/// Sets the matrices and the plan.
void resolve_plan(Point& point, SettingReader& settings);

/// Fits the machine to the plan, or without one to `p`.
void resolve_machine_setup(Point& point, SettingReader& settings, const PlatformFile& platform);

/// Throws Meaningless for what the point's engine cannot express. A user's program is compiled, and joins
/// `input_files`.
void check_engine_rules(Point& point);

}  // namespace experiments

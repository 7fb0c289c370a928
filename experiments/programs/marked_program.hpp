#pragma once

#include "experiments/running/workload.hpp"

namespace experiments {

/// Takes the settings `input`, `expect`, `tolerance`, `own_folder` and the parameters. Where they ask for it, the
/// program gets that input, and a run whose output is not as expected has failed. Both files may have
/// placeholders, in their names and in their text.
std::shared_ptr<const Workload> with_input_and_marking(platforms::SettingReader& settings,
                                                       std::shared_ptr<const Workload> program);

}  // namespace experiments

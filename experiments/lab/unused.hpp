#pragma once

#include "experiments/lab/request.hpp"

// A setting that a run has no use for stays in the lab's form, greyed, for the next algorithm or machine.
namespace experiments {

/// Takes the settings that none of its points uses out of the request, so that it also runs in the terminal. Gives
/// the reason for each, by its name. For a single run it adds those that would be of no use if they were given.
SettingTexts leave_out_unused(LabRequest& request);

}  // namespace experiments

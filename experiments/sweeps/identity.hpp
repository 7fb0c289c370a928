#pragma once

#include <filesystem>
#include <string>

#include "experiments/running/record.hpp"
#include "experiments/settings/experiment.hpp"

namespace experiments {

/// What a folder remembers of its experiment, with the values given to each setting.
Record about_experiment(const Experiment& experiment, const std::vector<std::string>& command,
                        const std::filesystem::path& folder);

/// Whether `now` is `earlier`, extended, narrowed, edited or moved.
bool is_same_experiment(const Record& earlier, const Record& now);

/// For messages.
std::string experiment_name(const Record& about);

}  // namespace experiments

#pragma once

#include <filesystem>

#include "experiments/running/record.hpp"

namespace experiments {

/// The page about a run that has given `record`. It simulates the point again, to explain and to record it.
void write_run_report(const std::filesystem::path& file, const Point& point, const Record& record);

}  // namespace experiments

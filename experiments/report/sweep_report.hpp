#pragma once

#include <filesystem>

namespace experiments {

/// Writes `report.html` from the results in the folder.
void write_sweep_report(const std::filesystem::path& folder);

}  // namespace experiments

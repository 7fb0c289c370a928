#pragma once

#include <filesystem>

#include "experiments/running/record.hpp"

namespace experiments {

/// An InputError for another engine than s4u, or for too many events. `record` is null before the point has run.
void check_can_trace(const Point& point, const Record& record);

/// Simulates the point again and writes its events in Chrome's trace format, which Perfetto opens.
void write_chrome_trace(const std::filesystem::path& file, const Point& point, const Record& record);

}  // namespace experiments

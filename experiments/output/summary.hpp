#pragma once

#include <string>

#include "experiments/running/record.hpp"

namespace experiments {

/// Three lines: what ran, on which machine, and the costs.
std::string heading_of(const Point& point);

/// One screen about a finished run, heading included. Fields that are null are left out.
std::string summary_of(const Point& point, const Record& record);

/// Prints the notices, then the summary or the record, and gives the exit status.
int print_result(const Point& point, const Record& record, bool json);

}  // namespace experiments

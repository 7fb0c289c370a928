#pragma once

#include <string>

namespace simulator::recording {

bool is_python();

/// `site LINE FILE`, or nothing if no Python code is running.
std::string site_in_python();

/// Whether numpy's arithmetic is counted in this process, and Python's own work noted.
bool counts_python();

}  // namespace simulator::recording

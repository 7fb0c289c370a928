#pragma once

#include <string>
#include <vector>

#include "experiments/running/point.hpp"

namespace experiments {

/// The program's file and arguments, with the value of a setting in place of each `{setting}`.
std::vector<std::string> program_words(const Point& point);

/// The user's file that an argument stands for, where the program has a folder of its own.
std::filesystem::path file_of_argument(const Point& point, const std::filesystem::path& argument);

}  // namespace experiments

#pragma once

#include <filesystem>
#include <string>

// For programs built with -fsanitize=address, which run on the recorded route.
namespace experiments {

/// The value of ASAN_OPTIONS under which each rank leaves its report in the folder.
std::string sanitizer_options(const std::filesystem::path& folder);

/// The error and its line in the program, and then the report of the first rank that made one. Empty if none did.
std::string sanitizer_report(const std::filesystem::path& folder);

}  // namespace experiments

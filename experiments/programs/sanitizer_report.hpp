#pragma once

#include <filesystem>
#include <string>

// For programs built with -fsanitize=address, which run on the recorded route.
namespace experiments {

constexpr std::string_view sanitizer_advice =
    "To find an index out of bounds or a use of freed memory, run it with --build-with=-fsanitize=address.";

/// The value of ASAN_OPTIONS under which each rank leaves its report in the folder.
std::string sanitizer_options(const std::filesystem::path& folder);

/// The error and its line in the program, and then the report of the first rank that made one. Empty if none did.
std::string sanitizer_report(const std::filesystem::path& folder);

}  // namespace experiments

#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace experiments {

/// Why a program that was built for the simulator must take the recorded route, such as `calls fork`.
/// An InputError if it can take neither route.
std::optional<std::string> why_it_needs_processes(std::string_view image);

}  // namespace experiments

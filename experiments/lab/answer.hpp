#pragma once

#include <filesystem>
#include <string_view>

#include "experiments/lab/setup.hpp"

namespace experiments {

/// What is wanted of a request: the record of one run, a page's data after lines of progress, or `shipped_offers`.
constexpr std::string_view wants_record = "record", wants_view = "view", wants_offers = "offers";

/// The exit statuses of `answer_request`, after a line `{"error": …}`.
constexpr int request_failed = 1, request_refused = 2;

/// The whole work of a request's own process. It reads the request from standard input, writes lines of JSON to
/// standard output, and keeps its files in `folder`. The folder above that one holds the lab's built programs.
int answer_request(std::string_view wanted, const std::filesystem::path& folder, const LabSetup& setup);

/// An InputError if the lab's own program could not run with the settings that it was given.
void check_own_program(const LabSetup& setup);

}  // namespace experiments

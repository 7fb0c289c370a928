#pragma once

#include <cstddef>
#include <string_view>

namespace experiments {

constexpr std::size_t most_request_bytes = 8192, most_lab_points = 500;

/// The limits on each request to the lab.
struct LabLimits {
  /// By the host's clock, from when the request leaves the queue.
  double seconds = 60;
  /// For each of its processes.
  double bytes = 0x1p31;
  /// Requests that run at a time. The others wait, in order.
  int jobs = 1;
};

/// What is wanted of a request: the record of one run, or a page's data after lines of progress.
constexpr std::string_view wants_record = "record", wants_view = "view";

/// The exit statuses of `answer_request`, after a line `{"error": …}`.
constexpr int request_failed = 1, request_refused = 2;

/// The whole work of a request's own process. It reads the request from standard input, writes lines of JSON to
/// standard output, and keeps its files in `folder`. Neither it nor any child of it can take more than `bytes`.
int answer_request(std::string_view wanted, const std::string& folder, double bytes);

}  // namespace experiments

#pragma once

#include <cstddef>
#include <string>

#include "experiments/lab/programs.hpp"

namespace experiments {

constexpr std::size_t most_request_bytes = 8192, most_lab_points = 500;

/// What the person who starts the lab decides. No request can change it.
struct LabSetup {
  /// For each request, by the host's clock, from when it leaves the queue.
  double seconds = 60;
  /// For each of a request's processes.
  double bytes = 0x1p31;
  /// Requests that run at a time. The others wait, in order.
  int jobs = 1;
  bool confines_programs = true;
  LabProgram own;

  /// For a request's process.
  std::string as_text() const;
  static LabSetup from_text(const std::string& text);
};

}  // namespace experiments

#pragma once

#include <functional>
#include <optional>
#include <string>

#include "experiments/system/run_limits.hpp"
#include "experiments/system/sandbox.hpp"

// Work on a program that is not trusted. It is done by a fresh meshmul, whose memory holds only its request, while a
// supervisor keeps it and all that it starts within limits.
namespace experiments {

struct Supervision {
  RunLimits limits;
  double seconds = 0;
  /// The worker stops a program after `seconds` itself, and gets this long to say where it was.
  double grace_seconds = 0;
  /// Where the worker may write, beside a temporary folder of its own. It may be empty. An interruption deletes it.
  std::filesystem::path folder;
  std::optional<Sandbox> sandbox;
  /// Whether it has this process's standard streams.
  bool shares_streams = false;
};

struct WorkerReply {
  std::string answer, standard_output;
};

/// Starts `meshmul COMMAND`, which must call `serve_request`, and returns once none of its processes is left.
/// It throws what the work threw. A limit that is reached is a RunFailure, and so is an end without an answer.
WorkerReply ask_worker(const std::string& command, const std::string& request, const Supervision& supervision);

[[noreturn]] void serve_request(const std::function<std::string(const std::string& request)>& work);

}  // namespace experiments

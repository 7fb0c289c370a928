#pragma once

#include <optional>
#include <string>

#include "experiments/lab/answer.hpp"

namespace experiments {

struct LabOptions {
  /// With an address, others may connect, and every request needs a token. Without one it listens on loopback.
  std::optional<std::string> host;
  /// 0 takes any that is free.
  int port = 0;
  LabLimits limits;
};

/// Prints the lab's links, and serves it until the process is interrupted.
void serve_lab(const LabOptions& options);

}  // namespace experiments

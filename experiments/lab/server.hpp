#pragma once

#include <optional>
#include <string>

#include "experiments/lab/setup.hpp"

namespace experiments {

struct LabOptions {
  /// With an address, others may connect, and every request needs a token. Without one it listens on loopback.
  std::optional<std::string> host;
  /// 0 takes any that is free.
  int port = 0;
  LabSetup setup;
};

/// Prints the lab's links, and serves it until the process is interrupted.
void serve_lab(const LabOptions& options);

}  // namespace experiments

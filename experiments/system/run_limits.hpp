#pragma once

#include <sys/types.h>

#include <filesystem>
#include <vector>

namespace experiments {

/// What a user's program may take of this computer. Each check throws a RunFailure that names its limit.
struct RunLimits {
  static constexpr int most_files = 10'000;

  double memory_bytes = 4096.0 * (1 << 20), output_bytes = 64 << 20, file_bytes = 256 << 20;
  /// Threads count too.
  int processes = 256;

  void check_memory(const std::vector<pid_t>& running) const;
  void check_processes(const std::vector<pid_t>& running) const;
  void check_output(double bytes) const;
};

/// What some folders take of the disk.
struct DiskUse {
  double bytes = 0;
  int files = 0;

  static DiskUse of(const std::vector<std::filesystem::path>& folders);
  /// Checks what was written since `before` against the limits.
  void check(const RunLimits& limits, const DiskUse& before) const;
};

}  // namespace experiments

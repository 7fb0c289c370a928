#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "experiments/system/content_key.hpp"

// Finds all that goes into a build by watching its system calls. A compiler's own list of headers would miss the
// libraries, the tools, and every file that was looked for in vain.
namespace experiments {

struct Build {
  /// Empty if it failed.
  std::string program;
  /// Beside a program: what went wrong on the way, and may not do so again.
  std::string errors;
};

struct BuildInput {
  std::string path;
  bool is_listed = false;
  Key state = 0;
};

/// Covers what a build can learn from a path. Within one boot of one computer it is the same until that changes.
Key state_of_path(const std::string& path, bool is_listed);

struct WatchedBuild {
  Build build;
  /// Absent unless another build would give the same program for as long as these keep their states.
  std::optional<std::vector<BuildInput>> inputs;
};

/// Runs `make` in a child process, with a TMPDIR of its own. Where nothing can be watched, it still builds.
WatchedBuild watch_build(const std::filesystem::path& source, const std::function<Build()>& make);

/// Whether it names one of the preprocessor's macros for the date or the time.
bool asks_for_the_time(std::string_view text);

}  // namespace experiments

#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>

namespace experiments {

/// What a system call is about to do with a path.
enum class PathUse { resolves, reads, lists, changes, replaces, removes };

/// Shows every path that this process and its later children give to the kernel, before the kernel acts on it.
/// That cannot be undone: once this is gone they can open no file, so it must be the last thing that a process does.
class PathWatch {
 public:
  /// The path is as it was given, since `..` after a link leads elsewhere than its text says.
  using Visit = std::function<void(const std::filesystem::path& absolute_path, PathUse use)>;

  /// The functions run in a process of their own. `if_orphaned` is for when the watched ones have been killed.
  /// A system that forbids watching is a RunFailure. `resolves`, the reading of a link, is shown only if asked for.
  PathWatch(const Visit& visit, const std::function<void()>& if_orphaned, bool shows_resolving = false);
  PathWatch(const PathWatch&) = delete;
  PathWatch& operator=(const PathWatch&) = delete;
  ~PathWatch();

 private:
  pid_t watcher_ = 0;
};

}  // namespace experiments

#pragma once

#include <optional>
#include <set>
#include <vector>

#include "experiments/system/content_key.hpp"
#include "experiments/system/path_watch.hpp"
#include "experiments/system/subprocess.hpp"

namespace experiments {

/// Paths, each with the `path_key` that it had when a run first used it.
using FilesRead = std::vector<std::pair<std::string, Key>>;

/// Gives one run of a user's program a working folder that looks like the present one, so that runs at the same time
/// never meet. A file appears there when the program asks for it, and the user's own is never changed.
/// It watches this process with a `PathWatch`, so it must be the last thing that the process does.
class PrivateFolder {
 public:
  /// It keeps all that it makes within `home`. Runs that write to a path outside take turns, by locking `turns`.
  PrivateFolder(const std::filesystem::path& home, const std::filesystem::path& turns);

  /// A run that works elsewhere is still watched.
  std::filesystem::path make_working_folder() const;

  /// After the run: leaves only what the program wrote, in `files` within the home.
  /// Gives what it read, apart from the system's own files.
  FilesRead finish() const;

 private:
  /// Where the program sees a real path. The whole path is kept, so that `..` leads where it should.
  std::filesystem::path mirrored(const std::filesystem::path& real) const { return root_ / real.relative_path(); }

  // In the watcher's process.
  void before_use(const std::filesystem::path& path, PathUse use);
  void bring_in(const std::filesystem::path& real, bool as_copy);
  void note_read(const std::filesystem::path& real, const std::filesystem::path& name, PathUse use);
  void wait_for_turn();

  /// Declared first, so that it is destroyed last.
  std::optional<PathWatch> watch_;
  std::filesystem::path home_, turns_, root_ = home_ / "root", start_ = std::filesystem::current_path();
  ScratchFolder temporary_;
  /// The watcher lists here what was read, and does nothing once this file is deleted.
  std::filesystem::path log_ = home_ / ".read";
  std::set<std::filesystem::path> noted_, brought_in_;
  bool has_turn_ = false;
};

}  // namespace experiments

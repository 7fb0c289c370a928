#pragma once

#include <filesystem>
#include <vector>

// Confines a process by Landlock and seccomp, which need no privileges and no namespaces.
namespace experiments {

struct Sandbox {
  /// Files and folders, beside the system's programs and libraries.
  std::vector<std::filesystem::path> readable;
  /// Folders with what must stay unread, even if they lie among the system's or on the PATH.
  std::vector<std::filesystem::path> secret;
  /// In this folder, only the files that `entries_in` lists are readable, since a sweep's results may lie there too.
  std::filesystem::path own_folder;
};

/// An InputError that says why, if this system cannot confine a process.
void check_sandbox_is_offered();

/// For this process and all that it starts, for good. It keeps only the environment variables that programs need.
/// Gives the descriptor for a `SyscallBroker`.
int enter_sandbox(const Sandbox& sandbox, const std::vector<std::filesystem::path>& writable);

}  // namespace experiments

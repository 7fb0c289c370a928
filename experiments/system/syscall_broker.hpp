#pragma once

#include <linux/seccomp.h>

#include <filesystem>
#include <set>
#include <vector>

// What Landlock leaves open: the network, signals, and the modes and dates of files.
namespace experiments {

/// Forbids some system calls to this process and all that it starts, and leaves others to a `SyscallBroker`, for which
/// it gives the descriptor.
int restrict_syscalls();

/// Decides those calls, in the parent of the confined processes. They may signal only each other, connect only to each
/// other as Open MPI's do, and change the modes only of files in their folders.
class SyscallBroker {
 public:
  SyscallBroker(int listener, const std::vector<std::filesystem::path>& writable);

  /// For `poll`: when it is readable, call `answer_next`.
  int descriptor() const { return listener_; }
  void answer_next();

 private:
  // These give the call's result, or an error number below 0.
  int decide(const seccomp_notif& call, bool& goes_on);
  int listen_for(const seccomp_notif& call);
  int connect_for(const seccomp_notif& call) const;
  int change_mode(const std::filesystem::path& file, mode_t mode) const;
  /// Gives the caller a copy of a descriptor, under the number in the call's first argument if `replaces`.
  int hand_over(const seccomp_notif& call, int descriptor, bool replaces) const;

  int listener_;
  std::vector<std::filesystem::path> writable_;
  /// In the network's byte order. Their sockets stay open here, so that no other process can take them.
  std::set<std::uint16_t> ports_;
};

}  // namespace experiments

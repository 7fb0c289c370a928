#include "experiments/system/path_watch.hpp"

#include <fcntl.h>
#include <seccomp.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <set>

#include "experiments/system/processes.hpp"
#include "experiments/system/subprocess.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {
namespace {

/// A system call with a path. Numbers are positions among its arguments.
struct PathCall {
  static constexpr int none = -1;

  const char* name;
  /// The descriptor of the folder that the path starts from stands just before it, unless it is the first.
  int path;
  PathUse use;
  int open_flags = none;
  /// For a rename: the new name.
  int target = none;
};

constexpr auto path_calls = [] {
  using enum PathUse;
  return std::to_array<PathCall>({{"open", 0, reads, 1},
                                  {"openat", 1, reads, 2},
                                  {"openat2", 1, changes},
                                  {"creat", 0, replaces},
                                  {"truncate", 0, changes},
                                  {"stat", 0, reads},
                                  {"lstat", 0, reads},
                                  {"newfstatat", 1, reads},
                                  {"statx", 1, reads},
                                  {"access", 0, reads},
                                  {"faccessat", 1, reads},
                                  {"faccessat2", 1, reads},
                                  {"readlink", 0, resolves},
                                  {"readlinkat", 1, resolves},
                                  {"execve", 0, reads},
                                  {"chdir", 0, reads},
                                  {"mkdir", 0, replaces},
                                  {"mkdirat", 1, replaces},
                                  {"chmod", 0, changes},
                                  {"fchmodat", 1, changes},
                                  {"unlink", 0, removes},
                                  {"unlinkat", 1, removes},
                                  {"rename", 0, changes, PathCall::none, 1},
                                  {"renameat", 1, changes, PathCall::none, 3},
                                  {"renameat2", 1, changes, PathCall::none, 3}});
}();

PathUse use_of_open(std::uint64_t flags) {
  if (flags & O_DIRECTORY) return PathUse::lists;
  if (flags & (O_TRUNC | O_EXCL)) return PathUse::replaces;
  return (flags & O_ACCMODE) == O_RDONLY ? PathUse::reads : PathUse::changes;
}

/// Empty if the call has none, or if it cannot be read.
std::filesystem::path path_in(pid_t thread, const std::uint64_t* arguments, int at, bool has_folder) {
  std::string text = path_in_memory(thread, arguments[at]);
  if (text.empty() || text.starts_with('/')) return text;
  const int folder = has_folder ? static_cast<int>(arguments[at - 1]) : AT_FDCWD;
  std::error_code gone;
  const std::filesystem::path start = std::filesystem::read_symlink(
      folder == AT_FDCWD ? fmt::format("/proc/{}/cwd", thread) : fmt::format("/proc/{}/fd/{}", thread, folder), gone);
  return start.is_absolute() ? start / text : "";
}

void show_call(pid_t thread, const PathWatch::Visit& visit) {
  __ptrace_syscall_info info{};
  if (ptrace(PTRACE_GET_SYSCALL_INFO, thread, sizeof info, &info) <= 0) return;
  const PathCall& call = path_calls.at(info.seccomp.ret_data);
  const auto show = [&](int at, PathUse use) {
    if (const auto path = path_in(thread, info.seccomp.args, at, call.path > 0); !path.empty()) visit(path, use);
  };
  show(call.path, call.open_flags == PathCall::none ? call.use : use_of_open(info.seccomp.args[call.open_flags]));
  if (call.target != PathCall::none) show(call.target, PathUse::replaces);
}

// What the watched process leaves running is asked to end, so that mpirun can still tidy up.
void watch_until_all_have_ended(pid_t watched, const PathWatch::Visit& visit) {
  std::set<pid_t> living;
  int status = 0;
  for (pid_t thread = 0; (thread = waitpid(-1, &status, __WALL)) > 0;) {
    if (!WIFSTOPPED(status)) {
      living.erase(thread);
      if (thread == watched)
        for (const pid_t left : living) kill(left, SIGTERM);
      continue;
    }
    living.insert(thread);
    const int event = status >> 16;
    if (event == PTRACE_EVENT_SECCOMP) show_call(thread, visit);
    const bool is_suspended = event == PTRACE_EVENT_STOP && WSTOPSIG(status) != SIGTRAP;
    ptrace(is_suspended ? PTRACE_LISTEN : PTRACE_CONT, thread, 0L, event == 0 ? long{WSTOPSIG(status)} : 0L);
  }
}

// Writes an errno to the pipe, or 0 once it is watching.
[[noreturn]] void run_watcher(pid_t watched, int pipe, const PathWatch::Visit& visit,
                              const std::function<void()>& if_orphaned) noexcept {
  std::signal(SIGINT, SIG_IGN);
  constexpr long follows = PTRACE_O_TRACESECCOMP | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE;
  const int error = ptrace(PTRACE_SEIZE, watched, 0L, follows) == 0 ? 0 : errno;
  if (write(pipe, &error, sizeof error) < 0 || error != 0) _exit(1);
  closefrom(STDERR_FILENO + 1);
  watch_until_all_have_ended(watched, visit);
  if_orphaned();
  _exit(0);
}

// Only the calls with paths stop for the watcher, so that the others stay fast. Gives an errno.
int stop_at_path_calls(bool shows_resolving) {
  const std::unique_ptr<void, decltype(&seccomp_release)> filter(seccomp_init(SCMP_ACT_ALLOW), seccomp_release);
  seccomp_attr_set(filter.get(), SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_ALLOW);
  for (unsigned index = 0; index < path_calls.size(); ++index)
    if (shows_resolving || path_calls[index].use != PathUse::resolves)
      seccomp_rule_add(filter.get(), SCMP_ACT_TRACE(index), seccomp_syscall_resolve_name(path_calls[index].name), 0);
  return -seccomp_load(filter.get());
}

}  // namespace

PathWatch::PathWatch(const Visit& visit, const std::function<void()>& if_orphaned, bool shows_resolving) {
  std::array<int, 2> ends{};
  int error = pipe2(ends.data(), O_CLOEXEC) == 0 ? 0 : errno;
  const pid_t watched = getpid();
  prctl(PR_SET_PTRACER, watched);  // and its children, where only ancestors may trace otherwise
  if (error == 0) {
    watcher_ = start_process({}, 0);
    if (watcher_ == 0) run_watcher(watched, ends[1], visit, if_orphaned);
    close(ends[1]);
    if (read(ends[0], &error, sizeof error) != sizeof error) error = ECHILD;
    close(ends[0]);
  }
  if (error == 0) error = stop_at_path_calls(shows_resolving);
  if (error != 0)
    throw platforms::RunFailure("this system does not let meshmul see which files a program opens ({})",
                                std::strerror(error));
}

PathWatch::~PathWatch() {
  kill(watcher_, SIGKILL);
  wait_for_program(watcher_);
}

}  // namespace experiments

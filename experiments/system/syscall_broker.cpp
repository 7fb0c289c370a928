#include "experiments/system/syscall_broker.hpp"

#include <fcntl.h>
#include <linux/sockios.h>
#include <netinet/in.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstring>

#include "experiments/system/folders.hpp"
#include "experiments/system/processes.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/text.hpp"

namespace experiments {
namespace {

// Not fork or clone: a signal would interrupt the wait for the broker, and shells give up on that.
constexpr std::string_view brokered_calls =
    "socket bind connect chmod fchmod fchmodat setsid setpgid kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo";

constexpr std::string_view forbidden_calls =
    "truncate ptrace process_vm_readv process_vm_writev unshare setns open_by_handle_at bpf perf_event_open "
    "userfaultfd syslog keyctl add_key request_key shmget shmat shmctl msgget msgsnd msgrcv msgctl semget semop "
    "semtimedop semctl mq_open mq_unlink migrate_pages move_pages inotify_add_watch fanotify_mark";

/// Their callers have other ways. fallocate could fill a disk between two looks at it.
constexpr std::string_view unsupported_calls =
    "fallocate setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr";

/// These succeed and do nothing, since tools such as cp make them in passing. The broker listens when it binds.
constexpr std::string_view ignored_calls =
    "listen chown fchown lchown fchownat utime utimes futimesat utimensat setpriority ioprio_set sched_setaffinity "
    "sched_setparam sched_setscheduler sched_setattr";

/// Calls from this number on are the same on all processors. Libraries do without them, so the filter need not know
/// what a later kernel adds.
constexpr int first_new_call = 424, end_of_new_calls = 512;

bool is_call(const seccomp_notif& call, std::initializer_list<const char*> names) {
  return std::ranges::any_of(names,
                             [&](const char* name) { return seccomp_syscall_resolve_name(name) == call.data.nr; });
}

// The broker adopts orphans, so all confined processes descend from it.
bool is_confined(pid_t process) {
  while (process > 1)
    if (process = static_cast<pid_t>(process_status(process, {"PPid:"})); process == getpid()) return true;
  return false;
}

sockaddr_in loopback_address(std::uint16_t port) { return {AF_INET, port, {htonl(INADDR_LOOPBACK)}}; }

}  // namespace

int restrict_syscalls() {
  const std::unique_ptr<void, decltype(&seccomp_release)> filter(seccomp_init(SCMP_ACT_ALLOW), seccomp_release);
  seccomp_attr_set(filter.get(), SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_KILL_PROCESS);
  seccomp_attr_set(filter.get(), SCMP_FLTATR_API_SYSRAWRC, 1);
  const auto check = [](int result) {
    if (result < 0) throw platforms::RunFailure("its seccomp takes no filter ({})", std::strerror(-result));
  };
  const auto add = [&](std::string_view names, std::uint32_t action, std::vector<scmp_arg_cmp> conditions = {}) {
    for (const std::string_view name : platforms::words_of(names))
      if (const int number = seccomp_syscall_resolve_name(std::string(name).c_str()); number >= 0)
        check(seccomp_rule_add_array(filter.get(), action, number, conditions.size(), conditions.data()));
  };
  const auto forbid_if = [&](std::string_view names, unsigned argument, std::uint32_t mask, std::uint32_t value) {
    add(names, SCMP_ACT_ERRNO(EPERM), {{argument, SCMP_CMP_MASKED_EQ, mask, value}});
  };
  add(brokered_calls, SCMP_ACT_NOTIFY);
  add(forbidden_calls, SCMP_ACT_ERRNO(EPERM));
  add(unsupported_calls, SCMP_ACT_ERRNO(EOPNOTSUPP));
  add(ignored_calls, SCMP_ACT_ERRNO(0));
  for (int number = first_new_call; number < end_of_new_calls; ++number)
    check(seccomp_rule_add(filter.get(), SCMP_ACT_ERRNO(ENOSYS), number, 0));

  // Sending without connect.
  forbid_if("sendto sendmmsg", 3, MSG_FASTOPEN, MSG_FASTOPEN);
  forbid_if("sendmsg", 2, MSG_FASTOPEN, MSG_FASTOPEN);
  forbid_if("socketpair", 1, SOCK_DGRAM, SOCK_DGRAM);
  add("socketpair", SCMP_ACT_ERRNO(EPERM), {{0, SCMP_CMP_NE, AF_UNIX}});
  // Signals without kill.
  for (const std::uint32_t command : {F_SETOWN, F_SETOWN_EX}) forbid_if("fcntl", 1, UINT32_MAX, command);
  for (const std::uint32_t command : {FIOSETOWN, SIOCSPGRP, TIOCSTI}) forbid_if("ioctl", 1, UINT32_MAX, command);
  add("prlimit64", SCMP_ACT_ERRNO(EPERM), {{0, SCMP_CMP_NE, 0}});
  // Truncating without the right to write.
  for (const std::uint32_t mode : {O_RDONLY, O_ACCMODE}) {
    forbid_if("open", 1, O_ACCMODE | O_TRUNC, mode | O_TRUNC);
    forbid_if("openat", 2, O_ACCMODE | O_TRUNC, mode | O_TRUNC);
  }
  forbid_if("prctl", 0, UINT32_MAX, PR_SET_DUMPABLE);  // which would hide its open files from the limit on memory
  check(seccomp_load(filter.get()));
  return seccomp_notify_fd(filter.get());
}

SyscallBroker::SyscallBroker(int listener, const std::vector<std::filesystem::path>& writable)
    : listener_(listener), writable_(writable.size()) {
  std::ranges::transform(writable, writable_.begin(), real_path);
}

void SyscallBroker::answer_next() {
  seccomp_notif call{};
  if (ioctl(listener_, SECCOMP_IOCTL_NOTIF_RECV, &call) != 0) return;  // its caller was interrupted
  bool goes_on = false;
  const int result = decide(call, goes_on);
  seccomp_notif_resp response{call.id, std::max(result, 0), std::min(result, 0),
                              goes_on ? static_cast<std::uint32_t>(SECCOMP_USER_NOTIF_FLAG_CONTINUE) : 0};
  ioctl(listener_, SECCOMP_IOCTL_NOTIF_SEND, &response);
}

// A call whose arguments lie in memory is made here, since its caller could change them after they were checked.
int SyscallBroker::decide(const seccomp_notif& call, bool& goes_on) {
  const auto first = static_cast<int>(call.data.args[0]);
  const std::filesystem::path caller = fmt::format("/proc/{}", call.pid),
                              opened = caller / "fd" / std::to_string(first);
  const auto path_at = [&](int at) { return path_in_memory(static_cast<pid_t>(call.pid), call.data.args[at]); };
  if (is_call(call, {"bind"})) return listen_for(call);
  if (is_call(call, {"connect"})) return connect_for(call);
  if (is_call(call, {"fchmod"})) return change_mode(opened, call.data.args[1]);
  if (is_call(call, {"chmod"})) return change_mode(caller / "cwd" / path_at(0), call.data.args[1]);
  if (is_call(call, {"fchmodat"}))
    return change_mode((first == AT_FDCWD ? caller / "cwd" : opened) / path_at(1), call.data.args[2]);
  if (is_call(call, {"socket"})) {
    if (first != AF_INET) return first == AF_INET6 ? -EAFNOSUPPORT : -EACCES;
    // Whatever kind is asked for, since only TCP cannot send before it connects. Open MPI lists interfaces with any.
    const int stream = socket(AF_INET, SOCK_STREAM, 0), result = hand_over(call, stream, false);
    close(stream);
    return result;
  }
  // New groups pass through here so that none can begin while the others are being ended.
  goes_on = is_call(call, {"setsid", "setpgid"}) || first == 0 || (first != INT_MIN && is_confined(std::abs(first)));
  return goes_on ? 0 : -ESRCH;
}

int SyscallBroker::listen_for(const seccomp_notif& call) {
  constexpr std::size_t most_ports = 16;
  if (ports_.size() == most_ports) return -EADDRINUSE;
  sockaddr_in address = loopback_address(0);
  socklen_t size = sizeof address;
  const int stream = socket(AF_INET, SOCK_STREAM, 0);
  if (bind(stream, reinterpret_cast<sockaddr*>(&address), size) != 0 || listen(stream, SOMAXCONN) != 0 ||
      getsockname(stream, reinterpret_cast<sockaddr*>(&address), &size) != 0)
    return -errno;
  ports_.insert(address.sin_port);
  return hand_over(call, stream, true);
}

int SyscallBroker::connect_for(const seccomp_notif& call) const {
  sockaddr_in wanted{};
  read_memory(static_cast<pid_t>(call.pid), call.data.args[1], &wanted, sizeof wanted);
  if (wanted.sin_family != AF_INET || !ports_.contains(wanted.sin_port)) return -EACCES;
  const sockaddr_in address = loopback_address(wanted.sin_port);
  const int stream = socket(AF_INET, SOCK_STREAM, 0);
  constexpr timeval soon{0, 100'000}, never{};  // a listener whose queue is full must not hold up the limits
  setsockopt(stream, SOL_SOCKET, SO_SNDTIMEO, &soon, sizeof soon);
  const bool is_connected = connect(stream, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
  setsockopt(stream, SOL_SOCKET, SO_SNDTIMEO, &never, sizeof never);
  const int result = is_connected ? hand_over(call, stream, true) : -ECONNREFUSED;
  close(stream);
  return result;
}

// The owner keeps all rights, so that the files can be counted and deleted.
int SyscallBroker::change_mode(const std::filesystem::path& file, mode_t mode) const {
  const int found = open(file.c_str(), O_PATH);
  if (found < 0) return -errno;
  const std::filesystem::path held = fmt::format("/proc/self/fd/{}", found);
  std::error_code nameless;
  const auto holds_it = [real = read_symlink(held, nameless)](const auto& folder) { return lies_in(real, folder); };
  const mode_t owners = is_folder(held) ? S_IRWXU : S_IRUSR | S_IWUSR;
  const bool is_changed = std::ranges::any_of(writable_, holds_it) && chmod(held.c_str(), (mode & 0755) | owners) == 0;
  close(found);
  return is_changed ? 0 : -EPERM;
}

int SyscallBroker::hand_over(const seccomp_notif& call, int descriptor, bool replaces) const {
  seccomp_notif_addfd request{call.id, replaces ? static_cast<std::uint32_t>(SECCOMP_ADDFD_FLAG_SETFD) : 0,
                              static_cast<std::uint32_t>(descriptor),
                              replaces ? static_cast<std::uint32_t>(call.data.args[0]) : 0, O_CLOEXEC};
  const int number = ioctl(listener_, SECCOMP_IOCTL_NOTIF_ADDFD, &request);
  return number < 0 ? -errno : replaces ? 0 : number;
}

}  // namespace experiments

#include "experiments/system/supervised_worker.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstring>
#include <random>

#include "experiments/system/child.hpp"
#include "experiments/system/content_key.hpp"
#include "experiments/system/folders.hpp"
#include "experiments/system/processes.hpp"
#include "experiments/system/resources.hpp"
#include "experiments/system/syscall_broker.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {
namespace {

using platforms::RunFailure;

constexpr int answer_descriptor = 3, request_descriptor = 4;
constexpr std::size_t signature_size = 20;

// The user's program can write to the worker's descriptors, but cannot sign an answer without the secret.
std::string signature_of(std::string_view secret, std::string_view answer) {
  return fmt::format("{:020}", key_of_text(fmt::format("{}{}{}", secret, answer, secret)));
}

/// A message of one byte with room for a descriptor.
struct DescriptorMessage {
  char byte = 0;
  iovec data{&byte, 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr header{nullptr, 0, &data, 1, control.data(), control.size()};

  void send(int socket, int descriptor) {
    *CMSG_FIRSTHDR(&header) = {CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS};
    std::memcpy(CMSG_DATA(CMSG_FIRSTHDR(&header)), &descriptor, sizeof descriptor);
    sendmsg(socket, &header, 0);
  }
  /// Below 0 if none came.
  int receive(int socket) {
    int descriptor = -1;
    if (recvmsg(socket, &header, 0) > 0 && CMSG_FIRSTHDR(&header))
      std::memcpy(&descriptor, CMSG_DATA(CMSG_FIRSTHDR(&header)), sizeof descriptor);
    return descriptor;
  }
};

/// What the supervisor leaves for its caller.
struct SupervisorFiles {
  MemoryFile answer, standard_output, failure;
};

/// It runs in a process of its own, which outlives a caller that is killed for as long as it takes to end the rest.
class Supervisor {
 public:
  Supervisor(const Supervision& rules, const SupervisorFiles& files) : rules_(rules), files_(files) {
    if (!rules.folder.empty()) folders_.push_back(rules.folder);
    given_ = DiskUse::of(folders_);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
  }
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;

  ~Supervisor() {
    end_processes();
    std::error_code ignored;
    for (const auto& folder : folders_) keep_only_written_files(folder);
    if (loses_folder_) remove_all(rules_.folder, ignored);
  }

  void start(const std::string& command, const std::string& request) {
    std::array<int, 2> output{}, errors{}, answer{};
    if (pipe(output.data()) != 0 || pipe(errors.data()) != 0 || socketpair(AF_UNIX, SOCK_STREAM, 0, answer.data()) != 0)
      throw RunFailure("cannot start a process: {}", std::strerror(errno));
    // Through the descriptor of a file, a program could change the input of others.
    struct stat status {};
    const bool is_from_file = rules_.shares_streams && fstat(STDIN_FILENO, &status) == 0 && S_ISREG(status.st_mode);
    const MemoryFile input(is_from_file ? read_bytes("/dev/stdin").substr(lseek(STDIN_FILENO, 0, SEEK_CUR)) : "");
    worker_ = start_process({is_from_file ? input.descriptor() : STDIN_FILENO, output[1], errors[1]}, SIGKILL);
    if (worker_ == 0) exec_worker(command, request, answer[1]);
    for (const int end : {output[1], errors[1], answer[1]}) close(end);
    if (rules_.sandbox) broker_.emplace(DescriptorMessage().receive(answer[0]), folders_);
    sigset_t signals{};
    sigfillset(&signals);
    sources_ = {{{output[0], POLLIN},
                 {errors[0], POLLIN},
                 {answer[0], POLLIN},
                 {signalfd(-1, &signals, 0), POLLIN},
                 {broker_ ? broker_->descriptor() : -1, POLLIN}}};
  }

  void watch() {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point start = Clock::now();
    for (Clock::time_point next_check = start; !status_;) {
      poll_once(10);
      const Clock::time_point now = Clock::now();
      if (std::chrono::duration<double>(now - start).count() > rules_.seconds + rules_.grace_seconds)
        throw RunFailure("timed out after {} s (time_limit)", rules_.seconds);
      if (now < next_check && !status_) continue;
      check_limits();
      next_check = now + std::clamp<Clock::duration>(10 * (Clock::now() - now), std::chrono::milliseconds(10),
                                                     std::chrono::milliseconds(200));
    }
    end_processes();
    while (poll_once(0)) continue;
    check_limits();
    if (*status_ != 0) throw RunFailure("the program ended the simulation: {}", describe_status(*status_));
  }

 private:
  enum Source { output, errors, answer, signals, calls };

  [[noreturn]] void exec_worker(const std::string& command, const std::string& request, int socket) const {
    try {
      setsid();  // away from the terminal, and in a group of its own
      setenv("TMPDIR", temporary_.path().c_str(), 1);
      const auto largest_file = static_cast<rlim_t>(std::max(rules_.limits.file_bytes + given_.bytes, 1e9) * 2);
      for (const auto& [resource, most] : {std::pair{RLIMIT_CORE, rlim_t{0}}, {RLIMIT_FSIZE, largest_file}}) {
        const rlimit limit{most, most};
        setrlimit(resource, &limit);
      }
      // The lab caps its own address space. Ranks reserve far more than they use, and the supervisor watches their use.
      rlimit address_space{};
      getrlimit(RLIMIT_AS, &address_space);
      address_space.rlim_cur = address_space.rlim_max;
      setrlimit(RLIMIT_AS, &address_space);
      const MemoryFile text(request);
      if (rules_.sandbox) DescriptorMessage().send(socket, enter_sandbox(*rules_.sandbox, folders_));
      const int moved_text = fcntl(text.descriptor(), F_DUPFD, request_descriptor + 1);
      dup2(socket, answer_descriptor);
      dup2(moved_text, request_descriptor);
      closefrom(request_descriptor + 1);
      const sigset_t none{};
      sigprocmask(SIG_SETMASK, &none, nullptr);
      execl("/proc/self/exe", "meshmul", command.c_str(), nullptr);
      std::perror("cannot start meshmul");
    } catch (const std::exception& error) {
      std::fprintf(stderr, "%s\n", error.what());
    }
    _exit(1);
  }

  /// Says whether any stream had something.
  bool poll_once(int milliseconds) {
    poll(sources_.data(), sources_.size(), milliseconds);
    if (sources_[calls].revents & POLLIN) broker_->answer_next();
    if (signalfd_siginfo signal{}; sources_[signals].revents != 0 &&
                                   read(sources_[signals].fd, &signal, sizeof signal) > 0 &&
                                   signal.ssi_signo == SIGTERM) {
      loses_folder_ = true;
      throw RunFailure("interrupted");
    }
    int status = 0;
    for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG | __WALL)) > 0;)
      if (ended == worker_) status_ = status;
    bool had_any = false;
    for (const Source source : {output, errors, answer})
      if (sources_[source].revents != 0) had_any |= pass_on(source);
    return had_any;
  }

  bool pass_on(Source source) {
    std::array<char, 65536> buffer;
    const ssize_t count = read(sources_[source].fd, buffer.data(), buffer.size());
    if (count <= 0) {
      sources_[source].fd = -1;
      return false;
    }
    const std::string_view text(buffer.data(), count);
    (source == answer ? answer_bytes_ : printed_bytes_) += static_cast<double>(count);
    rules_.limits.check_output(printed_bytes_);
    if (source != answer) write_fully(source == output ? STDOUT_FILENO : STDERR_FILENO, text);
    if (source != errors) write_fully((source == output ? files_.standard_output : files_.answer).descriptor(), text);
    if (answer_bytes_ > rules_.limits.memory_bytes)
      throw RunFailure("its record is larger than the limit on memory (memory_limit)");
    return true;
  }

  void check_limits() {
    const std::vector<pid_t> running = process_tree(getpid(), false);
    rules_.limits.check_processes(running);
    rules_.limits.check_memory(running);
    loses_folder_ = true;  // if its files are too large, they must not stay
    DiskUse::of(folders_).check(rules_.limits, given_);
    loses_folder_ = false;
  }

  // A signal reaches a whole group before any of it can fork.
  static void end_processes() {
    for (std::vector<pid_t> running; !(running = process_tree(getpid(), false)).empty(); usleep(200)) {
      for (const pid_t process : running) {
        if (const pid_t group = getpgid(process); group > 1 && group != getpgrp()) kill(-group, SIGKILL);
        if (kill(process, SIGKILL) != 0 && errno == EPERM) return;  // unconfined, it has become another user's
      }
      while (waitpid(-1, nullptr, WNOHANG | __WALL) > 0) continue;
    }
  }

  const Supervision& rules_;
  const SupervisorFiles& files_;
  ScratchFolder temporary_;
  std::vector<std::filesystem::path> folders_{temporary_.path()};
  DiskUse given_;
  pid_t worker_ = 0;
  std::optional<int> status_;
  std::optional<SyscallBroker> broker_;
  std::array<pollfd, 5> sources_{};
  double printed_bytes_ = 0, answer_bytes_ = 0;
  bool loses_folder_ = false;
};

[[noreturn]] void supervise(const std::string& command, const std::string& request, const Supervision& rules,
                            const SupervisorFiles& files) noexcept {
  sigset_t all{};
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, nullptr);
  setsid();  // so that it survives what kills its caller's group
  try {
    Supervisor supervisor(rules, files);
    supervisor.start(command, request);
    supervisor.watch();
  } catch (const std::exception& error) {
    write_fully(files.failure.descriptor(), error.what());
  }
  _exit(0);
}

}  // namespace

WorkerReply ask_worker(const std::string& command, const std::string& request, const Supervision& supervision) {
  std::random_device random;
  const std::string secret = fmt::format("{:010}{:010}", random(), random());
  const SupervisorFiles files;
  const pid_t supervisor = start_process(
      supervision.shares_streams ? Streams{STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO} : Streams{}, SIGTERM);
  if (supervisor == 0) supervise(command, secret + request, supervision, files);
  if (const int status = wait_for_program(supervisor); status != 0)
    throw RunFailure("the program's supervisor ended: {}", describe_status(status));
  if (const std::string failure = read_bytes(files.failure.path()); !failure.empty()) throw RunFailure("{}", failure);

  std::string answer = read_bytes(files.answer.path());
  const std::size_t size = answer.size() - std::min(answer.size(), signature_size);
  if (size == 0 || answer.substr(size) != signature_of(secret, std::string_view(answer).substr(0, size)))
    throw RunFailure("the program ended the simulation, or wrote to a descriptor that it had not opened");
  answer.resize(size);
  return {value_of_answer(std::move(answer)), read_bytes(files.standard_output.path())};
}

void serve_request(const std::function<std::string(const std::string&)>& work) {
  const std::string text = read_bytes(fmt::format("/proc/self/fd/{}", request_descriptor));
  close(request_descriptor);
  fcntl(answer_descriptor, F_SETFD, FD_CLOEXEC);
  const std::string answer = answer_of([&] { return work(text.substr(signature_size)); });
  std::fflush(nullptr);
  write_fully(answer_descriptor, answer + signature_of(text.substr(0, signature_size), answer));
  _exit(0);
}

}  // namespace experiments

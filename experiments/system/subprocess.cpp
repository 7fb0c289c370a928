#include "experiments/system/subprocess.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <utility>

#include "experiments/system/files.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {

/// The exit status for a command that cannot be started, as in a shell.
constexpr int cannot_start = 127;

MemoryFile::MemoryFile(std::string_view contents) : descriptor_(memfd_create("meshmul", 0)) {
  if (!contents.empty()) write_bytes(path(), contents);
}

MemoryFile::~MemoryFile() { close(descriptor_); }

std::string MemoryFile::contents() const {
  std::string bytes;
  std::array<char, 65536> buffer;
  for (ssize_t count = 0; (count = pread(descriptor_, buffer.data(), buffer.size(), std::ssize(bytes))) > 0;)
    bytes.append(buffer.data(), count);
  return bytes;
}

static std::filesystem::path temporary_files() {
  const char* const given = std::getenv("TMPDIR");
  return std::filesystem::absolute(given && *given ? given : P_tmpdir);
}

ScratchFolder::ScratchFolder() : ScratchFolder(temporary_files()) {}

ScratchFolder::ScratchFolder(const std::filesystem::path& parent) {
  std::string name = parent / "meshmul-XXXXXX";
  if (!mkdtemp(name.data()))
    throw platforms::RunFailure("cannot make a folder in {}: {}; set TMPDIR", parent.string(), std::strerror(errno));
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

void write_fully(int descriptor, std::string_view bytes) {
  for (ssize_t count = 0; !bytes.empty() && (count = write(descriptor, bytes.data(), bytes.size())) > 0;)
    bytes.remove_prefix(count);
}

pid_t start_process(Streams streams, int death_signal) {
  const pid_t parent = getpid();
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child < 0) throw platforms::RunFailure("cannot start a process: {}", std::strerror(errno));
  if (child > 0) return child;

  prctl(PR_SET_PDEATHSIG, death_signal);
  if (getppid() != parent) _exit(1);
  int standard = STDIN_FILENO;
  for (const int stream : {streams.input, streams.output, streams.errors})
    dup2(stream < 0 ? open("/dev/null", O_RDWR | O_CLOEXEC) : stream, standard++);
  return 0;
}

void exec_program(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  execvp(pointers[0], pointers.data());
}

pid_t start_program(std::vector<std::string> words, Streams streams, const std::vector<std::string>& defaults) {
  // SIGTERM lets a launcher end its ranks.
  if (const pid_t program = start_process(streams, SIGTERM); program > 0) return program;
  for (const std::string& variable : defaults) {
    const auto equals = variable.find('=');
    setenv(variable.substr(0, equals).c_str(), variable.c_str() + equals + 1, 0);
  }
  exec_program(words);
  std::fprintf(stderr, "cannot start %s: %s\n", words[0].c_str(), std::strerror(errno));
  _exit(cannot_start);
}

int wait_for_program(pid_t program) {
  int status = 0;
  while (waitpid(program, &status, 0) < 0 && errno == EINTR) continue;
  return status;
}

PipedProcess::PipedProcess(const std::function<pid_t(int pipe)>& start) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    throw platforms::RunFailure("cannot start a process: {}", std::strerror(errno));
  pipe_ = ends[0];
  id_ = start(ends[1]);
  close(ends[1]);
}

PipedProcess::~PipedProcess() {
  kill();
  close(pipe_);
}

bool PipedProcess::has_output(int milliseconds) const {
  pollfd request{pipe_, POLLIN, 0};
  return poll(&request, 1, milliseconds) > 0;
}

bool PipedProcess::read_into(std::string& text) const {
  std::array<char, 65536> buffer;
  const ssize_t count = read(pipe_, buffer.data(), buffer.size());
  if (count > 0) text.append(buffer.data(), count);
  return count > 0 || (count < 0 && errno == EINTR);
}

int PipedProcess::wait() { return wait_for_program(std::exchange(id_, 0)); }

void PipedProcess::kill() {
  if (id_ <= 0) return;
  ::kill(id_, SIGKILL);
  wait();
}

CapturedOutput run_captured(const std::vector<std::string>& words, const std::vector<std::string>& defaults) {
  const MemoryFile text;
  const int status = wait_for_program(start_program(words, {-1, text.descriptor(), text.descriptor()}, defaults));
  return {status, text.contents()};
}

bool CapturedOutput::never_started() const { return WIFEXITED(status) && WEXITSTATUS(status) == cannot_start; }

std::string describe_status(int status) {
  return WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : fmt::format("exit status {}", WEXITSTATUS(status));
}

}  // namespace experiments

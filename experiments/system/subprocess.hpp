#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "experiments/system/files.hpp"

namespace experiments {

/// A file without a name, which leaves nothing behind. Programs started meanwhile find it at `path()` too.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view contents = "");
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile();

  int descriptor() const { return descriptor_; }
  std::string path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }
  /// It opens no path, so a `PathWatch` does not take this for an input.
  std::string contents() const;

 private:
  int descriptor_;
};

/// A new folder among the temporary files, deleted with what it holds.
class ScratchFolder {
 public:
  ScratchFolder();
  explicit ScratchFolder(const std::filesystem::path& parent);
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// Descriptors for a program's standard streams. A negative one means /dev/null.
struct Streams {
  int input = -1, output = -1, errors = -1;
};

/// It gives up on an error.
void write_fully(int descriptor, std::string_view bytes);

/// Forks, and gives 0 in the child, which gets `death_signal` when this process ends.
pid_t start_process(Streams streams, int death_signal);

/// In place of this process. It returns only if that fails, with the reason in `errno`.
void exec_program(std::vector<std::string>& words);

/// The program ends when this process does. `defaults` are NAME=VALUE, for variables that the user has not set.
pid_t start_program(std::vector<std::string> words, Streams streams, const std::vector<std::string>& defaults = {});
/// Gives the status, as `waitpid` does.
int wait_for_program(pid_t program);

/// A child process and a pipe from it. A child that is still running is killed with this object.
class PipedProcess {
 public:
  /// `start` gets the pipe's end for writing, and gives the child.
  explicit PipedProcess(const std::function<pid_t(int pipe)>& start);
  PipedProcess(const PipedProcess&) = delete;
  PipedProcess& operator=(const PipedProcess&) = delete;
  ~PipedProcess();

  pid_t id() const { return id_; }
  /// For `poll`.
  int descriptor() const { return pipe_; }
  /// Waits so long for something to read.
  bool has_output(int milliseconds) const;
  /// Appends what has come, and says whether the pipe is still open.
  bool read_into(std::string& text) const;
  /// Gives the status, as `waitpid` does.
  int wait();
  void kill();

 private:
  pid_t id_ = 0;
  int pipe_ = -1;
};

struct CapturedOutput {
  int status = 0;
  /// Standard output and error together.
  std::string text;

  bool never_started() const;
};

/// Runs a program that has no input.
CapturedOutput run_captured(const std::vector<std::string>& words, const std::vector<std::string>& defaults = {});

/// Such as `exit status 3` or `Segmentation fault`.
std::string describe_status(int status);

/// For `start_program`. Open MPI 4 and 5 each have their own way to allow more ranks than cores.
inline std::vector<std::string> open_mpi_defaults() {
  return {"OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1", "OMPI_MCA_rmaps_base_oversubscribe=1",
          "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe", "OPENBLAS_NUM_THREADS=1"};
}

}  // namespace experiments

#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "experiments/system/bytes.hpp"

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

 private:
  int descriptor_;
};

/// A new folder among the temporary files, deleted with what it holds.
class ScratchFolder {
 public:
  ScratchFolder();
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

/// Forks, and gives 0 in the child, which gets `parting_signal` when this process ends.
pid_t start_process(Streams streams, int parting_signal);

/// In place of this process. It returns only if that fails, with the reason in `errno`.
void become_program(std::vector<std::string>& words);

/// The program ends when this process does. `defaults` are NAME=VALUE, for variables that the user has not set.
pid_t start_program(std::vector<std::string> words, Streams streams, const std::vector<std::string>& defaults = {});
/// Gives the status, as `waitpid` does.
int wait_for_program(pid_t program);

struct Transcript {
  int status = 0;
  /// Standard output and error together.
  std::string text;

  bool never_started() const;
};

/// Runs a program that has no input.
Transcript run_quietly(const std::vector<std::string>& words, const std::vector<std::string>& defaults = {});

/// Such as `exit status 3` or `Segmentation fault`.
std::string describe_status(int status);

}  // namespace experiments

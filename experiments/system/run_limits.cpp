#include "experiments/system/run_limits.hpp"

#include <sys/stat.h>

#include <set>

#include "experiments/system/folders.hpp"
#include "experiments/system/processes.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/quantity.hpp"

namespace experiments {
namespace {

using platforms::format_bytes;
using platforms::RunFailure;

constexpr double block_bytes = 512;

}  // namespace

// A file without a name is in no folder, so it counts as memory.
void RunLimits::check_memory(const std::vector<pid_t>& running) const {
  double bytes = 0;
  std::set<std::pair<dev_t, ino_t>> nameless;
  for (const pid_t process : running) {
    bytes += 1024 * process_status(process, {"RssAnon:", "RssShmem:", "VmSwap:"});
    for (const auto& descriptor : list_folder(fmt::format("/proc/{}/fd", process)))
      if (struct stat file{}; stat(descriptor.c_str(), &file) == 0 && file.st_nlink == 0 &&
                              nameless.emplace(file.st_dev, file.st_ino).second)
        bytes += block_bytes * static_cast<double>(file.st_blocks);
  }
  if (bytes > memory_bytes)
    throw RunFailure("it took more memory than the limit of {} (memory_limit)", format_bytes(memory_bytes));
}

void RunLimits::check_processes(const std::vector<pid_t>& running) const {
  double threads = 0;
  for (const pid_t process : running) threads += process_status(process, {"Threads:"});
  if (threads > processes) throw RunFailure("it started more processes and threads than the limit of {}", processes);
}

void RunLimits::check_output(double bytes) const {
  if (bytes > output_bytes)
    throw RunFailure("it printed more than the limit of {} (output_limit)", format_bytes(output_bytes));
}

DiskUse DiskUse::of(const std::vector<std::filesystem::path>& folders) {
  DiskUse use;
  double longest_file = 0;
  std::error_code error;
  const auto is_hidden = [&] { return error && error != std::errc::no_such_file_or_directory; };
  for (const auto& folder : folders) {
    for (std::filesystem::recursive_directory_iterator entry(folder, error), end; entry != end && !is_hidden();
         entry.increment(error)) {
      struct stat file {};
      if (lstat(entry->path().c_str(), &file) != 0) error.assign(errno, std::generic_category());
      if (is_hidden()) break;
      ++use.files;
      use.bytes += block_bytes * static_cast<double>(file.st_blocks);
      longest_file = std::max(longest_file, static_cast<double>(file.st_size));
    }
    if (is_hidden() && error != std::errc::not_a_directory)
      throw RunFailure("it made a folder whose files cannot be counted: {}", error.message());
  }
  use.bytes = std::max(use.bytes, longest_file);  // holes take no blocks, but are read all the same
  return use;
}

void DiskUse::check(const RunLimits& limits, const DiskUse& before) const {
  if (bytes - before.bytes > limits.file_bytes)
    throw RunFailure("its files took more than the limit of {} (file_limit)", format_bytes(limits.file_bytes));
  if (files - before.files > RunLimits::most_files)
    throw RunFailure("it made more files than the limit of {}", platforms::format_count(RunLimits::most_files));
}

}  // namespace experiments

#include "experiments/system/run_limits.hpp"

#include <sys/stat.h>

#include <fstream>
#include <set>

#include "platforms/base/errors.hpp"
#include "platforms/base/quantity.hpp"

namespace experiments {
namespace {

using platforms::format_bytes;
using platforms::RunFailure;

constexpr double block_bytes = 512;

/// Processes and their files may go at any moment.
std::vector<std::filesystem::path> entries_still_in(const std::string& folder) {
  std::vector<std::filesystem::path> entries;
  std::error_code gone;
  for (std::filesystem::directory_iterator entry(folder, gone), end; entry != end; entry.increment(gone))
    entries.push_back(*entry);
  return entries;
}

}  // namespace

std::vector<pid_t> process_tree(pid_t root, bool with_root) {
  std::vector<pid_t> tree{root};
  for (std::size_t next = 0; next < tree.size(); ++next)
    for (const auto& thread : entries_still_in(fmt::format("/proc/{}/task", tree[next]))) {
      std::ifstream children(thread / "children");
      for (pid_t child = 0; children >> child;) tree.push_back(child);
    }
  if (!with_root) tree.erase(tree.begin());
  return tree;
}

double process_status(pid_t process, std::string_view name) {
  std::ifstream status(fmt::format("/proc/{}/status", process));
  for (std::string line; std::getline(status, line);)
    if (line.starts_with(name)) return std::strtod(line.c_str() + name.size(), nullptr);
  return 0;
}

// A file without a name is in no folder, so it counts as memory.
void RunLimits::check_memory(const std::vector<pid_t>& running) const {
  double bytes = 0;
  std::set<std::pair<dev_t, ino_t>> nameless;
  for (const pid_t process : running) {
    for (const char* part : {"RssAnon:", "RssShmem:", "VmSwap:"}) bytes += 1024 * process_status(process, part);
    for (const auto& descriptor : entries_still_in(fmt::format("/proc/{}/fd", process)))
      if (struct stat file{}; stat(descriptor.c_str(), &file) == 0 && file.st_nlink == 0 &&
                              nameless.emplace(file.st_dev, file.st_ino).second)
        bytes += block_bytes * static_cast<double>(file.st_blocks);
  }
  if (bytes > memory_bytes)
    throw RunFailure("it took more memory than the limit of {} (memory_limit)", format_bytes(memory_bytes));
}

void RunLimits::check_processes(const std::vector<pid_t>& running) const {
  double threads = 0;
  for (const pid_t process : running) threads += process_status(process, "Threads:");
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

#include "experiments/system/folders.hpp"

#include <fcntl.h>
#include <glob.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>

#include "experiments/system/run_limits.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/quantity.hpp"

namespace experiments {

namespace fs = std::filesystem;

/// In 2001. Make takes the first second of 1970 for no date at all.
constexpr time_t date_of_copies = 1'000'000'000;

bool is_folder(const fs::path& path) {
  std::error_code unreachable;
  return is_directory(path, unreachable);
}

bool lies_in(const fs::path& path, const fs::path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

fs::path real_path(const fs::path& path) {
  std::error_code unreachable;
  const fs::path real = weakly_canonical(absolute(path.empty() ? "." : path), unreachable);
  return real.has_filename() ? real : real.parent_path();
}

std::vector<fs::path> list_folder(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code gone;
  for (fs::directory_iterator entry(folder, gone), end; entry != end; entry.increment(gone)) entries.push_back(*entry);
  return entries;
}

std::vector<std::string> paths_matching(const std::string& pattern) {
  glob_t found{};
  glob(pattern.c_str(), GLOB_BRACE, nullptr, &found);
  std::vector<std::string> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return paths;
}

bool holds_results(const fs::path& folder) { return is_folder(folder / ".sweep"); }

bool is_listed_in(const fs::path& path, const fs::path& folder) {
  return path == folder || (lies_in(path, folder) && !holds_results(path) && is_listed_in(path.parent_path(), folder));
}

std::vector<fs::path> entries_in(const fs::path& folder, Links links) {
  std::vector<fs::path> names;
  const fs::path root = real_path(folder);
  const auto options =
      links == Links::follow ? fs::directory_options::follow_directory_symlink : fs::directory_options();
  std::error_code error, dangling;
  for (fs::recursive_directory_iterator entry(root, options, error), end; entry != end; entry.increment(error)) {
    const fs::path& path = entry->path();
    if (path.filename().string().starts_with('.') || holds_results(path) ||
        (links == Links::only_within && entry->is_symlink() && !is_listed_in(real_path(path), root)))
      entry.disable_recursion_pending();
    else if (entry->is_directory(dangling) || entry->is_regular_file(dangling))
      names.push_back(path.lexically_relative(root));
    if (names.size() > RunLimits::most_files)
      throw platforms::InputError("{} holds more files than the limit of {}", folder.string(),
                                  platforms::format_count(RunLimits::most_files));
  }
  if (error) throw platforms::InputError("cannot read the folder {}: {}", folder.string(), error.message());
  std::ranges::sort(names);
  return names;
}

void copy_for_run(const fs::path& file, const fs::path& copy) {
  create_directories(copy.parent_path());
  remove_all(copy);
  copy_file(file, copy);
  permissions(copy, fs::perms::owner_read | fs::perms::owner_write, fs::perm_options::add);
  constexpr std::array<timespec, 2> dates{{{date_of_copies, 0}, {date_of_copies, 0}}};
  utimensat(AT_FDCWD, copy.c_str(), dates.data(), 0);
}

void copy_folder_for_run(const fs::path& folder, const fs::path& copy, Links links, double most_bytes) {
  double bytes = 0;
  for (const fs::path& name : entries_in(folder, links)) {
    if (is_folder(folder / name)) {
      create_directories(copy / name);
      continue;
    }
    bytes += static_cast<double>(file_size(folder / name));
    if (bytes > most_bytes)
      throw platforms::InputError("the files in {} take more than the limit of {} (file_limit)", folder.string(),
                                  platforms::format_bytes(most_bytes));
    copy_for_run(folder / name, copy / name);
  }
}

bool is_untouched_copy(const fs::path& file) {
  struct stat status {};
  return lstat(file.c_str(), &status) == 0 && status.st_mtime == date_of_copies;
}

void keep_only_written_files(const fs::path& folder) {
  std::error_code kept;
  permissions(folder, fs::perms::owner_all, fs::perm_options::add, kept);
  for (const fs::path& entry : list_folder(folder)) {
    const fs::file_status status = symlink_status(entry, kept);
    if (is_directory(status)) keep_only_written_files(entry);
    if (!is_regular_file(status) || is_untouched_copy(entry)) remove(entry, kept);
  }
}

}  // namespace experiments

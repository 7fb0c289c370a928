#pragma once

#include <filesystem>
#include <string>
#include <vector>

// Folders that users name: a program's, its data and its answers.
namespace experiments {

bool is_folder(const std::filesystem::path& path);

/// Compares the paths as text. A folder lies in itself.
bool lies_in(const std::filesystem::path& path, const std::filesystem::path& folder);

/// Absolute, with links followed and no slash at its end. It need not exist.
std::filesystem::path real_path(const std::filesystem::path& path);

/// What lies directly in it, as far as that can be read. Its entries may go at any moment, as those in /proc do.
std::vector<std::filesystem::path> list_folder(const std::filesystem::path& folder);

/// Expands wildcards as a shell does.
std::vector<std::string> paths_matching(const std::string& pattern);

/// Whether a sweep has written its results there.
bool holds_results(const std::filesystem::path& folder);

/// Whether the path lies in the folder, and not among the results of a sweep there. Both must be real paths.
bool is_listed_in(const std::filesystem::path& path, const std::filesystem::path& folder);

/// A link in a student's folder could lead to the answers.
enum class Links { follow, only_within };

/// The files and folders in it at any depth, by their names within it and in order. Hidden ones and the results of
/// sweeps are left out. More than `RunLimits::most_files` are an InputError.
std::vector<std::filesystem::path> entries_in(const std::filesystem::path& folder, Links links);

/// The copy is writable, replaces any other, and is dated long ago so that `is_untouched_copy` knows it.
void copy_for_run(const std::filesystem::path& file, const std::filesystem::path& copy);
/// For all that `entries_in` lists. More than `most_bytes` are an InputError.
void copy_folder_for_run(const std::filesystem::path& folder, const std::filesystem::path& copy, Links links,
                         double most_bytes);
bool is_untouched_copy(const std::filesystem::path& file);

/// Deletes all but the plain files that a run wrote, and their folders. Call it once no process works there.
void keep_only_written_files(const std::filesystem::path& folder);

}  // namespace experiments

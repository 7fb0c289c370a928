#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace experiments {

/// A hash. It is compared only with hashes from the same build of the program.
using Key = std::uint64_t;

Key key_of_text(std::string_view text);

/// The hash of a file's bytes, or 0 if it cannot be read. It is cached until the file changes.
Key contents_key(const std::filesystem::path& file);

/// The same for a file. For a folder, it covers the names and bytes of all that `entries_in` lists.
Key input_key(const std::filesystem::path& path);

/// Covers all that a program can learn from a path: whether it exists, a file's bytes, and a folder's names if the path
/// ends with a slash.
Key path_key(const std::filesystem::path& path);

}  // namespace experiments

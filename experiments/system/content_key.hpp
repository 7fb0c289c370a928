#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace experiments {

/// A hash. It is compared only with hashes from the same build of the program.
using Key = std::uint64_t;

Key key_of_text(std::string_view text);

/// Of a file's bytes, or 0 if there are none to read. A file is read again only after it has changed.
Key contents_key(const std::filesystem::path& file);

/// The same for a file, and for a folder of the names and bytes of all that `entries_in` lists.
Key input_key(const std::filesystem::path& path);

/// Of all that a program can learn from a path: whether it is there, a file's bytes, and a folder's names if the path
/// ends with a slash.
Key path_key(const std::filesystem::path& path);

}  // namespace experiments

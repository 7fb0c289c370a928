#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace experiments {

/// What a program in a sandbox may read beside a folder of its own: its file and the headers beside it, and what
/// `build_with` names. `file` is the program's, or the script of a command.
std::vector<std::filesystem::path> own_files(const std::filesystem::path& file,
                                             const std::vector<std::string>& build_with);

}  // namespace experiments

#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// What /proc tells of other processes, which may end at any moment.
namespace experiments {

/// Its children, their children and so on, and first the process itself if `with_root`.
std::vector<pid_t> process_tree(pid_t root, bool with_root);

/// The sum of the numbers after names such as `PPid:` in its status, or 0.
double process_status(pid_t process, std::initializer_list<std::string_view> names);

/// Copies as much as is mapped there, and leaves the rest of `bytes` as it is.
void read_memory(pid_t process, std::uint64_t address, void* bytes, std::size_t size);

/// The path that a system call was given. Empty if it cannot be read.
std::string path_in_memory(pid_t process, std::uint64_t address);

}  // namespace experiments

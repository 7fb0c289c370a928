#include "experiments/system/processes.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <fstream>

#include "experiments/system/folders.hpp"

namespace experiments {

std::vector<pid_t> process_tree(pid_t root, bool with_root) {
  std::vector<pid_t> tree{root};
  for (std::size_t next = 0; next < tree.size(); ++next)
    for (const auto& thread : list_folder(fmt::format("/proc/{}/task", tree[next]))) {
      std::ifstream children(thread / "children");
      for (pid_t child = 0; children >> child;) tree.push_back(child);
    }
  if (!with_root) tree.erase(tree.begin());
  return tree;
}

double process_status(pid_t process, std::initializer_list<std::string_view> names) {
  double sum = 0;
  std::ifstream status(fmt::format("/proc/{}/status", process));
  for (std::string line; std::getline(status, line);)
    for (const std::string_view name : names)
      if (line.starts_with(name)) sum += std::strtod(line.c_str() + name.size(), nullptr);
  return sum;
}

void read_memory(pid_t process, std::uint64_t address, void* bytes, std::size_t size) {
  const int memory = open(fmt::format("/proc/{}/mem", process).c_str(), O_RDONLY);
  std::ignore = pread(memory, bytes, size, static_cast<off_t>(address));
  close(memory);
}

std::string path_in_memory(pid_t process, std::uint64_t address) {
  std::array<char, PATH_MAX + 1> text{};
  read_memory(process, address, text.data(), PATH_MAX);
  return text.data();
}

}  // namespace experiments

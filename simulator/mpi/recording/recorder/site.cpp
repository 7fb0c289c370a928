#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <span>

#include "simulator/mpi/recording/recorder/journal.hpp"

namespace simulator::recording {
namespace {

struct Executable {
  std::uintptr_t base = 0, start = UINTPTR_MAX, end = 0;
};

Executable find_executable() {
  Executable found;
  dl_iterate_phdr(
      [](dl_phdr_info* first, std::size_t /*size*/, void* place) {
        Executable& file = *static_cast<Executable*>(place);
        file.base = first->dlpi_addr;
        for (const auto& segment : std::span(first->dlpi_phdr, first->dlpi_phnum)) {
          if (segment.p_type != PT_LOAD) continue;
          file.start = std::min(file.start, file.base + segment.p_vaddr);
          file.end = std::max(file.end, file.base + segment.p_vaddr + segment.p_memsz);
        }
        return 1;
      },
      &found);
  return found;
}

}  // namespace

// Fortran's bindings, and libraries such as ScaLAPACK, stand between the program and the call.
std::string current_site() {
  if (is_python()) return site_in_python();
  static const Executable program = find_executable();
  static const std::string& file = *new std::string(std::filesystem::read_symlink("/proc/self/exe"));
  std::array<void*, 32> callers{};
  for (void* caller : std::span(callers.data(), backtrace(callers.data(), callers.size()))) {
    const auto address = reinterpret_cast<std::uintptr_t>(caller);
    if (program.start <= address && address < program.end)
      return "address " + std::to_string(address - program.base) + " " + file;
  }
  return "";
}

}  // namespace simulator::recording

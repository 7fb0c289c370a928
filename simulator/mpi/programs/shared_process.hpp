#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include "simulator/mpi/programs/elf_image.hpp"

// What a program cannot do while its ranks share one process.
namespace simulator {

/// These act on a whole process, or share memory between processes behind MPI's back.
constexpr auto process_wide_calls = std::to_array<std::string_view>(
    {"fork",      "vfork",        "_Fork",   "forkpty", "daemon",   "execl",  "execle",
     "execlp",    "execv",        "execve",  "execvp",  "execvpe",  "alarm",  "ualarm",
     "setitimer", "timer_create", "on_exit", "dlopen",  "shm_open", "shmget", "sem_open"});

/// The beginnings of the names of libraries that keep nothing for a caller, or whose state each rank has for itself.
constexpr auto shareable_libraries = std::to_array<std::string_view>(
    {"ld-linux",  "libc.",        "libm.",      "libmvec.",    "libpthread.",  "libdl.",
     "librt.",    "libstdc++.",   "libgcc_s.",  "libatomic.",  "libquadmath.", "libgfortran.",
     "libgomp.",  "libubsan.",    "libmeshmul", "libsimgrid.", "libopenblas",  "libblas.",
     "libcblas.", "libgslcblas.", "liblapack.", "liblapacke."});

inline std::string_view file_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

inline bool is_shareable(std::string_view library) {
  return std::ranges::any_of(shareable_libraries,
                             [&](std::string_view start) { return file_name(library).starts_with(start); });
}

/// Such as `calls fork`. Nothing if its ranks can share a process.
inline std::optional<std::string> obstacle_to_sharing(const ElfImage& image) {
  for (const std::string_view library : image.needed)
    if (!is_shareable(library))
      return "uses the shared library " + std::string(file_name(library)) +
             ", whose variables each rank needs for itself";
  const auto call = std::ranges::find_first_of(image.imported, process_wide_calls);
  return call == image.imported.end() ? std::nullopt : std::optional("calls " + std::string(*call));
}

}  // namespace simulator

#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include "simulator/mpi/programs/elf_image.hpp"

// clang-format off
/// The calls of SMPI's header that the library refuses. A program that makes one must take the recorded route.
#define MESHMUL_REFUSED_CALLS(EACH) \
  EACH(MPI_Intercomm_create) EACH(MPI_Intercomm_merge) EACH(MPI_Comm_remote_group) EACH(MPI_Comm_remote_size) \
  EACH(MPI_Comm_spawn) EACH(MPI_Comm_spawn_multiple) EACH(MPI_Comm_connect) EACH(MPI_Comm_accept) \
  EACH(MPI_Comm_join) EACH(MPI_Open_port) EACH(MPI_Close_port) EACH(MPI_Publish_name) EACH(MPI_Unpublish_name) \
  EACH(MPI_Lookup_name) EACH(MPI_Pack_external) EACH(MPI_Pack_external_size) EACH(MPI_Unpack_external) \
  EACH(MPI_Register_datarep) EACH(MPI_Type_create_f90_integer) EACH(MPI_Type_create_f90_real) \
  EACH(MPI_Type_create_f90_complex) EACH(MPI_Status_c2f) EACH(MPI_Status_f2c) EACH(MPI_Isendrecv) \
  EACH(MPI_Isendrecv_replace) EACH(MPI_Psend_init) EACH(MPI_Precv_init) EACH(MPI_Pready) EACH(MPI_Pready_range) \
  EACH(MPI_Pready_list) EACH(MPI_Parrived)
// clang-format on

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

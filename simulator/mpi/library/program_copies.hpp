#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "simulator/mpi/programs/elf_image.hpp"

namespace simulator::mpi {

/// The copies of a program in memory, one for each rank, so that each has variables of its own.
///
/// The system's loader takes time in the square of their number, and five of a process's 65,530 mappings for each. So
/// it loads only the first few, whose code is protected and whom a debugger knows. The others are cloned from those,
/// or share the last if the program has no variables.
class ProgramCopies {
 public:
  /// Throws a RunFailure with the loader's reason. No constructor of the program has run when it returns.
  ProgramCopies(std::string_view image, int ranks);

  std::uintptr_t start_of(int rank) const {
    return rank < std::ssize(loaded_) ? loaded_[rank] : clones_ + (rank - loaded_.size()) * stride_;
  }
  /// What the name means to the rank's copy, or null.
  void* find(const char* symbol, int rank) const;

  const ElfImage elf;

 private:
  void load(const std::string& image);
  void clone(std::size_t count);

  std::vector<std::uintptr_t> loaded_;
  void* first_library_ = nullptr;
  std::uintptr_t clones_ = 0, stride_ = 0;
  std::vector<const void*> unwind_tables_;
};

}  // namespace simulator::mpi

#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "simulator/mpi/counting/counters.hpp"

namespace simulator::mpi {

/// As much of the image as the loader needs, changed so that no two copies of it share a variable.
std::string image_for_ranks(std::string_view image);

/// One rank's copy of the program, with globals of its own.
class LoadedProgram {
 public:
  /// Runs its constructors. Gives what went wrong, if anything did.
  std::string load(const std::string& image, int rank);
  /// Runs its destructors, first those of its thread-local variables.
  void destroy();
  void add_thread_destructor(void (*destructor)(void*), void* object) {
    thread_destructors_.emplace_back(destructor, object);
  }

  /// 0 for an address outside it.
  std::uintptr_t offset_of(const void* address) const;
  /// Its variables count too.
  bool holds(std::uintptr_t address) const { return address - start_ < whole_size_; }
  /// The flops that it has counted since the last time, if it was built to count them.
  std::uint64_t take_counted_flops() const;
  /// Likewise, visits each place where it has done work that is not counted.
  void take_uncounted_work(counting::VisitWork visit, void* context) const {
    if (take_uncounted_) take_uncounted_(visit, context);
  }
  bool is_in_parallel_region() const { return omp_get_level_ && omp_get_level_() > 0; }

  int (*main)(int, char**, char**) = nullptr;

 private:
  std::vector<std::pair<void (*)(void*), void*>> thread_destructors_;
  std::span<void (*const)()> finalizers_;
  std::uintptr_t start_ = 0, size_ = 0, whole_size_ = 0;
  std::uint64_t* counted_flops_ = nullptr;
  decltype(&meshmul_take_uncounted) take_uncounted_ = nullptr;
  int (*omp_get_level_)() = nullptr;
};

}  // namespace simulator::mpi

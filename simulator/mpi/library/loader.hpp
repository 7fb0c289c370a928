#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "simulator/mpi/counting/counters.hpp"
#include "simulator/mpi/library/program_copies.hpp"

namespace simulator::mpi {

/// One rank's copy of the program.
class LoadedProgram {
 public:
  LoadedProgram(const ProgramCopies& copies, int rank);

  void construct(int count, char** arguments) const;
  int run_main(int count, char** arguments) const;
  /// Runs its destructors, first those of its thread-local variables.
  void destroy();
  void add_destructor(void (*destructor)(void*), void* object, bool is_thread_local) {
    (is_thread_local ? thread_destructors_ : destructors_).emplace_back(destructor, object);
  }
  /// Those of its static variables, and what it gave to atexit.
  void run_destructors() { run_all(destructors_); }

  /// 0 for an address outside its code.
  std::uintptr_t offset_of(const void* address) const {
    const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(address) - start_;
    return offset < copies_.elf.code_end ? offset : 0;
  }
  /// Its variables count too.
  bool holds(std::uintptr_t address) const { return address - start_ < copies_.elf.size_in_memory; }
  /// The flops that it has counted since the last time, if it was built to count them.
  std::uint64_t take_counted_flops() const { return counted_flops_ ? std::exchange(*counted_flops_, 0) : 0; }
  std::uint64_t counted_flops() const { return counted_flops_ ? *counted_flops_ : 0; }
  /// Visits each place where it has done work that is not counted, since the last time.
  void take_uncounted_work(counting::VisitWork visit, void* context) const {
    if (take_uncounted_) take_uncounted_(visit, context);
  }
  bool is_in_parallel_region() const { return omp_get_level_ && omp_get_level_() > 0; }
  /// What it will probably use next, if a call returns to that offset.
  void warm_up(std::uintptr_t offset) const;

 private:
  using Destructors = std::vector<std::pair<void (*)(void*), void*>>;
  static void run_all(Destructors& destructors);

  const ProgramCopies& copies_;
  std::uintptr_t start_;
  std::uint64_t* counted_flops_;
  decltype(&meshmul_take_uncounted) take_uncounted_;
  int (*omp_get_level_)();
  int (*main_)(int, char**, char**);
  Destructors destructors_, thread_destructors_;
};

}  // namespace simulator::mpi

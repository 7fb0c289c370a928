#pragma once

#include <atomic>

#include "simulator/mpi/counting/counters.hpp"

namespace counting {

/// Counts a library's routine by formula. One may call another, as cblas_dgemm does dgemm_; only the outer one counts.
class CountedRoutine {
 public:
  explicit CountedRoutine(std::int64_t flops) {
    if (depth++ == 0 && flops > 0) std::atomic_ref(meshmul_counted_flops) += flops;
  }
  CountedRoutine(const CountedRoutine&) = delete;
  CountedRoutine& operator=(const CountedRoutine&) = delete;
  ~CountedRoutine() { --depth; }

 private:
  static inline thread_local int depth = 0;
};

}  // namespace counting

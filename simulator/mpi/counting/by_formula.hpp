#pragma once

#include <atomic>

#include "simulator/mpi/counting/counters.hpp"

namespace counting {

/// Counts a library's routine by formula. One may call another, as cblas_dgemm does dgemm_; only the outer one counts.
class Counted {
 public:
  explicit Counted(std::int64_t flops) {
    if (depth++ == 0 && flops > 0) std::atomic_ref(meshmul_counted_flops) += flops;
  }
  Counted(const Counted&) = delete;
  Counted& operator=(const Counted&) = delete;
  ~Counted() { --depth; }

 private:
  static inline thread_local int depth = 0;
};

}  // namespace counting

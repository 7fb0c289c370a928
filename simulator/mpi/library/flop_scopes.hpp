#pragma once

#include <cstdint>
#include <map>

#include "simulator/mpi/library/program_copies.hpp"

namespace simulator::mpi {

/// Puts the flops of a traced run down to the loops and calls in which they were counted.
class FlopScopes {
 public:
  /// The sites of a scope and of the one around it, each plus 1. It is 0 outside all.
  using Scope = std::uint64_t;

  /// From then on the program's notes come here.
  static void watch(const ProgramCopies& copies);

  /// The counter has reached `counted` within that scope.
  void add(Scope scope, std::uint64_t counted);
  /// As `add`, for a counter that is being reset. Gives the index of the flops' split in the trace, or `no_split`.
  int close(Scope scope, std::uint64_t counted);

 private:
  std::map<Scope, std::int64_t> flops_;
  std::uint64_t counted_ = 0;
};

}  // namespace simulator::mpi

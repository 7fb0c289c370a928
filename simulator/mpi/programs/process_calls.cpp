// The ranks share one process. These calls make each feel like a process of its own.

#include <cstdint>
#include <cstdlib>
#include <unordered_map>

#include "simulator/mpi/mpi_api.hpp"
#include "simulator/mpi/programs/hosting.hpp"

namespace simulator {
namespace {

/// The C library's generators, as a new process has them.
struct Generators {
  Generators() { initstate_r(1, table.data(), table.size(), &additive); }

  alignas(std::int32_t) std::array<char, 128> table{};
  random_data additive{};
  drand48_data congruential{};
};

Generators& generators() {
  static std::unordered_map<int, Generators> of_rank;
  return of_rank[hosting ? hosting->rank() : -1];
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

void smpi_execute_flops(double flops) { hosting->declare_flops(flops); }

void smpi_exit(int status) {
  hosting->exit_rank(status);
  std::abort();
}

long random() noexcept {
  std::int32_t value = 0;
  random_r(&generators().additive, &value);
  return value;
}
void srandom(unsigned seed) noexcept { srandom_r(seed, &generators().additive); }
int rand() noexcept { return static_cast<int>(random()); }
void srand(unsigned seed) noexcept { srandom(seed); }

double drand48() noexcept {
  double value = 0;
  drand48_r(&generators().congruential, &value);
  return value;
}
long lrand48() noexcept {
  long value = 0;
  lrand48_r(&generators().congruential, &value);
  return value;
}
void srand48(long seed) noexcept { srand48_r(seed, &generators().congruential); }
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace simulator

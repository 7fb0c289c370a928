#include "algorithms/matrices/blas.hpp"

#include <cblas.h>
#include <dlfcn.h>

#include <cstdlib>
#include <optional>
#include <string>

#include "platforms/base/errors.hpp"

namespace algorithms {
namespace {

// It starts no threads. Cores work on different blocks instead, so that rounding does not depend on how many there are.
decltype(&cblas_dgemm) loaded_dgemm() {
  constexpr const char* threads = "OPENBLAS_NUM_THREADS";
  const auto given = std::getenv(threads) ? std::optional<std::string>(std::getenv(threads)) : std::nullopt;
  setenv(threads, "1", 1);
  void* const library = dlopen("libopenblas.so.0", RTLD_LAZY);
  given ? setenv(threads, given->c_str(), 1) : unsetenv(threads);
  if (!library) throw platforms::RunFailure("cannot load OpenBLAS: {}", dlerror());
  return reinterpret_cast<decltype(&cblas_dgemm)>(dlsym(library, "cblas_dgemm"));
}

decltype(&cblas_dgemm) dgemm() {
  static const auto routine = loaded_dgemm();
  return routine;
}

}  // namespace

void load_blas() { dgemm(); }

void blas_multiply_add(Index rows, Index inner, Index cols, const double* a, const double* b, double* c) {
  const auto m = static_cast<int>(rows), k = static_cast<int>(inner), n = static_cast<int>(cols);
  dgemm()(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, a, k, b, n, 1, c, n);
}

}  // namespace algorithms

// Stands in front of the BLAS and of Fortran's matmul, to count them by formula.
#include <dlfcn.h>
#include <link.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "simulator/mpi/counting/by_formula.hpp"

namespace {

// Python loads its BLAS privately for one module, so the search may have to try every loaded library.
void* find_routine(const char* name, void* ours) {
  if (void* next = dlsym(RTLD_NEXT, name)) return next;
  link_map* loaded = nullptr;
  dlinfo(dlopen(nullptr, RTLD_LAZY), RTLD_DI_LINKMAP, static_cast<void*>(&loaded));
  for (; loaded; loaded = loaded->l_next) {
    void* library = dlopen(loaded->l_name, RTLD_LAZY | RTLD_NOLOAD);
    if (void* found = library ? dlsym(library, name) : nullptr; found && found != ours) return found;
    if (library) dlclose(library);
  }
  std::fprintf(stderr, "%s is in no shared library of the program; link it with one, such as -lopenblas\n", name);
  std::abort();
}

using counting::CountedRoutine;
using Wide = std::int64_t;
/// An argument that is only passed on: a pointer or an integer.
using Any = void*;

Wide size(Wide value) { return value; }
Wide size(const int* value) { return *value; }
bool is_left(const char* side) { return *side == 'L' || *side == 'l'; }
bool is_left(int side) { return side == 141; }  // CblasLeft

/// The start of gfortran's descriptor of an array.
struct FortranArray {
  struct Dimension {
    std::ptrdiff_t stride, lower, upper;
  };
  void* elements;
  std::size_t offset, element_size;
  int version;
  signed char rank, type;
  short attribute;
  std::ptrdiff_t span;
  std::array<Dimension, 2> dimensions;

  Wide extent(int at) const { return at < rank ? dimensions[at].upper - dimensions[at].lower + 1 : 1; }
};

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-reserved-identifier): the names and lists are the libraries'.
#define COUNT(Result, name, parameters, arguments, flops)                                          \
  extern "C" Result name parameters {                                                              \
    static auto* const real =                                                                      \
        reinterpret_cast<decltype(&name)>(find_routine(__func__, reinterpret_cast<void*>(&name))); \
    const CountedRoutine counted(flops);                                                           \
    return real arguments;                                                                         \
  }

// `name` makes a routine's name, `Size` and `Flag` are the interface's types, and `Scalar` is alpha's. The C interface
// has a layout before the other arguments. `each` is 4 for complex numbers.
#define COUNT_PRODUCTS(name, Size, Flag, Scalar, each, LAYOUT, layout)                                                \
  COUNT(void, name(gemm),                                                                                             \
        (LAYOUT() Flag ta, Flag tb, Size m, Size n, Size k, Scalar alpha, Any a, Size lda, Any b, Size ldb,           \
         Scalar beta, Any c, Size ldc),                                                                               \
        (layout() ta, tb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc), size(m) * size(n) * size(k) * 2 * each)      \
  COUNT(void, name(symm),                                                                                             \
        (LAYOUT() Flag side, Flag half, Size m, Size n, Scalar alpha, Any a, Size lda, Any b, Size ldb, Scalar beta,  \
         Any c, Size ldc),                                                                                            \
        (layout() side, half, m, n, alpha, a, lda, b, ldb, beta, c, ldc),                                             \
        size(m) * size(n) * size(is_left(side) ? m : n) * 2 * each)                                                   \
  COUNT(void, name(syrk),                                                                                             \
        (LAYOUT() Flag half, Flag ta, Size n, Size k, Scalar alpha, Any a, Size lda, Scalar beta, Any c, Size ldc),   \
        (layout() half, ta, n, k, alpha, a, lda, beta, c, ldc), size(n) * (size(n) + 1) * size(k) * each)             \
  COUNT_TRIANGULAR(name(trmm), Size, Flag, Scalar, each, LAYOUT, layout)                                              \
  COUNT_TRIANGULAR(name(trsm), Size, Flag, Scalar, each, LAYOUT, layout)                                              \
  COUNT(                                                                                                              \
      void, name(gemv),                                                                                               \
      (LAYOUT() Flag ta, Size m, Size n, Scalar alpha, Any a, Size lda, Any x, Size dx, Scalar beta, Any y, Size dy), \
      (layout() ta, m, n, alpha, a, lda, x, dx, beta, y, dy), size(m) * size(n) * 2 * each)                           \
  COUNT(void, name(axpy), (Size n, Scalar alpha, Any x, Size dx, Any y, Size dy), (n, alpha, x, dx, y, dy),           \
        size(n) * 2 * each)

#define COUNT_TRIANGULAR(name, Size, Flag, Scalar, each, LAYOUT, layout)                                          \
  COUNT(void, name,                                                                                               \
        (LAYOUT() Flag side, Flag half, Flag ta, Flag unit, Size m, Size n, Scalar alpha, Any a, Size lda, Any b, \
         Size ldb),                                                                                               \
        (layout() side, half, ta, unit, m, n, alpha, a, lda, b, ldb),                                             \
        size(m) * size(n) * size(is_left(side) ? m : n) * each)

#define COUNT_REAL(name, Real, Size, Flag, Scalar, LAYOUT, layout)                                                 \
  COUNT_PRODUCTS(name, Size, Flag, Scalar, 1, LAYOUT, layout)                                                      \
  COUNT(void, name(ger), (LAYOUT() Size m, Size n, Scalar alpha, Any x, Size dx, Any y, Size dy, Any a, Size lda), \
        (layout() m, n, alpha, x, dx, y, dy, a, lda), size(m) * size(n) * 2)                                       \
  COUNT(void, name(scal), (Size n, Scalar alpha, Any x, Size dx), (n, alpha, x, dx), size(n))                      \
  COUNT(Real, name(dot), (Size n, Any x, Size dx, Any y, Size dy), (n, x, dx, y, dy), size(n) * 2)                 \
  COUNT(Real, name(nrm2), (Size n, Any x, Size dx), (n, x, dx), size(n) * 2)                                       \
  COUNT(Real, name(asum), (Size n, Any x, Size dx), (n, x, dx), size(n))

#define NOTHING()
#define LAYOUT_PARAMETER() int order,
#define LAYOUT_ARGUMENT() order,

#define FORTRAN_S(routine) s##routine##_
#define FORTRAN_D(routine) d##routine##_
#define FORTRAN_C(routine) c##routine##_
#define FORTRAN_Z(routine) z##routine##_
COUNT_REAL(FORTRAN_S, float, const int*, const char*, Any, NOTHING, NOTHING)
COUNT_REAL(FORTRAN_D, double, const int*, const char*, Any, NOTHING, NOTHING)
COUNT_PRODUCTS(FORTRAN_C, const int*, const char*, Any, 4, NOTHING, NOTHING)
COUNT_PRODUCTS(FORTRAN_Z, const int*, const char*, Any, 4, NOTHING, NOTHING)

#define CBLAS_S(routine) cblas_s##routine
#define CBLAS_D(routine) cblas_d##routine
#define CBLAS_C(routine) cblas_c##routine
#define CBLAS_Z(routine) cblas_z##routine
COUNT_REAL(CBLAS_S, float, int, int, float, LAYOUT_PARAMETER, LAYOUT_ARGUMENT)
COUNT_REAL(CBLAS_D, double, int, int, double, LAYOUT_PARAMETER, LAYOUT_ARGUMENT)
COUNT_PRODUCTS(CBLAS_C, int, int, Any, 4, LAYOUT_PARAMETER, LAYOUT_ARGUMENT)
COUNT_PRODUCTS(CBLAS_Z, int, int, Any, 4, LAYOUT_PARAMETER, LAYOUT_ARGUMENT)

// The numpy that pip installs has a BLAS of its own, with 64-bit sizes.
#define NUMPY_1_S(routine) cblas_s##routine##64_
#define NUMPY_1_D(routine) cblas_d##routine##64_
#define NUMPY_2_S(routine) scipy_cblas_s##routine##64_
#define NUMPY_2_D(routine) scipy_cblas_d##routine##64_
COUNT_REAL(NUMPY_1_S, float, Wide, int, float, LAYOUT_PARAMETER, LAYOUT_ARGUMENT)
COUNT_REAL(NUMPY_1_D, double, Wide, int, double, LAYOUT_PARAMETER, LAYOUT_ARGUMENT)
COUNT_REAL(NUMPY_2_S, float, Wide, int, float, LAYOUT_PARAMETER, LAYOUT_ARGUMENT)
COUNT_REAL(NUMPY_2_D, double, Wide, int, double, LAYOUT_PARAMETER, LAYOUT_ARGUMENT)

#define COUNT_MATMUL(kind, each)                                                                    \
  COUNT(void, _gfortran_matmul_##kind,                                                              \
        (Any c, const FortranArray* a, const FortranArray* b, int tries_blas, int limit, Any gemm), \
        (c, a, b, tries_blas, limit, gemm), a->extent(0) * a->extent(1) * b->extent(1) * 2 * each)
COUNT_MATMUL(i4, 1)
COUNT_MATMUL(i8, 1)
COUNT_MATMUL(r4, 1)
COUNT_MATMUL(r8, 1)
COUNT_MATMUL(c4, 4)
COUNT_MATMUL(c8, 4)
// NOLINTEND(bugprone-macro-parentheses,bugprone-reserved-identifier)

// Counts the arithmetic of numpy's ufuncs. Each keeps a table of inner loops, which are told how many elements they
// get.
#include <cstddef>
#include <span>

#include "simulator/mpi/counting/by_formula.hpp"

namespace {

using InnerLoop = void (*)(char** arrays, const std::ptrdiff_t* sizes, const std::ptrdiff_t* strides, void* data);

/// The start of PyUFuncObject after Python's own header, which numpy 1 and 2 both keep.
struct Ufunc {
  int inputs, outputs, operands, identity;
  InnerLoop* loops;
  void** data;
  int loop_count;
};

struct CountedLoop {
  InnerLoop loop;
  void* data;
  int flops, axes;
};

void run_counted(char** arrays, const std::ptrdiff_t* sizes, const std::ptrdiff_t* strides, void* data) {
  const CountedLoop& own = *static_cast<CountedLoop*>(data);
  std::int64_t elements = 1;
  for (const std::ptrdiff_t size : std::span(sizes, own.axes)) elements *= size;
  // Arithmetic on a scalar, as in sqrt(p), is usually on a size, so it is not counted.
  const counting::CountedRoutine counted(elements > 1 ? elements * own.flops : 0);
  own.loop(arrays, sizes, strides, own.data);
}

}  // namespace

/// `flops` gives each inner loop's flops for one element, and `axes` is the number of sizes that a loop is given.
extern "C" void meshmul_count_ufunc(Ufunc* ufunc, const int* flops, int axes) {
  // Several ufuncs may share a table, so each gets new ones, which last as long as the process.
  auto* const loops = new InnerLoop[ufunc->loop_count];
  auto* const data = new void*[ufunc->loop_count];
  for (int at = 0; at < ufunc->loop_count; ++at) {
    loops[at] = ufunc->loops[at] ? run_counted : nullptr;
    data[at] = new CountedLoop{ufunc->loops[at], ufunc->data ? ufunc->data[at] : nullptr, flops[at], axes};
  }
  ufunc->loops = loops;
  ufunc->data = data;
}

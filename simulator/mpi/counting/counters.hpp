#pragma once

#include <cstdint>

// The counters in libmeshmul-counting.so. A program adds to them, and its MPI calls take from them.
namespace counting {

/// `place` stays valid until the process ends.
using VisitWork = void (*)(const char* place, double operations, void* context);

}  // namespace counting

extern "C" {

extern std::uint64_t meshmul_counted_flops;

/// Visits each place that has done uncounted work since the last time.
void meshmul_take_uncounted(counting::VisitWork visit, void* context);
}

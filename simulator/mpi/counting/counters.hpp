#pragma once

#include <cstdint>

// The counters in libmeshmul-counting.so. A program adds to them, and its MPI calls take from them.
namespace counting {

/// Uncounted work is measured in steps. One round of a loop that only fills, copies or waits is one step.
constexpr int steps_in_an_operation = 100;

/// The operations charged to a routine whose work is unknown.
constexpr double unknown_operations = 1e18;

/// `place` stays valid until the process ends.
using VisitWork = void (*)(const char* place, double operations, void* context);

/// Is told as the program enters and leaves its scopes: the loops and calls that count flops.
struct ScopeWatcher {
  /// `leave` gets what this returns.
  std::uint64_t (*enter)(bool is_loop, const void* return_address);
  void (*leave)(std::uint64_t outer_scope);
};

}  // namespace counting

extern "C" {

extern std::uint64_t meshmul_counted_flops;

/// `slot` starts as null, and caches the place's counter. `steps` may be negative, since counted flops cancel the
/// tests that guard them.
void meshmul_note_steps(double** slot, const char* place, std::int64_t steps);
/// Notes a call of a routine in another file. `counted_mark` is null unless that file counts its own work.
void meshmul_note_call(double** slot, const char* place, const void* counted_mark);
void meshmul_note_operations(const char* place, double operations);

/// Null unless a run is traced.
extern const counting::ScopeWatcher* meshmul_scope_watcher;
std::uint64_t meshmul_note_entry(std::uint64_t is_loop);
void meshmul_note_exit(std::uint64_t outer_scope);

/// Visits each place that has done uncounted work since the last time.
void meshmul_take_uncounted(counting::VisitWork visit, void* context);
}

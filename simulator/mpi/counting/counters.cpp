#include "simulator/mpi/counting/counters.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <string>
#include <utility>

namespace counting {
namespace {

struct Places {
  std::mutex mutex;
  std::map<std::string, double> steps;
};

// Never destroyed, since a program may work in its own destructors.
Places& places() {
  static auto* const all = new Places;
  return *all;
}

std::atomic<bool> has_new_steps = false;

void add_steps(double*& slot, const char* place, double steps) {
  if (!slot) {
    const std::scoped_lock lock(places().mutex);
    slot = &places().steps[place];
  }
  *slot += steps;
  has_new_steps.store(true, std::memory_order_relaxed);
}

}  // namespace
}  // namespace counting

using namespace counting;

extern "C" {

std::uint64_t meshmul_counted_flops = 0;
/// A caller that cannot see a function says here which of the arguments are elements of arrays.
std::uint64_t meshmul_called_function = 0, meshmul_given_elements = 0;

void meshmul_note_steps(double** slot, const char* place, std::int64_t steps) {
  if (steps != 0) add_steps(*slot, place, static_cast<double>(steps));
}

void meshmul_note_call(double** slot, const char* place, const void* counted_mark) {
  if (!counted_mark) add_steps(*slot, place, unknown_operations * steps_in_an_operation);
}

void meshmul_note_operations(const char* place, double operations) {
  double* slot = nullptr;
  add_steps(slot, place, operations * steps_in_an_operation);
}

const ScopeWatcher* meshmul_scope_watcher = nullptr;

std::uint64_t meshmul_note_entry(std::uint64_t is_loop) {
  return meshmul_scope_watcher ? meshmul_scope_watcher->enter(is_loop != 0, __builtin_return_address(0)) : 0;
}

void meshmul_note_exit(std::uint64_t outer_scope) {
  if (meshmul_scope_watcher) meshmul_scope_watcher->leave(outer_scope);
}

void meshmul_take_uncounted(VisitWork visit, void* context) {
  if (!has_new_steps.load(std::memory_order_relaxed)) return;
  has_new_steps = false;
  const std::scoped_lock lock(places().mutex);
  for (auto& [place, steps] : places().steps) steps = std::max(steps, 0.0);
  // Small amounts are added to the busiest place, so that the log does not get an entry for every line that ran.
  constexpr double little = 1000 * steps_in_an_operation;
  double& busiest =
      std::ranges::max_element(places().steps, {}, [](const auto& place) { return place.second; })->second;
  for (auto& [place, steps] : places().steps)
    if (steps < little && &steps != &busiest) busiest += std::exchange(steps, 0);
  for (auto& [place, steps] : places().steps)
    if (steps > 0)
      visit(place.c_str(), std::min(std::exchange(steps, 0) / steps_in_an_operation, unknown_operations), context);
}
}

#include "simulator/mpi/library/dummy_memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>
#include <span>

namespace simulator::mpi {
namespace {

/// Each is at least twice as large as the one before.
std::array<std::span<std::byte>, 64> dummy_regions;
std::atomic<std::size_t> dummy_region_count = 0;

}  // namespace

void* dummy_memory(std::size_t bytes) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  const std::span<std::byte> last = dummy_region_count > 0 ? dummy_regions[dummy_region_count - 1] : dummy_regions[0];
  if (bytes < last.size()) return last.data();
  constexpr std::size_t least_bytes = 1 << 20;
  const std::size_t size = std::max({bytes, bytes + 1, 2 * last.size(), least_bytes});
  void* const start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) return nullptr;
  dummy_regions[dummy_region_count] = {static_cast<std::byte*>(start), size};
  ++dummy_region_count;
  return start;
}

bool is_dummy_memory(std::uintptr_t address) {
  return std::ranges::any_of(std::span(dummy_regions).first(dummy_region_count), [&](std::span<std::byte> region) {
    return address - reinterpret_cast<std::uintptr_t>(region.data()) < region.size();
  });
}

}  // namespace simulator::mpi

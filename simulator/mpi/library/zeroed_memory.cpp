#include "simulator/mpi/library/zeroed_memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>

namespace simulator::mpi {

// mimalloc's calloc writes every byte. Whole pages go back to the kernel instead, which zeroes them on first use.
void* allocate_zeroed(std::size_t size) {
  constexpr std::size_t most_written_bytes = 1 << 18;
  if (size <= most_written_bytes) return std::calloc(size, 1);
  auto* const memory = static_cast<std::byte*>(std::malloc(size));
  if (!memory) return nullptr;
  const std::size_t page = getpagesize(), head = -reinterpret_cast<std::uintptr_t>(memory) % page;
  const std::size_t whole = (size - head) / page * page;
  if (madvise(memory + head, whole, MADV_DONTNEED) != 0) return std::memset(memory, 0, size);
  std::memset(memory + head + whole, 0, size - head - whole);
  return std::memset(memory, 0, head);
}

}  // namespace simulator::mpi

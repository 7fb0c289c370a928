#include "simulator/simgrid/large_stacks.hpp"

#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "platforms/base/errors.hpp"
#include "platforms/base/quantity.hpp"

namespace simulator {

// A user's program is compiled to touch its stack every 64 KiB, so that no large array passes over the guard.
LargeStacks::LargeStacks(int count, std::size_t bytes)
    : bytes_(bytes), guard_bytes_(std::max<std::size_t>(bytes / 64, getpagesize())) {
  const std::size_t all = count * (bytes + guard_bytes_), for_the_rest = (100 << 20) + count * (100UL << 10);
  void* const start =
      mmap(nullptr, all + for_the_rest, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED)
    throw platforms::InputError(
        "the stacks of {} ranks need about {} of address space, more than `ulimit -v` leaves; raise it, or lower p",
        platforms::format_count(count), platforms::format_bytes(static_cast<double>(all + for_the_rest)));
  start_ = static_cast<std::byte*>(start);
  munmap(start_ + all, for_the_rest);
  madvise(start, all, MADV_NOHUGEPAGE);
  // Linux has guards that take no mapping from 6.13 on. Before that there are mappings for only so many.
  constexpr int install_guard = 102, most_mapped_guards = 16384;
  for (int index = 0; index < count; ++index) {
    std::byte* const guard = (*this)[index].data() - guard_bytes_;
    if (madvise(guard, guard_bytes_, install_guard) != 0 && index < most_mapped_guards)
      mprotect(guard, guard_bytes_, PROT_NONE);
  }
}

std::span<std::byte> LargeStacks::operator[](int index) const {
  return {start_ + index * (bytes_ + guard_bytes_) + guard_bytes_, bytes_};
}

void LargeStacks::move_to(std::span<std::byte> stack, const std::function<void()>& work) {
  static ucontext_t context;
  static const std::function<void()>* next = nullptr;
  next = &work;
  getcontext(&context);
  context.uc_stack = {stack.data(), 0, stack.size()};
  makecontext(
      &context, [] { (*next)(); }, 0);
  setcontext(&context);
  std::abort();
}

}  // namespace simulator

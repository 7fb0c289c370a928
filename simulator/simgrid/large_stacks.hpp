#pragma once

#include <cstddef>
#include <functional>
#include <span>

namespace simulator {

/// Stacks that take memory only as far as they are used. SimGrid's own cost two of a process's 65,530 mappings each,
/// or else are filled with zeros. They are never freed.
class LargeStacks {
 public:
  /// Throws an InputError if there is no address space for them.
  LargeStacks(int count, std::size_t bytes);

  std::span<std::byte> operator[](int index) const;

  /// Leaves the present stack for good. `work` must not return.
  [[noreturn]] static void move_to(std::span<std::byte> stack, const std::function<void()>& work);

 private:
  std::size_t bytes_, guard_bytes_;
  std::byte* start_;
};

}  // namespace simulator

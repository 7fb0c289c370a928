#pragma once

#include <cstddef>

// Their header comes with the sanitizers' runtime, which the linter's version of Clang need not have.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" void __sanitizer_start_switch_fiber(void** fake_stack, const void* bottom, std::size_t size);
extern "C" void __sanitizer_finish_switch_fiber(void* fake_stack, const void** old_bottom, std::size_t* old_size);
// NOLINTEND(bugprone-reserved-identifier)

namespace simulator {

struct StackBounds {
  const void* bottom = nullptr;
  std::size_t size = 0;
};

/// Tells AddressSanitizer which stack is in use, and gives the last. SimGrid switches stacks without a word, and the
/// frames that an exception leaves would then stay poisoned.
inline StackBounds announce_stack([[maybe_unused]] StackBounds stack) {
  StackBounds last;
#ifdef MESHMUL_SANITIZE
  void* fake_stack = nullptr;
  __sanitizer_start_switch_fiber(&fake_stack, stack.bottom, stack.size);
  __sanitizer_finish_switch_fiber(fake_stack, &last.bottom, &last.size);
#endif
  return last;
}

}  // namespace simulator

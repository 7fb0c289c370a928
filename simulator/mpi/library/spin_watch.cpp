#include "simulator/mpi/library/spin_watch.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <cstring>

namespace simulator::mpi {

SpinWatch::Sample SpinWatch::sample_of([[maybe_unused]] const ucontext_t& context) {
  Sample sample;
#ifdef __x86_64__
  const mcontext_t& machine = context.uc_mcontext;
  sample.instruction = machine.gregs[REG_RIP];
  std::copy_n(machine.gregs, sample.integers.size(), sample.integers.begin());
  // The registers of the x87 come first, and those of SSE follow them.
  std::memcpy(sample.floats.data(), reinterpret_cast<const char*>(machine.fpregs) + offsetof(_libc_fpstate, _st),
              sizeof sample.floats);
#endif
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  sample.page_faults = usage.ru_minflt + usage.ru_majflt;
  return sample;
}

bool SpinWatch::Sample::only_counts_on_from(const Sample& earlier) const {
  const auto has_not_fallen = [](std::uint32_t now, std::uint32_t before) {
    return static_cast<int>(now - before) >= 0;
  };
  return floats == earlier.floats && page_faults == earlier.page_faults &&
         std::ranges::equal(integers, earlier.integers, has_not_fallen);
}

bool SpinWatch::is_spinning(const ucontext_t& context) {
  constexpr int enough_alike = 400, most_elsewhere = 50;
  const Sample now = sample_of(context);
  const bool is_at_same_place = now.instruction != 0 && now.instruction == last_.instruction;
  if (!is_at_same_place && ++elsewhere_ < most_elsewhere) return false;
  alike_ = is_at_same_place && now.only_counts_on_from(last_) ? alike_ + 1 : 0;
  elsewhere_ = 0;
  last_ = now;
  return alike_ >= enough_alike;
}

}  // namespace simulator::mpi

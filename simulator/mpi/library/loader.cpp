#include "simulator/mpi/library/loader.hpp"

#include <unistd.h>

#include <algorithm>

#include "simulator/core/prefetch.hpp"

namespace simulator::mpi {
namespace {

template <class Item>
std::span<const Item> items_in(std::uintptr_t start, ElfImage::Range range) {
  return {reinterpret_cast<const Item*>(start + range.first), range.size / sizeof(Item)};  // NOLINT(*-int-to-ptr)
}

}  // namespace

LoadedProgram::LoadedProgram(const ProgramCopies& copies, int rank)
    : copies_(copies),
      start_(copies.start_of(rank)),
      counted_flops_(static_cast<std::uint64_t*>(copies.find("meshmul_counted_flops", rank))),
      take_uncounted_(reinterpret_cast<decltype(take_uncounted_)>(copies.find("meshmul_take_uncounted", rank))),
      omp_get_level_(reinterpret_cast<decltype(omp_get_level_)>(copies.find("omp_get_level", rank))),
      main_(reinterpret_cast<decltype(main_)>(copies.find("main", rank))) {}

void LoadedProgram::construct(int count, char** arguments) const {
  for (const auto constructor : items_in<void (*)(int, char**, char**)>(start_, copies_.elf.constructors))
    constructor(count, arguments, environ);
}

int LoadedProgram::run_main(int count, char** arguments) const { return main_(count, arguments, environ); }

void LoadedProgram::run_all(Destructors& destructors) {
  while (!destructors.empty()) {
    const auto [destructor, object] = destructors.back();
    destructors.pop_back();
    destructor(object);
  }
}

// One of the finalizers asks for `run_destructors`, but only once for each copy.
void LoadedProgram::destroy() {
  counted_flops_ = nullptr;  // destructors may call MPI, and are not timed
  run_all(thread_destructors_);
  const auto finalizers = items_in<void (*)()>(start_, copies_.elf.finalizers);
  std::for_each(finalizers.rbegin(), finalizers.rend(), [](auto finalizer) { finalizer(); });
  run_destructors();
}

void LoadedProgram::warm_up(std::uintptr_t offset) const {
  if (!copies_.elf.may_have_variables) return;
  constexpr std::size_t most_bytes = 320, before_the_call = 64;
  for (const auto [first, size] : {copies_.elf.call_stubs, copies_.elf.call_targets})
    prefetch(items_in<std::byte>(start_, {first, std::min(size, most_bytes)}));
  prefetch(items_in<std::byte>(start_, {offset - before_the_call, most_bytes}));
}

}  // namespace simulator::mpi

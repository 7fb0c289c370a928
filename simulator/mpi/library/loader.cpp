#include "simulator/mpi/library/loader.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <fstream>
#include <utility>

#include "simulator/mpi/programs/elf_image.hpp"
#include "simulator/mpi/programs/hosted_program.hpp"

namespace simulator::mpi {
namespace {

/// One of them calls the destructors of its statics, and what it gave to atexit.
std::span<void (*const)()> finalizers_of(const link_map& map) {
  std::uintptr_t first = 0, bytes = 0;
  for (const ElfW(Dyn)* entry = map.l_ld; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == DT_FINI_ARRAY) first = map.l_addr + entry->d_un.d_ptr;
    if (entry->d_tag == DT_FINI_ARRAYSZ) bytes = entry->d_un.d_val;
  }
  return {reinterpret_cast<void (**)()>(first), bytes / sizeof(void (*)())};  // NOLINT(performance-no-int-to-ptr)
}

// AddressSanitizer's dlopen refuses deep binding, lest a library bypass its allocator. Our malloc leads there.
void* open_library(const char* path, int flags) {
  static const auto of_c_library = reinterpret_cast<decltype(&dlopen)>(dlsym(RTLD_NEXT, "dlopen"));
  return of_c_library(path, flags);
}

}  // namespace

// Debugging information may be most of the file, and every rank would hold a copy.
std::string image_for_ranks(std::string_view image) {
  const ElfImage elf(image);
  std::string changed(image);
  // g++ marks the statics of inline functions and templates as unique, and the loader then makes one for the process.
  for (const std::size_t symbol : elf.unique_symbols) {
    char& info = changed.at(symbol + offsetof(GElf_Sym, st_info));
    info = GELF_ST_INFO(STB_WEAK, GELF_ST_TYPE(info));
  }
  return changed.substr(0, elf.size_in_file);
}

std::string LoadedProgram::load(const std::string& image, int rank) {
  const int file = memfd_create("program", MFD_CLOEXEC);
  // The loader takes equal paths for one library, so the rank's bits are spelt out in the path.
  std::string path = "/proc/self/fd/";
  for (int bit = 1; bit < most_program_ranks; bit *= 2) path += rank & bit ? "./" : "//";
  path += std::to_string(file);
  std::ofstream(path, std::ios::binary) << image;
  // Deep binding gives it our MPI, clocks and generators, and its own globals even if the C library has their names.
  void* const library = open_library(path.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
  close(file);
  main = reinterpret_cast<decltype(main)>(library ? dlsym(library, "main") : nullptr);
  if (!main) {
    const std::string_view reason = dlerror();
    return std::string(reason.starts_with("/proc/") ? reason.substr(reason.find(' ') + 1) : reason);
  }
  link_map* map = nullptr;
  dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&map));
  start_ = map->l_addr;
  size_ = reinterpret_cast<std::uintptr_t>(map->l_ld) - start_;  // the code lies before the dynamic section
  whole_size_ = ElfImage(image).size_in_memory;
  finalizers_ = finalizers_of(*map);
  counted_flops_ = static_cast<std::uint64_t*>(dlsym(library, "meshmul_counted_flops"));
  take_uncounted_ = reinterpret_cast<decltype(take_uncounted_)>(dlsym(library, "meshmul_take_uncounted"));
  omp_get_level_ = reinterpret_cast<int (*)()>(dlsym(library, "omp_get_level"));
  take_counted_flops();
  return {};
}

// dlclose would not do: it leaves a library as it is while any thread has a variable of it to destroy.
void LoadedProgram::destroy() {
  counted_flops_ = nullptr;  // destructors may call MPI, and are not timed
  while (!thread_destructors_.empty()) {
    const auto [destructor, object] = thread_destructors_.back();
    thread_destructors_.pop_back();
    destructor(object);
  }
  const auto finalizers = std::exchange(finalizers_, {});
  std::for_each(finalizers.rbegin(), finalizers.rend(), [](auto finalizer) { finalizer(); });
}

std::uintptr_t LoadedProgram::offset_of(const void* address) const {
  const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(address) - start_;
  return offset < size_ ? offset : 0;
}

std::uint64_t LoadedProgram::take_counted_flops() const {
  return counted_flops_ ? std::exchange(*counted_flops_, 0) : 0;
}

}  // namespace simulator::mpi

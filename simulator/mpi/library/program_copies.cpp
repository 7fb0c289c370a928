#include "simulator/mpi/library/program_copies.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <fstream>

#include "platforms/base/errors.hpp"
#include "simulator/mpi/programs/hosted_program.hpp"

/// GCC's runtime. It takes a list of .eh_frame sections that ends with null.
extern "C" void __register_frame_table(void* tables);  // NOLINT(bugprone-reserved-identifier)

// NOLINTBEGIN(performance-no-int-to-ptr)
namespace simulator::mpi {
namespace {

// AddressSanitizer's dlopen refuses deep binding, lest a library bypass its allocator. Our malloc leads there.
void* open_library(const char* path, int flags) {
  static const auto of_c_library = reinterpret_cast<decltype(&dlopen)>(dlsym(RTLD_NEXT, "dlopen"));
  return of_c_library(path, flags);
}

// Debugging information may be most of the file, and is left out.
std::string image_to_load(std::string_view image, const ElfImage& elf) {
  std::string changed(image.substr(0, elf.size_in_file));
  // g++ marks the statics of inline functions and templates as unique, and the loader then makes one for the process.
  for (const std::size_t symbol : elf.unique_symbols) {
    char& info = changed.at(symbol + offsetof(GElf_Sym, st_info));
    info = GELF_ST_INFO(STB_WEAK, GELF_ST_TYPE(info));
  }
  // Each rank runs its own constructors.
  if (elf.constructors.size > 0)
    changed.replace(elf.size_of_constructors_at, sizeof(Elf64_Xword), sizeof(Elf64_Xword), '\0');
  return changed;
}

std::uintptr_t word_at(std::uintptr_t address) {
  std::uintptr_t word = 0;
  std::memcpy(&word, reinterpret_cast<const void*>(address), sizeof word);
  return word;
}

/// Where the program points to itself: there two fresh copies differ by just the distance between them.
std::vector<std::size_t> own_pointers(const ElfImage& elf, std::uintptr_t one, std::uintptr_t other) {
  std::vector<std::size_t> offsets;
  for (const auto [first, size] : elf.segments)
    for (std::size_t at = first; at + sizeof one <= first + size; ++at)
      if (word_at(other + at) - word_at(one + at) == other - one) offsets.push_back(at);
  return offsets;
}

}  // namespace

// Only the system's loader can give a copy thread-local variables.
ProgramCopies::ProgramCopies(std::string_view image, int ranks) : elf(image) {
  constexpr int most_loaded = 64;
  if (elf.has_thread_locals && ranks > most_ranks_with_thread_locals)
    throw platforms::RunFailure("with thread-local variables it runs on at most {} ranks; make them plain variables",
                                most_ranks_with_thread_locals);
  const std::string changed = image_to_load(image, elf);
  while (std::ssize(loaded_) < (elf.has_thread_locals ? ranks : std::min(ranks, most_loaded))) load(changed);
  if (std::ssize(loaded_) == ranks) return;
  clones_ = loaded_.back();
  if (elf.may_have_variables) clone(ranks - loaded_.size());
}

void ProgramCopies::load(const std::string& image) {
  const int file = memfd_create("program", MFD_CLOEXEC);
  // The loader takes equal paths for one library, so the copy's number is spelt out in the path.
  std::string path = "/proc/self/fd/";
  for (int bit = 1; bit < most_ranks_with_thread_locals; bit *= 2) path += loaded_.size() & bit ? "./" : "//";
  path += std::to_string(file);
  std::ofstream(path, std::ios::binary) << image;
  // Deep binding gives it our MPI, clocks and generators, and its own globals even if the C library has their names.
  void* const library = open_library(path.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
  close(file);
  if (!library || !dlsym(library, "main")) {
    const std::string_view reason = dlerror();
    throw platforms::RunFailure("{}", reason.starts_with("/proc/") ? reason.substr(reason.find(' ') + 1) : reason);
  }
  if (!first_library_) first_library_ = library;
  link_map* map = nullptr;
  dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&map));
  loaded_.push_back(map->l_addr);
}

void ProgramCopies::clone(std::size_t count) {
  const std::size_t alignment = std::max<std::size_t>(elf.alignment, getpagesize());
  stride_ = (elf.size_in_memory + alignment - 1) / alignment * alignment;
  void* const room = mmap(nullptr, count * stride_ + alignment, PROT_READ | PROT_WRITE | PROT_EXEC,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (room == MAP_FAILED) throw platforms::RunFailure("there is no room for a copy for each rank: {}", strerror(errno));
  // Large pages are quicker, but would give memory to arrays that a rank never touches.
  madvise(room, count * stride_, stride_ <= elf.size_in_file + 2 * alignment ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
  clones_ = (reinterpret_cast<std::uintptr_t>(room) + alignment - 1) / alignment * alignment;

  const std::uintptr_t original = loaded_[0];
  const std::vector<std::size_t> pointers = own_pointers(elf, original, loaded_[1]);
  for (std::uintptr_t start = clones_; start < clones_ + count * stride_; start += stride_) {
    char* const bytes = reinterpret_cast<char*>(start);
    for (const auto [first, size] : elf.segments)
      std::memcpy(bytes + first, reinterpret_cast<const void*>(original + first), size);
    for (const std::size_t at : pointers) {
      const std::uintptr_t moved = word_at(original + at) - original + start;
      std::memcpy(bytes + at, &moved, sizeof moved);
    }
    __builtin___clear_cache(bytes, bytes + elf.code_end);
    if (elf.unwind_table != 0) unwind_tables_.push_back(bytes + elf.unwind_table);
  }
  unwind_tables_.push_back(nullptr);
  if (elf.unwind_table != 0) __register_frame_table(static_cast<void*>(unwind_tables_.data()));
}

void* ProgramCopies::find(const char* symbol, int rank) const {
  void* const found = dlsym(first_library_, symbol);
  const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(found) - loaded_[0];
  return offset < elf.size_in_memory ? reinterpret_cast<void*>(start_of(rank) + offset) : found;
}

}  // namespace simulator::mpi
// NOLINTEND(performance-no-int-to-ptr)

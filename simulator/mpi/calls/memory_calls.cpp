// The program's allocations, and what the compiler's plugin says of its variables.
#include <malloc.h>

#include <cstring>

#include "simulator/mpi/calls/entry.hpp"
#include "simulator/mpi/calls/host_function.hpp"
#include "simulator/mpi/library/dummy_memory.hpp"
#include "simulator/mpi/library/zeroed_memory.hpp"

namespace simulator::mpi {
namespace {

// Programs get away with writing a little past an array, and with reading a small one that they never set. Here that
// would touch another rank's memory, so there is some slack, and small arrays start as zeros.
constexpr std::size_t allocation_slack = 16, most_zeroed_bytes = 1 << 17;

std::size_t with_slack(std::size_t size) { return std::max(size, size + allocation_slack); }

/// So large that it cannot be allocated, if the product overflows.
std::size_t bytes_for(std::size_t count, std::size_t size) {
  std::size_t total = 0;
  return __builtin_mul_overflow(count, size, &total) ? PTRDIFF_MAX : total;
}

void* allocate(std::size_t size) {
  return note_allocation(
      size <= most_zeroed_bytes ? OF_THE_HOST(calloc)(with_slack(size), 1) : OF_THE_HOST(malloc)(with_slack(size)),
      size);
}

void* allocate_zeros(std::size_t size) { return note_allocation(allocate_zeroed(with_slack(size)), size); }

void* allocate_aligned(std::size_t alignment, std::size_t size) {
  return note_allocation(OF_THE_HOST(memalign)(alignment, size), size);
}

void* reallocate(void* memory, std::size_t size, const void* caller) {
  if (is_dummy_memory(address_of(memory))) return dummy_memory(size);
  if (note_release(memory, "realloc", caller))
    return note_allocation(OF_THE_HOST(realloc)(memory, with_slack(size)), size);
  void* const copy = allocate(size);
  return copy ? std::memcpy(copy, memory, std::min(size, OF_THE_HOST(malloc_usable_size)(memory))) : nullptr;
}

void release(void* memory, std::string_view call, const void* caller) {
  if (!is_dummy_memory(address_of(memory)) && note_release(memory, call, caller)) OF_THE_HOST(free)(memory);
}

void* host_new(std::size_t size) {
  static const auto own = reinterpret_cast<decltype(&host_new)>(dlsym(RTLD_DEFAULT, "_Znwm"));
  return own(with_slack(size));
}

void host_delete(void* memory) {
  static const auto own = reinterpret_cast<decltype(&host_delete)>(dlsym(RTLD_DEFAULT, "_ZdlPv"));
  own(memory);
}

Allocation variable_at(const void* start, MPI_Aint size, const char* name) {
  return start ? Allocation{address_of(start), address_of(start) + size, name} : Allocation{.name = name};
}

bool takes_notes() { return checks_buffers() && world().is_main_thread(); }

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, bugprone-reserved-identifier)
ENTRY(MPI_Alloc_mem, (MPI_Aint size, MPI_Info, void* pointer), {
  if (size < 0) fail(MPI_ERR_ARG, "the size is {}, and must not be negative", size);
  void*& memory = at(static_cast<void**>(pointer));
  memory = allocate(size);
  if (!memory) fail(MPI_ERR_NO_MEM, "there is no memory for {} bytes", size);
});
PLAIN_ENTRY(int, MPI_Free_mem, (void* memory), return release(memory, "MPI_Free_mem", CALLER), MPI_SUCCESS);

extern "C" {

// The program's own lookup would find the C library's allocator, which may not be the one that this process uses.
void* malloc(std::size_t size) noexcept { return allocate(size); }
void* calloc(std::size_t count, std::size_t size) noexcept { return allocate_zeros(bytes_for(count, size)); }
void* realloc(void* memory, std::size_t size) noexcept { return reallocate(memory, size, CALLER); }
void* reallocarray(void* memory, std::size_t count, std::size_t size) noexcept {
  return reallocate(memory, bytes_for(count, size), CALLER);
}
void free(void* memory) noexcept { release(memory, "free", CALLER); }
void* memalign(std::size_t alignment, std::size_t size) noexcept { return allocate_aligned(alignment, size); }
void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept { return allocate_aligned(alignment, size); }
void* valloc(std::size_t size) noexcept { return allocate_aligned(getpagesize(), size); }
int posix_memalign(void** memory, std::size_t alignment, std::size_t size) noexcept {
  const int problem = OF_THE_HOST(posix_memalign)(memory, alignment, size);
  if (problem == 0) note_allocation(*memory, size);
  return problem;
}
std::size_t malloc_usable_size(void* memory) noexcept { return OF_THE_HOST(malloc_usable_size)(memory); }

// The C library may move the line unseen.
ssize_t __getdelim(char** line, std::size_t* room, int separator, std::FILE* file) {
  if (line) world().heap.take(address_of(*line));
  return OF_THE_HOST(getdelim)(line, room, separator, file);
}
[[gnu::alias("__getdelim")]] ssize_t getdelim(char** line, std::size_t* room, int separator, std::FILE* file);
ssize_t read_line(char** line, std::size_t* room, std::FILE* file) asm("getline");
ssize_t read_line(char** line, std::size_t* room, std::FILE* file) { return __getdelim(line, room, '\n', file); }

// C++'s new and delete, for objects and for arrays.
void* new_object(std::size_t size) asm("_Znwm");
void* new_object(std::size_t size) { return note_allocation(host_new(size), size, true); }
void* new_array(std::size_t size) asm("_Znam");
void* new_array(std::size_t size) { return note_allocation(host_new(size), size); }
void delete_object(void* memory) asm("_ZdlPv");
void delete_object(void* memory) {
  if (note_release(memory, "delete", CALLER)) host_delete(memory);
}
[[gnu::alias("_ZdlPv")]] void delete_sized_object(void* memory) asm("_ZdlPvm");
[[gnu::alias("_ZdlPv")]] void delete_array(void* memory) asm("_ZdaPv");
[[gnu::alias("_ZdlPv")]] void delete_sized_array(void* memory) asm("_ZdaPvm");

// smpicc gives the same calls these names.
void* smpi_shared_malloc_intercept(std::size_t size, const char*, int) { return allocate(size); }
void* smpi_shared_malloc(std::size_t size, const char*, int) { return allocate(size); }
void* smpi_shared_malloc_partial(std::size_t size, const std::size_t*, int) { return allocate(size); }
void* smpi_shared_calloc_intercept(std::size_t count, std::size_t size, const char*, int) {
  return allocate_zeros(bytes_for(count, size));
}
void* smpi_shared_realloc_intercept(void* memory, std::size_t size, const char*, int) {
  return reallocate(memory, size, CALLER);
}
void smpi_shared_free(void* memory) { release(memory, "free", CALLER); }

void* meshmul_dummy_memory(std::size_t bytes) {
  if (void* const memory = dummy_memory(bytes)) return memory;
  const CallGuard guard("meshmul_dummy_buffer", CALLER);
  world().stop(ProgramLog::Ending::error, fmt::format("there is no address space for {} bytes", bytes));
}

// `start` is null if the plugin does not know the variable.
void meshmul_note_buffer(const void* start, MPI_Aint size, const char* name, const void* buffer, const char* layout) {
  if (!takes_notes() || is_dummy_memory(address_of(buffer))) return;
  Allocation& note = self().variables.buffers.emplace_back(variable_at(start, size, name));
  note.pointer = address_of(buffer);
  note.layout = layout;
}
void meshmul_note_variable(const void* start, MPI_Aint size, const char* name) {
  if (takes_notes()) self().variables.passed.push_back(variable_at(start, size, name));
}
// An exception may have skipped the returns of those noted later.
void meshmul_note_return(const void* start) {
  if (!takes_notes()) return;
  std::vector<Allocation>& passed = self().variables.passed;
  const auto last = std::ranges::find(passed.rbegin(), passed.rend(), address_of(start), &Allocation::begin);
  if (last != passed.rend()) passed.erase(std::next(last).base(), passed.end());
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name, bugprone-reserved-identifier)

}  // namespace simulator::mpi

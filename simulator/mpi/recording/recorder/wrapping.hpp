#pragma once

#include <dlfcn.h>

#include <array>
#include <cstdint>
#include <tuple>
#include <type_traits>
#include <utility>

#include "simulator/mpi/recording/format.hpp"
#include "simulator/mpi/recording/recorder/journal.hpp"

// Stands in for the functions of Open MPI. Both MPI_X and PMPI_X are defined, since Fortran's bindings call the latter.
// All their arguments are integers or pointers, which a 64-bit Linux passes alike, so one signature serves them all.
namespace simulator::recording {

using Word = std::uintptr_t;
using Words = std::array<Word, 13>;
static_assert(sizeof(Word) == 8);

/// Marks the time in which the program is inside a call. Calls that MPI makes of itself are not the program's.
class CallGuard {
 public:
  CallGuard();
  CallGuard(const CallGuard&) = delete;
  CallGuard& operator=(const CallGuard&) = delete;
  ~CallGuard();

  static bool is_active() { return depth > 0; }

 private:
  static inline thread_local int depth = 0;
};

/// One call by the program.
class Call {
 public:
  Call(std::string_view name, void* real, const Words& words) : name_(name), real_(real), words_(words) {}

  /// Makes the real call, once, and says whether it succeeded.
  bool forward();
  /// Gives MPI a place for statuses that the program would ignore. It must come before the real call.
  MPI_Status* keep_statuses(std::size_t argument, int count = 1);
  /// Makes the real call and records it, under its own name unless another is given.
  void note(Numbers numbers, std::string_view name = "");
  void note_untimed(std::string_view detail = "");

  /// `handler` takes this call and its first arguments. If `starts`, the next one is a request.
  template <class... Arguments>
  int handle(void (*handler)(Call&, Arguments...), bool starts) {
    if (CallGuard::is_active()) return forward(), result_;
    const CallGuard guard;
    lock_ = std::unique_lock(journal().mutex);
    if (starts) request_ = as<MPI_Request*>(words_[sizeof...(Arguments)]);
    try {
      [&]<std::size_t... at>(std::index_sequence<at...>) {
        handler(*this, as<Arguments>(words_[at])...);
      }(std::index_sequence_for<Arguments...>());
    } catch (const UnknownHandle&) {
      note_untimed(" on an intercommunicator, or on what an untimed call made");
    }
    forward();
    lock_.unlock();
    return result_;
  }

  MPI_Request* request() const { return request_; }

 private:
  template <class Type>
  static Type as(Word word) {
    if constexpr (std::is_pointer_v<Type>)
      return reinterpret_cast<Type>(word);  // NOLINT(performance-no-int-to-ptr)
    else
      return static_cast<Type>(word);
  }

  std::string_view name_;
  void* real_;
  Words words_;
  std::unique_lock<std::recursive_mutex> lock_;
  std::vector<MPI_Status> statuses_;
  MPI_Request* request_ = nullptr;
  bool is_forwarded_ = false;
  int result_ = MPI_SUCCESS;
};

/// One item of a datatype, as it travels in the simulator.
struct Item {
  double bytes = 0, elements = 0;
};
Item item_of(MPI_Datatype type);
inline double bytes_of(int count, MPI_Datatype type) { return count == 0 ? 0 : count * item_of(type).bytes; }

inline double number_of(MPI_Comm comm) { return journal().communicators(comm); }
inline double peer(int rank) { return rank == MPI_PROC_NULL ? nobody : rank == MPI_ANY_SOURCE ? any : rank; }
int rank_in(MPI_Comm comm);
int size_of(MPI_Comm comm);

inline Numbers operator+(Numbers first, const Numbers& more) {
  first.insert(first.end(), more.begin(), more.end());
  return first;
}

struct Neighbours {
  /// With MPI_PROC_NULL past the edge of a grid.
  std::vector<int> sources, destinations;
  /// On a grid the simulator sends forwards before it sends backwards. Destination `at` gets piece `at ^ swap`.
  std::size_t swap = 0;
};
Neighbours neighbours_in(MPI_Comm comm);

}  // namespace simulator::recording

// NOLINTBEGIN(bugprone-macro-parentheses)
#define MESHMUL_WORDS \
  Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j, Word k, Word l, Word m
#define MESHMUL_WRAP(name, handler, starts)                                                    \
  extern "C" int wrap_##name(MESHMUL_WORDS) __asm__("MPI_" #name);                             \
  extern "C" int wrap_##name(MESHMUL_WORDS) {                                                  \
    static void* const real = dlsym(RTLD_NEXT, "PMPI_" #name);                                 \
    return Call(#name, real, {a, b, c, d, e, f, g, h, i, j, k, l, m}).handle(handler, starts); \
  }                                                                                            \
  extern "C" [[gnu::alias("MPI_" #name)]] int wrap_p##name(MESHMUL_WORDS) __asm__("PMPI_" #name);
// NOLINTEND(bugprone-macro-parentheses)

#define RECORD(name, handler) MESHMUL_WRAP(name, handler, false)
/// A blocking call and its nonblocking twin.
#define RECORD_BOTH(name, twin, handler) MESHMUL_WRAP(name, handler, false) MESHMUL_WRAP(twin, handler, true)

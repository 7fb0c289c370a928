#pragma once

#include <span>

#include "simulator/mpi/library/world.hpp"

// The functions that a program calls. Each checks its arguments and hands them to the library.
namespace simulator::mpi {

using In = const void*;
using Out = void*;
using Ints = const int*;
using Type = MPI_Datatype;

/// The running rank is in a call for as long as this lives. Calls from within another, or from a thread that the
/// program started, take no time.
class CallGuard {
 public:
  CallGuard(std::string_view call, const void* return_address);
  CallGuard(const CallGuard&) = delete;
  CallGuard& operator=(const CallGuard&) = delete;
  ~CallGuard();

  bool is_outermost() const { return is_outermost_; }

 private:
  bool is_outermost_;
};

/// A reference to a lambda. With a std::function in its place, the hundreds of calls take half as long again to
/// compile.
struct CallBody {
  template <class Lambda>
  explicit CallBody(const Lambda& lambda)
      : lambda(&lambda), run([](const void* it) { (*static_cast<const Lambda*>(it))(); }) {}
  void operator()() const { run(lambda); }

  const void* lambda;
  void (*run)(const void*);
};

/// Runs the body of a call, and gives its error to the handler that the program chose.
int guarded(std::string_view call, const void* return_address, const void* stack_pointer, CallBody body);
#define GUARDED(call, ...) \
  guarded(call, __builtin_return_address(0), __builtin_dwarf_cfa(), CallBody([&] { __VA_ARGS__; }))
int handle_error(const Error& error, ErrorScope scope);
std::string_view error_name(int code);
/// The running rank's time in seconds, as a call of its own.
double read_clock(std::string_view call, const void* return_address, std::optional<Mark::Kind> mark);

template <class Function>
MPI_Errhandler new_error_handler(Function* function) {
  return error_handlers().add(
      std::make_shared<ErrorHandler>(ErrorHandler{reinterpret_cast<decltype(ErrorHandler::function)>(&at(function))}));
}
MPI_Errhandler handle_of(const std::shared_ptr<const ErrorHandler>& handler);

template <class Copy, class Delete>
int new_attribute_key(Copy copy, Delete erase, void* extra) {
  return Attributes::new_key(reinterpret_cast<Attributes::Copy>(copy), reinterpret_cast<Attributes::Delete>(erase),
                             extra);
}

inline void free_attribute_key(int& key) {
  require(key >= 0, MPI_ERR_KEYVAL, "the attribute's key is not one that the program made");
  key = MPI_KEYVAL_INVALID;
}

template <class T>
std::span<T> array_of(T* first, int count) {
  return {non_negative(count, "the length of a list", MPI_ERR_COUNT) == 0 ? first : &at(first),
          static_cast<std::size_t>(count)};
}

inline std::vector<int> list_of(Ints first, int count) {
  const auto values = array_of(first, count);
  return {values.begin(), values.end()};
}

/// Fills the program's array as far as its `room` goes.
template <class T>
void give_list(const std::vector<T>& values, T* first, int room) {
  std::ranges::copy_n(values.begin(), std::min<std::ptrdiff_t>(room, std::ssize(values)),
                      array_of(first, values.empty() ? 0 : room).begin());
}

/// `room` includes the closing zero.
void give_text(std::string_view text, char* out, std::size_t room, int* length = nullptr);

/// Leaves the field MPI_ERROR as it is, which only a call that ends several requests may set.
inline void give_status(MPI_Status* out, MPI_Status status) {
  if (out == MPI_STATUS_IGNORE) return;
  status.MPI_ERROR = out->MPI_ERROR;
  *out = status;
}

Handles<MPI_Info, Info>& infos();
inline Info info_from(MPI_Info handle) { return handle == MPI_INFO_NULL ? Info() : *infos()[handle]; }
inline MPI_Info handle_of(const Info& info) { return infos().add(std::make_shared<Info>(info)); }

/// The request keeps the buffers that the present call has claimed.
MPI_Request handle_of(RequestPointer active, std::function<RequestPointer()> start = {});
/// A request that is done from the start.
RequestPointer finished_request(const MPI_Status& status = empty_status());

}  // namespace simulator::mpi

// NOLINTBEGIN(bugprone-macro-parentheses)
/// Defines a call that gives a value and cannot fail, under its name and its profiling name.
#define PLAIN_ENTRY(Result, name, parameters, ...)      \
  extern "C" Result P##name parameters { __VA_ARGS__; } \
  extern "C" [[gnu::alias("P" #name)]] Result name parameters

/// Defines a call that gives an error code.
#define ENTRY(name, parameters, ...) PLAIN_ENTRY(int, name, parameters, return GUARDED(#name, __VA_ARGS__))

#define UNWRAPPED(...) __VA_ARGS__

/// Defines a call and its nonblocking twin, from an expression that starts the request.
#define TWINS(blocking, nonblocking, parameters, ...)       \
  ENTRY(blocking, parameters, self().wait(*(__VA_ARGS__))); \
  ENTRY(nonblocking, (UNWRAPPED parameters, MPI_Request * request), at(request) = handle_of(__VA_ARGS__))

#define FORTRAN_HANDLES(name, Handle, table)                                           \
  PLAIN_ENTRY(MPI_Fint, name##_c2f, (Handle handle), return table.to_fortran(handle)); \
  PLAIN_ENTRY(Handle, name##_f2c, (MPI_Fint number), return table.from_fortran(number))
// NOLINTEND(bugprone-macro-parentheses)

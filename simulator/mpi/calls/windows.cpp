#include "simulator/mpi/calls/entry.hpp"
#include "simulator/mpi/library/window.hpp"

namespace simulator::mpi {
namespace {

using Target = Window::Target;

/// Gives the window, once it has checked that a call has only the assertions that it takes.
Window& asserted(MPI_Win handle, int assertions, int allowed) {
  Window& win = window(handle);
  require((assertions & ~allowed) == 0, MPI_ERR_ASSERT, "the assertion {} does not apply to this call", assertions);
  return win;
}

MPI_Win allocate_window(MPI_Comm comm, int flavour, MPI_Aint size, int unit, void* pointer) {
  const MPI_Win handle = Window::create(comm, flavour, nullptr, size, unit);
  at(static_cast<void**>(pointer)) = window(handle).base;
  return handle;
}

// The origin's buffer is free at once, so its request is done.
RequestPointer put_into(Window& win, const Buffer& origin, const Target& target) {
  if (target.member != MPI_PROC_NULL) win.put(origin, target);
  return finished_request();
}

RequestPointer get_from(Window& win, const Buffer& origin, const Target& target) {
  return target.member == MPI_PROC_NULL ? finished_request() : win.get(origin, target);
}

RequestPointer accumulate_into(Window& win, In data, int count, Type type, const std::optional<Buffer>& result,
                               const Target& target, MPI_Op op) {
  require(!operations()[op]->function && (result || op != MPI_NO_OP), MPI_ERR_OP,
          "the operation does not apply to this call");
  const auto origin = op == MPI_NO_OP ? std::nullopt : std::optional(Buffer(data, count, type));
  if (target.member != MPI_PROC_NULL) win.accumulate(origin, result, target, op);
  return finished_request();
}

// Either its request or the end of the epoch releases the buffers.
MPI_Request handle_in(Window& win, int member, RequestPointer transfer) {
  BuffersInUse::Claims claims = win.keep_buffers(member);
  const MPI_Request handle = handle_of(std::move(transfer));
  requests()[handle]->claims = std::move(claims);
  return handle;
}

void for_each_member(MPI_Win handle, void (Window::*action)(int)) {
  Window& win = window(handle);
  for (int member = 0; member < win.comm.size(); ++member) (win.*action)(member);
}

bool get_window_attribute(Window& win, int key, void* value) {
  static int model = MPI_WIN_UNIFIED;
  const std::map<int, void*> predefined{{MPI_WIN_BASE, win.base},
                                        {MPI_WIN_SIZE, &win.size},
                                        {MPI_WIN_DISP_UNIT, &win.unit},
                                        {MPI_WIN_CREATE_FLAVOR, &win.flavour},
                                        {MPI_WIN_MODEL, &model}};
  if (!predefined.contains(key)) return win.attributes.get(key, value);
  at(static_cast<void**>(value)) = predefined.at(key);
  return true;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, bugprone-macro-parentheses)
ENTRY(MPI_Win_create, (void* base, MPI_Aint size, int unit, MPI_Info, MPI_Comm comm, MPI_Win* made),
      at(made) = Window::create(comm, MPI_WIN_FLAVOR_CREATE, base, size, unit));
ENTRY(MPI_Win_create_dynamic, (MPI_Info, MPI_Comm comm, MPI_Win* made),
      at(made) = Window::create(comm, MPI_WIN_FLAVOR_DYNAMIC, nullptr, 0, 1));
ENTRY(MPI_Win_allocate, (MPI_Aint size, int unit, MPI_Info, MPI_Comm comm, void* pointer, MPI_Win* made),
      at(made) = allocate_window(comm, MPI_WIN_FLAVOR_ALLOCATE, size, unit, pointer));
ENTRY(MPI_Win_allocate_shared, (MPI_Aint size, int unit, MPI_Info, MPI_Comm comm, void* pointer, MPI_Win* made),
      at(made) = allocate_window(comm, MPI_WIN_FLAVOR_SHARED, size, unit, pointer));
ENTRY(MPI_Win_shared_query, (MPI_Win handle, int member, MPI_Aint* size, int* unit, void* pointer), {
  const Window& win = window(handle);
  if (member == MPI_PROC_NULL)
    for (member = 0; member + 1 < win.comm.size() && win.peer(member).size == 0;) ++member;
  at(size) = win.peer(member).size;
  at(unit) = win.peer(member).unit;
  at(static_cast<void**>(pointer)) = win.peer(member).base;
});
ENTRY(MPI_Win_attach, (MPI_Win win, void*, MPI_Aint),
      require(window(win).flavour == MPI_WIN_FLAVOR_DYNAMIC, MPI_ERR_WIN, "the window is not dynamic"));
ENTRY(MPI_Win_detach, (MPI_Win win, In), window(win));
ENTRY(MPI_Win_free, (MPI_Win * win), window(at(win)).close(), windows().free(*win));

ENTRY(MPI_Win_fence, (int assertions, MPI_Win win),
      asserted(win, assertions, MPI_MODE_NOSTORE | MPI_MODE_NOPUT | MPI_MODE_NOPRECEDE | MPI_MODE_NOSUCCEED)
          .fence(assertions));
ENTRY(MPI_Win_post, (MPI_Group group, int assertions, MPI_Win win),
      asserted(win, assertions, MPI_MODE_NOCHECK | MPI_MODE_NOSTORE | MPI_MODE_NOPUT).post(*groups()[group]));
ENTRY(MPI_Win_start, (MPI_Group group, int assertions, MPI_Win win),
      asserted(win, assertions, MPI_MODE_NOCHECK).start(*groups()[group]));
ENTRY(MPI_Win_complete, (MPI_Win win), window(win).complete());
ENTRY(MPI_Win_wait, (MPI_Win win), window(win).finish_exposure(true));
ENTRY(MPI_Win_test, (MPI_Win win, int* done), at(done) = window(win).finish_exposure(false));
ENTRY(MPI_Win_lock, (int kind, int member, int assertions, MPI_Win win), {
  asserted(win, assertions, MPI_MODE_NOCHECK);
  require(kind == MPI_LOCK_EXCLUSIVE || kind == MPI_LOCK_SHARED, MPI_ERR_LOCKTYPE,
          "the lock is neither shared nor exclusive");
  if (member != MPI_PROC_NULL) window(win).lock(member, kind == MPI_LOCK_EXCLUSIVE);
});
ENTRY(MPI_Win_unlock, (int member, MPI_Win win), {
  if (member != MPI_PROC_NULL) window(win).unlock(member);
});
ENTRY(MPI_Win_lock_all, (int assertions, MPI_Win win), {
  asserted(win, assertions, MPI_MODE_NOCHECK);
  for (int member = 0; member < window(win).comm.size(); ++member) window(win).lock(member, false);
});
ENTRY(MPI_Win_unlock_all, (MPI_Win win), for_each_member(win, &Window::unlock));
ENTRY(MPI_Win_flush, (int member, MPI_Win win), window(win).flush(member), window(win).release_buffers(member));
ENTRY(MPI_Win_flush_all, (MPI_Win win), for_each_member(win, &Window::flush), window(win).release_buffers());
ENTRY(MPI_Win_flush_local, (int member, MPI_Win win), window(win).finish_incoming(),
      window(win).release_buffers(member));
ENTRY(MPI_Win_flush_local_all, (MPI_Win win), window(win).finish_incoming(), window(win).release_buffers());
ENTRY(MPI_Win_sync, (MPI_Win win), window(win), self().allow_for_spinning());

/// A one-sided call, which waits for nothing, and its twin with a request.
#define ONE_SIDED(plain, with_request, parameters, ...)                    \
  ENTRY(plain, parameters, __VA_ARGS__, window(win).keep_buffers(member)); \
  ENTRY(with_request, (UNWRAPPED parameters, MPI_Request * request),       \
        at(request) = handle_in(window(win), member, __VA_ARGS__))
ONE_SIDED(MPI_Put, MPI_Rput,
          (In data, int count, Type type, int member, MPI_Aint place, int target_count, Type target_type, MPI_Win win),
          put_into(window(win), {data, count, type}, {member, place, target_count, target_type}));
ONE_SIDED(MPI_Get, MPI_Rget,
          (Out data, int count, Type type, int member, MPI_Aint place, int target_count, Type target_type, MPI_Win win),
          get_from(window(win), {data, count, type}, {member, place, target_count, target_type}));
ONE_SIDED(MPI_Accumulate, MPI_Raccumulate,
          (In data, int count, Type type, int member, MPI_Aint place, int target_count, Type target_type, MPI_Op op,
           MPI_Win win),
          accumulate_into(window(win), data, count, type, std::nullopt, {member, place, target_count, target_type},
                          op));
ONE_SIDED(MPI_Get_accumulate, MPI_Rget_accumulate,
          (In data, int count, Type type, Out result, int result_count, Type result_type, int member, MPI_Aint place,
           int target_count, Type target_type, MPI_Op op, MPI_Win win),
          accumulate_into(window(win), data, count, type, Buffer(result, result_count, result_type),
                          {member, place, target_count, target_type}, op));
#undef ONE_SIDED
ENTRY(MPI_Fetch_and_op, (In data, Out result, Type type, int member, MPI_Aint place, MPI_Op op, MPI_Win win),
      accumulate_into(window(win), data, 1, type, Buffer(result, 1, type), {member, place, 1, type}, op),
      window(win).keep_buffers(member));
ENTRY(MPI_Compare_and_swap, (In data, void* expected, Out result, Type type, int member, MPI_Aint place, MPI_Win win), {
  if (member != MPI_PROC_NULL)
    window(win).compare_and_swap({data, 1, type}, {expected, 1, type}, {result, 1, type}, {member, place, 1, type});
  window(win).keep_buffers(member);
});

ENTRY(MPI_Win_get_group, (MPI_Win win, MPI_Group* group), at(group) = handle_of(*window(win).comm.group));
ENTRY(MPI_Win_set_name, (MPI_Win win, const char* name), window(win).name = &at(name));
ENTRY(MPI_Win_get_name, (MPI_Win win, char* name, int* length),
      give_text(window(win).name, name, MPI_MAX_OBJECT_NAME, length));
ENTRY(MPI_Win_set_info, (MPI_Win win, MPI_Info info), window(win).info = info_from(info));
ENTRY(MPI_Win_get_info, (MPI_Win win, MPI_Info* info), at(info) = handle_of(window(win).info));
ENTRY(MPI_Win_create_keyval,
      (MPI_Win_copy_attr_function * copy, MPI_Win_delete_attr_function* erase, int* key, void* extra),
      at(key) = new_attribute_key(copy, erase, extra));
ENTRY(MPI_Win_free_keyval, (int* key), free_attribute_key(at(key)));
ENTRY(MPI_Win_set_attr, (MPI_Win win, int key, void* value), window(win).attributes.set(win, key, value));
ENTRY(MPI_Win_get_attr, (MPI_Win win, int key, void* value, int* found),
      at(found) = get_window_attribute(window(win), key, value));
ENTRY(MPI_Win_delete_attr, (MPI_Win win, int key), window(win).attributes.erase(win, key));
ENTRY(MPI_Win_create_errhandler, (MPI_Win_errhandler_fn * function, MPI_Errhandler* made),
      at(made) = new_error_handler(function));
ENTRY(MPI_Win_set_errhandler, (MPI_Win win, MPI_Errhandler handler),
      window(win).error_handler = error_handlers()[handler]);
ENTRY(MPI_Win_get_errhandler, (MPI_Win win, MPI_Errhandler* handler),
      at(handler) = handle_of(window(win).error_handler));
ENTRY(MPI_Win_call_errhandler, (MPI_Win win, int code),
      handle_error({code, "the program raised an error"}, window(win)));
FORTRAN_HANDLES(MPI_Win, MPI_Win, windows());
// NOLINTEND(readability-inconsistent-declaration-parameter-name, bugprone-macro-parentheses)

}  // namespace simulator::mpi

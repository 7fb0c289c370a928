#include <strings.h>

#include "simulator/mpi/calls/entry.hpp"
#include "simulator/mpi/checks/checks.hpp"
#include "simulator/mpi/library/file.hpp"

namespace simulator::mpi {
namespace {

enum class Pointer { own, shared, in_order };

/// A collective access is an independent one here, which the standard allows.
MPI_Status access_file(File& open, File::Direction direction, MPI_Offset offset, const Buffer& buffer) {
  return open.move(direction, offset, buffer);
}

MPI_Status access_file(File& open, File::Direction direction, Pointer pointer, const Buffer& buffer) {
  if (pointer == Pointer::in_order) return open.move_in_order(direction, buffer);
  return open.move(direction, pointer == Pointer::own ? open.own_position : open.shared_position(), buffer);
}

Buffer file_buffer(In data, int count, Type type, File::Direction direction) {
  return claimed({data, count, type}, direction == File::Direction::read ? Access::write : Access::read);
}

ErrorScope& scope_of_file(MPI_File handle) { return handle == MPI_FILE_NULL ? scope_without_file() : file(handle); }

Type handle_of_view(const std::shared_ptr<Datatype>& type) {
  return datatypes().is_predefined(type->handle) ? type->handle : datatypes().add(type);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, bugprone-macro-parentheses)
ENTRY(MPI_File_open, (MPI_Comm comm, const char* path, int mode, MPI_Info, MPI_File* made), {
  at(made) = MPI_FILE_NULL;
  check_collective(communicator(comm));
  *made = File::open(comm, path, mode);
});
ENTRY(MPI_File_close, (MPI_File * handle), file(at(handle)).close(), files().free(*handle));
ENTRY(MPI_File_delete, (const char* path, MPI_Info), self().error_scope = scope_without_file(), File::remove(path));
ENTRY(MPI_File_sync, (MPI_File handle), file(handle));
ENTRY(MPI_File_get_size, (MPI_File handle, MPI_Offset* size), at(size) = file(handle).size());
ENTRY(MPI_File_set_size, (MPI_File handle, MPI_Offset size), file(handle).resize(size));
ENTRY(MPI_File_preallocate, (MPI_File handle, MPI_Offset size), {
  meet(file(handle).comm);
  file(handle).resize(std::max(size, file(handle).size()));
});
ENTRY(MPI_File_set_view, (MPI_File handle, MPI_Offset start, Type item, Type pattern, const char* form, MPI_Info), {
  if (std::string_view(&at(form)) == "external32") world().refuse("the representation external32");
  File& open = file(handle);
  require(strcasecmp(form, "native") == 0 || strcasecmp(form, "internal") == 0, MPI_ERR_UNSUPPORTED_DATAREP,
          "the representation is not \"native\"");
  open.set_view(start == MPI_DISPLACEMENT_CURRENT ? open.byte_at(open.shared_position()) : start, item, pattern);
});
ENTRY(MPI_File_get_view, (MPI_File handle, MPI_Offset* start, Type* item, Type* pattern, char* form), {
  at(start) = file(handle).view_start;
  at(item) = handle_of_view(file(handle).item);
  at(pattern) = handle_of_view(file(handle).pattern);
  give_text("native", form, MPI_MAX_DATAREP_STRING);
});
ENTRY(MPI_File_seek, (MPI_File handle, MPI_Offset offset, int whence),
      file(handle).seek(file(handle).own_position, offset, whence));
ENTRY(MPI_File_seek_shared, (MPI_File handle, MPI_Offset offset, int whence), {
  File& open = file(handle);
  meet(open.comm);
  MPI_Offset position = open.shared_position();
  open.seek(position, offset, whence);
  meet(open.comm);
  open.shared_position() = position;
  meet(open.comm);
});
ENTRY(MPI_File_get_position, (MPI_File handle, MPI_Offset* position), at(position) = file(handle).own_position);
ENTRY(MPI_File_get_position_shared, (MPI_File handle, MPI_Offset* position),
      at(position) = file(handle).shared_position());
ENTRY(MPI_File_get_byte_offset, (MPI_File handle, MPI_Offset position, MPI_Offset* byte),
      at(byte) = file(handle).byte_at(position));

/// `place` is the parameter of an offset with its comma, or nothing; `from` is that offset, or a Pointer.
#define ACCESS(direction, from)                               \
  access_file(file(handle), File::Direction::direction, from, \
              file_buffer(data, count, type, File::Direction::direction))
#define BLOCKING(name, direction, Memory, place, from)                                                  \
  ENTRY(name, (MPI_File handle, UNWRAPPED place Memory data, int count, Type type, MPI_Status* status), \
        give_status(status, ACCESS(direction, from)))
#define NONBLOCKING(name, direction, Memory, place, from)                                                 \
  ENTRY(name, (MPI_File handle, UNWRAPPED place Memory data, int count, Type type, MPI_Request* request), \
        at(request) = handle_of(finished_request(ACCESS(direction, from))))
#define SPLIT(name, direction, Memory, place, from)                                         \
  ENTRY(name##_begin, (MPI_File handle, UNWRAPPED place Memory data, int count, Type type), \
        file(handle).begun = ACCESS(direction, from));                                      \
  ENTRY(name##_end, (MPI_File handle, Memory, MPI_Status * status), give_status(status, file(handle).begun))
#define ACCESSES(direction, Memory)                                                              \
  BLOCKING(MPI_File_##direction, direction, Memory, (), Pointer::own);                           \
  BLOCKING(MPI_File_##direction##_all, direction, Memory, (), Pointer::own);                     \
  BLOCKING(MPI_File_##direction##_shared, direction, Memory, (), Pointer::shared);               \
  BLOCKING(MPI_File_##direction##_ordered, direction, Memory, (), Pointer::in_order);            \
  BLOCKING(MPI_File_##direction##_at, direction, Memory, (MPI_Offset offset, ), offset);         \
  BLOCKING(MPI_File_##direction##_at_all, direction, Memory, (MPI_Offset offset, ), offset);     \
  NONBLOCKING(MPI_File_i##direction, direction, Memory, (), Pointer::own);                       \
  NONBLOCKING(MPI_File_i##direction##_all, direction, Memory, (), Pointer::own);                 \
  NONBLOCKING(MPI_File_i##direction##_shared, direction, Memory, (), Pointer::shared);           \
  NONBLOCKING(MPI_File_i##direction##_at, direction, Memory, (MPI_Offset offset, ), offset);     \
  NONBLOCKING(MPI_File_i##direction##_at_all, direction, Memory, (MPI_Offset offset, ), offset); \
  SPLIT(MPI_File_##direction##_all, direction, Memory, (), Pointer::own);                        \
  SPLIT(MPI_File_##direction##_ordered, direction, Memory, (), Pointer::in_order);               \
  SPLIT(MPI_File_##direction##_at_all, direction, Memory, (MPI_Offset offset, ), offset)
ACCESSES(read, Out);
ACCESSES(write, In);

ENTRY(MPI_File_get_group, (MPI_File handle, MPI_Group* group), at(group) = handle_of(*file(handle).comm.group));
ENTRY(MPI_File_get_amode, (MPI_File handle, int* mode), at(mode) = file(handle).mode);
ENTRY(MPI_File_get_type_extent, (MPI_File, Type type, MPI_Aint* extent), at(extent) = datatypes()[type]->map.extent());
ENTRY(MPI_File_set_atomicity, (MPI_File handle, int flag), file(handle).is_atomic = flag);
ENTRY(MPI_File_get_atomicity, (MPI_File handle, int* flag), at(flag) = file(handle).is_atomic);
ENTRY(MPI_File_set_info, (MPI_File handle, MPI_Info info), file(handle).info = info_from(info));
ENTRY(MPI_File_get_info, (MPI_File handle, MPI_Info* info), at(info) = handle_of(file(handle).info));
ENTRY(MPI_File_create_errhandler, (MPI_File_errhandler_function * function, MPI_Errhandler* made),
      at(made) = new_error_handler(function));
ENTRY(MPI_File_set_errhandler, (MPI_File handle, MPI_Errhandler handler),
      scope_of_file(handle).error_handler = error_handlers()[handler]);
ENTRY(MPI_File_get_errhandler, (MPI_File handle, MPI_Errhandler* handler),
      at(handler) = handle_of(scope_of_file(handle).error_handler));
ENTRY(MPI_File_call_errhandler, (MPI_File handle, int code),
      handle_error({code, "the program raised an error"}, scope_of_file(handle)));
FORTRAN_HANDLES(MPI_File, MPI_File, files());
// NOLINTEND(readability-inconsistent-declaration-parameter-name, bugprone-macro-parentheses)

}  // namespace simulator::mpi

// The calls in which a rank may wait. Each notes where the rank is, and then lets SMPI do the work.

#include <unordered_map>

#include "simulator/mpi/programs/visit.hpp"

namespace simulator {

Hosting* hosting = nullptr;

int world_rank(MPI_Comm comm, int member) {
  if (member == MPI_ANY_SOURCE) return Whereabouts::anybody;
  if (member < 0 || comm == MPI_COMM_NULL) return Whereabouts::nobody;
  if (comm == MPI_COMM_WORLD) return member;
  MPI_Group group = MPI_GROUP_NULL, world = MPI_GROUP_NULL;
  int size = 0, rank = Whereabouts::nobody;
  if (PMPI_Comm_size(comm, &size) != MPI_SUCCESS || member >= size) return rank;
  PMPI_Comm_group(comm, &group);
  PMPI_Comm_group(MPI_COMM_WORLD, &world);
  PMPI_Group_translate_ranks(group, 1, &member, world, &rank);
  PMPI_Group_free(&group);
  PMPI_Group_free(&world);
  return rank;
}

namespace {

/// Of the requests that MPI_Isend and MPI_Irecv made.
std::unordered_map<MPI_Request, Whereabouts> partners;

int remember(int result, const MPI_Request* request, int to, int from, int tag) {
  if (result == MPI_SUCCESS) partners[*request] = {.to = to, .from = from, .tag = tag};
  return result;
}

constexpr int nobody = Whereabouts::nobody;

}  // namespace

int wait_as(std::string_view call, MPI_Request* request, MPI_Status* status) {
  const auto known = partners.extract(request ? *request : MPI_REQUEST_NULL);
  const Whereabouts partner = known ? known.mapped() : Whereabouts{.tag = MPI_ANY_TAG};
  const Visit visit(call, partner.to, partner.from, partner.tag);
  return SMPI_OWN(MPI_Wait)(request, status);
}

// NOLINTBEGIN(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
#define WATCH(Kind, call, parameters, arguments, ...)   \
  extern "C" int call parameters {                      \
    const Kind visit(#call __VA_OPT__(, ) __VA_ARGS__); \
    return SMPI_OWN(call) arguments;                    \
  }
#define POLL(call, parameters, arguments) \
  extern "C" int call parameters {        \
    hosting->board().polled = true;       \
    return SMPI_OWN(call) arguments;      \
  }

using In = const void*;
using Out = void*;
using Type = MPI_Datatype;
using Counts = const int*;

// clang-format off
WATCH(Visit, MPI_Send, (In b, int n, Type t, int to, int tag, MPI_Comm c), (b, n, t, to, tag, c),
      world_rank(c, to), nobody, tag)
WATCH(Visit, MPI_Ssend, (In b, int n, Type t, int to, int tag, MPI_Comm c), (b, n, t, to, tag, c),
      world_rank(c, to), nobody, tag)
WATCH(Visit, MPI_Recv, (Out b, int n, Type t, int from, int tag, MPI_Comm c, MPI_Status* s), (b, n, t, from, tag, c, s),
      nobody, world_rank(c, from), tag)
WATCH(Visit, MPI_Probe, (int from, int tag, MPI_Comm c, MPI_Status* s), (from, tag, c, s),
      nobody, world_rank(c, from), tag)
WATCH(Visit, MPI_Waitany, (int n, MPI_Request* r, int* index, MPI_Status* s), (n, r, index, s))
WATCH(Visit, MPI_Waitsome, (int n, MPI_Request* r, int* done, int* indices, MPI_Status* s), (n, r, done, indices, s))
WATCH(Visit, MPI_Finalize, (), ())

WATCH(Visit, MPI_Barrier, (MPI_Comm c), (c))
WATCH(Visit, MPI_Bcast, (Out b, int n, Type t, int root, MPI_Comm c), (b, n, t, root, c))
WATCH(Visit, MPI_Reduce, (In a, Out b, int n, Type t, MPI_Op op, int root, MPI_Comm c), (a, b, n, t, op, root, c))
WATCH(Visit, MPI_Allreduce, (In a, Out b, int n, Type t, MPI_Op op, MPI_Comm c), (a, b, n, t, op, c))
WATCH(Visit, MPI_Scan, (In a, Out b, int n, Type t, MPI_Op op, MPI_Comm c), (a, b, n, t, op, c))
WATCH(Visit, MPI_Exscan, (In a, Out b, int n, Type t, MPI_Op op, MPI_Comm c), (a, b, n, t, op, c))
WATCH(Visit, MPI_Reduce_scatter, (In a, Out b, Counts n, Type t, MPI_Op op, MPI_Comm c), (a, b, n, t, op, c))
WATCH(Visit, MPI_Alltoall, (In a, int m, Type s, Out b, int n, Type t, MPI_Comm c), (a, m, s, b, n, t, c))
WATCH(Visit, MPI_Scatterv, (In a, Counts m, Counts at, Type s, Out b, int n, Type t, int root, MPI_Comm c),
      (a, m, at, s, b, n, t, root, c))
WATCH(Visit, MPI_Gatherv, (In a, int m, Type s, Out b, Counts n, Counts at, Type t, int root, MPI_Comm c),
      (a, m, s, b, n, at, t, root, c))
WATCH(Visit, MPI_Alltoallv, (In a, Counts m, Counts from, Type s, Out b, Counts n, Counts at, Type t, MPI_Comm c),
      (a, m, from, s, b, n, at, t, c))

WATCH(FreeVisit, MPI_Comm_dup, (MPI_Comm c, MPI_Comm* made), (c, made))
WATCH(FreeVisit, MPI_Comm_split, (MPI_Comm c, int colour, int key, MPI_Comm* made), (c, colour, key, made))
WATCH(FreeVisit, MPI_Comm_split_type, (MPI_Comm c, int type, int key, MPI_Info i, MPI_Comm* made),
      (c, type, key, i, made))
WATCH(FreeVisit, MPI_Comm_create, (MPI_Comm c, MPI_Group g, MPI_Comm* made), (c, g, made))
WATCH(FreeVisit, MPI_Cart_create, (MPI_Comm c, int axes, Counts sides, Counts wraps, int reorder, MPI_Comm* made),
      (c, axes, sides, wraps, reorder, made))

POLL(MPI_Test, (MPI_Request* r, int* done, MPI_Status* s), (r, done, s))
POLL(MPI_Testall, (int n, MPI_Request* r, int* done, MPI_Status* s), (n, r, done, s))
POLL(MPI_Testany, (int n, MPI_Request* r, int* index, int* done, MPI_Status* s), (n, r, index, done, s))
POLL(MPI_Testsome, (int n, MPI_Request* r, int* done, int* indices, MPI_Status* s), (n, r, done, indices, s))
POLL(MPI_Iprobe, (int from, int tag, MPI_Comm c, int* found, MPI_Status* s), (from, tag, c, found, s))
// clang-format on

extern "C" int MPI_Isend(In data, int count, Type type, int to, int tag, MPI_Comm comm, MPI_Request* request) {
  return remember(SMPI_OWN(MPI_Isend)(data, count, type, to, tag, comm, request), request, world_rank(comm, to), nobody,
                  tag);
}

extern "C" int MPI_Irecv(Out data, int count, Type type, int from, int tag, MPI_Comm comm, MPI_Request* request) {
  return remember(SMPI_OWN(MPI_Irecv)(data, count, type, from, tag, comm, request), request, nobody,
                  world_rank(comm, from), tag);
}

extern "C" int MPI_Wait(MPI_Request* request, MPI_Status* status) { return wait_as("MPI_Wait", request, status); }

// One at a time takes no longer, and shows which request a stuck rank waits for.
extern "C" int MPI_Waitall(int count, MPI_Request* requests, MPI_Status* statuses) {
  int result = MPI_SUCCESS;
  for (int at = 0; at < count; ++at)
    if (wait_as("MPI_Waitall", requests + at, statuses == MPI_STATUSES_IGNORE ? MPI_STATUS_IGNORE : statuses + at) !=
        MPI_SUCCESS)
      result = MPI_ERR_IN_STATUS;
  return result;
}
// NOLINTEND(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)

}  // namespace simulator

// Communicators and windows. However a communicator is made, it is recorded as a split that gives the same members.
#include <numeric>

#include "simulator/mpi/recording/recorder/wrapping.hpp"

namespace simulator::recording {
namespace {

/// The ranks that the members of `group` have in `whole`. Frees `whole`.
Numbers ranks_within(MPI_Group group, MPI_Group whole) {
  int size = 0;
  MPI_Group_size(group, &size);
  std::vector<int> members(size), ranks(size);
  std::iota(members.begin(), members.end(), 0);
  MPI_Group_translate_ranks(group, size, members.data(), whole, ranks.data());
  MPI_Group_free(&whole);
  return {ranks.begin(), ranks.end()};
}

MPI_Group group_of(MPI_Comm comm) {
  MPI_Group group = MPI_GROUP_NULL;
  MPI_Comm_group(comm, &group);
  return group;
}

Numbers without_edges(const std::vector<int>& neighbours) {
  Numbers ranks(neighbours.begin(), neighbours.end());
  std::erase(ranks, MPI_PROC_NULL);
  return ranks;
}

void note_split(Call& call, MPI_Comm parent, const MPI_Comm* made) {
  const double number = number_of(parent);
  if (!call.forward()) return;
  if (*made == MPI_COMM_NULL) return call.note({number, nobody, 0}, "Comm_split");
  MPI_Group group = group_of(*made);
  call.note({number, ranks_within(group, group_of(parent))[0], static_cast<double>(rank_in(*made))}, "Comm_split");
  MPI_Group_free(&group);
  const double own = journal().communicators.add(*made);
  int topology = MPI_UNDEFINED;
  MPI_Topo_test(*made, &topology);
  if (topology == MPI_UNDEFINED) return;
  const Neighbours neighbours = neighbours_in(*made);
  const Numbers sources = without_edges(neighbours.sources);
  call.note(Numbers{own, static_cast<double>(sources.size())} + sources + without_edges(neighbours.destinations),
            "neighbours");
}

/// The handler of a call with so many arguments between the old communicator and the new one.
template <std::size_t... at>
constexpr auto split_after(std::index_sequence<at...> /*arguments*/) {
  return +[](Call& call, MPI_Comm parent, decltype(at)... /*arguments*/, MPI_Comm* made) {
    note_split(call, parent, made);
  };
}

void on_duplicate(Call& call, MPI_Comm parent, MPI_Comm* made) {
  call.note({number_of(parent)}, call.request() ? "Comm_idup" : "Comm_dup");
  if (call.forward()) journal().communicators.add(*made);
}

void on_duplicate_with_info(Call& call, MPI_Comm parent, MPI_Info /*info*/, MPI_Comm* made) {
  on_duplicate(call, parent, made);
}

void on_create_group(Call& call, MPI_Comm parent, MPI_Group group, int tag, MPI_Comm* made) {
  const Numbers start{number_of(parent), static_cast<double>(tag)};
  if (!call.forward() || *made == MPI_COMM_NULL) return;
  call.note(start + ranks_within(group, group_of(parent)));
  journal().communicators.add(*made);
}

void on_free_communicator(Call& /*call*/, MPI_Comm* comm) { journal().communicators.remove(*comm); }

double window(MPI_Win handle) { return journal().windows(handle); }

void note_window(Call& call, MPI_Comm comm, const MPI_Win* made) {
  call.note({number_of(comm)}, "Win_create");
  if (call.forward()) journal().windows.add(*made);
}

void on_create_window(Call& call, void* /*base*/, MPI_Aint /*size*/, int /*unit*/, MPI_Info /*info*/, MPI_Comm comm,
                      MPI_Win* made) {
  note_window(call, comm, made);
}
void on_allocate_window(Call& call, MPI_Aint /*size*/, int /*unit*/, MPI_Info /*info*/, MPI_Comm comm, void* /*base*/,
                        MPI_Win* made) {
  note_window(call, comm, made);
}
void on_dynamic_window(Call& call, MPI_Info /*info*/, MPI_Comm comm, MPI_Win* made) { note_window(call, comm, made); }

void on_free_window(Call& call, MPI_Win* handle) {
  const double number = window(*handle);
  journal().windows.remove(*handle);
  call.note({number});
}

void on_window(Call& call, MPI_Win handle) { call.note({window(handle)}); }
void on_lock_all(Call& call, int /*assertions*/, MPI_Win handle) { on_window(call, handle); }
void on_member(Call& call, int rank, MPI_Win handle) { call.note({window(handle), peer(rank)}); }

void on_fence(Call& call, int assertions, MPI_Win handle) {
  call.note({window(handle), assertions & MPI_MODE_NOPRECEDE ? 1. : 0., assertions & MPI_MODE_NOSUCCEED ? 1. : 0.});
}

void on_lock(Call& call, int kind, int rank, int /*assertions*/, MPI_Win handle) {
  journal().is_nondeterministic = true;
  call.note({window(handle), peer(rank), kind == MPI_LOCK_EXCLUSIVE ? 1. : 0.});
}

void on_epoch(Call& call, MPI_Group group, int /*assertions*/, MPI_Win handle) {
  const Numbers start{window(handle)};
  MPI_Group whole = MPI_GROUP_NULL;
  MPI_Win_get_group(handle, &whole);
  call.note(start + ranks_within(group, whole));
}

void on_test_window(Call& call, MPI_Win handle, const int* has_ended) {
  journal().is_nondeterministic = true;
  if (call.forward() && *has_ended) call.note({window(handle)}, "Win_wait");
}

void on_transfer(Call& call, void* /*data*/, int count, MPI_Datatype type, int rank, MPI_Aint /*place*/,
                 int /*their_count*/, MPI_Datatype /*their_type*/, MPI_Win handle) {
  call.note({window(handle), peer(rank), bytes_of(count, type)});
}

void note_update(Call& call, int count, MPI_Datatype type, int rank, MPI_Op op, MPI_Win handle) {
  call.note({window(handle), peer(rank), bytes_of(count, type), op == MPI_NO_OP ? 0. : 1.});
}

void on_accumulate(Call& call, void* /*data*/, int count, MPI_Datatype type, int rank, MPI_Aint /*place*/,
                   int /*their_count*/, MPI_Datatype /*their_type*/, MPI_Op op, MPI_Win handle) {
  note_update(call, count, type, rank, op, handle);
}

void on_get_accumulate(Call& call, void* /*out*/, int /*out_count*/, MPI_Datatype /*out_type*/, void* /*in*/, int count,
                       MPI_Datatype type, int rank, MPI_Aint /*place*/, int /*their_count*/,
                       MPI_Datatype /*their_type*/, MPI_Op op, MPI_Win handle) {
  note_update(call, count, type, rank, op, handle);
}

void on_fetch(Call& call, void* /*out*/, void* /*in*/, MPI_Datatype type, int rank, MPI_Aint /*place*/, MPI_Op op,
              MPI_Win handle) {
  note_update(call, 1, type, rank, op, handle);
}

void on_swap(Call& call, void* /*out*/, void* /*expected*/, void* /*in*/, MPI_Datatype type, int rank,
             MPI_Aint /*place*/, MPI_Win handle) {
  journal().is_nondeterministic = true;  // it is timed as if it swapped
  note_update(call, 1, type, rank, MPI_REPLACE, handle);
}

}  // namespace

#define RECORD_SPLIT(name, arguments_between) RECORD(name, split_after(std::make_index_sequence<arguments_between>()))
RECORD_SPLIT(Comm_split, 2)
RECORD_SPLIT(Comm_split_type, 3)
RECORD_SPLIT(Comm_create, 1)
RECORD_SPLIT(Cart_create, 4)
RECORD_SPLIT(Cart_sub, 1)
RECORD_SPLIT(Graph_create, 4)
RECORD_SPLIT(Dist_graph_create, 7)
RECORD_SPLIT(Dist_graph_create_adjacent, 8)
RECORD_BOTH(Comm_dup, Comm_idup, on_duplicate)
RECORD(Comm_dup_with_info, on_duplicate_with_info)
RECORD(Comm_create_group, on_create_group)
RECORD(Comm_free, on_free_communicator)
RECORD(Comm_disconnect, on_free_communicator)

RECORD(Win_create, on_create_window)
RECORD(Win_allocate, on_allocate_window)
RECORD(Win_allocate_shared, on_allocate_window)
RECORD(Win_create_dynamic, on_dynamic_window)
RECORD(Win_free, on_free_window)
RECORD(Win_fence, on_fence)
RECORD(Win_lock, on_lock)
RECORD(Win_lock_all, on_lock_all)
RECORD(Win_unlock, on_member)
RECORD(Win_flush, on_member)
RECORD(Win_flush_local, on_member)
RECORD(Win_unlock_all, on_window)
RECORD(Win_flush_all, on_window)
RECORD(Win_flush_local_all, on_window)
RECORD(Win_post, on_epoch)
RECORD(Win_start, on_epoch)
RECORD(Win_complete, on_window)
RECORD(Win_wait, on_window)
RECORD(Win_test, on_test_window)
RECORD_BOTH(Put, Rput, on_transfer)
RECORD_BOTH(Get, Rget, on_transfer)
RECORD_BOTH(Accumulate, Raccumulate, on_accumulate)
RECORD_BOTH(Get_accumulate, Rget_accumulate, on_get_accumulate)
RECORD(Fetch_and_op, on_fetch)
RECORD(Compare_and_swap, on_swap)

}  // namespace simulator::recording

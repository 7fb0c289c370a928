// Sizes are in bytes, and only those that mean something at this rank are read.
#include "simulator/mpi/recording/recorder/wrapping.hpp"

namespace simulator::recording {
namespace {

Numbers sizes(const int* counts, MPI_Datatype type, int members) {
  Numbers bytes;
  for (int at = 0; at < members; ++at) bytes.push_back(bytes_of(counts[at], type));
  return bytes;
}

Numbers rooted(MPI_Comm comm, int root) { return {number_of(comm), static_cast<double>(root)}; }

Numbers reduction(MPI_Comm comm, MPI_Datatype type, MPI_Op op) {
  int commutes = 0;
  MPI_Op_commutative(op, &commutes);
  const Item item = item_of(type);
  return {number_of(comm), item.bytes, item.elements, static_cast<double>(commutes)};
}

void on_barrier(Call& call, MPI_Comm comm) { call.note({number_of(comm)}); }

void on_broadcast(Call& call, void* /*data*/, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  call.note(rooted(comm, root) + Numbers{bytes_of(count, type)});
}

template <bool gathers>
void on_tree(Call& call, void* /*out*/, int out_count, MPI_Datatype out_type, void* /*in*/, int in_count,
             MPI_Datatype in_type, int root, MPI_Comm comm) {
  const Numbers start = rooted(comm, root);
  const bool receives = (rank_in(comm) == root) == gathers;
  call.note(start + Numbers{receives ? bytes_of(in_count, in_type) : bytes_of(out_count, out_type)});
}

void note_uneven(Call& call, int own_count, MPI_Datatype own_type, const int* counts, MPI_Datatype type, int root,
                 MPI_Comm comm) {
  const Numbers start = rooted(comm, root);
  if (rank_in(comm) != root) return call.note(start + Numbers{bytes_of(own_count, own_type)});
  call.note(start + Numbers{bytes_of(counts[root], type)} + sizes(counts, type, size_of(comm)));
}

void on_gatherv(Call& call, void* /*out*/, int out_count, MPI_Datatype out_type, void* /*in*/, int* counts,
                int* /*starts*/, MPI_Datatype type, int root, MPI_Comm comm) {
  note_uneven(call, out_count, out_type, counts, type, root, comm);
}

void on_scatterv(Call& call, void* /*out*/, int* counts, int* /*starts*/, MPI_Datatype type, void* /*in*/, int in_count,
                 MPI_Datatype in_type, int root, MPI_Comm comm) {
  note_uneven(call, in_count, in_type, counts, type, root, comm);
}

void on_all(Call& call, void* /*out*/, int /*out_count*/, MPI_Datatype /*out_type*/, void* /*in*/, int count,
            MPI_Datatype type, MPI_Comm comm) {
  call.note({number_of(comm), bytes_of(count, type)});
}

void on_allgatherv(Call& call, void* /*out*/, int /*out_count*/, MPI_Datatype /*out_type*/, void* /*in*/, int* counts,
                   int* /*starts*/, MPI_Datatype type, MPI_Comm comm) {
  const Numbers start{number_of(comm)};
  call.note(start + sizes(counts, type, size_of(comm)));
}

void on_alltoallv(Call& call, void* out, int* out_counts, int* /*out_starts*/, MPI_Datatype out_type, void* /*in*/,
                  int* in_counts, int* /*in_starts*/, MPI_Datatype in_type, MPI_Comm comm) {
  const Numbers start{number_of(comm)}, incoming = sizes(in_counts, in_type, size_of(comm));
  call.note(start + (out == MPI_IN_PLACE ? incoming : sizes(out_counts, out_type, size_of(comm))) + incoming);
}

void on_alltoallw(Call& call, void* out, int* out_counts, int* /*out_starts*/, MPI_Datatype* out_types, void* /*in*/,
                  int* in_counts, int* /*in_starts*/, MPI_Datatype* in_types, MPI_Comm comm) {
  Numbers outgoing{number_of(comm)}, incoming;
  for (int at = 0; at < size_of(comm); ++at) {
    incoming.push_back(bytes_of(in_counts[at], in_types[at]));
    outgoing.push_back(out == MPI_IN_PLACE ? incoming.back() : bytes_of(out_counts[at], out_types[at]));
  }
  call.note(outgoing + incoming);
}

void on_reduce(Call& call, void* /*out*/, void* /*in*/, int count, MPI_Datatype type, MPI_Op op, int root,
               MPI_Comm comm) {
  call.note(reduction(comm, type, op) + Numbers{static_cast<double>(count), static_cast<double>(root)});
}

void on_reduce_for_all(Call& call, void* /*out*/, void* /*in*/, int count, MPI_Datatype type, MPI_Op op,
                       MPI_Comm comm) {
  call.note(reduction(comm, type, op) + Numbers{static_cast<double>(count)});
}

void on_reduce_scatter(Call& call, void* /*out*/, void* /*in*/, int* counts, MPI_Datatype type, MPI_Op op,
                       MPI_Comm comm) {
  const Numbers start = reduction(comm, type, op);
  call.note(start + Numbers(counts, counts + size_of(comm)));
}

void on_reduce_local(Call& call, void* /*out*/, void* /*in*/, int count, MPI_Datatype type, MPI_Op op) {
  on_reduce_for_all(call, nullptr, nullptr, count, type, op, MPI_COMM_SELF);
}

/// The largest piece that comes in, and the piece for each real neighbour.
template <class Outgoing, class Incoming>
void note_neighbours(Call& call, MPI_Comm comm, Outgoing outgoing, Incoming incoming) {
  Numbers numbers{number_of(comm), 0};
  const Neighbours neighbours = neighbours_in(comm);
  for (std::size_t at = 0; at < neighbours.sources.size(); ++at) numbers[1] = std::max(numbers[1], incoming(at));
  for (std::size_t at = 0; at < neighbours.destinations.size(); ++at)
    if (neighbours.destinations[at] != MPI_PROC_NULL) numbers.push_back(outgoing(at ^ neighbours.swap));
  call.note(numbers);
}

auto same_size(int count, MPI_Datatype type) {
  return [=](std::size_t) { return bytes_of(count, type); };
}
auto own_sizes(const int* counts, MPI_Datatype type) {
  return [=](std::size_t at) { return bytes_of(counts[at], type); };
}
auto own_types(const int* counts, MPI_Datatype* types) {
  return [=](std::size_t at) { return bytes_of(counts[at], types[at]); };
}

void on_neighbours(Call& call, void* /*out*/, int out_count, MPI_Datatype out_type, void* /*in*/, int in_count,
                   MPI_Datatype in_type, MPI_Comm comm) {
  note_neighbours(call, comm, same_size(out_count, out_type), same_size(in_count, in_type));
}
void on_neighbours_gatherv(Call& call, void* /*out*/, int out_count, MPI_Datatype out_type, void* /*in*/,
                           int* in_counts, int* /*starts*/, MPI_Datatype in_type, MPI_Comm comm) {
  note_neighbours(call, comm, same_size(out_count, out_type), own_sizes(in_counts, in_type));
}
void on_neighbours_v(Call& call, void* /*out*/, int* out_counts, int* /*out_starts*/, MPI_Datatype out_type,
                     void* /*in*/, int* in_counts, int* /*in_starts*/, MPI_Datatype in_type, MPI_Comm comm) {
  note_neighbours(call, comm, own_sizes(out_counts, out_type), own_sizes(in_counts, in_type));
}
void on_neighbours_w(Call& call, void* /*out*/, int* out_counts, MPI_Aint* /*out_starts*/, MPI_Datatype* out_types,
                     void* /*in*/, int* in_counts, MPI_Aint* /*in_starts*/, MPI_Datatype* in_types, MPI_Comm comm) {
  note_neighbours(call, comm, own_types(out_counts, out_types), own_types(in_counts, in_types));
}

}  // namespace

RECORD_BOTH(Barrier, Ibarrier, on_barrier)
RECORD_BOTH(Bcast, Ibcast, on_broadcast)
RECORD_BOTH(Gather, Igather, on_tree<true>)
RECORD_BOTH(Scatter, Iscatter, on_tree<false>)
RECORD_BOTH(Gatherv, Igatherv, on_gatherv)
RECORD_BOTH(Scatterv, Iscatterv, on_scatterv)
RECORD_BOTH(Allgather, Iallgather, on_all)
RECORD_BOTH(Alltoall, Ialltoall, on_all)
RECORD_BOTH(Allgatherv, Iallgatherv, on_allgatherv)
RECORD_BOTH(Alltoallv, Ialltoallv, on_alltoallv)
RECORD_BOTH(Alltoallw, Ialltoallw, on_alltoallw)
RECORD_BOTH(Reduce, Ireduce, on_reduce)
RECORD_BOTH(Allreduce, Iallreduce, on_reduce_for_all)
RECORD_BOTH(Scan, Iscan, on_reduce_for_all)
RECORD_BOTH(Exscan, Iexscan, on_reduce_for_all)
RECORD_BOTH(Reduce_scatter_block, Ireduce_scatter_block, on_reduce_for_all)
RECORD_BOTH(Reduce_scatter, Ireduce_scatter, on_reduce_scatter)
RECORD(Reduce_local, on_reduce_local)
RECORD_BOTH(Neighbor_allgather, Ineighbor_allgather, on_neighbours)
RECORD_BOTH(Neighbor_alltoall, Ineighbor_alltoall, on_neighbours)
RECORD_BOTH(Neighbor_allgatherv, Ineighbor_allgatherv, on_neighbours_gatherv)
RECORD_BOTH(Neighbor_alltoallv, Ineighbor_alltoallv, on_neighbours_v)
RECORD_BOTH(Neighbor_alltoallw, Ineighbor_alltoallw, on_neighbours_w)

}  // namespace simulator::recording

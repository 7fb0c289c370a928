// The calls that SMPI gets wrong, or does not make as the textbook does.

#include <array>
#include <bit>
#include <cstdlib>
#include <numeric>
#include <tuple>
#include <vector>

#include "simulator/mpi/programs/visit.hpp"

namespace simulator {
namespace {

using Bytes = std::vector<char>;

/// A copy of MPI_COMM_WORLD for our own collectives, whose messages no receive of the program can take.
MPI_Comm own_world = MPI_COMM_NULL;

std::size_t size_in_bytes(int count, MPI_Datatype type) {
  int size = 0;
  MPI_Type_size(type, &size);
  return static_cast<std::size_t>(size) * count;
}

/// The distance between successive members' parts of a buffer.
std::ptrdiff_t stride_of(int count, MPI_Datatype type) {
  MPI_Aint lower = 0, extent = 0;
  MPI_Type_get_extent(type, &lower, &extent);
  return extent * count;
}

void pack(const void* data, int count, MPI_Datatype type, char* into) {
  int position = 0;
  if (const auto size = static_cast<int>(size_in_bytes(count, type)))
    MPI_Pack(data, count, type, into, size, &position, own_world);
}

void unpack(const char* from, std::size_t size, void* data, int count, MPI_Datatype type) {
  int position = 0;
  if (size > 0) MPI_Unpack(from, static_cast<int>(size), &position, data, count, type, own_world);
}

/// A binomial tree over a communicator, whose members are numbered x = 0…size−1 from the root.
/// Member x holds one piece for each member of its subtree: x, x+1, …
struct Tree {
  Tree(MPI_Comm comm, int root) : comm(comm), root(root) {
    MPI_Comm_size(comm, &size);
    MPI_Comm_rank(comm, &x);
    x = (x - root + size) % size;
    span = x == 0 ? static_cast<int>(std::bit_ceil(static_cast<unsigned>(size))) : x & -x;
  }

  int member(int at) const { return (at + root) % size; }
  void make_room(std::size_t piece_size) {
    piece = piece_size;
    pieces.resize(bytes_under(x, span));
  }
  char* piece_of(int at) { return pieces.data() + (at - x) * piece; }
  int bytes_under(int at, int width) const { return static_cast<int>(std::min(width, size - at) * piece); }

  /// These move the pieces of the subtree of `width` members under `at`.
  void send(int to, int at, int width) {
    SMPI_OWN(MPI_Send)(piece_of(at), bytes_under(at, width), MPI_BYTE, world_rank(comm, member(to)), 0, own_world);
  }
  void receive(int from, int at, int width) {
    SMPI_OWN(MPI_Recv)
    (piece_of(at), bytes_under(at, width), MPI_BYTE, world_rank(comm, member(from)), 0, own_world, MPI_STATUS_IGNORE);
  }

  MPI_Comm comm;
  int root, size = 0, x = 0, span = 0;
  std::size_t piece = 0;
  Bytes pieces;
};

bool has_member(MPI_Comm comm, int member) {
  int size = 0;
  MPI_Comm_size(comm, &size);
  return member >= 0 && member < size;
}

// Outside smpirun, MPI_COMM_WORLD is a stand-in that mixes its messages with another communicator's, and crashes on
// MPI_ANY_SOURCE. All ranks get rank 0's handle of a duplicate in its place.
int after_init(int result) {
  static std::array<MPI_Comm, 2> handles{};
  if (result != MPI_SUCCESS) return result;
  MPI_Comm world = MPI_COMM_NULL, own = MPI_COMM_NULL;
  PMPI_Comm_dup(MPI_COMM_WORLD, &world);
  PMPI_Comm_dup(world, &own);
  const int rank = hosting->rank();
  if (rank == 0) own_world = own;
  if (rank < 2) handles[rank] = world;
  PMPI_Barrier(own);
  // SMPI numbers the messages of each handle. Rank 0's has counted the sends of the broadcast that made it, and here
  // it counts as many receives.
  int nothing = 0;
  PMPI_Bcast(&nothing, 1, MPI_INT, 0, rank == 0 && handles[1] ? handles[1] : handles[0]);
  MPI_COMM_WORLD = handles[0];
  return result;
}

// SMPI's all-gathers step through the receiver's buffer by the sender's type. So they get bytes, packed end to end.
template <class Exchange>
int all_gather_packed(const void* mine, int count, MPI_Datatype type, void* all, const int* counts, const int* places,
                      MPI_Datatype each_type, MPI_Comm comm, const Exchange& exchange) {
  int size = 0, rank = 0;
  MPI_Comm_size(comm, &size);
  MPI_Comm_rank(comm, &rank);
  const auto part_of = [&](int member) { return static_cast<char*>(all) + stride_of(places[member], each_type); };
  std::vector<int> sizes(size), starts(size + 1);
  for (int member = 0; member < size; ++member) {
    sizes[member] = static_cast<int>(size_in_bytes(counts[member], each_type));
    starts[member + 1] = starts[member] + sizes[member];
  }
  if (mine == MPI_IN_PLACE) std::tie(mine, count, type) = std::tuple(part_of(rank), counts[rank], each_type);
  Bytes own(size_in_bytes(count, type)), pieces(starts.back());
  pack(mine, count, type, own.data());
  const int result = exchange(own.data(), static_cast<int>(own.size()), pieces.data(), sizes.data(), starts.data());
  for (int member = 0; member < size; ++member)
    unpack(pieces.data() + starts[member], sizes[member], part_of(member), counts[member], each_type);
  return result;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" int MPI_Init(int* count, char*** arguments) {
  const FreeVisit visit("MPI_Init");
  return after_init(SMPI_OWN(MPI_Init)(count, arguments));
}

extern "C" int MPI_Init_thread(int* count, char*** arguments, int /*required*/, int* provided) {
  if (provided) *provided = MPI_THREAD_SINGLE;
  return MPI_Init(count, arguments);
}

extern "C" int MPI_Abort(MPI_Comm /*comm*/, int code) {
  hosting->abort_run(code);
  return MPI_SUCCESS;
}

// SMPI gives ranks outside the first row a communicator without dimensions.
extern "C" int MPI_Cart_sub(MPI_Comm comm, const int* kept, MPI_Comm* made) {
  const FreeVisit visit("MPI_Cart_sub");
  int axes = 0, rank = 0, colour = 0;
  if (const int result = MPI_Cartdim_get(comm, &axes); result != MPI_SUCCESS) return result;
  std::vector<int> sides(axes), wraps(axes), place(axes), kept_sides, kept_wraps;
  MPI_Cart_get(comm, axes, sides.data(), wraps.data(), place.data());
  for (int axis = 0; axis < axes; ++axis)
    if (kept[axis]) {
      kept_sides.push_back(sides[axis]);
      kept_wraps.push_back(wraps[axis]);
    } else {
      colour = colour * sides[axis] + place[axis];
    }
  MPI_Comm part = MPI_COMM_NULL;
  MPI_Comm_rank(comm, &rank);
  PMPI_Comm_split(comm, colour, rank, &part);
  const auto kept_axes = static_cast<int>(kept_sides.size());
  kept_sides.push_back(1);  // SMPI refuses a null array even for no dimensions
  kept_wraps.push_back(0);
  const int result = SMPI_OWN(MPI_Cart_create)(part, kept_axes, kept_sides.data(), kept_wraps.data(), 0, made);
  PMPI_Comm_free(&part);
  return result;
}

// SMPI's own gives a wrong status when a rank is its own partner, and with MPI_PROC_NULL.
extern "C" int MPI_Sendrecv(const void* out, int out_count, MPI_Datatype out_type, int to, int out_tag, void* in,
                            int in_count, MPI_Datatype in_type, int from, int in_tag, MPI_Comm comm,
                            MPI_Status* status) {
  MPI_Request sending = MPI_REQUEST_NULL, receiving = MPI_REQUEST_NULL;
  int result = MPI_Isend(out, out_count, out_type, to, out_tag, comm, &sending);
  if (result == MPI_SUCCESS) result = MPI_Irecv(in, in_count, in_type, from, in_tag, comm, &receiving);
  if (result == MPI_SUCCESS) result = wait_as("MPI_Sendrecv", &receiving, status);
  if (result == MPI_SUCCESS) result = wait_as("MPI_Sendrecv", &sending, MPI_STATUS_IGNORE);
  return result;
}

// SMPI's own zeroes the buffer when nothing comes, as at the edge of a mesh.
extern "C" int MPI_Sendrecv_replace(void* data, int count, MPI_Datatype type, int to, int out_tag, int from, int in_tag,
                                    MPI_Comm comm, MPI_Status* status) {
  Bytes out(size_in_bytes(std::max(count, 0), type));
  pack(data, std::max(count, 0), type, out.data());
  return MPI_Sendrecv(out.data(), static_cast<int>(out.size()), MPI_PACKED, to, out_tag, data, count, type, from,
                      in_tag, comm, status);
}

// SMPI's binomial scatter serves the nearest member first, which takes log² p rounds.
extern "C" int MPI_Scatter(const void* all, int each_count, MPI_Datatype each_type, void* mine, int count,
                           MPI_Datatype type, int root, MPI_Comm comm) {
  const Visit visit("MPI_Scatter");
  if (!has_member(comm, root)) return SMPI_OWN(MPI_Scatter)(all, each_count, each_type, mine, count, type, root, comm);
  Tree tree(comm, root);
  tree.make_room(tree.x == 0 ? size_in_bytes(each_count, each_type) : size_in_bytes(count, type));
  if (tree.x > 0) tree.receive(tree.x - tree.span, tree.x, tree.span);
  for (int at = 0; tree.x == 0 && at < tree.size; ++at)
    pack(static_cast<const char*>(all) + tree.member(at) * stride_of(each_count, each_type), each_count, each_type,
         tree.piece_of(at));
  for (int d = tree.span / 2; d >= 1; d /= 2)
    if (tree.x + d < tree.size) tree.send(tree.x + d, tree.x + d, d);
  if (mine != MPI_IN_PLACE) unpack(tree.piece_of(tree.x), tree.piece, mine, count, type);
  return MPI_SUCCESS;
}

extern "C" int MPI_Gather(const void* mine, int count, MPI_Datatype type, void* all, int each_count,
                          MPI_Datatype each_type, int root, MPI_Comm comm) {
  const Visit visit("MPI_Gather");
  if (!has_member(comm, root)) return SMPI_OWN(MPI_Gather)(mine, count, type, all, each_count, each_type, root, comm);
  Tree tree(comm, root);
  const bool in_place = mine == MPI_IN_PLACE;
  tree.make_room(in_place ? size_in_bytes(each_count, each_type) : size_in_bytes(count, type));
  if (!in_place) pack(mine, count, type, tree.piece_of(tree.x));
  for (int d = 1; d < tree.span && tree.x + d < tree.size; d *= 2) tree.receive(tree.x + d, tree.x + d, d);
  if (tree.x > 0) tree.send(tree.x - tree.span, tree.x, tree.span);
  for (int at = in_place ? 1 : 0; tree.x == 0 && at < tree.size; ++at)
    unpack(tree.piece_of(at), tree.piece, static_cast<char*>(all) + tree.member(at) * stride_of(each_count, each_type),
           each_count, each_type);
  return MPI_SUCCESS;
}

extern "C" int MPI_Allgather(const void* mine, int count, MPI_Datatype type, void* all, int each_count,
                             MPI_Datatype each_type, MPI_Comm comm) {
  const Visit visit("MPI_Allgather");
  int size = 0;
  MPI_Comm_size(comm, &size);
  std::vector<int> counts(size, each_count), places(size);
  std::exclusive_scan(counts.begin(), counts.end(), places.begin(), 0);
  return all_gather_packed(mine, count, type, all, counts.data(), places.data(), each_type, comm,
                           [&](char* own, int bytes, char* pieces, const int* sizes, const int*) {
                             return SMPI_OWN(MPI_Allgather)(own, bytes, MPI_BYTE, pieces, sizes[0], MPI_BYTE, comm);
                           });
}

extern "C" int MPI_Allgatherv(const void* mine, int count, MPI_Datatype type, void* all, const int* counts,
                              const int* places, MPI_Datatype each_type, MPI_Comm comm) {
  const Visit visit("MPI_Allgatherv");
  return all_gather_packed(mine, count, type, all, counts, places, each_type, comm,
                           [&](char* own, int bytes, char* pieces, const int* sizes, const int* starts) {
                             return SMPI_OWN(MPI_Allgatherv)(own, bytes, MPI_BYTE, pieces, sizes, starts, MPI_BYTE,
                                                             comm);
                           });
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace simulator

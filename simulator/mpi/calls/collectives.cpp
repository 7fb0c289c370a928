// The collectives that only move data. Each takes it out of the program's buffers, chooses a method, and puts the
// result in its place.
#include "simulator/mpi/library/collectives.hpp"

#include <numeric>

#include "simulator/mpi/calls/collective_buffers.hpp"
#include "simulator/mpi/checks/checks.hpp"

namespace simulator::mpi {
namespace {

using collectives::Kind;
using collectives::Method;

/// The arguments of a buffer with a count and a place for each part.
struct Varying {
  template <class Place>
  Varying(In start, Ints counts, const Place* places, const Type* types)
      : start(start), part([=](int index) {
          return Buffer(start, (&at(counts))[index], (&at(types))[index])
              .moved_by_bytes((&at(places))[index])
              .in_any_allocation();
        }) {}
  Varying(In start, Ints counts, Ints places, Type type)
      : start(start), part([=](int index) {
          return Buffer(start, (&at(counts))[index], type).moved_by((&at(places))[index]).in_any_allocation();
        }) {}
  Varying(const Given& given)
      : start(given.start), part([=](int index) { return given.buffer().moved_by(MPI_Aint{index} * given.count); }) {}

  /// Reads the program's arrays now, since a nonblocking call may outlive them. Empty if it is in place.
  std::vector<Buffer> list(int count) const {
    std::vector<Buffer> buffers(is_in_place(start) ? 0 : count);
    for (std::size_t index = 0; index < buffers.size(); ++index) buffers[index] = part(static_cast<int>(index));
    return buffers;
  }
  Parts parts(int count) const {
    if (is_in_place(start)) part(0);  // which refuses it
    return [buffers = std::make_shared<std::vector<Buffer>>(list(count))](int index) { return (*buffers)[index]; };
  }

  In start;
  Parts part;
};

std::vector<Buffer> as_list(const std::optional<Buffer>& piece) {
  return piece ? std::vector{*piece} : std::vector<Buffer>();
}

/// Puts equal pieces, which begin with that of the member `first`, into their parts.
Finish into_parts(const Given& all, const Group& group, int first) {
  return [part = all.buffer(), &group, first](const Data& pieces) {
    const std::size_t size = pieces.size() / group.size();
    // Pieces of the right size go in runs, and others one by one.
    for (int piece = 0, count = 0; piece < group.size(); piece += count) {
      const int member = (first + piece) % group.size();
      count = size == part.size() ? group.size() - std::max(piece, member) : 1;
      part.moved_by(member * part.count())
          .with_count(count * part.count())
          .unpack(pieces.slice(piece * size, count * size), group.ranks()[member]);
    }
  };
}

RequestPointer barrier(Communicator& comm) {
  check_collective(comm);
  return start_collective(comm, barrier_collective(comm), {});
}

RequestPointer broadcast(Communicator& comm, const Given& given, int root) {
  const Buffer buffer = given.buffer();
  const Rank source = root_rank(comm, root);
  check_collective(comm, comm.me == root ? CollectiveArguments{.root = root, .sent = buffer}
                                         : CollectiveArguments{.root = root, .received = buffer});
  const Method& method = method_for(Kind::broadcast, comm, bytes_in(buffer));
  const int count = method.pieces(member_for(method, *comm.group, comm.me));
  // A member that only passes packets on need not know their sizes.
  Pieces::Layout layout;
  if (comm.me == root || method.cuts == collectives::Cuts::for_each_member)
    layout = Pieces::even_layout(buffer.size(), count, std::gcd(buffer.size(), sizeof(double)));
  if (comm.me == root) return start_collective(comm, {method, Pieces::all_of(buffer.pack(), count, layout), root}, {});
  return start_collective(comm, {.method = method, .pieces = Pieces(count, layout), .root = root, .count = count},
                          into(buffer, source));
}

RequestPointer scatter(Communicator& comm, const Given& all, const Given& own, int root) {
  const Rank source = root_rank(comm, root);
  check_collective(comm, {.root = root, .sent = comm.me == root ? all.piece() : std::nullopt, .received = own.piece()},
                   comm.size());
  Collective collective{.method = method_for(Kind::scatter, comm, bytes_in((comm.me == root ? all : own).buffer())),
                        .pieces = Pieces(comm.size()),
                        .root = root,
                        .first = comm.me - root + comm.size()};
  if (comm.me == root) {
    const Parts parts = all.parts();
    for (int piece = 0; piece < comm.size(); ++piece)
      collective.pieces.put(piece, 1, parts((root + piece) % comm.size()).pack());
  }
  return start_collective(comm, std::move(collective),
                          comm.me != root || !own.is_in_place() ? into(own.buffer(), source) : Finish());
}

RequestPointer gather(Communicator& comm, const Given& own, const Given& all, int root) {
  root_rank(comm, root);
  check_collective(comm, {.root = root, .sent = own.piece(), .received = comm.me == root ? all.piece() : std::nullopt},
                   1, comm.size());
  const Data piece = (comm.me == root && own.is_in_place() ? all.parts()(root) : own.buffer()).pack();
  return start_collective(comm, gathering(comm, method_for(Kind::gather, comm, bytes_in(piece)), piece, root),
                          comm.me == root ? into_parts(all, *comm.group, root) : Finish());
}

RequestPointer all_gather(Communicator& comm, const Given& own, const Given& all) {
  check_collective(comm, {.sent = own.piece(), .received = all.piece()}, 1, comm.size());
  const Data piece = (own.is_in_place() ? all.parts()(comm.me) : own.buffer()).pack();
  return start_collective(
      comm, gathering(comm, method_for(Kind::all_gather, comm, bytes_in(piece)), piece, 0, all.buffer().is_dummy()),
      into_parts(all, *comm.group, 0));
}

RequestPointer flat(Communicator& comm, const std::vector<Outgoing>& sends, const std::vector<Incoming>& receives,
                    std::string_view title = "flat") {
  return start_collective_call(comm, title,
                               [=](CollectiveCall& call) { return exchange_at_once(call, sends, receives); });
}

// Only the root knows the counts, so these two have no tree.
RequestPointer scatter_varying(Communicator& comm, const Varying& all, const Given& own, int root) {
  root_rank(comm, root);
  check_collective(
      comm,
      {.root = root, .sent_to = all.list(comm.me == root ? comm.size() : 0), .received_from = as_list(own.piece())});
  if (comm.me != root) return flat(comm, {}, {{root, own.buffer()}});
  std::vector<Outgoing> sends;
  for (int member = 0; member < comm.size(); ++member)
    if (member != root) sends.push_back({member, all.part(member).pack()});
  if (!own.is_in_place()) own.buffer().unpack(all.part(root).pack(), self().rank);
  return flat(comm, sends, {});
}

RequestPointer gather_varying(Communicator& comm, const Given& own, const Varying& all, int root) {
  root_rank(comm, root);
  check_collective(
      comm,
      {.root = root, .sent_to = as_list(own.piece()), .received_from = all.list(comm.me == root ? comm.size() : 0)});
  if (comm.me != root) return flat(comm, {{root, own.buffer().pack()}}, {});
  std::vector<Incoming> receives;
  for (int member = 0; member < comm.size(); ++member)
    if (member != root) receives.push_back({member, all.part(member)});
  if (!own.is_in_place()) all.part(root).unpack(own.buffer().pack(), self().rank);
  return flat(comm, {}, receives);
}

RequestPointer all_gather_varying(Communicator& comm, const Given& own, const Varying& all) {
  check_collective(comm, {.sent_to = as_list(own.piece()), .received_from = all.list(comm.size())});
  const Data piece = (own.is_in_place() ? all.part(comm.me) : own.buffer()).pack();
  const Parts parts = all.parts(comm.size());
  std::vector<std::size_t> starts{0};
  for (int member = 0; member < comm.size(); ++member) starts.push_back(starts.back() + parts(member).size());
  const Method& method = method_for(Kind::all_gather, comm, static_cast<double>(starts.back()) / comm.size(),
                                    &collectives::all_gather_pairwise);
  Pieces::Layout layout;
  if (method.bundles) layout = [starts](int member) { return starts[member]; };
  const int slices = method.slices(member_for(method, *comm.group, comm.me));
  return start_collective_by_pieces(
      comm, gathering(comm, method, piece, layout), [parts, slices, &group = *comm.group](Pieces& pieces) {
        for (int member = 0; member < group.size(); ++member)
          parts(member).unpack(pieces.get(member * slices, slices), group.ranks()[member]);
      });
}

/// `bytes` is what every member sends to each, if the method bundles pieces.
RequestPointer exchange_parts(Communicator& comm, const Method& method, const Parts& out, const Parts& in,
                              std::size_t bytes = 0) {
  const auto partner = [&method, self = member_for(method, *comm.group, comm.me)](int piece, int direction) {
    return method.pairs_by_bits ? self.me ^ piece : self.ahead(direction * piece);
  };
  Pieces pieces(comm.size(), method.bundles ? [bytes](int piece) { return piece * bytes; } : Pieces::Layout());
  for (int piece = 0; piece < comm.size(); ++piece) pieces.put(piece, 1, out(partner(piece, 1)).pack());
  return start_collective_by_pieces(comm, {method, std::move(pieces)}, [=, &group = *comm.group](Pieces& came) {
    for (int piece = 0; piece < group.size(); ++piece)
      in(partner(piece, -1)).unpack(came.get(piece, 1), group.ranks()[partner(piece, -1)]);
  });
}

RequestPointer all_to_all(Communicator& comm, const Given& out, const Given& in) {
  check_collective(comm, {.sent = out.piece(), .received = in.piece()}, comm.size(), comm.size());
  const Given& sent = out.is_in_place() ? in : out;
  const Buffer piece = sent.buffer();
  const Method& method = method_for(Kind::all_to_all, comm, bytes_in(piece));
  if (piece.is_dummy() && in.buffer().is_dummy() && piece.size() == in.buffer().size())
    return start_collective(
        comm,
        {.method = method,
         .pieces = Pieces::dummy(comm.size(), [bytes = piece.size()](int index) { return index * bytes; }),
         .needs_only_sizes = method.bundles},
        {});
  return exchange_parts(comm, method, sent.parts(), in.parts(), piece.size());
}

// No member knows the sizes of the others' pieces, so none can pass them on.
RequestPointer all_to_all_varying(Communicator& comm, const Varying& out, const Varying& in) {
  check_collective(comm, {.sent_to = out.list(comm.size()), .received_from = in.list(comm.size())});
  const Method &chosen = method_for(Kind::all_to_all, comm, HUGE_VAL), &in_pairs = collectives::all_to_all_in_pairs;
  const Method& method =
      chosen.bundles || chosen.name == in_pairs.name ? in_pairs.among({.size = comm.size()}) : chosen;
  return exchange_parts(comm, method, (is_in_place(out.start) ? in : out).part, in.parts(comm.size()));
}

RequestPointer all_to_all_typed(Communicator& comm, const Varying& out, const Varying& in) {
  if (world().program.methods.has(Kind::all_to_all)) return all_to_all_varying(comm, out, in);
  check_collective(comm, {.sent_to = out.list(comm.size()), .received_from = in.list(comm.size())});
  const Parts& sent = (is_in_place(out.start) ? in : out).part;
  std::vector<Outgoing> sends;
  std::vector<Incoming> receives;
  for (int member = 0; member < comm.size(); ++member) {
    if (member == comm.me) continue;
    sends.push_back({member, sent(member).pack()});
    receives.push_back({member, in.part(member)});
  }
  in.part(comm.me).unpack(sent(comm.me).pack(), self().rank);
  return flat(comm, sends, receives, "flat, in order of rank");
}

RequestPointer with_neighbours(Communicator& comm, const Parts& out, const Varying& in) {
  const Neighbours neighbours = neighbours_in(comm.topology, comm.me);
  check_collective(comm);
  // Both neighbours along an axis may be one member, who expects first what was sent forwards.
  const int swap = std::holds_alternative<Cartesian>(comm.topology) ? 1 : 0;
  std::vector<Outgoing> sends;
  std::vector<Incoming> receives;
  for (int index = 0; index < std::ssize(neighbours.destinations); ++index)
    if (const int to = neighbours.destinations[index ^ swap]; to != MPI_PROC_NULL) {
      comm.group->rank_of(to, "neighbour");
      sends.push_back({to, claimed(out(index ^ swap), Access::read).pack()});
    }
  for (int index = 0; index < std::ssize(neighbours.sources); ++index)
    if (const int from = neighbours.sources[index]; from != MPI_PROC_NULL) {
      comm.group->rank_of(from, "neighbour");
      receives.push_back({from, claimed(in.part(index), Access::write)});
    }
  return flat(comm, sends, receives);
}

Parts same_for_all(const Given& own) {
  return [own](int) { return own.buffer(); };
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
TWINS(MPI_Barrier, MPI_Ibarrier, (MPI_Comm comm), barrier(communicator(comm)));
TWINS(MPI_Bcast, MPI_Ibcast, (Out data, int count, Type type, int root, MPI_Comm comm),
      broadcast(communicator(comm), {data, count, type}, root));
TWINS(MPI_Scatter, MPI_Iscatter,
      (In all, int each, Type each_type, Out own, int count, Type type, int root, MPI_Comm comm),
      scatter(communicator(comm), {all, each, each_type}, {own, count, type}, root));
TWINS(MPI_Gather, MPI_Igather,
      (In own, int count, Type type, Out all, int each, Type each_type, int root, MPI_Comm comm),
      gather(communicator(comm), {own, count, type}, {all, each, each_type}, root));
TWINS(MPI_Allgather, MPI_Iallgather, (In own, int count, Type type, Out all, int each, Type each_type, MPI_Comm comm),
      all_gather(communicator(comm), {own, count, type}, {all, each, each_type}));
TWINS(MPI_Scatterv, MPI_Iscatterv,
      (In all, Ints counts, Ints places, Type each_type, Out own, int count, Type type, int root, MPI_Comm comm),
      scatter_varying(communicator(comm), {all, counts, places, each_type}, {own, count, type}, root));
TWINS(MPI_Gatherv, MPI_Igatherv,
      (In own, int count, Type type, Out all, Ints counts, Ints places, Type each_type, int root, MPI_Comm comm),
      gather_varying(communicator(comm), {own, count, type}, {all, counts, places, each_type}, root));
TWINS(MPI_Allgatherv, MPI_Iallgatherv,
      (In own, int count, Type type, Out all, Ints counts, Ints places, Type each_type, MPI_Comm comm),
      all_gather_varying(communicator(comm), {own, count, type}, {all, counts, places, each_type}));
TWINS(MPI_Alltoall, MPI_Ialltoall,
      (In out, int out_count, Type out_type, Out in, int in_count, Type in_type, MPI_Comm comm),
      all_to_all(communicator(comm), {out, out_count, out_type}, {in, in_count, in_type}));
TWINS(MPI_Alltoallv, MPI_Ialltoallv,
      (In out, Ints out_counts, Ints out_places, Type out_type, Out in, Ints in_counts, Ints in_places, Type in_type,
       MPI_Comm comm),
      all_to_all_varying(communicator(comm), {out, out_counts, out_places, out_type},
                         {in, in_counts, in_places, in_type}));
TWINS(MPI_Alltoallw, MPI_Ialltoallw,
      (In out, Ints out_counts, Ints out_places, const Type* out_types, Out in, Ints in_counts, Ints in_places,
       const Type* in_types, MPI_Comm comm),
      all_to_all_typed(communicator(comm), {out, out_counts, out_places, out_types},
                       {in, in_counts, in_places, in_types}));

TWINS(MPI_Neighbor_allgather, MPI_Ineighbor_allgather,
      (In own, int count, Type type, Out all, int each, Type each_type, MPI_Comm comm),
      with_neighbours(communicator(comm), same_for_all({own, count, type}), Given{all, each, each_type}));
TWINS(MPI_Neighbor_allgatherv, MPI_Ineighbor_allgatherv,
      (In own, int count, Type type, Out all, Ints counts, Ints places, Type each_type, MPI_Comm comm),
      with_neighbours(communicator(comm), same_for_all({own, count, type}), {all, counts, places, each_type}));
TWINS(MPI_Neighbor_alltoall, MPI_Ineighbor_alltoall,
      (In out, int out_count, Type out_type, Out in, int in_count, Type in_type, MPI_Comm comm),
      with_neighbours(communicator(comm), Varying(Given{out, out_count, out_type}).part, Given{in, in_count, in_type}));
TWINS(MPI_Neighbor_alltoallv, MPI_Ineighbor_alltoallv,
      (In out, Ints out_counts, Ints out_places, Type out_type, Out in, Ints in_counts, Ints in_places, Type in_type,
       MPI_Comm comm),
      with_neighbours(communicator(comm), Varying(out, out_counts, out_places, out_type).part,
                      {in, in_counts, in_places, in_type}));
TWINS(MPI_Neighbor_alltoallw, MPI_Ineighbor_alltoallw,
      (In out, Ints out_counts, const MPI_Aint* out_places, const Type* out_types, Out in, Ints in_counts,
       const MPI_Aint* in_places, const Type* in_types, MPI_Comm comm),
      with_neighbours(communicator(comm), Varying(out, out_counts, out_places, out_types).part,
                      {in, in_counts, in_places, in_types}));
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace simulator::mpi

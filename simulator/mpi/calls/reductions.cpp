// The collectives that combine the members' data with an operation.
#include "simulator/mpi/calls/collective_buffers.hpp"
#include "simulator/mpi/checks/checks.hpp"

namespace simulator::mpi {
namespace {

using collectives::Kind;
using collectives::Method;

/// `result` is empty on a member that gets none.
void check_reduction(Communicator& comm, const Reduction& reduction, const Given& own,
                     const std::optional<Buffer>& result, std::optional<int> root = std::nullopt) {
  reduction.check_is_standard();
  check_collective(comm, {.root = root, .operation = reduction.name(), .sent = own.piece(), .received = result});
}

Data operand_of(In own, In result, MPI_Aint count, Type type) {
  return Buffer(is_in_place(own) ? result : own, count, type).pack();
}

/// `in_order` takes the place of a method that would change the result.
const Method& reducing_method(Kind kind, const Communicator& comm, double bytes, const Reduction& reduction,
                              const Method* in_order) {
  const Method& chosen = method_for(kind, comm, bytes);
  return chosen.needs_commuting && !reduction.commutes() ? *in_order : chosen;
}

std::size_t item_bytes(Type type) { return std::max<std::size_t>(datatypes()[type]->map.size(), 1); }

RequestPointer start_reduction(Communicator& comm, const Method& method, const Reduction& reduction,
                               const Data& operand, Type type, int root, const Finish& finish) {
  const int count = method.pieces(member_for(method, *comm.group, comm.me));
  const auto layout = Pieces::even_layout(operand.size(), count, item_bytes(type));
  return start_collective(comm, {method, Pieces::all_of(operand, count, layout), root, reduction, 0, count}, finish);
}

RequestPointer reduce(Communicator& comm, In own, Out result, int count, Type type, MPI_Op op, int root) {
  const Rank destination = root_rank(comm, root);
  const Reduction reduction(op, type);
  check_reduction(comm, reduction, {own, count, type},
                  comm.me == root ? Given{result, count, type}.piece() : std::nullopt, root);
  const Data operand = operand_of(own, comm.me == root ? result : own, count, type);
  return start_reduction(
      comm, reducing_method(Kind::reduce, comm, bytes_in(operand), reduction, &collectives::reduce_in_order), reduction,
      operand, type, root, comm.me == root ? into({result, count, type}, destination) : Finish());
}

RequestPointer all_reduce(Communicator& comm, In own, Out result, int count, Type type, MPI_Op op) {
  const Reduction reduction(op, type);
  check_reduction(comm, reduction, {own, count, type}, Buffer(result, count, type));
  const Data operand = operand_of(own, result, count, type);
  return start_reduction(
      comm, reducing_method(Kind::all_reduce, comm, bytes_in(operand), reduction, &collectives::all_reduce_by_tree),
      reduction, operand, type, 0, into({result, count, type}, root_rank(comm, 0)));
}

/// `counts` is empty if every member gets `each`.
RequestPointer reduce_scatter(Communicator& comm, In own, Out result, const std::vector<int>& counts, int each,
                              Type type, MPI_Op op) {
  const Reduction reduction(op, type);
  std::vector<MPI_Aint> starts{0};
  for (const int count : counts) starts.push_back(starts.back() + non_negative(count, "a count", MPI_ERR_COUNT));
  const auto start_of = [starts, each = non_negative(each, "a count", MPI_ERR_COUNT)](int member) {
    return starts.size() == 1 ? MPI_Aint{member} * each : starts[member];
  };
  const MPI_Aint total = start_of(comm.size()), own_count = start_of(comm.me + 1) - start_of(comm.me);
  reduction.check_is_standard();
  const Buffer whole(is_in_place(own) ? result : own, total, type);
  CollectiveArguments arguments{.operation = reduction.name(), .counts = counts};
  (is_in_place(own) ? arguments.received : arguments.sent) = whole;
  check_collective(comm, arguments);
  if (!is_in_place(own)) claimed({result, own_count, type}, Access::write);
  const Method& method = reducing_method(Kind::reduce_scatter, comm, bytes_in(whole) / comm.size(), reduction,
                                         &collectives::reduce_scatter_in_order);
  const int slices = method.slices(member_for(method, *comm.group, comm.me));
  const auto layout =
      Pieces::sliced([start_of, size = whole.type()->map.size()](int piece) { return start_of(piece) * size; }, slices,
                     item_bytes(type));
  return start_collective(
      comm,
      {method, Pieces::all_of(whole.pack(), comm.size() * slices, layout), 0, reduction, comm.me * slices, slices},
      into({result, own_count, type}, root_rank(comm, 0)));
}

RequestPointer scan(Communicator& comm, In own, Out result, int count, Type type, MPI_Op op, bool is_inclusive) {
  const Reduction reduction(op, type);
  const bool has_result = is_inclusive || comm.me > 0;
  check_reduction(comm, reduction, {own, count, type}, has_result ? Given{result, count, type}.piece() : std::nullopt);
  const Data operand = operand_of(own, result, count, type);
  Collective scan{.method = method_for(Kind::scan, comm, bytes_in(operand)),
                  .pieces = Pieces(2),
                  .reduction = reduction,
                  .first = is_inclusive ? 0 : 1,
                  .is_exclusive = !is_inclusive};
  scan.pieces.put(0, 1, operand);
  return start_collective(comm, std::move(scan),
                          has_result ? into({result, count, type}, root_rank(comm, 0)) : Finish());
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
TWINS(MPI_Reduce, MPI_Ireduce, (In own, Out result, int count, Type type, MPI_Op op, int root, MPI_Comm comm),
      reduce(communicator(comm), own, result, count, type, op, root));
TWINS(MPI_Allreduce, MPI_Iallreduce, (In own, Out result, int count, Type type, MPI_Op op, MPI_Comm comm),
      all_reduce(communicator(comm), own, result, count, type, op));
TWINS(MPI_Reduce_scatter, MPI_Ireduce_scatter, (In own, Out result, Ints counts, Type type, MPI_Op op, MPI_Comm comm),
      reduce_scatter(communicator(comm), own, result, list_of(counts, communicator(comm).size()), 0, type, op));
TWINS(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block,
      (In own, Out result, int count, Type type, MPI_Op op, MPI_Comm comm),
      reduce_scatter(communicator(comm), own, result, {}, count, type, op));
TWINS(MPI_Scan, MPI_Iscan, (In own, Out result, int count, Type type, MPI_Op op, MPI_Comm comm),
      scan(communicator(comm), own, result, count, type, op, true));
TWINS(MPI_Exscan, MPI_Iexscan, (In own, Out result, int count, Type type, MPI_Op op, MPI_Comm comm),
      scan(communicator(comm), own, result, count, type, op, false));
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace simulator::mpi

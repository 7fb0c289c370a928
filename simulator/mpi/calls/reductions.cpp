// The collectives that combine the members' data with an operation.
#include "simulator/mpi/calls/collective_buffers.hpp"
#include "simulator/mpi/checks/checks.hpp"

namespace simulator::mpi {
namespace {

/// `result` is empty on a member that gets none.
void check_reduction(Communicator& comm, const Reduction& reduction, const Given& own,
                     const std::optional<Buffer>& result, std::optional<int> root = std::nullopt) {
  reduction.check_is_standard();
  check_collective(comm, {.root = root, .operation = reduction.name(), .sent = own.piece(), .received = result});
}

Data operand_of(In own, In result, MPI_Aint count, Type type) {
  return Buffer(is_in_place(own) ? result : own, count, type).pack();
}

RequestPointer start_reduction(Communicator& comm, const collectives::Method& method, const Reduction& reduction,
                               const Data& operand, Type type, int root, const Finish& finish) {
  const int count = method.pieces({.size = comm.size()});
  const auto layout =
      Pieces::even_layout(operand.size(), count, std::max<std::size_t>(datatypes()[type]->map.size(), 1));
  return start_collective(comm, {method, Pieces::all_of(operand, count, layout), root, reduction, 0, count}, finish);
}

RequestPointer reduce(Communicator& comm, In own, Out result, int count, Type type, MPI_Op op, int root) {
  const Rank destination = root_rank(comm, root);
  const Reduction reduction(op, type);
  check_reduction(comm, reduction, {own, count, type},
                  comm.me == root ? Given{result, count, type}.piece() : std::nullopt, root);
  const Data operand = operand_of(own, comm.me == root ? result : own, count, type);
  return start_reduction(comm, reduction.commutes() ? collectives::reduce_by_tree : collectives::reduce_in_order,
                         reduction, operand, type, root,
                         comm.me == root ? into({result, count, type}, destination) : Finish());
}

RequestPointer all_reduce(Communicator& comm, In own, Out result, int count, Type type, MPI_Op op) {
  const Reduction reduction(op, type);
  check_reduction(comm, reduction, {own, count, type}, Buffer(result, count, type));
  const Data operand = operand_of(own, result, count, type);
  const collectives::Method& chosen = *world().program.methods.all_reduce;
  return start_reduction(comm,
                         chosen.needs_commuting && !reduction.commutes() ? collectives::all_reduce_by_tree : chosen,
                         reduction, operand, type, 0, into({result, count, type}, root_rank(comm, 0)));
}

RequestPointer reduce_scatter(Communicator& comm, In own, Out result, const std::vector<int>& counts, Type type,
                              MPI_Op op) {
  const Reduction reduction(op, type);
  MPI_Aint total = 0;
  std::vector<std::size_t> starts{0};
  for (const int count : counts)
    starts.push_back((total += non_negative(count, "a count", MPI_ERR_COUNT)) * datatypes()[type]->map.size());
  reduction.check_is_standard();
  const Buffer whole(is_in_place(own) ? result : own, total, type);
  check_collective(comm, {.operation = reduction.name(), .sent = whole, .counts = counts});
  if (!is_in_place(own)) claimed({result, counts[comm.me], type}, Access::write);
  const auto& method =
      reduction.commutes() ? collectives::reduce_scatter_by_halving : collectives::reduce_scatter_in_order;
  const auto layout = [starts](int piece) { return starts[piece]; };
  return start_collective(comm, {method, Pieces::all_of(whole.pack(), comm.size(), layout), 0, reduction, comm.me},
                          into({result, counts[comm.me], type}, root_rank(comm, 0)));
}

Task scan_task(CollectiveCall& call, Data operand, Reduction reduction, bool is_inclusive) {
  Collective scan{collectives::scan_flat, Pieces(2), 0, reduction, 1};
  scan.pieces.put(0, 1, operand);
  const Data earlier = co_await follow_schedule(call, scan, call.me() > 0);
  if (!is_inclusive) co_return earlier;
  if (call.me() == 0) co_return operand;
  co_return co_await call.combine(reduction, earlier, operand);
}

RequestPointer scan(Communicator& comm, In own, Out result, int count, Type type, MPI_Op op, bool is_inclusive) {
  const Reduction reduction(op, type);
  check_reduction(comm, reduction, {own, count, type},
                  is_inclusive || comm.me > 0 ? Given{result, count, type}.piece() : std::nullopt);
  const Data operand = operand_of(own, result, count, type);
  return start_collective_call(
      comm, collectives::scan_flat.title,
      [=](CollectiveCall& call) { return scan_task(call, operand, reduction, is_inclusive); },
      into({result, is_inclusive || comm.me > 0 ? count : 0, type}, root_rank(comm, 0)));
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
TWINS(MPI_Reduce, MPI_Ireduce, (In own, Out result, int count, Type type, MPI_Op op, int root, MPI_Comm comm),
      reduce(communicator(comm), own, result, count, type, op, root));
TWINS(MPI_Allreduce, MPI_Iallreduce, (In own, Out result, int count, Type type, MPI_Op op, MPI_Comm comm),
      all_reduce(communicator(comm), own, result, count, type, op));
TWINS(MPI_Reduce_scatter, MPI_Ireduce_scatter, (In own, Out result, Ints counts, Type type, MPI_Op op, MPI_Comm comm),
      reduce_scatter(communicator(comm), own, result, list_of(counts, communicator(comm).size()), type, op));
TWINS(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block,
      (In own, Out result, int count, Type type, MPI_Op op, MPI_Comm comm),
      reduce_scatter(communicator(comm), own, result, std::vector<int>(communicator(comm).size(), count), type, op));
TWINS(MPI_Scan, MPI_Iscan, (In own, Out result, int count, Type type, MPI_Op op, MPI_Comm comm),
      scan(communicator(comm), own, result, count, type, op, true));
TWINS(MPI_Exscan, MPI_Iexscan, (In own, Out result, int count, Type type, MPI_Op op, MPI_Comm comm),
      scan(communicator(comm), own, result, count, type, op, false));
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace simulator::mpi

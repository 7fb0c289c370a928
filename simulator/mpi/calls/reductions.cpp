// The collectives that combine the members' data with an operation.
#include "simulator/mpi/calls/collective_buffers.hpp"
#include "simulator/mpi/checks/collective_checks.hpp"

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

RequestPointer reduce(Communicator& comm, In own, Out result, int count, Type type, MPI_Op op, int root) {
  const Rank destination = root_rank(comm, root);
  const Reduction reduction(op, type);
  check_reduction(comm, reduction, {own, count, type},
                  comm.me == root ? Given{result, count, type}.piece() : std::nullopt, root);
  const Data operand = operand_of(own, comm.me == root ? result : own, count, type);
  Finish finish;
  if (comm.me == root) finish = into({result, count, type}, destination);
  return start_collective(
      comm, "binomial tree", [=](Team& team) { return reduce_by_tree(team, operand, reduction, root); }, finish);
}

RequestPointer all_reduce(Communicator& comm, In own, Out result, int count, Type type, MPI_Op op) {
  using enum CollectiveMethods::AllReduce;
  const Reduction reduction(op, type);
  check_reduction(comm, reduction, {own, count, type}, Buffer(result, count, type));
  const Data operand = operand_of(own, result, count, type);
  const Finish finish = into({result, count, type}, root_rank(comm, 0));
  const auto method = world().program.methods.all_reduce;
  const std::size_t item = datatypes()[type]->map.size();
  if (method == doubling)
    return start_collective(
        comm, "recursive doubling", [=](Team& team) { return all_reduce_by_doubling(team, operand, reduction); },
        finish);
  if (method == ring && reduction.commutes())
    return start_collective(
        comm, "ring", [=](Team& team) { return all_reduce_by_ring(team, operand, reduction, item); }, finish);
  return start_collective(
      comm, "binomial reduce, then broadcast", [=](Team& team) { return all_reduce_by_tree(team, operand, reduction); },
      finish);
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
  const Data operand = whole.pack();
  const auto method = reduction.commutes() ? reduce_scatter_by_halving : reduce_scatter_in_order;
  return start_collective(
      comm, reduction.commutes() ? "recursive halving" : "binomial reduce, then flat scatter",
      [=](Team& team) { return method(team, operand, reduction, starts); },
      into({result, counts[comm.me], type}, root_rank(comm, 0)));
}

RequestPointer scan(Communicator& comm, In own, Out result, int count, Type type, MPI_Op op, bool is_inclusive) {
  const Reduction reduction(op, type);
  check_reduction(comm, reduction, {own, count, type},
                  is_inclusive || comm.me > 0 ? Given{result, count, type}.piece() : std::nullopt);
  const Data operand = operand_of(own, result, count, type);
  return start_collective(
      comm, "flat", [=](Team& team) { return scan_flat(team, operand, reduction, is_inclusive); },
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

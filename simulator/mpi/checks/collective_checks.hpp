#pragma once

#include "simulator/mpi/library/buffer.hpp"
#include "simulator/mpi/library/communicator.hpp"

namespace simulator::mpi {

/// What the members must agree on in a collective, beside its name.
struct CollectiveArguments {
  std::optional<int> root;
  std::optional<std::string_view> operation;
  /// For a collective with equal pieces: one piece that this member sends, and one that it receives.
  std::optional<Buffer> sent, received;
  /// For unequal pieces: one for each member. A list of one is for the root, or for everybody if there is no root.
  std::vector<Buffer> sent_to, received_from;
  /// The counts of MPI_Reduce_scatter.
  std::vector<int> counts;
};

/// Compares the running rank's present call with those of the members that have come before it, and claims its
/// buffers, which hold `pieces_sent` and `pieces_received` equal pieces.
void check_collective(Communicator& comm, const CollectiveArguments& arguments = {}, MPI_Aint pieces_sent = 1,
                      MPI_Aint pieces_received = 1);

/// When the run is over, reports the collectives that a member has ended without.
void check_all_called_collectives();

}  // namespace simulator::mpi

#pragma once

#include <optional>
#include <utility>
#include "simulator/mpi/checks/mistakes.hpp"
#include "simulator/mpi/library/buffer.hpp"
#include "simulator/mpi/library/communicator.hpp"

// The checks of buffers, type signatures, collectives and the end of a run.
namespace simulator::mpi {

enum class Access {
  read,
  write,
  /// As a window's memory, which any call may also use.
  expose
};

/// Reports a buffer of the present call that holds addresses, has another type than its datatype, or is too short.
void check_buffer(const Buffer& buffer, Access access);

/// Such as "`a`", or `the buffer`.
std::string name_of(const Buffer& buffer);

// Type signatures: the sequence of scalars that a buffer sends or expects.

/// The first two scalars that differ within so many bytes. Bytes and packed data match anything.
std::optional<std::pair<Scalar, Scalar>> first_difference(const Datatype& one, const Datatype& other,
                                                          std::size_t bytes);

/// Whether both have the same size and the same scalars, as the parts of a collective must.
bool have_same_signature(const Buffer& one, const Buffer& other);

// The ranks share a process, so a pointer within a struct that was received would still lead to its sender's memory,
// and a wrong program would work.

/// Makes each such pointer invalid, as it would be under a real MPI. `site` is the receive.
void disable_foreign_pointers(const Buffer& buffer, int site);

/// Restores them in data that is sent on, since they may be on their way back to their owner.
void restore_foreign_pointers(const Data& data);
bool has_disabled_pointers();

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

/// For a run that has finished or is deadlocked: reports what its ranks have left undone, and logs the messages that
/// nobody received.
void check_end_of_run();

/// For a run that a signal has ended: reports a stack that overflowed, or a pointer that came from another rank.
void check_crash();

}  // namespace simulator::mpi

#pragma once

#include "simulator/mpi/library/buffer.hpp"

// The ranks share a process, so a pointer within a struct that was received would still lead to its sender's memory,
// and a wrong program would work.
namespace simulator::mpi {

/// Makes each such pointer invalid, as it would be under a real MPI. `site` is the receive.
void disable_foreign_pointers(const Buffer& buffer, int site);

/// Restores them in data that is sent on, since they may be on their way back to their owner.
void restore_foreign_pointers(const Data& data);

}  // namespace simulator::mpi

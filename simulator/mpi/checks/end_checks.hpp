#pragma once

namespace simulator::mpi {

/// For a run that has finished or is deadlocked: reports what its ranks have left undone, and logs the messages that
/// nobody received.
void check_end_of_run();

/// For a run that a signal has ended: reports a stack that overflowed, or a pointer that came from another rank.
void check_crash();

}  // namespace simulator::mpi

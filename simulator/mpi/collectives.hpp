#pragma once

#include <array>
#include <string_view>

namespace simulator {

/// How a collective of a user's program is made of messages.
struct Collective {
  std::string_view call, method;
  /// Empty where it is our own, or SMPI offers no choice.
  std::string_view smpi_option;
};

constexpr std::array collectives{
    Collective{"MPI_Bcast", "binomial tree", "smpi/bcast:binomial_tree"},
    Collective{"MPI_Reduce", "binomial tree", "smpi/reduce:binomial"},
    Collective{"MPI_Allreduce", "binomial reduce, then broadcast", "smpi/allreduce:redbcast"},
    Collective{"MPI_Scatter", "binomial tree"},
    Collective{"MPI_Gather", "binomial tree"},
    Collective{"MPI_Scatterv", "flat"},
    Collective{"MPI_Gatherv", "flat"},
    Collective{"MPI_Allgather", "recursive doubling", "smpi/allgather:rdb"},
    Collective{"MPI_Allgatherv", "p − 1 shifts", "smpi/allgatherv:ring"},
    Collective{"MPI_Alltoall", "p − 1 shifts", "smpi/alltoall:ring"},
    Collective{"MPI_Alltoallv", "p − 1 exchanges", "smpi/alltoallv:ring"},
    Collective{"MPI_Reduce_scatter", "recursive halving", "smpi/reduce_scatter:ompi_basic_recursivehalving"},
    Collective{"MPI_Scan", "flat"},
    Collective{"MPI_Exscan", "flat"},
    Collective{"MPI_Barrier", "dissemination", "smpi/barrier:ompi_bruck"},
};

}  // namespace simulator

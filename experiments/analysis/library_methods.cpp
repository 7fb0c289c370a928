#include "experiments/analysis/library_methods.hpp"

namespace experiments {

// The sizes are the defaults of MPICH 3 and of Cray MPICH 8, and the fixed rules of Open MPI 4.0. One rule is ours:
// among few ranks Bruck's all-to-all loses about as much by packing, which is not simulated, as it saves.
std::vector<platforms::MethodRule> methods_of(MpiLibrary library) {
  constexpr double kibibyte = 1024;
  const platforms::MethodRule among_few{"alltoall", "flat", {.bytes = 32 * kibibyte, .ranks = 64}};
  if (library == MpiLibrary::open_mpi)
    return {{"broadcast", "tree"},
            {"allgather", "doubling", {.total_bytes = 50'000}},
            {"allgather", "ring"},
            among_few,
            {"alltoall", "bruck", {.bytes = 200}},
            {"alltoall", "pairwise"},
            {"reduce", "tree"},
            {"allreduce", "doubling", {.bytes = 10'000}},
            {"allreduce", "ring"},
            {"reduce_scatter", "halving", {.total_bytes = 256 * kibibyte}},
            {"reduce_scatter", "ring"}};
  const bool is_cray = library == MpiLibrary::cray;
  std::vector<platforms::MethodRule> rules{{"broadcast", "tree"},
                                           {"allgather", "doubling", {.total_bytes = 512 * kibibyte - 1}},
                                           {"allgather", "ring"},
                                           among_few,
                                           {"alltoall", "bruck", {.bytes = is_cray ? 512.0 : 256.0}},
                                           {"alltoall", "pairwise"},
                                           {"reduce", "tree", {.bytes = 2 * kibibyte}},
                                           {"reduce", "rabenseifner"},
                                           {"reduce_scatter", "halving", {.total_bytes = 512 * kibibyte - 1}},
                                           {"reduce_scatter", "ring"}};
  if (is_cray)
    rules.insert(rules.end(), {{"allreduce", "node-flat", {.bytes = 256}},
                               {"allreduce", "node-first", {.bytes = 256 * kibibyte}},
                               {"allreduce", "rabenseifner"}});
  else
    rules.push_back({"allreduce", "node-first"});
  return rules;
}

}  // namespace experiments

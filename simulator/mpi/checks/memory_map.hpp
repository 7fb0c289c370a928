#pragma once

#include <array>
#include <boost/container/small_vector.hpp>
#include <map>
#include <mutex>
#include <vector>

#include "simulator/api/processor.hpp"
#include "simulator/mpi/library/buffer.hpp"

namespace simulator::mpi {

/// The blocks that the ranks have allocated and not yet freed. Any thread may use it.
class Heap {
 public:
  struct Block {
    MPI_Aint begin = 0, end = 0;
    /// Negative if a second thread made it.
    Rank owner = -1;
    /// The C++ library frees its strings unseen, so for characters such a block may be out of date.
    bool may_be_string = false;
  };

  /// With `lists_small` false, blocks under 1 KiB are left out, since listing one takes longer than allocating it.
  void add(const Block& block, bool lists_small);
  /// Forgets all that overlap the range.
  void clear(MPI_Aint begin, MPI_Aint end);
  std::optional<Block> take(MPI_Aint begin);
  std::optional<Block> block_at(MPI_Aint address);

 private:
  using Blocks = std::map<MPI_Aint, Block>;

  /// Gives the block that follows the range.
  Blocks::iterator erase_overlapping(MPI_Aint begin, MPI_Aint end);

  std::mutex mutex_;
  Blocks blocks_;
};

/// Lists memory that the running rank has just been given, and returns it.
void* note_allocation(void* memory, std::size_t size, bool may_be_string = false);
/// Says whether the memory can be freed. It cannot if MPI still uses it, which is a mistake of `call`.
bool note_release(void* memory, std::string_view call, const void* return_address);

/// What the compiler's plugin has said of one rank's variables.
struct VariableNotes {
  /// The variables that hold the next MPI call's buffers.
  boost::container::small_vector<Allocation, 2> buffers;
  /// The variables that were passed to the functions now on the stack.
  std::vector<Allocation> passed;
  /// Those of its blocks on the heap that it has used last. The heap clears them when one is freed.
  std::array<Heap::Block, 3> recent_blocks;
};

/// What is known of the running rank's buffer that is given as `start`, and whose first item begins at `first`.
Allocation allocation_of(MPI_Aint start, MPI_Aint first, const TypeMap& map);

/// The rank whose heap, stack or globals hold the address, if that is known.
std::optional<Rank> owner_of(MPI_Aint address);

}  // namespace simulator::mpi

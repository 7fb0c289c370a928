#pragma once

#include <array>
#include <boost/container/static_vector.hpp>
#include <map>
#include <memory>
#include <vector>

#include "simulator/mpi/checks/checks.hpp"
#include "simulator/mpi/checks/mistakes.hpp"

namespace simulator::mpi {

/// The buffers that MPI is using on one rank. A call claims them, and they are released when it returns, unless it
/// keeps them for a request or a window.
class BuffersInUse {
 public:
  struct Use;
  using ByAddress = std::multimap<MPI_Aint, std::shared_ptr<Use>>;
  using Claims = std::vector<std::shared_ptr<Use>>;

  /// Checks a buffer of the present call, by itself and against all that are in use.
  void claim(const Buffer& buffer, Access access);
  /// Keeps the present call's claims after it returns. The program must not change a buffer that MPI reads, nor one
  /// that MPI writes once its data `has_arrived`.
  Claims keep(bool has_arrived = false);
  /// Ends the claims, and reports buffers that have changed. A claim may be released twice.
  void release(const Claims& claims);
  /// Drops the claims of a request that is freed, since its end cannot be known.
  void abandon(const Claims& claims);

  /// Reports buffers on the part of the stack that has been left.
  void begin_call(MPI_Aint stack_bottom, MPI_Aint stack_pointer);
  void end_call();

  /// The site of a call whose buffer begins within the range.
  std::optional<int> first_use_within(MPI_Aint begin, MPI_Aint end) const;

 private:
  void list();
  Use* first_overlap(Use& use, Access others) const;
  Use* first_within(MPI_Aint begin, MPI_Aint end) const;
  void remove(Use& use);
  static void check_at_release(const Use& use);

  /// For each kind of access: the buffers by address, and the length of the longest.
  struct Index {
    std::array<ByAddress, 3> uses;
    std::array<MPI_Aint, 3> longest{};
    Claims of_call;
  };

  /// Most calls have one or two buffers, and nothing else is in use. The index is made when a rank first needs more.
  boost::container::static_vector<Use*, 2> unlisted_;
  std::unique_ptr<Index> index_;
};

/// Claims it for the running rank's present call.
Buffer claimed(Buffer buffer, Access access);

}  // namespace simulator::mpi

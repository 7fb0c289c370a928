#pragma once

#include <map>
#include <random>

#include "simulator/mpi/library/messages.hpp"

namespace simulator::mpi {

/// Gives a run another order that MPI allows. The program's messages are held back until nothing else can happen, and
/// then let go one at a time, in a seeded order in which none overtakes another between the same two ranks.
class HeldMessages {
 public:
  HeldMessages(std::uint64_t seed, int ranks);

  /// In place of `post_send`.
  RequestPointer hold(const PostContext& context, Rank to, const Envelope& envelope, Data data, SendMode mode,
                      std::shared_ptr<const Datatype> type);
  /// Says whether there was one.
  bool release_one();
  /// For a rank that polls, and so never lets the run come to rest.
  void release_by_chance();

 private:
  /// From 0 to 1, and the same with every C++ library.
  double draw();

  std::mt19937_64 generator_;
  /// Whether a standard send returns before its receive, which MPI also leaves open.
  bool buffers_sends_;
  /// How slow each rank's messages are. They differ widely, so that one rank may fall far behind.
  std::vector<double> slowness_;
  /// The times below are not simulated times. They only order the messages.
  double now_ = 0;
  std::multimap<double, std::function<void()>> due_;
  std::map<std::pair<Rank, Rank>, double> last_due_;
};

}  // namespace simulator::mpi

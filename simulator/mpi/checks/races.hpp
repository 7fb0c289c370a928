#pragma once

#include <map>
#include <span>

#include "simulator/mpi/library/messages.hpp"

namespace simulator::mpi {

/// Finds the calls at which one rank could have taken another message: one that fits, and whose sending did not depend
/// on what the call took.
class RaceFinder {
 public:
  explicit RaceFinder(Rank rank) : rank_(rank) {}

  /// A receive or a probe has met a message from the member `source`. The receives up to the ticket `earlier` were
  /// posted before it. Gives what follows from that.
  History note_match(int site, const Envelope& wanted, int source, std::uint64_t earlier, const Mailbox& mailbox);
  /// A message to this rank is sent. `taker` is the ticket of the receive that waits for it, if one does.
  void note_send(const Envelope& envelope, const History& history, std::optional<std::uint64_t> taker) const;
  /// A call such as MPI_Waitany has passed these requests over.
  History note_first_of(int site, std::span<Request* const> others);

 private:
  struct Match {
    int number = 0, source = 0;
    std::uint64_t earlier = 0;
  };

  Rank rank_;
  int choices_ = 0;
  /// By what was wanted and by site: the last match, and the last from another source.
  std::map<Envelope, std::map<int, std::array<Match, 2>>> matches_;
};

/// For a request that has just ended, and that a call has passed over before.
void check_could_have_been_first(const Request& request);

}  // namespace simulator::mpi

#pragma once

#include <map>

#include "simulator/mpi/library/messages.hpp"

namespace simulator::mpi {

/// Finds the calls at which one rank could have taken another message: one that fits, and whose sending did not depend
/// on what the call took.
class RaceFinder {
 public:
  explicit RaceFinder(Rank rank) : rank_(rank) {}

  /// Notes that a receive or a probe matched a message from `source`. The receives up to the ticket `earlier` were
  /// posted before it. Returns the vector clock of this choice, which is empty if there was none.
  History note_match(int site, const Envelope& wanted, int source, std::uint64_t earlier, const Mailbox& mailbox);
  /// A message to this rank is sent. `taker` is the ticket of the receive that waits for it, if one does.
  void note_send(const Envelope& envelope, const History& history, std::optional<std::uint64_t> taker) const;
  /// Notes that a call such as MPI_Waitany chose one request in preference to others.
  Choice note_choice(int site) { return {site, ++choices_}; }

 private:
  struct Match {
    int number = 0, source = 0;
    std::uint64_t earlier = 0;
  };

  Rank rank_;
  int choices_ = 0;
  /// For each wanted envelope and call site: the last match, and the last match from another source.
  std::map<Envelope, std::map<int, std::array<Match, 2>>> matches_;
};

/// Logs a race if a request that was passed over, and has now ended, did not depend on that choice.
void check_could_have_been_first(const Request& request);

}  // namespace simulator::mpi

#pragma once

#include <functional>
#include <vector>

#include "simulator/collectives/methods.hpp"
#include "simulator/mpi/library/collective_call.hpp"
#include "simulator/mpi/library/pieces.hpp"

// Carries out the collectives' schedules with a program's bytes.
namespace simulator::mpi {

/// The part of a buffer that belongs to a member.
using Parts = std::function<Buffer(int member)>;

/// One member's part in a collective.
struct Collective {
  const collectives::Method& method;
  /// What it starts with.
  Pieces pieces;
  int root = 0;
  std::optional<Reduction> reduction;
  /// The pieces that are its result.
  int first = 0, count = 1;
  /// For the record.
  std::string_view title = method.title;
};

Collective barrier_collective();
/// A member starts with its own piece, and all are to be as large.
Collective gathering(const Communicator& comm, const collectives::Method& method, const Data& own, int root = 0);

/// Gives the result if `has_result`.
Task follow_schedule(CollectiveCall& call, Collective& collective, bool has_result);
/// Starts it for the running rank. `finish` is empty on a member that gets no result.
RequestPointer start_collective(Communicator& comm, Collective collective, const Finish& finish);

struct Outgoing {
  int to;
  Data data;
};
struct Incoming {
  int from;
  Buffer buffer;
};
/// Posts all the receives, and then all the sends.
Task exchange_at_once(CollectiveCall& call, std::vector<Outgoing> sends, std::vector<Incoming> receives);
/// Follows an all-to-all method, and unpacks each piece as it comes. `sends` has something for each member, or one
/// thing for all.
Task exchange_in_rounds(CollectiveCall& call, const collectives::Method* method, std::vector<Data> sends,
                        Parts receives);

}  // namespace simulator::mpi

#pragma once

#include <functional>
#include <vector>

#include "simulator/collectives/table.hpp"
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
  bool is_exclusive = false;
  /// Its schedule then does not tell the pieces apart, and cannot pass real data on.
  bool needs_only_sizes = false;
  /// For the record.
  std::string_view title = method.title;
};

/// What a method needs to know of this member and the others.
collectives::Member member_for(const collectives::Method& method, const Group& group, int me, int root = 0);
/// The method that was chosen, or else `usual`, or else the collective's first; or what stands in for it on `comm`.
/// `bytes` is as for `Choices::for_call`.
const collectives::Method& method_for(collectives::Kind kind, const Communicator& comm, double bytes,
                                      const collectives::Method* usual = nullptr);

Collective barrier_collective(const Communicator& comm);
/// A member starts with its own piece. `starts` lays out all members' pieces, and may be empty if none are bundled.
Collective gathering(const Communicator& comm, const collectives::Method& method, const Data& own,
                     Pieces::Layout starts, int root = 0, bool into_dummy = false);
/// All are to be as large as `own`.
Collective gathering(const Communicator& comm, const collectives::Method& method, const Data& own, int root = 0,
                     bool into_dummy = false);

/// Starts it for the running rank. `finish` is empty on a member that gets no result.
RequestPointer start_collective(Communicator& comm, Collective collective, const Finish& finish);
/// For a result that is taken out piece by piece.
RequestPointer start_collective_by_pieces(Communicator& comm, Collective collective,
                                          std::function<void(Pieces&)> finish);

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

}  // namespace simulator::mpi

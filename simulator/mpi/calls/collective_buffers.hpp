#pragma once

#include "simulator/mpi/calls/entry.hpp"
#include "simulator/mpi/library/collectives.hpp"

// What the collectives that move data and those that reduce it both need.
namespace simulator::mpi {

/// A buffer's arguments, which are looked at only on the ranks where they count.
struct Given {
  In start;
  int count;
  Type type;

  bool is_in_place() const { return mpi::is_in_place(start); }
  Buffer buffer() const { return {start, count, type}; }
  Parts parts() const {
    return [first = buffer()](int member) { return first.moved_by(member * first.count()); };
  }
  /// Nothing if it is in place.
  std::optional<Buffer> piece() const { return is_in_place() ? std::nullopt : std::optional(buffer()); }
};

inline Rank root_rank(const Communicator& comm, int root) { return comm.group->rank_of(root, "root", MPI_ERR_ROOT); }

inline Finish into(const Buffer& buffer, Rank source) {
  return [=](const Data& result) { buffer.unpack(result, source); };
}

double bytes_in(const auto& data) { return static_cast<double>(data.size()); }

}  // namespace simulator::mpi

#pragma once

#include <functional>
#include <memory>

#include "simulator/core/timestamp.hpp"
#include "simulator/mpi/checks/history.hpp"
#include "simulator/mpi/library/buffer.hpp"
#include "simulator/mpi/programs/hosted_program.hpp"

namespace simulator::mpi {

MPI_Status empty_status();
// SMPI's status has an int for the size, so the upper half lies above the flag in `cancelled`.
std::size_t bytes_in(const MPI_Status& status);
void set_bytes(MPI_Status& status, std::size_t bytes);
inline bool is_cancelled(const MPI_Status& status) { return status.cancelled & 1; }
inline void set_cancelled(MPI_Status& status, bool flag) { status.cancelled = (status.cancelled & ~1) | flag; }

/// Something under way that a rank may wait for. It completes when the run reaches its end.
struct Request {
  explicit Request(Rank owner) : owner(owner), from(owner) {}

  void complete(const Timestamp& at);

  Rank owner;
  bool is_done = false;
  Timestamp end;
  MPI_Status status = empty_status();
  std::optional<Error> error;
  Awaited awaited;
  /// Of a receive: where the data goes, or else the data itself; and its sender in MPI_COMM_WORLD.
  std::optional<Buffer> buffer;
  Data data;
  Rank from;
  /// The choices that led to its end, and the last that preferred another request to it.
  History history;
  Choice passed_over;
  /// The program has asked to withdraw it.
  bool was_cancelled = false;
  std::function<void(const Request&)> then;
  /// Withdraws it if it can, and says whether it did.
  std::function<bool()> withdraw;
};

using RequestPointer = std::shared_ptr<Request>;

/// Adds to a list that may never be waited for, and now and then drops those that are done.
void add_pending(std::vector<RequestPointer>& pending, RequestPointer request);

}  // namespace simulator::mpi

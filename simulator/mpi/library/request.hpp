#pragma once

#include <functional>
#include <memory>

#include "simulator/core/message.hpp"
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
/// As an event, it is the end of its message.
struct Request final : EventQueue::Event, boost::intrusive_ref_counter<Request, boost::thread_unsafe_counter> {
  explicit Request(Rank owner) : owner(owner), from(owner) {}
  static void* operator new(std::size_t size);
  static void operator delete(void* memory);

  void complete(const Timestamp& at);
  /// It is kept until then.
  void complete_with(Message& awaited);
  void happen() override;
  /// Puts a receive's data in its place.
  void deliver();

  Rank owner;
  /// Of a receive: its sender in MPI_COMM_WORLD, and its call.
  Rank from;
  int site = no_site;
  /// Its place in the owner's `RequestList`, if it has one.
  int listed_at = -1;
  bool is_done = false, is_receive = false;
  /// Its owner does nothing else meanwhile, and so cannot tell when its buffer is filled.
  bool is_blocking = false;
  /// It counts in `World::under_way`.
  bool is_under_way = false;
  /// The program has asked to withdraw it.
  bool was_cancelled = false;
  Message* message = nullptr;
  /// The choices that led to its end, and the last that preferred another request to it.
  History history;
  Choice passed_over;
  std::unique_ptr<Error> error;
  std::function<void(const Request&)> then;
  /// Until a receive is done, when it was posted.
  Timestamp end;
  MPI_Status status = empty_status();
  Awaited awaited;
  /// Withdraws it if it can, and says whether it did.
  std::function<bool()> withdraw;
  /// Of a receive: where the data goes, or else the data itself.
  Data data;
  std::optional<Buffer> buffer;
};

using RequestPointer = boost::intrusive_ptr<Request>;

inline RequestPointer new_request(Rank owner) { return new Request(owner); }

/// Adds to a list that may never be waited for, and now and then drops those that are done.
void add_pending(std::vector<RequestPointer>& pending, RequestPointer request);

}  // namespace simulator::mpi

#pragma once

#include <set>
#include <span>

#include "simulator/mpi/checks/buffers_in_use.hpp"
#include "simulator/mpi/library/communicator.hpp"
#include "simulator/mpi/library/request.hpp"

namespace simulator::mpi {

/// What the program holds of a request.
struct RequestHandle {
  /// Null while a persistent request is inactive.
  RequestPointer active;
  ErrorScope scope;
  /// Of a persistent request.
  std::function<RequestPointer()> start;
  /// Of a request that the program completes itself.
  std::function<void(MPI_Status&)> query;
  std::function<void()> release;
  BuffersInUse::Claims claims;
  /// Its place in its rank's `RequestList`, if it has had one.
  int listed_at = -1;
};

Handles<MPI_Request, RequestHandle>& requests();

/// What is known of the array that a rank last gave to MPI_Waitany or the like. Programs give the same one again and
/// again, so only the places that have changed are looked at.
class RequestList {
 public:
  /// Afterwards the first of `ended` and the first of `unfinished` are where they are said to be.
  void update(std::span<const MPI_Request> handles);
  std::vector<int> all_ended(std::span<const MPI_Request> handles);

  /// The places of the active requests.
  const std::set<int>& ended() const { return ended_; }
  const std::set<int>& unfinished() const { return unfinished_; }
  Request& at(int place) const { return *entries_[place].request; }

  /// The rank has started a request, or has ended or freed an active one.
  void note_start(const RequestHandle& handle);
  void note_end(const RequestHandle& handle);
  /// A listed request is done.
  void note_done(Request& request);
  /// The first that has ended is preferred to all the others.
  void note_choice(Choice choice);

 private:
  struct Entry {
    RequestPointer request;
    /// The last choice before it was listed.
    int choice_before = 0;
  };

  void compare_all(std::span<const MPI_Request> handles);
  void look_again(int place);
  void enter(std::span<const MPI_Request> handles, int place);
  void remove(int place);
  void pass_over(const Entry& entry) const;

  std::vector<MPI_Request> handles_;
  std::vector<Entry> entries_;
  std::set<int> ended_, unfinished_, changed_;
  /// All the rank's active requests, listed or not.
  std::size_t active_ = 0;
  /// How many places the calls since the last comparison would have paid for.
  int comparing_credit_ = 0;
  Choice last_choice_;
};

}  // namespace simulator::mpi

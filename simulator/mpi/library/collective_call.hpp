#pragma once

#include "simulator/mpi/library/messages.hpp"
#include "simulator/mpi/library/operation.hpp"
#include "simulator/mpi/library/task.hpp"

namespace simulator::mpi {

/// One member's side of one collective call. It has a clock of its own, so the rank may do other things meanwhile.
class CollectiveCall {
 public:
  /// Awaiting it waits for all that has been posted, and gives the result of `combine`.
  struct [[nodiscard]] Step {
    CollectiveCall& call;

    bool await_ready() const { return call.pending_ == 0; }
    void await_suspend(std::coroutine_handle<> waiting) const { call.waiting_ = waiting; }
    Data await_resume() const { return std::move(call.combined_); }
  };

  /// For the running rank's present call.
  explicit CollectiveCall(Communicator& comm);

  const Group& group() const { return group_; }
  int me() const { return me_; }
  Rank rank_of(int member) const { return group_.ranks()[member]; }
  const Timestamp& now() const { return now_; }

  void post_send(int to, const Data& data, SendMode mode = SendMode::standard, platforms::WordFloor floor = {});
  RequestPointer post_receive(int from);
  Step all_done() { return {*this}; }

  /// Gives `left op right`, and takes the time of that if flops are counted.
  Step combine(const Reduction& reduction, const Data& left, const Data& right);

  /// The request that the rank waits for.
  const RequestPointer whole;

 private:
  PostContext context() const { return {rank_of(me_), now_, origin_, whole->history}; }
  void expect(const RequestPointer& request, Rank sender);
  void go_on_if_done();

  const Group& group_;
  int me_, context_;
  std::int64_t tag_;
  Origin origin_;
  Timestamp now_;
  int pending_ = 0;
  std::coroutine_handle<> waiting_;
  Data combined_;
};

using CollectiveBody = std::function<Task(CollectiveCall&)>;
using Finish = std::function<void(const Data& result)>;

/// Starts the running rank's part in a collective, and names its method. `finish` puts the result in its place.
RequestPointer start_collective_call(Communicator& comm, std::string_view method_name, CollectiveBody work,
                                     Finish finish = {});

}  // namespace simulator::mpi

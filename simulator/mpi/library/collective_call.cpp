#include "simulator/mpi/library/collective_call.hpp"

#include "simulator/mpi/library/world.hpp"

namespace simulator::mpi {
namespace {

// Only calls of one name match, and only in the order made.
std::int64_t collective_tag(Communicator& comm, std::string_view call) {
  return static_cast<std::int64_t>(std::hash<std::string_view>()(call) / 4) + comm.collective_calls[call]++;
}

Detached carry_out(std::shared_ptr<CollectiveCall> call, CollectiveBody work, Finish finish) {
  try {
    const Data result = co_await work(*call);
    if (finish && !world().is_unloading) finish(result);
  } catch (const Error& error) {
    call->whole->error = std::make_unique<Error>(error);
  }
  call->whole->complete(call->now());
}

}  // namespace

// The program's own messages have the contexts from 0 up, so its wildcards take none of these.
CollectiveCall::CollectiveCall(Communicator& comm)
    : whole(new_request(self().rank)),
      group_(*comm.group),
      me_(comm.me),
      context_(-1 - comm.context),
      tag_(collective_tag(comm, self().call())),
      origin_(self().origin()),
      now_(self().now()) {
  whole->history = self().history;
}

void CollectiveCall::go_on_if_done() {
  if (--pending_ == 0 && waiting_) std::exchange(waiting_, {}).resume();
}

void CollectiveCall::expect(const RequestPointer& request, Rank sender) {
  if (request->is_done) return;
  ++pending_;
  request->then = [this, sender](const Request& done) {
    if (waiting_) prefetch(waiting_.address(), 640);
    prefetch(whole.get(), 128);
    now_.advance_to(done.end, sender);
    whole->history.include(done.history);
    go_on_if_done();
  };
}

void CollectiveCall::post_send(int to, const Data& data, SendMode mode, platforms::WordFloor floor) {
  expect(mpi::post_send(context(), rank_of(to), {context_, me_, tag_}, data, mode, nullptr, floor), rank_of(me_));
}

RequestPointer CollectiveCall::post_receive(int from) {
  RequestPointer request = mpi::post_receive(context(), {context_, from, tag_});
  expect(request, rank_of(from));
  return request;
}

CollectiveCall::Step CollectiveCall::combine(const Reduction& reduction, const Data& left, const Data& right) {
  combined_ = world().on_behalf_of(whole->owner, [&] { return reduction(left, right); });
  if (world().program.compute != Compute::counted || left.size() == 0) return all_done();
  world().run.compute(now_, whole->owner, {reduction.flops(left)},
                      {origin_.frame, world().reduction_site(origin_.site)});
  ++pending_;
  ++world().under_way;
  world().run.at(now_.time, [this] {
    --world().under_way;
    go_on_if_done();
  });
  return all_done();
}

RequestPointer start_collective_call(Communicator& comm, std::string_view method_name, CollectiveBody work,
                                     Finish finish) {
  world().name_method(self().call(), method_name);
  const auto call = std::make_shared<CollectiveCall>(comm);
  carry_out(call, std::move(work), std::move(finish));
  return call->whole;
}

}  // namespace simulator::mpi

#include "simulator/mpi/library/held_messages.hpp"

#include <cmath>

#include "simulator/mpi/library/world.hpp"

namespace simulator::mpi {

HeldMessages::HeldMessages(std::uint64_t seed, int ranks)
    : generator_(seed), buffers_sends_(seed % 2 == 0), slowness_(ranks) {
  for (double& slowness : slowness_) slowness = std::pow(100, draw());
}

double HeldMessages::draw() { return std::ldexp(static_cast<double>(generator_() >> 11), -53); }

RequestPointer HeldMessages::hold(const PostContext& context, Rank to, const Envelope& envelope, Data data,
                                  SendMode mode, std::shared_ptr<const Datatype> type) {
  const auto whole = new_request(context.rank);
  if ((buffers_sends_ || world().program.buffered) && mode != SendMode::synchronous) whole->complete(context.now);
  double& due = last_due_[{context.rank, to}];
  due = std::max(due, now_ + slowness_[context.rank] * draw());
  due_.emplace(due, [=, from = context.rank, now = context.now, origin = context.origin, history = context.history,
                     data = std::move(data).lasting(), type = std::move(type)]() mutable {
    if (world().run.now() > now.time) world().run.idle(now, from, world().run.now() - now.time, origin);
    const RequestPointer send = post_send({from, now, origin, history}, to, envelope, data, mode, type);
    send->was_cancelled = whole->was_cancelled;
    whole->awaited.unbuffered_bytes = send->awaited.unbuffered_bytes;
    if (whole->is_done) return;
    send->then = [whole](const Request& sent) {
      whole->history = sent.history;
      whole->complete(sent.end);
    };
  });
  return whole;
}

bool HeldMessages::release_one() {
  if (due_.empty()) return false;
  const auto first = due_.extract(due_.begin());
  now_ = first.key();
  first.mapped()();
  return true;
}

void HeldMessages::release_by_chance() {
  if (draw() < 0.5) release_one();
}

}  // namespace simulator::mpi

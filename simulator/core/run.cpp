#include "simulator/core/run.hpp"

#include <algorithm>
#include <utility>

namespace simulator {

struct Run::Callback final : EventQueue::Event {
  Pool<Callback>* pool = nullptr;
  std::function<void()> action;

  void happen() override {
    const std::function<void()> due = std::move(action);
    pool->give_back(*this);
    due();
  }
};

[[gnu::noinline]] EventQueue::Event& Run::callback(std::function<void()> action) {
  Callback& callback = callbacks_.take();
  callback.pool = &callbacks_;
  callback.action = std::move(action);
  return callback;
}

// A post that can only join the queue for a port need not wait for its instant, if that has come and nothing is due.
template <class Action>
void Run::post(const Message& message, const Timestamp& posted, const Action& action) {
  EventQueue& events = network_.events;
  const bool only_queues = arbiter_ && !message.is_receipt && message.from != message.to;
  if (order_ == Order::as_posted || (only_queues && running_ranks_ && events.would_be_first(posted.time)))
    action();
  else
    events.add({posted.time, posted.drift}, callback(action));
}

void Run::end_in_time(Message& message) {
  order_ == Order::as_posted ? end(message) : network_.events.add({message.stamp.time, message.stamp.drift}, message);
}

void Message::happen() { run->end(*this); }

void Message::warm_up() const {
  constexpr std::size_t waiter_bytes = 320;
  prefetch_waiters(waiter_bytes);
  run->prefetch_rank(from), run->prefetch_rank(to);
  if (run->arbiter_) run->arbiter_->prefetch_ports(*this);
}

Run::Run(const platforms::Machine& machine, const Job& job, Backend& backend, Order order)
    : machine_(machine),
      costs_(machine.costs()),
      job_(job),
      order_(order),
      lookahead_(order == Order::as_posted && job.network == platforms::NetworkKind::contended && costs_.g == 0
                     ? machine.least_latency()
                     : 0),
      actors_(*backend.actors),
      network_(*backend.network),
      ledger_(machine, job),
      gaps_(machine, ledger_),
      ranks_(job.processors) {
  if (order == Order::as_ready && !job.all_ports) arbiter_.emplace(job.processors);
  network_.on_arrival = [this](Transfer& transfer, Network::Delay delay) {
    auto& message = static_cast<Message&>(transfer);
    message.event = ledger_.charge(message, delay);
    message.arrived = message.stamp.time;
    end_in_time(message);
  };
}

Run::~Run() = default;

Outcome Run::run(const std::function<void(Rank)>& body) {
  double begun = 0, ended = 0;
  const auto whole_life = [&](Rank rank) {
    if (job_.progress) job_.progress->begun = ++begun / job_.processors;
    body(rank);
    ranks_[rank].has_finished = true;
    if (job_.progress) job_.progress->ended = ++ended / job_.processors;
  };
  actors_.run(job_.processors, whole_life, [this] {
    running_ranks_ = false;
    const bool goes_on = advance();
    running_ranks_ = true;
    return goes_on;
  });
  return close();
}

Outcome Run::close() {
  for (Rank rank = 0; rank < job_.processors; ++rank) ledger_.end_rank(rank, clock(rank), ranks_[rank].comm.total());
  return ledger_.close();
}

// Ports are given out last, so that all who post at one instant have the same chance.
bool Run::advance() {
  if (is_stopped_) return false;
  if (when_asleep && when_asleep()) return true;
  if (network_.run_due()) {
    const double limit = (now() + lookahead_) * (1 - 10 * same_instant);
    while (lookahead_ > 0 && (network_.run_due() || network_.move_on(limit))) continue;
    return true;
  }
  if (!caught_up_.empty()) {
    for (const Rank rank : caught_up_) actors_.wake(rank, rank);
    caught_up_.clear();
    return true;
  }
  return (arbiter_ && arbiter_->dispatch([this](Message& message) { transmit(message); })) ||
         gaps_.dispatch(
             [this](Message& message, NodeGaps::Way way) { way == NodeGaps::out ? leave(message) : carry(message); }) ||
         network_.move_on(HUGE_VAL) || (when_idle && when_idle());
}

Message& Run::new_message(Rank from, Rank to, int ranks) {
  Message& message = messages_.take();
  static_cast<MessageState&>(message) = {.blockers = ranks, .holders = ranks};
  message.run = this;
  message.from = from;
  message.to = to;
  message.members = nullptr;
  message.is_detached = false;
  message.stamp.time = -1;  // so that the first post is later
  return message;
}

Message& Run::post_send(Message& message, const Send& send, const Timestamp& posted) {
  Message* sent = &message;
  if (!send.is_synchronous && costs_.is_eager(send.words)) {
    message.is_receipt = true;
    message.holders = 1;
    sent = &new_message(message.from, message.to, 1);
    sent->is_eager = true;
    sent->receipt = &message;
    if (job_.trace_level == TraceLevel::contents) sent->buffer = message.buffer;
  }
  message.words = sent->words = send.words;
  sent->origin = send.origin;
  sent->is_blocking = send.is_blocking;
  sent->floor = send.floor;
  RankState& sender = ranks_[message.from];
  sender.comm.open_message();
  // The overhead is the processor's time, so such sends take turns however many ports it has.
  if (has_ordered_ports() || (job_.all_ports && sent->is_eager && costs_.o > 0 && sent->from != sent->to))
    queue_behind(*sent, sender.last_send, &Message::next_send, senders_port);
  sent->stamp.advance_to(posted, send_posted);
  post(*sent, posted, [this, sent] {
    if (arbiter_ && !sent->is_blocking) arbiter_->take_turn(*sent);
    unblock(*sent);
  });
  return *sent;
}

void Run::post_receive(Message& message, const Timestamp& posted) {
  RankState& receiver = ranks_[message.to];
  receiver.comm.open_message();
  message.expected = posted.time;
  if (has_ordered_ports()) queue_behind(message, receiver.last_receive, &Message::next_receive, receivers_port);
  message.stamp.advance_to(posted, receive_posted);
  post(message, posted, [this, &message] { unblock(message); });
}

void Run::post_pipe(Message& pipe, Rank member) {
  ranks_[member].comm.open_message();
  pipe.stamp.advance_to(clock(member), member == pipe.from ? Timestamp::wins_ties : member);
  post(pipe, clock(member), [this, &pipe] { unblock(pipe); });
}

void Run::queue_behind(Message& message, Message*& last, Message* Message::*next, Trigger trigger) {
  if (last && last->has_ended) {
    message.stamp.advance_to(last->stamp, trigger);
  } else if (last) {
    last->*next = &message;
    ++message.blockers;
  }
  last = &message;
}

// On the ideal network one message's end can start a long queue of others, which must not recurse on an actor's stack.
void Run::unblock(Message& message) {
  if (--message.blockers > 0) return;
  if (std::exchange(is_starting_, true)) return ready_.push_back(&message);
  start(message);
  while (!ready_.empty()) {
    Message* next = ready_.back();
    ready_.pop_back();
    start(*next);
  }
  is_starting_ = false;
}

[[gnu::noinline, gnu::flatten]] void Run::start(Message& message) {
  if (message.is_receipt) return end(message);
  if (arbiter_ && message.is_blocking) arbiter_->take_turn(message);
  if (message.from == message.to) return end_in_time(message);
  arbiter_ ? arbiter_->enqueue(message) : transmit(message);
}

void Run::transmit(Message& message) {
  if (message.members) {
    message.cost = machine_.pipe_cost(*message.members, message.words);
    return carry(message);
  }
  message.cost = machine_.route_cost(message.from, message.to, message.words);
  message.cost.raise_to(message.floor, message.words);
  keeps_gaps(message) ? wait_for_gap(message, NodeGaps::out) : leave(message);
}

bool Run::keeps_gaps(const Message& message) const {
  return costs_.g > 0 && machine_.node_of(message.from) != machine_.node_of(message.to);
}

[[gnu::noinline]] void Run::wait_for_gap(Message& message, NodeGaps::Way way) {
  network_.events.add({message.stamp.time, message.stamp.drift},
                      callback([this, &message, way] { gaps_.enqueue(message, way); }));
}

void Run::leave(Message& message) {
  Message& transfer = message.is_eager && costs_.o > 0 ? detach(message) : message;
  keeps_gaps(transfer) ? wait_for_gap(transfer, NodeGaps::in) : carry(transfer);
}

// The send ends after its overhead, and a copy of it travels on.
[[gnu::noinline]] Message& Run::detach(Message& send) {
  Message& transfer = new_message(send.from, send.to);
  static_cast<Transfer&>(transfer) = send;
  transfer.is_eager = transfer.is_detached = true;
  transfer.receipt = std::exchange(send.receipt, nullptr);
  send.start = send.stamp.time;
  ledger_.spend(send.stamp, send.from,
                std::min(costs_.o + send.words * send.cost.word_time / send.cost.transfers, send.time_alone()),
                platforms::Deviation::overhead, send.origin);
  send.arrived = send.stamp.time;
  end_in_time(send);
  return transfer;
}

void Run::carry(Message& message) {
  message.start = message.stamp.time;
  network_.carry(message);
}

// A waiter may release the message, so all that others need of it is taken first.
[[gnu::noinline, gnu::flatten]] void Run::end(Message& message) {
  message.has_ended = true;
  if (arbiter_ && !message.is_receipt && !message.is_detached) arbiter_->release(message);
  const std::array followers{message.receipt, message.next_send, message.next_receive};
  if (Message* receipt = message.receipt) {
    receipt->start = message.start;
    receipt->arrived = message.arrived;
    receipt->event = message.event;
    receipt->stamp.advance_to(message.stamp, send_posted);
  }
  if (message.next_send) message.next_send->stamp.advance_to(message.stamp, senders_port);
  if (message.next_receive) message.next_receive->stamp.advance_to(message.stamp, receivers_port);
  if (message.is_detached)
    discard(message);
  else
    for (EventQueue::Event* waiter = message.first_waiter; waiter;) std::exchange(waiter, waiter->next)->happen();
  for (Message* follower : followers)
    if (follower) unblock(*follower);
}

void Run::release(Message& message, Rank rank, int site) {
  RankState& state = ranks_[rank];
  const bool is_receiver = rank != message.from;
  state.comm.close_message(is_receiver ? std::max(message.start, message.expected) : message.start, message.arrived,
                           [&](double start, double end) {
                             if (job_.may_have_region) ledger_.note_communicating(rank, start, end);
                           });
  if (is_receiver && job_.trace_level != TraceLevel::nothing) ledger_.note_receive(message.event, message.stamp, site);
  if (state.last_send == &message) state.last_send = nullptr;
  if (state.last_receive == &message) state.last_receive = nullptr;
  if (--message.holders == 0) discard(message);
}

void Run::discard(Message& message) {
  message.buffer.reset();
  message.stamp.later_events = {};
  messages_.give_back(message);
}

void Run::compute(Timestamp& stamp, Rank rank, const platforms::Work& work, Origin origin) {
  const double start = stamp.time;
  ledger_.compute(stamp, rank, work, ranks_[rank].computations++, origin);
  stamp.precedence = Timestamp::loses_ties;
  ranks_[rank].comm.compute(start, stamp.time);
}

void Run::compute_for(Timestamp& stamp, Rank rank, double seconds, Origin origin) {
  ranks_[rank].comm.compute(stamp.time, stamp.time + seconds);
  ledger_.spend(stamp, rank, seconds, platforms::Deviation::timed, origin);
}

void Run::idle(Timestamp& stamp, Rank rank, double seconds, Origin origin) {
  ledger_.spend(stamp, rank, seconds, platforms::Deviation::pause, origin);
}

void Run::sleep(Rank self) {
  ranks_[self].is_asleep = true;
  actors_.sleep(self);
}

void Run::wake(Rank rank, int turn) {
  if (std::exchange(ranks_[rank].is_asleep, false)) actors_.wake(rank, turn);
}

void Run::catch_up(Rank self) {
  network_.events.add({clock(self).time, clock(self).drift}, callback([this, self] { caught_up_.push_back(self); }));
  actors_.sleep(self);
}

void Run::stop() {
  is_stopped_ = true;
  while (true) actors_.sleep(running());
}

void Run::finish(Rank self) {
  ranks_[self].has_finished = true;
  while (true) actors_.sleep(self);
}

}  // namespace simulator

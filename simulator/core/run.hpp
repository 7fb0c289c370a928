#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "simulator/core/backend.hpp"
#include "simulator/core/comm_clock.hpp"
#include "simulator/core/ledger.hpp"
#include "simulator/core/node_gaps.hpp"
#include "simulator/core/pool.hpp"
#include "simulator/core/port_arbiter.hpp"

namespace simulator {

/// The sender's half of a message.
struct Send {
  double words = 0;
  Origin origin;
  /// It waits for its receive even if it is small enough to be eager.
  bool is_synchronous = false;
  /// The sender does nothing until it ends, so it takes its turn on the port only once it is matched.
  bool is_blocking = false;
  platforms::WordFloor floor;
};

/// One simulation, of a built-in algorithm or of a user's program. The caller matches sends with receives, and the run
/// decides when each message starts and ends. A message to oneself takes no time and no port, and is not counted.
class Run {
 public:
  enum class Order {
    /// Each message queues behind the one that was posted before it on the same port. No time then depends on the order
    /// in which ranks are simulated, so a post takes effect at once, however far its rank has run ahead.
    as_posted,
    /// A message that is ready may pass one that is not, as MPI demands. A post takes effect when the run's clock
    /// reaches it.
    as_ready
  };

  /// Uses the job's options, and ignores its program.
  Run(const platforms::Machine& machine, const Job& job, Backend& backend, Order order);
  ~Run();

  /// Runs `body` as every rank, until all have returned, none can go on, or one calls `stop`. The outcome covers what
  /// has happened until then. Rethrows the first exception that left `body`.
  Outcome run(const std::function<void(Rank)>& body);
  /// The same outcome, if a signal has cut `run` short.
  Outcome close();
  bool has_finished(Rank rank) const { return ranks_[rank].has_finished; }
  /// Negative outside any rank.
  Rank running() const { return actors_.running(); }
  double now() const { return network_.events.now().time; }
  /// A rank's own clock. Its owner advances it after each wait.
  Timestamp& clock(Rank rank) { return ranks_[rank].clock; }
  Ledger& ledger() { return ledger_; }

  // The life of a message. Each of its ranks posts it, and releases it once it has ended.
  Message& new_message(Rank from, Rank to, int ranks = 2);
  /// Gives the message whose end the sender waits for, which is another one if the send is eager.
  Message& post_send(Message& message, const Send& send, const Timestamp& posted);
  void post_receive(Message& message, const Timestamp& posted);
  /// For each member of a pipe, whose ports must be free.
  void post_pipe(Message& pipe, Rank member);
  /// The waiter happens when the message ends, which it must not have done yet.
  static void notify(Message& message, EventQueue::Event& waiter) {
    waiter.next = nullptr;
    (message.last_waiter ? message.last_waiter->next : message.first_waiter) = &waiter;
    message.last_waiter = &waiter;
  }
  /// Calls `action` outside any rank when the message ends. The order must be `as_ready`.
  void when_ended(Message& message, std::function<void()> action) { notify(message, callback(std::move(action))); }
  /// `site` is the call that received it.
  void release(Message& message, Rank rank, int site = no_site);

  // These move the timestamp on, and never block.
  void compute(Timestamp& stamp, Rank rank, const platforms::Work& work, Origin origin);
  /// Work whose time was measured on the host, and that is not counted in flops.
  void compute_for(Timestamp& stamp, Rank rank, double seconds, Origin origin);
  /// A sleep or a poll.
  void idle(Timestamp& stamp, Rank rank, double seconds, Origin origin);

  /// Calls `action` outside any rank when the run reaches the time. Actions of one time keep their order.
  void at(double time, std::function<void()> action) { network_.events.add({time}, callback(std::move(action))); }

  // These block the running rank.
  /// Until `wake`.
  void sleep(Rank self);
  /// Until the run has reached the rank's clock, and nothing more can be posted or arrive by then. Messages that are
  /// ready at that instant have not yet taken their ports.
  void catch_up(Rank self);
  /// Ends the run, once the ranks that are awake have gone as far as they can.
  [[noreturn]] void stop();
  /// Ends the running rank as if its body had returned. Its stack stays.
  [[noreturn]] void finish(Rank self);

  /// Does nothing unless the rank is in `sleep`.
  void wake(Rank rank) { wake(rank, rank); }
  /// `turn` is as for `Actors::wake`.
  void wake(Rank rank, int turn);
  void prefetch_turns(Rank rank) const {
    if (arbiter_) arbiter_->prefetch_turns(rank);
  }
  void prefetch_rank(Rank rank) const { prefetch(&ranks_[rank]); }

  /// If set, it is called first whenever all ranks sleep, and says whether it has woken any.
  std::function<bool()> when_asleep;
  /// If set, it is called when nothing else can happen, and says whether it has posted anything.
  std::function<bool()> when_idle;

 private:
  friend Message;

  struct alignas(64) RankState {
    bool is_asleep = false, has_finished = false;
    std::uint64_t computations = 0;
    /// The last message posted on each port, until it is released.
    Message *last_send = nullptr, *last_receive = nullptr;
    CommClock comm;
    Timestamp clock;
  };
  struct Callback;

  bool advance();
  EventQueue::Event& callback(std::function<void()> action);
  template <class Action>
  void post(const Message& message, const Timestamp& posted, const Action& action);
  void end_in_time(Message& message);
  bool has_ordered_ports() const { return !job_.all_ports && order_ == Order::as_posted; }
  static void queue_behind(Message& message, Message*& last, Message* Message::*next, Trigger trigger);
  void unblock(Message& message);
  void start(Message& message);
  void transmit(Message& message);
  bool keeps_gaps(const Message& message) const;
  void wait_for_gap(Message& message, NodeGaps::Way way);
  void leave(Message& message);
  Message& detach(Message& send);
  void carry(Message& message);
  void end(Message& message);
  void discard(Message& message);

  const platforms::Machine& machine_;
  const platforms::Costs costs_;
  const Job& job_;
  const Order order_;
  /// What a woken rank posts takes no link for this long. So the network may go on that far first, and wake many ranks
  /// together, which is quicker.
  const double lookahead_;
  Actors& actors_;
  Network& network_;
  Ledger ledger_;
  /// Only for one port in the order `as_ready`. In the other order a message's ports are free when it is ready.
  std::optional<PortArbiter> arbiter_;
  NodeGaps gaps_;
  LargeVector<RankState> ranks_;
  Pool<Message> messages_;
  Pool<Callback> callbacks_;
  std::vector<Message*> ready_;
  std::vector<Rank> caught_up_;
  bool running_ranks_ = true, is_starting_ = false, is_stopped_ = false;
};

}  // namespace simulator

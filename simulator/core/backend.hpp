#pragma once

#include <functional>

#include "simulator/core/message.hpp"

// What a run needs and the core does not provide: threads of control, and a network.
namespace simulator {

/// One thread of control for each rank, of which one runs at a time.
class Actors {
 public:
  virtual ~Actors() = default;

  /// Whenever all are asleep or done, it calls `advance` outside any of them, and it returns once that gives false.
  /// Rethrows the first exception that left `body`.
  virtual void run(int count, const std::function<void(Rank)>& body, const std::function<bool()>& advance) = 0;
  /// Negative outside any actor.
  virtual Rank running() const = 0;

  /// Blocks the calling actor until it is woken.
  virtual void sleep(Rank self) = 0;
  /// Of those that have been woken, the one with the lowest turn goes on first.
  virtual void wake(Rank sleeper, int turn) = 0;
  /// Whether an actor may go on before its messages have been timed.
  virtual bool may_run_ahead() const { return true; }

  /// If set, these prefetch for an actor that will soon run: first its own data, and later what that points to.
  std::function<void(Rank)> prefetch_own, prefetch_rest;
};

/// Decides when transfers arrive, and moves the run's clock. This base is the ideal network, which delays nothing.
class Network {
 public:
  /// The seconds that a transfer took beyond its time alone.
  struct Delay {
    double contention = 0, model = 0;
  };

  virtual ~Network() = default;

  /// The transfer's start may be in the run's future, and so may the arrival that is reported for it.
  virtual void carry(Transfer& transfer) { on_arrival(transfer, {}); }
  /// Runs all that is due now, and says whether there was anything.
  virtual bool run_due() { return events.run_due(); }
  /// Moves the clock to the next instant, if there is one before `limit`.
  virtual bool move_on(double limit) { return move_to(events.next(), limit); }

  EventQueue events;
  std::function<void(Transfer&, Delay)> on_arrival;

 protected:
  bool move_to(Instant next, double limit) {
    if (next.time >= limit) return false;
    events.move_to(next);
    return true;
  }
};

struct Backend {
  std::unique_ptr<Actors> actors;
  std::unique_ptr<Network> network;
};

/// Runs the job's program on simulated processors. A deadlock is a RunFailure that says who waits for whom.
Outcome simulate(const platforms::Machine& machine, const Job& job, Backend backend);

}  // namespace simulator

#pragma once

#include <map>
#include <string>
#include <vector>

#include "simulator/core/actors.hpp"
#include "simulator/core/ledger.hpp"
#include "simulator/core/network.hpp"

namespace simulator {

struct MessageState : Processor::Posting {
  /// Postings, and earlier messages on its ports, that it still waits for.
  int blockers = 0;
  /// Processors that have yet to wait for it.
  int readers = 0;
  bool arrived = false;
  /// An eager message is two: its flight, which only the sender posts, and its receipt, which takes no time.
  bool is_receipt = false;
  struct Message* receipt = nullptr;
  /// When its words had all come.
  double landed = 0;
  /// The messages queued behind it on the sender's and the receiver's port.
  Message *next_send = nullptr, *next_receive = nullptr;
  /// The next that its poster has posted and the other end has not.
  Message* next_unmatched = nullptr;
};

struct Message : MessageState, Transfer {};

class SimulatedProcessor;

/// A run of a `Job`, whose processors name their partners and use their ports in the order posted. No message can pass
/// another, so on the ideal network the run's clock need not move at all.
class Simulation {
 public:
  Simulation(const platforms::Machine& machine, const Job& job, Actors& actors);
  ~Simulation();

  /// A deadlock is a RunFailure that says who waits for whom.
  Outcome run();

  const platforms::Costs& costs() const { return costs_; }
  const Job& job() const { return job_; }
  SimulatedProcessor& processor(Rank rank);
  Actors& actors() { return actors_; }
  Ledger& ledger() { return ledger_; }
  Pool<Timestamp>& computations() { return computations_; }

  Message& new_message(Rank from, Rank to, int parties);
  /// The pipe of these members, made by whichever comes first.
  Message& join_pipe(const std::vector<Rank>& members);
  /// Removes one of the message's blockers, which ended at `chain`, and starts the message after the last.
  void unblock(Message& message, const Timestamp& stamp, int precedence);
  void finish_reading(Message& message);

  /// Blocks the caller until all have come, and gives the latest of their chains.
  const Timestamp& meet(Rank rank, const Timestamp& stamp);

 private:
  void arrive(Message& message);
  void check_all_finished() const;

  const platforms::Costs costs_;
  const Job& job_;
  Actors& actors_;
  EventQueue events_;
  Ledger ledger_;
  Network network_;
  std::vector<SimulatedProcessor> processors_;
  Pool<Message> messages_;
  Pool<Timestamp> computations_;
  std::vector<Message*> deviations_;
  bool departing_ = false;
  std::map<std::pair<Rank, Rank>, Message*> open_pipes_;
  Timestamp meeting_, met_;
  int present_ = 0;
};

}  // namespace simulator

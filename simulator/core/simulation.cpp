#include "simulator/core/simulation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "platforms/base/errors.hpp"
#include "simulator/core/simulated_processor.hpp"

namespace simulator {

Simulation::Simulation(const platforms::Machine& machine, const Job& job, Actors& actors)
    : costs_(machine.costs()),
      job_(job),
      actors_(actors),
      ledger_(machine, job),
      network_(machine, job.processors, job.contended, events_, [this](Transfer& transfer, double contention) {
        auto& message = static_cast<Message&>(transfer);
        ledger_.charge(message, contention);
        message.landed = message.stamp.time;
        arrive(message);
      }) {
  processors_.reserve(job.processors);
  for (Rank rank = 0; rank < job.processors; ++rank) processors_.emplace_back(*this, rank);
}

Simulation::~Simulation() = default;

SimulatedProcessor& Simulation::processor(Rank rank) {
  if (rank < 0 || rank >= job_.processors) throw platforms::RunFailure("there is no processor {}", rank);
  return processors_[rank];
}

Outcome Simulation::run() {
  double begun = 0, ended = 0;
  const auto whole_life = [&](Rank rank) {
    if (job_.progress) job_.progress->begun = ++begun / job_.processors;
    processors_[rank].run(job_.program);
    if (job_.progress) job_.progress->ended = ++ended / job_.processors;
  };
  actors_.run(job_.processors, whole_life, [this] { return network_.run_due() || network_.move_on(); });
  check_all_finished();
  for (const SimulatedProcessor& processor : processors_)
    ledger_.end_rank(processor.rank(), processor.stamp(), processor.comm_time());
  return ledger_.close();
}

void Simulation::check_all_finished() const {
  constexpr std::size_t most_named = 6;
  std::vector<std::string> named;
  std::size_t stuck = 0;
  for (const SimulatedProcessor& processor : processors_)
    if (!processor.has_finished() && ++stuck <= most_named) named.push_back(processor.describe_wait());
  if (stuck > most_named) named.push_back(fmt::format("and {} more wait", stuck - most_named));
  if (stuck > 0) throw platforms::RunFailure("deadlock: {}", fmt::join(named, "; "));
}

Message& Simulation::new_message(Rank from, Rank to, int parties) {
  if (from == to) throw platforms::RunFailure("processor {} names itself as the other end of a message", from);
  Message& message = messages_.take();
  static_cast<MessageState&>(message) = {.blockers = parties, .readers = parties};
  message.from = from;
  message.to = to;
  message.members = nullptr;
  message.stamp.time = -1;  // whatever is posted first is later
  return message;
}

Message& Simulation::join_pipe(const std::vector<Rank>& members) {
  const auto [place, is_new] = open_pipes_.try_emplace({members.front(), members.back()});
  if (is_new) place->second = &new_message(members.front(), members.back(), static_cast<int>(members.size()));
  Message& pipe = *place->second;
  if (pipe.blockers == 1) open_pipes_.erase(place);
  return pipe;
}

// On the ideal network one arrival can start a long queue of others, which must not recurse on an actor's stack.
void Simulation::unblock(Message& message, const Timestamp& stamp, int precedence) {
  message.stamp.continue_from_later(stamp, precedence);
  if (--message.blockers > 0) return;
  deviations_.push_back(&message);
  if (std::exchange(departing_, true)) return;
  while (!deviations_.empty()) {
    Message* next = deviations_.back();
    deviations_.pop_back();
    next->is_receipt ? arrive(*next) : network_.carry(*next);
  }
  departing_ = false;
}

void Simulation::arrive(Message& message) {
  message.arrived = true;
  if (message.members) {
    for (const Rank member : *message.members) processors_[member].notice_arrival(message);
    return;
  }
  processors_[message.from].notice_arrival(message);
  processors_[message.to].notice_arrival(message);
  if (Message* receipt = message.receipt) {
    receipt->start = message.start;
    receipt->landed = message.landed;
    receipt->buffer = std::move(message.buffer);
    receipt->words = message.words;
    unblock(*receipt, message.stamp, senders_posting);
  }
  if (message.next_send) unblock(*message.next_send, message.stamp, senders_port);
  if (message.next_receive) unblock(*message.next_receive, message.stamp, receivers_port);
}

void Simulation::finish_reading(Message& message) {
  if (--message.readers > 0) return;
  message.buffer.reset();
  messages_.give_back(message);
}

const Timestamp& Simulation::meet(Rank rank, const Timestamp& stamp) {
  meeting_.continue_from_later(stamp, rank);
  if (++present_ < job_.processors) {
    actors_.sleep(rank, {});
    return met_;
  }
  met_ = std::exchange(meeting_, {});
  present_ = 0;
  for (Rank other = 0; other < job_.processors; ++other)
    if (other != rank) actors_.wake(other, 0);
  return met_;
}

}  // namespace simulator


#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "platforms/base/errors.hpp"
#include "simulator/core/run.hpp"

namespace simulator {
namespace {

using platforms::RunFailure;

struct ProcessorGroup;

/// Matches each send with the oldest receive that names its sender.
class SimulatedProcessor final : public Processor {
 public:
  SimulatedProcessor(ProcessorGroup& group, Run& run, Rank rank) : group_(group), run_(run), rank_(rank) {}

  Rank rank() const override { return rank_; }
  [[gnu::flatten]] Request* post_send(Rank to, Payload payload) override;
  [[gnu::flatten]] Request* post_receive(Rank from) override;
  [[gnu::flatten]] Payload wait(Request* request) override;
  Payload pipe(const std::vector<Rank>& members, Payload payload) override;
  void start_computing(const platforms::Work& work) override;
  void finish_computing() override;
  void barrier() override;
  void begin(const Phase& phase) override { run_.ledger().enter_frame(++frame_, phase); }
  bool is_watched() const override;
  void show(Role role, const std::shared_ptr<const Buffer>& buffer) override;

  std::string describe_wait(const Trace& trace) const;

 private:
  Message& match(Rank from, Rank to, Rank partner);
  Origin origin() const;

  ProcessorGroup& group_;
  Run& run_;
  Rank rank_;
  int frame_ = -1;
  const Message* awaited_ = nullptr;
  /// Posted here and not yet by the other end, oldest first.
  Message *unmatched_ = nullptr, *last_unmatched_ = nullptr;
  /// When the running computation ends.
  Timestamp* computation_ = nullptr;
};

struct ProcessorGroup {
  const Job& job;
  /// Nearly every block that an algorithm sends is one that it has received or written.
  platforms::WordFloor floor;
  std::vector<SimulatedProcessor> processors;
  Pool<Timestamp> computations;
  /// Those that some members have joined, by their ends.
  std::map<std::pair<Rank, Rank>, Message*> open_pipes;
  /// The latest arrival at the present barrier, and at the one before.
  Timestamp barrier, last_barrier;
  int at_barrier = 0;
};

Origin SimulatedProcessor::origin() const {
  if (frame_ < 0) throw RunFailure("processor {} began work outside any phase", rank_);
  return {frame_};
}

// Finds the message if the partner has posted it, and otherwise leaves a new one for the partner to find.
Message& SimulatedProcessor::match(Rank from, Rank to, Rank partner) {
  if (partner < 0 || partner >= group_.job.processors) throw RunFailure("there is no processor {}", partner);
  if (partner == rank_) throw RunFailure("processor {} names itself as the other end of a message", rank_);
  SimulatedProcessor& other = group_.processors[partner];
  for (Message *before = nullptr, *message = other.unmatched_; message;
       before = std::exchange(message, message->next_unmatched))
    if (message->from == from && message->to == to) {
      (before ? before->next_unmatched : other.unmatched_) = message->next_unmatched;
      if (message == other.last_unmatched_) other.last_unmatched_ = before;
      return *message;
    }
  Message& message = run_.new_message(from, to);
  (last_unmatched_ ? last_unmatched_->next_unmatched : unmatched_) = &message;
  return *(last_unmatched_ = &message);
}

Processor::Request* SimulatedProcessor::post_send(Rank to, Payload payload) {
  Message& message = match(rank_, to, to);
  message.buffer = std::move(payload.buffer);
  return &run_.post_send(message, {.words = payload.words, .origin = origin(), .floor = group_.floor},
                         run_.clock(rank_));
}

Processor::Request* SimulatedProcessor::post_receive(Rank from) {
  Message& message = match(from, rank_, from);
  run_.post_receive(message, run_.clock(rank_));
  return &message;
}

Payload SimulatedProcessor::wait(Request* request) {
  auto& message = static_cast<Message&>(*request);
  if (!message.has_ended) {
    awaited_ = &message;
    run_.wait(rank_, message, frame_, std::as_bytes(std::span(this, 1)));
    awaited_ = nullptr;
  }
  run_.clock(rank_).advance_to(message.stamp, message.from);
  Payload received;
  if (message.from != rank_) received = {message.members ? message.buffer : std::move(message.buffer), message.words};
  run_.release(message, rank_);
  return received;
}

Payload SimulatedProcessor::pipe(const std::vector<Rank>& members, Payload payload) {
  if (run_.open_messages(rank_) > 0) throw RunFailure("processor {} joined a pipe with its ports in use", rank_);
  const auto [place, is_new] = group_.open_pipes.try_emplace({members.front(), members.back()});
  if (is_new) place->second = &run_.new_message(members.front(), members.back(), static_cast<int>(members.size()));
  Message& pipe = *place->second;
  if (pipe.blockers == 1) group_.open_pipes.erase(place);
  if (rank_ == members.front()) {
    pipe.members = &members;  // the head stays in this call until the pipe has ended
    pipe.buffer = std::move(payload.buffer);
    pipe.words = payload.words;
    pipe.origin = origin();
  }
  run_.post_pipe(pipe, rank_);
  return wait(&pipe);
}

void SimulatedProcessor::start_computing(const platforms::Work& work) {
  computation_ = &(group_.computations.take() = run_.clock(rank_));
  run_.compute(*computation_, rank_, work, origin());
}

void SimulatedProcessor::finish_computing() {
  // A computation that takes no time still belongs on the path.
  Timestamp& clock = run_.clock(rank_);
  clock.advance_to(*computation_, Timestamp::wins_ties);
  clock.precedence = Timestamp::loses_ties;
  group_.computations.give_back(*computation_);
}

void SimulatedProcessor::barrier() {
  Timestamp& clock = run_.clock(rank_);
  group_.barrier.advance_to(clock, rank_);
  if (++group_.at_barrier < group_.job.processors) {
    run_.sleep(rank_);
  } else {
    group_.last_barrier = std::exchange(group_.barrier, {});
    group_.at_barrier = 0;
    for (Rank other = 0; other < group_.job.processors; ++other) run_.wake(other);
  }
  clock = group_.last_barrier;
  clock.precedence = Timestamp::loses_ties;
}

bool SimulatedProcessor::is_watched() const { return group_.job.trace_level == TraceLevel::contents; }

void SimulatedProcessor::show(Role role, const std::shared_ptr<const Buffer>& buffer) {
  // What is held is shown just before the frame begins.
  run_.ledger().trace().snapshots.push_back({rank_, role == Role::held ? frame_ + 1 : frame_, role, buffer});
}

std::string SimulatedProcessor::describe_wait(const Trace& trace) const {
  const std::string phase = frame_ < 0 ? "" : fmt::format(" in {}", trace.frames[frame_].name);
  if (!awaited_) return fmt::format("processor {} waits at a barrier", rank_);
  if (awaited_->from == rank_) return fmt::format("processor {} waits to send to {}{}", rank_, awaited_->to, phase);
  return fmt::format("processor {} waits to receive from {}{}", rank_, awaited_->from, phase);
}

}  // namespace

Outcome simulate(const platforms::Machine& machine, const Job& job, Backend backend) {
  Run run(machine, job, backend, Run::Order::as_posted);
  ProcessorGroup group{job, machine.passing_floor()};
  group.processors.reserve(job.processors);
  for (Rank rank = 0; rank < job.processors; ++rank) group.processors.emplace_back(group, run, rank);
  Outcome outcome = run.run([&](Rank rank) {
    job.program(group.processors[rank]);
    if (run.open_messages(rank) > 0) throw RunFailure("processor {} ended without waiting for a message", rank);
  });

  constexpr std::size_t most_named = 6;
  std::vector<std::string> named;
  std::size_t stuck = 0;
  for (const SimulatedProcessor& processor : group.processors)
    if (!run.has_finished(processor.rank()) && ++stuck <= most_named)
      named.push_back(processor.describe_wait(outcome.trace));
  if (stuck > most_named) named.push_back(fmt::format("and {} more wait", stuck - most_named));
  if (stuck > 0) throw RunFailure("deadlock: {}", fmt::join(named, "; "));
  return outcome;
}

}  // namespace simulator

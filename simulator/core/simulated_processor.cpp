#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "platforms/base/errors.hpp"
#include "simulator/core/timekeeper.hpp"

namespace simulator {
namespace {

using platforms::RunFailure;

[[noreturn, gnu::noinline]] void fail(fmt::format_string<Rank&> text, Rank rank) { throw RunFailure(text, rank); }

struct ProcessorGroup;

/// Hands payloads over at once, and queues its operations for the timekeeper. It stops only for a payload that has not
/// been sent, or when its queue is full. Each receive gets the oldest payload that its sender has for it.
class SimulatedProcessor final : public Processor {
 public:
  SimulatedProcessor(ProcessorGroup& group, OperationQueue& queue, Rank rank)
      : group_(group), queue_(queue), rank_(rank) {}

  Rank rank() const override { return rank_; }
  Request* post_send(Rank to, Payload payload) override;
  Request* post_receive(Rank from) override;
  Payload wait(Request* request) override;
  Payload pipe(const std::vector<Rank>& members, Payload payload) override;
  void start_computing(const platforms::Work& work) override;
  void finish_computing() override;
  void barrier() override { add(Operation::Kind::barrier); }
  void begin(const Phase& phase) override;
  bool is_watched() const override;
  void show(Role role, const std::shared_ptr<const Buffer>& buffer) override;

  void finish();
  /// Its queue has run low.
  void note_room();

  struct Sent {
    Payload payload;
    Sent* next = nullptr;
  };
  /// A posted send or receive.
  struct OpenRequest : Request {
    /// Negative for a send.
    Rank from = 0;
  };

 private:
  static constexpr Rank nobody = -1;

  /// The payloads for one receiver, oldest first.
  struct Channel {
    Rank to = 0;
    Sent *first = nullptr, *last = nullptr;
  };

  void add(Operation::Kind kind, int argument = 0);
  template <class Details>
  void add(Operation::Kind kind, int argument, const Details& details, Details& last);
  void check_partner(Rank partner) const;
  void check_phase() const;
  Request* open(Rank from);
  void hand_over(Rank to, Payload payload);
  /// Passes over so many, which belong to receives that were posted earlier.
  Payload take_from(Rank sender, int earlier);
  void sleep();

  ProcessorGroup& group_;
  OperationQueue& queue_;
  Rank rank_;
  Rank awaited_sender_ = nobody;
  int frame_ = -1;
  std::uint8_t new_frames_ = 0;
  bool is_asleep_ = false, has_room_ = false;
  Fifo<OpenRequest*> open_;
  Fifo<Channel> outbox_;
  /// Null once it may have been timed.
  Operation* last_operation_ = nullptr;
  double last_words_ = 0;
  platforms::Work last_work_;
};

struct ProcessorGroup {
  ProcessorGroup(const platforms::Machine& machine, const Job& job, Run& run, bool runs_ahead)
      : job(job),
        run(run),
        runs_ahead(runs_ahead),
        timekeeper(machine, job, run, !runs_ahead, [this](Rank rank) { processors[rank].note_room(); }) {
    processors.reserve(job.processors);
    for (Rank rank = 0; rank < job.processors; ++rank) processors.emplace_back(*this, timekeeper.queue_of(rank), rank);
  }

  // An actor goes furthest if its senders have gone before it.
  [[gnu::noinline]] void wake(Rank rank) { run.wake(rank, downward_messages > 0 ? job.processors - rank : rank); }

  const Job& job;
  Run& run;
  const bool runs_ahead;
  Timekeeper timekeeper;
  std::vector<SimulatedProcessor> processors;
  /// Those that can go on, and will when the timekeeper runs out of operations.
  std::vector<Rank> ready;
  /// How many more have gone to a lower rank than to a higher one.
  std::int64_t downward_messages = 0;
  Pool<SimulatedProcessor::OpenRequest> requests;
  Pool<SimulatedProcessor::Sent> payloads;
  std::set<std::vector<Rank>> pipes;
};

[[gnu::noinline]] void SimulatedProcessor::sleep() {
  group_.timekeeper.filled(rank_, false);
  has_room_ = awaited_sender_ != nobody && group_.runs_ahead && queue_.is_low();
  is_asleep_ = true;
  last_operation_ = nullptr;
  group_.run.sleep(rank_);
  queue_.reclaim_room();
}

void SimulatedProcessor::note_room() {
  has_room_ = true;
  if (awaited_sender_ == nobody && std::exchange(is_asleep_, false)) group_.ready.push_back(rank_);
}

void SimulatedProcessor::add(Operation::Kind kind, int argument) {
  if (queue_.is_full()) sleep();
  last_operation_ =
      queue_.push(Operation{.kind = kind, .new_frames = std::exchange(new_frames_, 0), .argument = argument});
}

template <class Details>
void SimulatedProcessor::add(Operation::Kind kind, int argument, const Details& details, Details& last) {
  add(kind, argument);
  last_operation_->repeats =
      std::memcmp(&details, &last, sizeof last) == 0;  // NOLINT(bugprone-suspicious-memory-comparison)
  if (!last_operation_->repeats) queue_.push(last = details);
}

void SimulatedProcessor::finish_computing() {
  if (last_operation_ && last_operation_->kind == Operation::Kind::compute)
    std::exchange(last_operation_, nullptr)->sequels = 1;
  else
    add(Operation::Kind::finish_computing);
}

void SimulatedProcessor::begin(const Phase& phase) {
  group_.run.ledger().enter_frame(++frame_, phase);
  if (++new_frames_ == UINT8_MAX) add(Operation::Kind::nothing);
}

void SimulatedProcessor::check_partner(Rank partner) const {
  if (partner < 0 || partner >= group_.job.processors) fail("there is no processor {}", partner);
  if (partner == rank_) fail("processor {} names itself as the other end of a message", rank_);
}

void SimulatedProcessor::check_phase() const {
  if (frame_ < 0) fail("processor {} began work outside any phase", rank_);
}

Processor::Request* SimulatedProcessor::open(Rank from) {
  OpenRequest& request = group_.requests.take();
  request.from = from;
  open_.push(&request);
  return &request;
}

void SimulatedProcessor::hand_over(Rank to, Payload payload) {
  Sent* const sent = &(group_.payloads.take() = {std::move(payload)});
  // A receiver may have several channels, so only the latest few need be searched.
  constexpr std::uint32_t most_searched = 3;
  std::uint32_t back = 1;
  while (back <= std::min(most_searched, outbox_.size()) && outbox_[outbox_.size() - back].to != to) ++back;
  if (back <= std::min(most_searched, outbox_.size()))
    std::exchange(outbox_[outbox_.size() - back].last, sent)->next = sent;
  else
    outbox_.push({to, sent, sent});
  group_.downward_messages += to < rank_ ? 1 : -1;
  SimulatedProcessor& receiver = group_.processors[to];
  if (receiver.awaited_sender_ != rank_) return;
  receiver.awaited_sender_ = nobody;
  if (receiver.has_room_ && std::exchange(receiver.is_asleep_, false)) group_.wake(to);
}

Payload SimulatedProcessor::take_from(Rank sender, int earlier) {
  auto& outbox = group_.processors[sender].outbox_;
  while (true) {
    int to_pass = earlier;
    for (std::uint32_t place = 0; place < outbox.size(); ++place) {
      Channel& channel = outbox[place];
      if (channel.to != rank_) continue;
      Sent *before = nullptr, *sent = channel.first;
      for (; sent && to_pass > 0; --to_pass) before = std::exchange(sent, sent->next);
      if (!sent) continue;
      (before ? before->next : channel.first) = sent->next;
      if (channel.last == sent) channel.last = before;
      if (channel.first) prefetch(channel.first->payload.buffer.get(), 64);
      if (!channel.first) channel.to = nobody;
      while (outbox.size() > 0 && outbox[0].to == nobody) outbox.take(0);
      group_.payloads.give_back(*sent);
      return std::move(sent->payload);
    }
    awaited_sender_ = sender;
    sleep();
  }
}

[[gnu::flatten]] Processor::Request* SimulatedProcessor::post_send(Rank to, Payload payload) {
  check_partner(to);
  check_phase();
  add(Operation::Kind::send, to, payload.words, last_words_);
  if (is_watched()) group_.timekeeper.note_contents(rank_, payload.buffer);
  hand_over(to, std::move(payload));
  return open(nobody);
}

[[gnu::flatten]] Processor::Request* SimulatedProcessor::post_receive(Rank from) {
  check_partner(from);
  add(Operation::Kind::receive, from);
  return open(from);
}

[[gnu::flatten]] Payload SimulatedProcessor::wait(Request* request) {
  const Rank from = static_cast<OpenRequest*>(request)->from;
  int place = 0, earlier = 0;
  for (; open_[place] != request; ++place) earlier += open_[place]->from == from;
  if (place == 0 && new_frames_ == 0 && last_operation_ && last_operation_->kind != Operation::Kind::compute &&
      last_operation_->sequels < UINT8_MAX)
    ++last_operation_->sequels;
  else
    add(Operation::Kind::wait, place);
  group_.requests.give_back(*open_.take(place));
  if (!group_.runs_ahead) sleep();
  return from == nobody ? Payload() : take_from(from, earlier);
}

Payload SimulatedProcessor::pipe(const std::vector<Rank>& members, Payload payload) {
  if (open_.size() > 0) fail("processor {} joined a pipe with its ports in use", rank_);
  Timekeeper::Pipe pipe{members.front(), members.back(), static_cast<int>(members.size()), payload.words};
  add(Operation::Kind::pipe);
  if (rank_ == pipe.head) {
    check_phase();
    pipe.members = &*group_.pipes.insert(members).first;
    if (is_watched()) group_.timekeeper.note_contents(rank_, payload.buffer);
    for (const Rank member : std::span(members).subspan(1)) hand_over(member, payload);
  }
  queue_.push(pipe);
  if (!group_.runs_ahead) sleep();
  return rank_ == pipe.head ? Payload() : take_from(pipe.head, 0);
}

[[gnu::flatten]] void SimulatedProcessor::start_computing(const platforms::Work& work) {
  check_phase();
  add(Operation::Kind::compute, 0, work, last_work_);
}

bool SimulatedProcessor::is_watched() const { return group_.job.trace_level == TraceLevel::contents; }

void SimulatedProcessor::show(Role role, const std::shared_ptr<const Buffer>& buffer) {
  // What is held is shown just before the frame begins.
  group_.run.ledger().trace().snapshots.push_back({rank_, role == Role::held ? frame_ + 1 : frame_, role, buffer});
}

void SimulatedProcessor::finish() {
  if (open_.size() > 0) fail("processor {} ended without waiting for a message", rank_);
  group_.timekeeper.filled(rank_, true);
}

}  // namespace

Outcome simulate(const platforms::Machine& machine, const Job& job, Backend backend) {
  Run run(machine, job, backend, Run::Order::as_posted);
  ProcessorGroup group(machine, job, run, backend.actors->may_run_ahead());
  backend.actors->prefetch_own = [&](Rank rank) {
    prefetch(&group.processors[rank]);
    prefetch(&group.timekeeper.queue_of(rank));
  };
  backend.actors->prefetch_rest = [&](Rank rank) { group.timekeeper.queue_of(rank).prefetch_room(); };
  run.when_asleep = [&] {
    if (!group.timekeeper.go_on()) return false;
    for (const Rank rank : group.ready) group.wake(rank);
    return !std::exchange(group.ready, {}).empty();
  };
  Outcome outcome = run.run([&](Rank rank) {
    job.program(group.processors[rank]);
    group.processors[rank].finish();
  });

  constexpr std::size_t most_named = 6;
  std::vector<std::string> named;
  std::size_t stuck = 0;
  for (Rank rank = 0; rank < job.processors; ++rank)
    if (auto wait = group.timekeeper.describe_wait(rank, outcome.trace); wait && ++stuck <= most_named)
      named.push_back(std::move(*wait));
  if (stuck > most_named) named.push_back(fmt::format("and {} more wait", stuck - most_named));
  if (stuck > 0) throw RunFailure("deadlock: {}", fmt::join(named, "; "));
  return outcome;
}

}  // namespace simulator

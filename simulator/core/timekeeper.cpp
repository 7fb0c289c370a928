#include "simulator/core/timekeeper.hpp"

#include <fmt/format.h>

#include <boost/sort/pdqsort/pdqsort.hpp>

namespace simulator {

Timekeeper::Timekeeper(const platforms::Machine& machine, const Job& job, Run& run, bool only_when_empty,
                       std::function<void(Rank)> on_low)
    : job_(job),
      run_(run),
      floor_(machine.passing_floor()),
      only_when_empty_(only_when_empty),
      keeps_order_(job.network != platforms::NetworkKind::ideal && !only_when_empty),
      on_low_(std::move(on_low)),
      rooms_(job.processors),
      ranks_(job.processors) {
  for (Rank rank = 0; rank < job.processors; ++rank) {
    ranks_[rank].keeper = this;
    ranks_[rank].rank = rank;
    ranks_[rank].queue = OperationQueue(rooms_[rank]);
    woken_.push_back(rank);
  }
}

void Timekeeper::filled(Rank rank, bool has_returned) {
  ranks_[rank].is_low = ranks_[rank].has_returned = has_returned;
}

// A pass takes the ranks in order through a band of frames. On the ideal network each then goes several steps while
// its neighbours are still cached.
std::int64_t Timekeeper::turn_of(const RankState& state) {
  constexpr int frames_in_a_pass = 32;
  return std::int64_t{std::max(state.frame, 0) / frames_in_a_pass} << 32 | state.rank;
}

void Timekeeper::wake(RankState& state) {
  const std::int64_t turn = turn_of(state);
  if (next_ == going_on_.size() || turn >> 32 > going_on_[next_] >> 32) return woken_.push_back(turn);
  at_once_.push_back(&state);
  state.warm_up();
  run_.prefetch_rank(state.rank);
}

void Timekeeper::RankState::warm_up() const {
  queue.prefetch_front();
  if (awaited) prefetch(awaited);
}

// Each stage loads what the one before has found.
void Timekeeper::prefetch_for_later_turns() {
  const auto at_distance = [this](std::size_t distance, const auto& stage) {
    for (std::size_t at = next_ == 0 ? 0 : next_ + distance; at <= next_ + distance && at < going_on_.size(); ++at)
      stage(state_at(at), static_cast<Rank>(going_on_[at]));
  };
  const auto partner_of = [this](const RankState& state) { return &ranks_[state.queue.next_partner()]; };
  at_distance(12, [&](const RankState& state, Rank rank) { prefetch(&state), run_.prefetch_rank(rank); });
  at_distance(9, [](const RankState& state, Rank) { state.warm_up(); });
  at_distance(6, [&](const RankState& state, Rank) { prefetch(&partner_of(state)->unmatched); });
  at_distance(3, [&](const RankState& state, Rank) {
    if (const Message* message = partner_of(state)->unmatched) prefetch(message);
  });
}

bool Timekeeper::go_on() {
  for (;; ++next_) {
    if (next_ == going_on_.size()) {
      going_on_.swap(woken_);
      woken_.clear();
      next_ = 0;
      if (going_on_.empty()) return woken_.swap(starved_), !woken_.empty();
      if (!std::ranges::is_sorted(going_on_)) boost::sort::pdqsort_branchless(going_on_.begin(), going_on_.end());
    }
    if (at_once_.empty()) {
      prefetch_for_later_turns();
      at_once_.push_back(&state_at(next_));
    }
    while (!at_once_.empty()) {
      RankState& state = *at_once_.back();
      at_once_.pop_back();
      if (follow(state)) continue;
      if (keeps_order_) return at_once_.push_back(&state), true;
      starved_.push_back(turn_of(state));
    }
  }
}

[[gnu::flatten]] bool Timekeeper::follow(RankState& state) {
  bool is_starved = false;
  while (!state.is_at_barrier) {
    if (Message* message = state.awaited) {
      if (!message->has_ended) {
        Run::notify(*message, state);
        break;
      }
      run_.clock(state.rank).advance_to(message->stamp, message->from);
      run_.release(*message, state.rank);
      state.awaited = nullptr;
    }
    if (state.waits_to_come > 0) {
      --state.waits_to_come;
      state.awaited = state.open.take(0);
      continue;
    }
    if (state.queue.empty()) {
      is_starved = !state.has_returned;
      break;
    }
    carry_out(state, state.queue.pop<Operation>());
  }
  if ((is_starved || (!only_when_empty_ && state.queue.is_low())) && !std::exchange(state.is_low, true))
    on_low_(state.rank);
  return !is_starved;
}

void Timekeeper::carry_out(RankState& state, Operation operation) {
  using enum Operation::Kind;
  const Rank rank = state.rank, partner = operation.argument;
  Timestamp& clock = run_.clock(rank);
  state.frame += operation.new_frames;
  state.waits_to_come = operation.kind == compute ? 0 : operation.sequels;
  switch (operation.kind) {
    case nothing: break;
    case send: {
      Message& message = match(state, rank, partner, partner);
      if (!contents_.empty()) fill_in(state, message);
      if (!operation.repeats) state.words = state.queue.pop<double>();
      const Send half{.words = state.words, .origin = {state.frame}, .floor = floor_};
      state.open.push(&run_.post_send(message, half, clock));
      break;
    }
    case receive: {
      Message& message = match(state, partner, rank, partner);
      state.open.push(&message);
      run_.post_receive(message, clock);
      break;
    }
    case wait: state.awaited = state.open.take(operation.argument); break;
    case pipe: state.awaited = &join(state, state.queue.pop<Pipe>()); break;
    case compute:
      if (!operation.repeats) state.work = state.queue.pop<platforms::Work>();
      if (operation.sequels == 0) state.computation = &(computations_.take() = clock);
      run_.compute(operation.sequels == 0 ? *state.computation : clock, rank, state.work, {state.frame});
      break;
    case finish_computing:
      // A computation that takes no time still belongs on the path.
      clock.advance_to(*state.computation, Timestamp::wins_ties);
      clock.precedence = Timestamp::loses_ties;
      computations_.give_back(*state.computation);
      break;
    case barrier: arrive_at_barrier(state); break;
  }
}

// Finds the message if the partner has posted it, and otherwise leaves a new one for the partner to find.
Message& Timekeeper::match(RankState& state, Rank from, Rank to, Rank partner) {
  RankState& other = ranks_[partner];
  for (Message *before = nullptr, *message = other.unmatched; message;
       before = std::exchange(message, message->next_unmatched))
    if (message->from == from && message->to == to) {
      (before ? before->next_unmatched : other.unmatched) = message->next_unmatched;
      if (message == other.last_unmatched) other.last_unmatched = before;
      return *message;
    }
  Message& message = run_.new_message(from, to);
  (state.last_unmatched ? state.last_unmatched->next_unmatched : state.unmatched) = &message;
  return *(state.last_unmatched = &message);
}

[[gnu::noinline]] void Timekeeper::fill_in(const RankState& state, Message& message) {
  message.buffer = std::move(contents_.extract(contents_.lower_bound(state.rank)).mapped());
}

[[gnu::noinline]] Message& Timekeeper::join(const RankState& state, const Pipe& pipe) {
  const auto [place, is_new] = open_pipes_.try_emplace({pipe.head, pipe.tail});
  if (is_new) place->second = &run_.new_message(pipe.head, pipe.tail, pipe.size);
  Message& message = *place->second;
  if (message.blockers == 1) open_pipes_.erase(place);
  if (state.rank == pipe.head) {
    message.members = pipe.members;
    message.words = pipe.words;
    message.origin = {state.frame};
    if (!contents_.empty()) fill_in(state, message);
  }
  run_.post_pipe(message, state.rank);
  return message;
}

[[gnu::noinline]] void Timekeeper::arrive_at_barrier(RankState& state) {
  barrier_.advance_to(run_.clock(state.rank), state.rank);
  state.is_at_barrier = true;
  if (++at_barrier_ < job_.processors) return;
  barrier_.precedence = Timestamp::loses_ties;
  for (RankState& other : ranks_) {
    run_.clock(other.rank) = barrier_;
    other.is_at_barrier = false;
    if (&other != &state) woken_.push_back(turn_of(other));
  }
  barrier_ = {};
  at_barrier_ = 0;
}

std::optional<std::string> Timekeeper::describe_wait(Rank rank, const Trace& trace) const {
  const RankState& state = ranks_[rank];
  if (state.is_at_barrier) return fmt::format("processor {} waits at a barrier", rank);
  if (!state.awaited) return std::nullopt;
  const std::string phase = state.frame < 0 ? "" : fmt::format(" in {}", trace.frames[state.frame].name);
  if (state.awaited->from == rank)
    return fmt::format("processor {} waits to send to {}{}", rank, state.awaited->to, phase);
  return fmt::format("processor {} waits to receive from {}{}", rank, state.awaited->from, phase);
}

}  // namespace simulator

#include "simulator/core/program_run.hpp"

#include <algorithm>
#include <utility>

namespace simulator {

struct ProgramRun::Parcel : Transfer, OpenPorts::Ticket {
  bool is_free = false, is_eager = false, blocks = false;
  bool is_posted = false, is_expected = false, has_arrived = false;
  int receiver_site = no_site;
  Done sent, received;
  /// The moment of the receive's posting.
  Timestamp expected;
};

struct ProgramRun::Errand final : EventQueue::Item {
  Pool<Errand>* pool = nullptr;
  std::function<void()> action;

  void happen() override {
    const std::function<void()> due = std::move(action);
    pool->give_back(*this);
    due();
  }
};

ProgramRun::ProgramRun(const platforms::Machine& machine, const Job& job, Actors& actors)
    : costs_(machine.costs()),
      job_(job),
      actors_(actors),
      ledger_(machine, job),
      network_(machine, job.processors, job.contended, events_,
               [this](Transfer& transfer, double contention) {
                 ledger_.charge(transfer, contention);
                 when(transfer.stamp, [this, &transfer] { arrive(static_cast<Parcel&>(transfer)); });
               }),
      ports_(job.processors),
      ranks_(job.processors) {}

ProgramRun::~ProgramRun() = default;

Outcome ProgramRun::run(const std::function<void(Rank)>& body) {
  const auto whole_life = [&](Rank rank) {
    body(rank);
    ranks_[rank].has_finished = true;
  };
  actors_.run(job_.processors, whole_life, [this] { return advance(); });
  for (Rank rank = 0; rank < job_.processors; ++rank) ledger_.end_rank(rank, clock(rank), ranks_[rank].comm_time);
  return ledger_.close();
}

// Ports are given out last, so that everybody who posts at one instant has the same chance.
bool ProgramRun::advance() {
  if (is_stopped_) return false;
  if (network_.run_due()) return true;
  if (!caught_up_.empty()) {
    for (const Rank rank : caught_up_) actors_.wake(rank, 0);
    caught_up_.clear();
    return true;
  }
  return ports_.dispatch([this](OpenPorts::Ticket& ticket) { depart(static_cast<Parcel&>(ticket)); }) ||
         network_.move_on() || (when_idle && when_idle());
}

void ProgramRun::at(double date, std::function<void()> action) { schedule({date}, std::move(action)); }

void ProgramRun::when(const Timestamp& stamp, std::function<void()> action) {
  schedule({stamp.time, stamp.drift}, std::move(action));
}

void ProgramRun::schedule(Instant instant, std::function<void()> action) {
  Errand& errand = errands_.take();
  errand.pool = &errands_;
  errand.action = std::move(action);
  events_.add(instant, errand);
}

bool ProgramRun::is_eager(const Sending& sending) const {
  return !sending.is_synchronous && costs_.is_eager(sending.words);
}

ProgramRun::Parcel* ProgramRun::send(const Sending& sending, const Timestamp& posted, Done sent) {
  Parcel& parcel = parcels_.take();
  parcel.is_free = sending.is_free || sending.from == sending.to;
  parcel.is_eager = is_eager(sending);
  parcel.blocks = sending.blocks;
  parcel.is_posted = parcel.is_expected = parcel.has_arrived = false;
  parcel.from = parcel.out = sending.from;
  parcel.to = sending.to;
  parcel.in = parcel.is_eager ? OpenPorts::no_port : sending.to;
  parcel.words = sending.words;
  parcel.origin = sending.origin;
  parcel.sent = std::move(sent);
  parcel.stamp = posted;
  parcel.stamp.precedence = senders_posting;
  when(posted, [this, &parcel] { post(parcel); });
  return &parcel;
}

void ProgramRun::receive(Parcel* parcel, const Timestamp& posted, int site, Done received) {
  parcel->receiver_site = site;
  parcel->received = std::move(received);
  parcel->expected = posted;
  when(posted, [this, parcel] { expect(*parcel); });
}

void ProgramRun::post(Parcel& parcel) {
  parcel.is_posted = true;
  if (!parcel.blocks) parcel.turn = ports_.take_turn(parcel.from);
  if (parcel.is_eager || parcel.is_expected) make_ready(parcel);
}

void ProgramRun::expect(Parcel& parcel) {
  parcel.is_expected = true;
  if (parcel.has_arrived) return hand_over(parcel);
  if (parcel.is_posted && !parcel.is_eager) make_ready(parcel);
}

void ProgramRun::make_ready(Parcel& parcel) {
  if (parcel.blocks) parcel.turn = ports_.take_turn(parcel.from);
  if (!parcel.is_eager) parcel.stamp.continue_from_later(parcel.expected, receivers_posting);
  if (parcel.is_free) return when(parcel.stamp, [this, &parcel] { arrive(parcel); });
  job_.all_ports ? depart(parcel) : ports_.enqueue(parcel);
}

void ProgramRun::depart(Parcel& parcel) {
  if (!job_.all_ports) {
    parcel.stamp.continue_from_later(ranks_[parcel.from].last_sent, senders_port);
    if (!parcel.is_eager) parcel.stamp.continue_from_later(ranks_[parcel.to].last_received, receivers_port);
  }
  note_flight(parcel, +1);
  network_.carry(parcel);
}

void ProgramRun::arrive(Parcel& parcel) {
  parcel.has_arrived = true;
  ports_.end_turn(parcel.from, parcel.turn);
  if (!parcel.is_free) note_flight(parcel, -1);
  if (!parcel.is_free && !job_.all_ports) {
    ports_.release(parcel);
    ranks_[parcel.from].last_sent = parcel.stamp;
    if (!parcel.is_eager) ranks_[parcel.to].last_received = parcel.stamp;
  }
  if (const Done sent = std::exchange(parcel.sent, nullptr)) sent(parcel.stamp);
  if (parcel.is_expected) hand_over(parcel);
}

void ProgramRun::hand_over(Parcel& parcel) {
  if (!parcel.is_free && job_.trace_level >= TraceLevel::events)
    ledger_.trace().events[parcel.stamp.last_event].receiver_site = parcel.receiver_site;
  if (parcel.is_eager) {
    parcel.stamp.precedence = senders_posting;
    parcel.stamp.continue_from_later(parcel.expected, receivers_posting);
  }
  if (const Done received = std::exchange(parcel.received, nullptr)) received(parcel.stamp);
  parcels_.give_back(parcel);
}

// A rank communicates while one of its messages is in flight and it is not computing.
void ProgramRun::note_flight(const Parcel& parcel, int change) {
  for (const Rank rank : {parcel.from, parcel.to}) {
    RankState& state = ranks_[rank];
    if (state.in_flight > 0) {
      double since = state.counted_until;
      for (const Span& span : state.busy) {
        if (span.begin >= now()) break;
        state.comm_time += std::max(0.0, span.begin - since);
        since = std::max(since, span.end);
      }
      state.comm_time += std::max(0.0, now() - since);
    }
    while (!state.busy.empty() && state.busy.front().end <= now()) state.busy.pop_front();
    state.in_flight += change;
    state.counted_until = now();
  }
}

void ProgramRun::note_busy(Rank rank, Span span) {
  std::deque<Span>& busy = ranks_[rank].busy;
  if (!busy.empty() && busy.back().end == span.begin)
    busy.back().end = span.end;
  else
    busy.insert(std::ranges::upper_bound(busy, span.begin, {}, &Span::begin), span);
}

void ProgramRun::compute(Timestamp& stamp, Rank rank, const platforms::Work& work, Origin origin) {
  const double begin = stamp.time;
  ledger_.compute(stamp, rank, work, ranks_[rank].computations++, origin);
  stamp.precedence = Timestamp{}.precedence;
  note_busy(rank, {begin, stamp.time});
}

void ProgramRun::compute_for(Timestamp& stamp, Rank rank, double seconds, Origin origin) {
  note_busy(rank, {stamp.time, stamp.time + seconds});
  ledger_.spend(stamp, rank, seconds, platforms::Deviation::timed, origin);
}

void ProgramRun::idle(Timestamp& stamp, Rank rank, double seconds, Origin origin) {
  ledger_.spend(stamp, rank, seconds, platforms::Deviation::pause, origin);
}

void ProgramRun::sleep(Rank self) {
  ranks_[self].is_asleep = true;
  actors_.sleep(self, {});
}

void ProgramRun::wake(Rank rank) {
  if (std::exchange(ranks_[rank].is_asleep, false)) actors_.wake(rank, 0);
}

void ProgramRun::catch_up(Rank self) {
  when(clock(self), [this, self] { caught_up_.push_back(self); });
  actors_.sleep(self, {});
}

void ProgramRun::stop() {
  is_stopped_ = true;
  while (true) actors_.sleep(running(), {});
}

void ProgramRun::finish(Rank self) {
  ranks_[self].has_finished = true;
  while (true) actors_.sleep(self, {});
}

}  // namespace simulator

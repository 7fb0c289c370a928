#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "simulator/core/actors.hpp"
#include "simulator/core/ledger.hpp"
#include "simulator/core/network.hpp"
#include "simulator/core/open_ports.hpp"
#include "simulator/core/pool.hpp"

namespace simulator {

/// The sender's half of a message.
struct Sending {
  Rank from = 0, to = 0;
  double words = 0;
  Origin origin;
  /// It takes no time and no port, and is not counted. A message to oneself is always free.
  bool is_free = false;
  /// It waits for its receive even if it is small enough to be eager.
  bool is_synchronous = false;
  /// The sender does nothing until it has arrived, so it takes its turn on the port only once it is matched.
  bool blocks = false;
};

/// A run of programs that match their own messages, as MPI's do. The caller pairs the halves of each message, and the
/// run says when they end. A `Timestamp` stands for a moment: a rank's clock, or a copy that goes on without the rank.
///
/// Ranks run ahead of the run's own time, `now()`. Whatever they post takes effect when the run gets there.
class ProgramRun {
 public:
  /// Called when the run reaches the end of a half, outside any rank. It may post more, and wake ranks.
  using Done = std::function<void(const Timestamp& end)>;
  struct Parcel;

  /// Of the job it takes all but the program.
  ProgramRun(const platforms::Machine& machine, const Job& job, Actors& actors);
  ~ProgramRun();

  /// Runs `body` as every rank, until all have returned, none can go on, or one calls `stop`. The outcome covers what
  /// has happened until then. Rethrows the first exception that left `body`.
  Outcome run(const std::function<void(Rank)>& body);
  bool has_finished(Rank rank) const { return ranks_[rank].has_finished; }
  /// The rank that is running; negative outside any.
  Rank running() const { return actors_.running(); }

  double now() const { return events_.now().date; }
  /// After a wait, go on with `clock(rank).continue_from_later(end, sender)`.
  Timestamp& clock(Rank rank) { return ranks_[rank].clock; }

  /// The handle lasts until it is given to `receive`. Leave `sent` empty for a buffered send.
  Parcel* send(const Sending& sending, const Timestamp& posted, Done sent);
  void receive(Parcel* parcel, const Timestamp& posted, int site, Done received);
  bool is_eager(const Sending& sending) const;

  // These move `chain` on, and never block.
  void compute(Timestamp& stamp, Rank rank, const platforms::Work& work, Origin origin);
  /// Work whose time was measured on the host, and that is not counted in flops.
  void compute_for(Timestamp& stamp, Rank rank, double seconds, Origin origin);
  /// A sleep or a poll.
  void idle(Timestamp& stamp, Rank rank, double seconds, Origin origin);

  /// Calls `action` outside any rank when the run reaches the date. Actions of one date keep their order.
  void at(double date, std::function<void()> action);

  // These block the running rank.
  /// Until `wake`. To wait for any of several messages, let each one's `Done` wake it.
  void sleep(Rank self);
  /// Until the run has reached its clock, and nothing more can be posted or arrive by then. Messages that are ready at
  /// that instant have not yet taken their ports.
  void catch_up(Rank self);
  /// Ends the run, once the ranks that are awake have gone as far as they can.
  [[noreturn]] void stop();
  /// Ends the running rank as if its body had returned. Its stack stays.
  [[noreturn]] void finish(Rank self);

  /// Does nothing unless the rank is in `sleep`.
  void wake(Rank rank);

  /// If set, it is called when nothing else can happen, and says whether it has posted anything.
  std::function<bool()> when_idle;

 private:
  struct Span {
    double begin, end;
  };
  struct RankState {
    Timestamp clock;
    /// The ends of the last messages on its ports.
    Timestamp last_sent, last_received;
    bool is_asleep = false, has_finished = false;
    std::uint64_t computations = 0;
    /// Its computations that a message may yet overlap, in order.
    std::deque<Span> busy;
    int in_flight = 0;
    double comm_time = 0, counted_until = 0;
  };

  bool advance();
  void when(const Timestamp& stamp, std::function<void()> action);
  void schedule(Instant instant, std::function<void()> action);
  void post(Parcel& parcel);
  void expect(Parcel& parcel);
  void make_ready(Parcel& parcel);
  void depart(Parcel& parcel);
  void arrive(Parcel& parcel);
  void hand_over(Parcel& parcel);
  void note_busy(Rank rank, Span span);
  void note_flight(const Parcel& parcel, int change);

  const platforms::Costs costs_;
  const Job& job_;
  Actors& actors_;
  EventQueue events_;
  Ledger ledger_;
  Network network_;
  OpenPorts ports_;
  std::vector<RankState> ranks_;
  std::vector<Rank> caught_up_;
  struct Errand;
  Pool<Parcel> parcels_;
  Pool<Errand> errands_;
  bool is_stopped_ = false;
};

}  // namespace simulator

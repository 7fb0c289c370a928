#pragma once

#include <vector>

#include "simulator/core/backend.hpp"
#include "simulator/core/event_sums.hpp"

namespace simulator {

/// Charges messages and computations to their timestamps, and keeps the run's totals and its trace.
class Ledger {
 public:
  Ledger(const platforms::Machine& machine, const Job& job) : machine_(machine), costs_(machine.costs()), job_(job) {}

  /// Time on the path is split by the names of these phases.
  void enter_frame(int frame, const Phase& phase) {
    if (frame >= std::ssize(phase_of_frame_)) add_frame(phase);
  }

  // These move the timestamp on to the end.
  /// Gives the transfer's index in the trace, if it is kept there.
  int charge(Transfer& transfer, Network::Delay delay);
  /// `draw` numbers the rank's computations, for their noise.
  void compute(Timestamp& stamp, Rank rank, const platforms::Work& work, std::uint64_t draw, Origin origin);
  /// For time that none of the four costs accounts for.
  void spend(Timestamp& stamp, Rank rank, double seconds, platforms::Deviation cause, Origin origin);

  /// Call it once for each rank, and then `close`, which refuses a run that the machine could not price.
  void end_rank(Rank rank, const Timestamp& stamp, double comm_time);
  Outcome close();

  Trace& trace() { return outcome_.trace; }
  /// `index` is what `charge` gave for the transfer, and `end` its timestamp then.
  void note_receive(int index, const Timestamp& end, int site);
  /// For a job that may have a region: the rank communicates then, and does not compute.
  void note_communicating(Rank rank, double start, double end);

  /// It must be set if the job limits its events.
  PartOfRun part_of;
  /// The last time so far at which a region may begin or end.
  double last_cut = 0;

 private:
  bool keeps(bool deviates) const { return job_.trace_level >= (deviates ? TraceLevel::delays : TraceLevel::events); }
  void add_frame(const Phase& phase);
  void pass_time(Timestamp& stamp, double seconds, int frame) const;
  void record(const Transfer& transfer, Timestamp& stamp, Event&& event);
  void record(Timestamp& stamp, Rank from, Rank to, Origin origin, Event&& event);

  const platforms::Machine& machine_;
  const platforms::Costs costs_;
  const Job& job_;
  std::vector<int> phase_of_frame_;
  double flops_ = 0, compute_time_ = 0, comm_time_ = 0, largest_drift_ = 0;
  /// The words of the largest message that no table prices, and whether it stayed within a node.
  std::pair<double, bool> unmeasured_;
  EventSums sums_{job_.may_have_region, part_of};
  /// The index of each rank's last in `Trace::comm_spans`.
  std::vector<std::size_t> last_spans_;
  Timestamp last_;
  Outcome outcome_;
};

}  // namespace simulator

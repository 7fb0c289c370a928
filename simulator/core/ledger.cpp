#include "simulator/core/ledger.hpp"

#include <algorithm>
#include <cmath>

#include "platforms/base/errors.hpp"
#include "simulator/core/noise.hpp"

namespace simulator {
namespace {

using platforms::Deviation;

/// Adds them to the chain, and gives the cause of most of the time.
Deviation add_deviations(Timestamp& stamp, const platforms::Deviations& deviations) {
  auto* sum = new SharedDeviations;
  if (stamp.deviations) *sum += *stamp.deviations;
  *sum += deviations;
  stamp.deviations = sum;
  const auto& seconds = deviations.seconds;
  return static_cast<Deviation>(std::ranges::max_element(seconds, {}, [](double part) { return std::abs(part); }) -
                                seconds.begin());
}

}  // namespace

void Ledger::enter_frame(int frame, const Phase& phase) {
  if (frame < std::ssize(phase_of_frame_)) return;
  auto& phases = outcome_.phases;
  const auto index = std::ranges::find(phases, phase.name, &std::pair<std::string, double>::first) - phases.begin();
  if (index == most_phase_names) throw platforms::RunFailure("more than {} names of phases", most_phase_names);
  if (index == std::ssize(phases)) phases.emplace_back(phase.name, 0);
  phase_of_frame_.push_back(static_cast<int>(index));
  trace().frames.push_back(phase);
}

void Ledger::pass_time(Timestamp& stamp, double seconds, int frame) const {
  stamp.time += seconds;
  if (!phase_of_frame_.empty()) stamp.phase_times[phase_of_frame_[frame]] += seconds;
}

void Ledger::charge(Transfer& transfer, double contention) {
  const platforms::RouteCost& cost = transfer.cost;
  const int startups = transfer.members ? static_cast<int>(transfer.members->size()) - 1 : 1;
  const double other = (cost.latency - (startups * costs_.t_s + cost.hops * costs_.t_h)) +
                       transfer.words * (cost.word_time - cost.transfers * costs_.t_w);
  Timestamp& stamp = transfer.stamp;
  pass_time(stamp, transfer.time_alone() + contention, transfer.origin.frame);
  stamp.terms.startups += startups;
  stamp.terms.hops += cost.hops;
  stamp.terms.words += cost.transfers * transfer.words;
  stamp.terms.contention += contention;
  std::optional<Deviation> cause;
  if (std::abs(other) > same_instant * transfer.time_alone()) {
    outcome_.uniform = false;
    stamp.terms.other += other;
    cause =
        add_deviations(stamp, transfer.members ? machine_.pipe_deviations(*transfer.members, transfer.words)
                                               : machine_.route_deviations(transfer.from, transfer.to, transfer.words));
  }
  outcome_.messages += startups;
  outcome_.words += startups * transfer.words;
  if (job_.progress) job_.progress->messages.store(outcome_.messages, std::memory_order_relaxed);
  if (!keeps(contention > 0 || cause || cost.transfers > 1)) return;
  record(transfer, stamp, {.contention = contention, .startups = startups, .other = cause ? other : 0, .cause = cause});
}

void Ledger::record(const Transfer& transfer, Timestamp& stamp, Event event) {
  event.from = transfer.from;
  event.to = transfer.to;
  event.frame = transfer.origin.frame;
  event.site = transfer.origin.site;
  event.start = transfer.start;
  event.amount = transfer.words;
  event.hops = transfer.cost.hops;
  event.transfers = transfer.cost.transfers;
  if (job_.trace_level == TraceLevel::contents) event.buffer = transfer.buffer;
  if (const std::vector<Rank>* members = transfer.members)
    for (std::size_t next = 1; next + 1 < members->size(); event.from = (*members)[next++])
      trace().events.push_back({event.from, (*members)[next], event.frame, stamp.last_event, event.start, stamp.time,
                                event.amount, event.contention, event.buffer});
  record(stamp, std::move(event));
}

void Ledger::record(Timestamp& stamp, Event event) {
  event.previous = std::exchange(stamp.last_event, static_cast<int>(trace().events.size()));
  event.end = stamp.time;
  trace().events.push_back(std::move(event));
}

void Ledger::compute(Timestamp& stamp, Rank rank, const platforms::Work& work, std::uint64_t draw, Origin origin) {
  const double start = stamp.time, steady = machine_.work_time(rank, work);
  const double duration = steady * noise_factor(job_.noise, job_.seed, rank, draw);
  const double other = duration - work.flops * costs_.t_flop;
  pass_time(stamp, duration, origin.frame);
  stamp.terms.flops += work.flops;
  compute_time_ += duration;
  std::optional<Deviation> cause;
  if (other != 0) {
    outcome_.uniform = false;
    stamp.terms.other += other;
    platforms::Deviations deviations = machine_.work_deviations(rank, work);
    deviations[Deviation::noise] = duration - steady;
    cause = add_deviations(stamp, deviations);
  }
  if (job_.progress) job_.progress->flops.store(flops_ += work.flops, std::memory_order_relaxed);
  if (!keeps(cause.has_value())) return;
  record(stamp, {.from = rank,
                 .to = rank,
                 .frame = origin.frame,
                 .start = start,
                 .amount = work.flops,
                 .other = other,
                 .cause = cause,
                 .site = origin.site});
}

void Ledger::spend(Timestamp& stamp, Rank rank, double seconds, Deviation cause, Origin origin) {
  const double start = stamp.time;
  pass_time(stamp, seconds, origin.frame);
  stamp.terms.other += seconds;
  platforms::Deviations deviations;
  deviations[cause] = seconds;
  add_deviations(stamp, deviations);
  if (cause != Deviation::pause) compute_time_ += seconds;
  if (!keeps(true)) return;
  record(stamp, {.from = rank,
                 .to = rank,
                 .frame = origin.frame,
                 .start = start,
                 .other = seconds,
                 .cause = cause,
                 .site = origin.site});
}

void Ledger::end_rank(Rank rank, const Timestamp& stamp, double comm_time) {
  last_.continue_from_later(stamp, rank);
  comm_time_ += comm_time;
  largest_drift_ = std::max(largest_drift_, std::abs(stamp.drift));
}

Outcome Ledger::close() {
  outcome_.time = last_.time;
  outcome_.path = last_.terms;
  if (last_.deviations) outcome_.deviations = *last_.deviations;
  outcome_.compute_time = compute_time_ / job_.processors;
  outcome_.comm_time = comm_time_ / job_.processors;
  if (last_.time > 0) outcome_.rounding = std::min(1.0, largest_drift_ / last_.time);
  for (std::size_t phase = 0; phase < outcome_.phases.size(); ++phase)
    outcome_.phases[phase].second = last_.phase_times[phase];
  for (int event = last_.last_event; event != no_event; event = trace().events[event].previous)
    trace().critical_path.push_back(event);
  std::ranges::reverse(trace().critical_path);
  return std::move(outcome_);
}

}  // namespace simulator

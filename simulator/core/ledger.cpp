#include "simulator/core/ledger.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <tuple>

#include "platforms/base/errors.hpp"
#include "platforms/base/quantity.hpp"
#include "platforms/base/random.hpp"

namespace simulator {
namespace {

using platforms::Deviation;

/// The factor on the time of a rank's `draw`th computation: log-normal, so never negative, with mean 1.
double noise_factor(double deviation, std::uint64_t seed, Rank rank, std::uint64_t draw) {
  if (deviation == 0) return 1;
  const platforms::RandomStream random(seed, platforms::noise_stream + rank);
  const double normal = std::sqrt(-2 * std::log1p(-random.uniform(2 * draw))) *
                        std::cos(2 * std::numbers::pi * random.uniform(2 * draw + 1));
  const double variance = std::log1p(deviation * deviation);
  return std::exp(std::sqrt(variance) * normal - variance / 2);
}

/// Adds them to the timestamp, and gives the cause of most of the time.
[[gnu::noinline]] Deviation add_deviations(Timestamp& stamp, const platforms::Deviations& deviations) {
  auto* sum = new SharedDeviations;
  if (stamp.deviations) *sum += *stamp.deviations;
  *sum += deviations;
  stamp.deviations = sum;
  const auto& seconds = deviations.seconds;
  return static_cast<Deviation>(std::ranges::max_element(seconds, {}, [](double part) { return std::abs(part); }) -
                                seconds.begin());
}

}  // namespace

[[gnu::noinline]] void Ledger::add_frame(const Phase& phase) {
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

int Ledger::charge(Transfer& transfer, Network::Delay delay) {
  const double contention = delay.contention;
  const platforms::RouteCost& cost = transfer.cost;
  const int startups = transfer.members ? static_cast<int>(transfer.members->size()) - 1 : 1;
  double other = (cost.latency - (startups * costs_.t_s + cost.hops * costs_.t_h)) +
                 transfer.words * (cost.word_time - cost.transfers * costs_.t_w);
  Timestamp& stamp = transfer.stamp;
  pass_time(stamp, transfer.time_alone() + contention + delay.model, transfer.origin.frame);
  stamp.terms.startups += startups;
  stamp.terms.hops += cost.hops;
  stamp.terms.words += cost.transfers * transfer.words;
  stamp.terms.contention += contention;
  std::optional<Deviation> cause;
  if (const bool route_deviates = std::abs(other) > same_instant * transfer.time_alone();
      route_deviates || delay.model != 0) {
    outcome_.uniform = outcome_.uniform && !route_deviates;
    platforms::Deviations deviations = transfer.members
                                           ? machine_.pipe_deviations(*transfer.members, transfer.words)
                                           : machine_.route_deviations(transfer.from, transfer.to, transfer.words);
    if (cost.load > 0)
      deviations[Deviation::memory] +=
          cost.latency - machine_.route_cost(transfer.from, transfer.to, transfer.words).latency;
    deviations[Deviation::network_model] = delay.model;
    other += delay.model;
    stamp.terms.other += other;
    cause = add_deviations(stamp, deviations);
  }
  if (cost.is_unmeasured) unmeasured_ = std::max(unmeasured_, {transfer.words, cost.hops == 0});
  outcome_.messages += startups;
  outcome_.words += startups * transfer.words;
  if (job_.progress) job_.progress->messages.store(outcome_.messages, std::memory_order_relaxed);
  if (!keeps(contention > 0 || cause || cost.transfers > 1)) return no_event;
  record(transfer, stamp, {.contention = contention, .startups = startups, .other = cause ? other : 0, .cause = cause});
  return stamp.later_events.segment ? no_event : stamp.last_event;
}

[[gnu::noinline]] void Ledger::note_receive(int index, const Timestamp& end, int site) {
  Event* const event = index != no_event          ? &trace().events[index]
                       : end.later_events.segment ? &last_event_of(end.later_events)
                                                  : nullptr;
  if (event && event->is_message()) event->receiver_site = site;
}

[[gnu::noinline]] void Ledger::note_communicating(Rank rank, double start, double end) {
  std::vector<CommSpan>& spans = trace().comm_spans;
  if (last_spans_.empty()) last_spans_.assign(job_.processors, SIZE_MAX);
  if (std::size_t& last = last_spans_[rank]; last == SIZE_MAX || std::min(start, spans[last].start) < last_cut) {
    last = spans.size();
    spans.push_back({rank, start, end, end - start});
  } else {
    CommSpan& span = spans[last];
    span = {rank, std::min(span.start, start), std::max(span.end, end), span.seconds + (end - start)};
  }
}

[[gnu::noinline]] void Ledger::record(const Transfer& transfer, Timestamp& stamp, Event&& event) {
  event.start = transfer.start;
  event.amount = transfer.words;
  event.hops = transfer.cost.hops;
  event.transfers = transfer.cost.transfers;
  event.is_detached = transfer.is_detached;
  if (job_.trace_level == TraceLevel::contents) event.buffer = transfer.buffer;
  Rank from = transfer.from;
  if (const std::vector<Rank>* members = transfer.members)
    for (std::size_t next = 1; next + 1 < members->size(); from = (*members)[next++])
      trace().events.push_back({from, (*members)[next], transfer.origin.frame, stamp.last_event, event.start,
                                stamp.time, event.amount, event.contention, event.buffer});
  record(stamp, from, transfer.to, transfer.origin, std::move(event));
}

[[gnu::noinline]] void Ledger::record(Timestamp& stamp, Rank from, Rank to, Origin origin, Event&& event) {
  std::tie(event.from, event.to, event.frame, event.site) = std::tuple(from, to, origin.frame, origin.site);
  event.end = stamp.time;
  if (trace().events.size() < job_.most_events) {
    event.previous = std::exchange(stamp.last_event, static_cast<int>(trace().events.size()));
    return trace().events.push_back(std::move(event));
  }
  sums_.add(event);
  extend_path(stamp.later_events, std::move(event), part_of);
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
  if (keeps(cause.has_value()))
    record(stamp, rank, rank, origin, {.start = start, .amount = work.flops, .other = other, .cause = cause});
}

void Ledger::spend(Timestamp& stamp, Rank rank, double seconds, Deviation cause, Origin origin) {
  const double start = stamp.time;
  pass_time(stamp, seconds, origin.frame);
  stamp.terms.other += seconds;
  platforms::Deviations deviations;
  deviations[cause] = seconds;
  add_deviations(stamp, deviations);
  if (cause == Deviation::timed) compute_time_ += seconds;
  if (keeps(true)) record(stamp, rank, rank, origin, {.start = start, .other = seconds, .cause = cause});
}

void Ledger::end_rank(Rank rank, const Timestamp& stamp, double comm_time) {
  last_.advance_to(stamp, rank);
  comm_time_ += comm_time;
  largest_drift_ = std::max(largest_drift_, std::abs(stamp.drift));
}

Outcome Ledger::close() {
  if (const auto [words, is_within_node] = unmeasured_; words > 0)
    throw platforms::UnsupportedSetting(
        "this run has a message of {0}, and the machine's table of {1}messages ends too soon to tell the rate; give "
        "{1}t_w, or measure up to 1 MiB or more",
        platforms::format_bytes(words * costs_.word_bytes), is_within_node ? "node_" : "");
  outcome_.time = last_.time;
  outcome_.path = last_.terms;
  if (last_.deviations) outcome_.deviations = *last_.deviations;
  outcome_.compute_time = compute_time_ / job_.processors;
  outcome_.comm_time = comm_time_ / job_.processors;
  if (last_.time > 0) outcome_.rounding = std::min(1.0, largest_drift_ / last_.time);
  for (std::size_t phase = 0; phase < outcome_.phases.size(); ++phase)
    outcome_.phases[phase].second = last_.phase_times[phase];
  sums_.append_to(trace().events);
  for (int event = append_path(last_.later_events, last_.last_event, trace().events); event != no_event;
       event = trace().events[event].previous)
    trace().critical_path.push_back(event);
  std::ranges::reverse(trace().critical_path);
  return std::move(outcome_);
}

}  // namespace simulator

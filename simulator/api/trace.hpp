#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "simulator/api/processor.hpp"

namespace simulator {

/// How much of a run is kept. Each level includes those before it.
enum class TraceLevel {
  nothing,
  /// What deviates from the ideal network's formula: by shared links, by forwarding, or by a cause of `other`.
  delays,
  /// Every message and computation.
  events,
  /// Also what messages carried, and what each processor held and multiplied.
  contents
};

constexpr int no_event = -1, no_site = -1, no_split = -1;

/// A message, or a computation or a pause when `from == to`. A pipe is one message for each pair of successive members.
struct Event {
  Rank from = 0, to = 0;
  /// Index into `Trace::frames`.
  int frame = 0;
  /// The recorded event before this one on the path that led to it.
  int previous = no_event;
  double start = 0, end = 0;
  /// Words or flops.
  double amount = 0;
  double contention = 0;
  std::shared_ptr<const Buffer> buffer;
  /// Its counts on the path are these start-ups and hops, and `transfers·amount` words. A pipe's last event has them
  /// all.
  int startups = 0, hops = 0, transfers = 0;
  /// For a program's computation, an index into `Trace::splits`.
  int split = no_split;
  /// The seconds by which it deviates from the four costs, contention aside, and the cause of most of them.
  double other = 0;
  std::optional<platforms::Deviation> cause;
  /// Whether its sender went on after an overhead, which is an event of its own.
  bool is_detached = false;
  /// In a run with too many events to keep: it is here for the path alone, and no total counts it.
  bool is_only_on_path = false;
  /// The calls that made it, as indices into `Trace::sites`.
  int site = no_site, receiver_site = no_site;

  /// It then stands for both, and lasts as long as they do together.
  void add(const Event& other_event) {
    end += other_event.end - other_event.start;
    amount += other_event.amount;
    contention += other_event.contention;
    startups += other_event.startups;
    hops += other_event.hops;
    other += other_event.other;
  }

  bool is_message() const { return from != to; }
  bool is_overhead() const { return cause == platforms::Deviation::overhead; }
  /// The time of o or g.
  bool belongs_to_a_send() const { return is_overhead() || cause == platforms::Deviation::gap; }
  bool is_pause() const { return cause == platforms::Deviation::pause || belongs_to_a_send(); }
  /// It stands in a region's path for ranks that are outside the region, and is nothing that `from` does.
  bool is_outside_region() const { return cause == platforms::Deviation::pause && site == no_site; }
  /// Whether `from` computes or communicates meanwhile.
  bool occupies_sender() const { return is_overhead() || (!is_pause() && !is_detached); }
  const char* pause_name() const {
    return is_overhead() ? "overhead" : belongs_to_a_send() ? "gap" : is_outside_region() ? "outside" : "sleep";
  }
};

/// A buffer that a processor held as a frame began, or multiplied in it. Frame `frames.size()` is the end of the run.
struct Snapshot {
  Rank rank;
  int frame;
  Role role;
  std::shared_ptr<const Buffer> buffer;
};

/// Between these times a rank communicates for so many seconds. That is all the time, or no region begins or ends
/// there.
struct CommSpan {
  Rank rank = 0;
  double start = 0, end = 0, seconds = 0;
};

/// A call in a user's program, or a loop that computes.
struct Site {
  std::string call, file;
  /// 0 if unknown.
  int line = 0;
  /// The file with its folders, as far as they are known.
  std::string path;
  /// Whether its computations are the work of its own line, and not all that came since the rank's last call.
  bool computes = false;
};

/// The share of an event that one site accounts for. `caller` is the loop or call that led there.
struct EventPart {
  int site = no_site, caller = no_site;
  double share = 1;
};

/// A rank of a failed run, and the call that it never returns from.
struct Stuck {
  Rank rank = 0;
  double since = 0;
  int site = no_site;
  /// False if another rank ended the run first.
  bool is_deadlocked = true;
};

struct RankSpan {
  Rank rank = 0;
  double start = 0, end = 0;
};

/// Where a rank of a user's program made a mistake, or failed.
struct MistakeMark {
  Rank rank = 0;
  double time = 0;
  std::string text;
  int site = no_site;
};

struct Trace {
  /// Every phase of every step, in order.
  std::vector<Phase> frames;
  std::vector<Event> events;
  std::vector<Snapshot> snapshots;
  /// Only if the job may have a region.
  std::vector<CommSpan> comm_spans;
  /// Indices of the events on the critical path, in order of time.
  std::vector<int> critical_path;
  std::vector<Site> sites;
  std::vector<Stuck> stuck;
  std::vector<MistakeMark> mistakes;
  /// For a computation, where its flops were counted. Their order in time is not known.
  std::vector<std::vector<EventPart>> splits;
  /// When ranks are outside the measured region.
  std::vector<RankSpan> outside;

  /// Their shares add up to 1.
  std::vector<EventPart> parts_of(const Event& event) const {
    std::vector<EventPart> parts = event.split == no_split ? std::vector<EventPart>(1) : splits.at(event.split);
    for (EventPart& part : parts)
      if (part.site == no_site || sites.at(part.site).line == 0) part = {event.site, no_site, part.share};
    return parts;
  }
};

}  // namespace simulator

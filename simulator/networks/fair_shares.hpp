#pragma once

#include <boost/container/small_vector.hpp>
#include <memory>
#include <vector>

#include "simulator/core/event_queue.hpp"
#include "simulator/core/pool.hpp"
#include "simulator/networks/indexed_heap.hpp"

namespace simulator {

/// Empties a small vector and frees what it has on the heap, which would cost a cache miss at each later use.
template <class SmallVector>
void reset(SmallVector& items) {
  std::destroy_at(&items);
  std::construct_at(&items);
}

/// Shares links among flows by weighted max-min fairness, and repairs only the shares that an arrival changes.
///
/// A flow's *level* is its rate over its weight. A flow either runs at its own top level, or is *held* by a full link
/// on which no flow has a higher level. Those two conditions define the max-min shares. The flows that one link holds
/// form a *queue*: they have one level and one clock, so a change of level moves one timer.
class FairShares {
  struct Queue;

 public:
  struct Flow;

  /// One cache line, since a long route is mostly cache misses.
  class alignas(64) Link {
   public:
    /// In words a second.
    double capacity = 0;

   private:
    friend FairShares;
    struct Crossing {
      Flow* flow;
      int step;
    };

    /// The sum of its flows' booked rates.
    double load = 0;
    /// Only while it holds flows, or may have to.
    Queue* queue = nullptr;
    /// The flows on it that it does not hold.
    boost::container::small_vector<Crossing, 1> passing;
  };

  struct Flow {
    struct Step {
      Link* link;
      /// In the link's `passing`.
      int place = nowhere;
    };
    double weight = 1;
    /// Set once a link has held it.
    bool was_held = false;

   private:
    friend FairShares;
    /// Whether a full link has needed its exact level. Until then it may book more than it uses.
    bool is_pinned = false;
    /// In its queue's heap, or among the free flows; and in its queue's `exact`.
    int place = nowhere, exact_place = nowhere;
    double booked = 0, top = 0;
    Queue* holder = nullptr;
    /// The drift of the words that it has left, over its weight, less its queue's.
    double lag = 0;

   public:
    /// A link that is here twice carries the words twice.
    boost::container::small_vector<Step, 1> route;

    void prefetch_links() const {
      for (const Step& step : route) prefetch(step.link, 1);
    }
  };

  /// It reads the time from `now`.
  explicit FairShares(const Instant& now) : now_(now) {}

  void start(Flow& flow, double words, double top_rate);
  /// Takes out a flow that ends by that time, if there is one.
  Flow* take_ended(double time);
  /// Call it after the last start and end of an instant.
  void settle();
  /// Infinitely late when nothing flows.
  Instant next_end() const;
  /// Prefetches some flows that will end soon, and calls `visit` for those that come sooner.
  void look_ahead(const auto& visit) const {
    const auto& flows = free_.entries();
    for (std::size_t at = 1; at < std::min<std::size_t>(flows.size(), 7); ++at)
      at < 3 ? visit(*flows[at].item) : prefetch(flows[at].item, 192);
    const auto& queues = timers_.entries();
    for (std::size_t at = 1; at < std::min<std::size_t>(queues.size(), 3); ++at)
      prefetch(&queues[at].item->flows.first(), 192);
  }

 private:
  using Flows = IndexedHeap<Flow, &Flow::place>;

  struct Queue {
    Link* link = nullptr;
    bool is_marked = false;
    int timer_place = nowhere, change_place = nowhere;
    /// It takes the next level when its turn comes.
    double level = 0, next_level = 0;
    /// Long, since heavy flows come and go beside light ones.
    long double weight = 0;
    /// By the value of `served` at which they end.
    Flows flows;
    /// A flow of weight 1 that had always been here would have sent `served` words by the time `since`.
    double served = 0, since = 0, lag = 0;
    /// Those that book their exact level. The rest book `ceiling`, and need no visit while the level stays near it.
    std::vector<Flow*> exact;
    double ceiling = 0;
  };
  /// What a flow has left to send over its weight, and the drift of that, were it to stop now.
  struct Rest {
    double words, lag;
  };

  Rest take_out(Flow& flow);
  void run_free(Flow& flow, Rest rest);
  void hold(Flow& flow, Queue& queue, Rest rest);
  double served_by_now(const Queue& queue) const { return queue.served + queue.level * (now_.time - queue.since); }
  void set_timer(Queue& queue);

  static void pass(Flow& flow, int step);
  static void stop_passing(Flow::Step& step);
  static void list_as_exact(Flow& flow);
  static void unlist_as_exact(Flow& flow);
  void book(Flow& flow, double level);
  void pin(Flow& flow);
  void mark(Link& link);

  void examine_marked();
  /// Whether its level must change.
  bool examine(Queue& queue);
  static double filling_level(const Queue& queue, double highest);
  void take_level(Queue& queue);
  void rebook(Queue& queue);

  const Instant& now_;
  /// Both by the time of their next end.
  Flows free_;
  IndexedHeap<Queue, &Queue::timer_place> timers_;
  /// Those whose level may be wrong; and those whose level is, by the lower of the old and the new.
  std::vector<Queue*> marked_;
  IndexedHeap<Queue, &Queue::change_place> changing_;
  /// Overfull links that are yet to be examined, and how full they were.
  using Suspect = std::pair<double, Queue*>;
  std::vector<Suspect> suspects_;
  Pool<Queue> queues_;
};

}  // namespace simulator

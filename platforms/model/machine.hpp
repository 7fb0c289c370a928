#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "platforms/topologies/wiring.hpp"

namespace platforms {

using Rank = int;

/// Times are in seconds.
struct Costs {
  /// The four that formulas use.
  double t_s = 10e-6, t_w = 10e-9, t_h = 0, t_flop = 1e-9;
  /// Of a message between two ranks of one node.
  double node_t_s = 10e-6, node_t_w = 10e-9;
  /// One word through a node's memory, which the node's ranks share. 0 sets no limit.
  double memory_t_w = 0;
  double word_bytes = 8, eager_bytes = 0;
  /// LogGP's overhead, for which an eager send holds its sender, and its gap between a node's messages. 0 is none.
  double o = 0, g = 0;
  /// One word over a link, where that is not what one message reaches. 0 sets no limit.
  std::optional<double> link_t_w;

  /// Whether a send leaves without waiting for its receive.
  bool is_eager(double words) const { return eager_bytes > 0 && words <= eager_bytes / word_bytes; }
};

enum class Switching { cut_through, store_and_forward };
constexpr std::array<std::string_view, 2> switching_names{"cut-through", "store-and-forward"};

enum class NetworkKind { contended, ideal, simgrid };
constexpr std::array<std::string_view, 3> network_names{"contended", "ideal", "simgrid"};

/// The least that each word costs within a loaded node where the caches do not help: in time, and in load.
struct WordFloor {
  double word_time = 0, word_load = 0;
};

/// The cost of a message that has the network to itself. It waits `latency`, which takes no link, and then its words
/// flow over all its links at once, never faster than one each `word_time`.
struct RouteCost {
  int hops = 0;
  /// Above 1 under store-and-forward. Then each link is a flow of its own, at that link's word time; `word_time` is
  /// their sum, and one t_h of the latency is spent before each flow but the first.
  int transfers = 1;
  double latency = 0, word_time = 0;
  /// Within a loaded node: the seconds of the whole node that it needs, which take the place of its words on the link.
  double load = 0;
  /// Whether it is larger than a table that says nothing of such sizes.
  bool is_unmeasured = false;

  double time(double words) const { return latency + words * word_time; }
  void raise_to(const WordFloor& floor, double words);

  /// After `wait`, so many units cross the links, never faster than one each `unit_time`.
  struct Flow {
    double wait, units, unit_time;
  };
  /// The seconds in a unit of load. They are few, since SimGrid counts whole bytes.
  static constexpr double load_unit = 1e-15;
  Flow flow(double words) const {
    const double units = std::min(load, time(words)) / load_unit;
    return units > 0 ? Flow{0, units, time(words) / units} : Flow{latency, words, word_time};
  }
};

/// A computation. A block product also gives its sides, `rows`×`inner` times `inner`×`cols`.
struct Work {
  double flops = 0, rows = 0, inner = 0, cols = 0;

  static Work product(double rows, double inner, double cols) { return {2 * rows * inner * cols, rows, inner, cols}; }
  bool is_product() const { return rows * inner * cols > 0; }
};

/// Why a message does not take t_s + hops·t_h + transfers·words·t_w, or a computation flops·t_flop.
/// From `noise` on they are the engine's: `timed` is a program's work as measured on the host, `pause` a sleep or a
/// poll, `network_model` what SimGrid adds under a platform's own settings, and the last two are the time of o and g.
enum class Deviation {
  slow_node,
  slow_link,
  route,
  within_node,
  message_table,
  product_table,
  memory,
  noise,
  timed,
  pause,
  network_model,
  overhead,
  gap
};
constexpr std::array<std::string_view, 13> deviation_names{
    "slow_node",     "slow_link", "route", "within_node", "message_table",
    "product_table", "memory",    "noise", "timed",       "pause",
    "network_model", "overhead",  "gap"};

/// Seconds by cause, which add up to the whole difference. A cause that saves time is negative.
struct Deviations {
  std::array<double, deviation_names.size()> seconds{};

  double& operator[](Deviation cause) { return seconds[static_cast<std::size_t>(cause)]; }
  double operator[](Deviation cause) const { return seconds[static_cast<std::size_t>(cause)]; }
  Deviations& operator+=(const Deviations& more);
};

/// What an engine asks of a machine whose ranks have been placed.
class Machine {
 public:
  virtual ~Machine() = default;

  /// Single nodes, links and sizes may deviate from them.
  virtual const Costs& costs() const = 0;

  virtual Node node_of(Rank rank) const { return rank; }
  virtual double flop_time(Rank rank) const = 0;
  virtual double work_time(Rank rank, const Work& work) const { return work.flops * flop_time(rank); }
  virtual RouteCost route_cost(Rank from, Rank to, double words) const = 0;
  /// For data that its sender has received.
  virtual WordFloor passing_floor() const { return {}; }
  /// For a collective whose members hold `all_words` each.
  virtual WordFloor collective_floor(double /*all_words*/, bool /*passes_data_on*/, bool /*reduces*/) const {
    return {};
  }
  /// The time of a word on an ordinary link, for all its flows together.
  virtual double cable_word_time() const { return costs().t_w; }
  /// No message between nodes is faster, however fast its links.
  virtual double least_word_time() const { return 0; }
  /// No message reaches a link sooner after its start.
  virtual double least_latency() const { return 0; }

  /// Where the rank's node lies along each axis. Empty if the machine has none.
  virtual std::vector<int> coordinates(Rank /*rank*/) const { return {}; }

  /// These are slower than the times themselves, so ask only where a time does deviate.
  virtual Deviations work_deviations(Rank rank, const Work& work) const;
  virtual Deviations route_deviations(Rank from, Rank to, double words) const;

  /// What the message shares with others, in the order crossed: cables, a switch's ports, or a node's memory.
  virtual void append_links(Rank from, Rank to, std::vector<LinkId>& links) const = 0;
  /// Every id is below this: a few for each node, or the square of the nodes for the topology `full`.
  virtual LinkId link_ids() const = 0;
  /// The link carries one word in this time, for all its flows together. With 0 it is never in the way.
  virtual double link_word_time(LinkId link) const = 0;
  /// Flows that one link holds back share it in proportion to this.
  virtual double sharing_weight(const RouteCost& /*cost*/) const { return 1; }
  /// As a user would name it.
  virtual std::string link_name(LinkId link) const = 0;
  std::vector<std::string> link_names(Rank from, Rank to) const;

  // A pipe streams words through its members. It pays every latency, and the words once, at the slowest stretch.
  RouteCost pipe_cost(std::span<const Rank> members, double words) const;
  Deviations pipe_deviations(std::span<const Rank> members, double words) const;
  /// Each link once, however often the pipe crosses it.
  std::vector<LinkId> pipe_links(std::span<const Rank> members) const;
};

}  // namespace platforms

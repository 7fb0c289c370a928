#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "platforms/model/machine.hpp"
#include "platforms/model/tables.hpp"
#include "platforms/model/topology.hpp"

namespace platforms {

/// Nodes and links with a cost of their own.
struct SlowParts {
  std::map<Node, double> t_flop;
  /// Holds both directions of each cable.
  std::map<Link, double> t_w;

  bool empty() const { return t_flop.empty() && t_w.empty(); }
  /// Throws UnsupportedSetting when one of them is not in the topology.
  void check_against(const Topology& topology) const;
};

/// A topology, its costs, and a node for each rank. Several ranks may have the same node.
class RegularMachine final : public Machine {
 public:
  RegularMachine(Topology topology, Costs costs, Switching switching, SlowParts slow, std::vector<Node> nodes,
                 Tables tables = {});

  const Costs& costs() const override { return costs_; }
  double flop_time(Rank rank) const override { return node_flop_time(node_of(rank)); }
  double work_time(Rank rank, const Work& work) const override;
  RouteCost route_cost(Rank from, Rank to, double words) const override;
  WordFloor passing_floor() const override;
  WordFloor collective_floor(double all_words, bool passes_data_on, bool reduces) const override;
  double cable_word_time() const override { return cable_word_time_; }
  double least_word_time() const override { return costs_.link_t_w ? message_word_time_ : 0; }
  double least_latency() const override { return tables_.empty() ? std::min(costs_.t_s, costs_.node_t_s) : 0; }
  std::vector<int> coordinates(Rank rank) const override { return topology_.wiring().coordinates(node_of(rank)); }
  Deviations work_deviations(Rank rank, const Work& work) const override;
  Deviations route_deviations(Rank from, Rank to, double words) const override;

  void append_links(Rank from, Rank to, std::vector<LinkId>& links) const override;
  LinkId link_ids() const override { return first_memory_ + (memory_word_time_ > 0 ? topology_.nodes() : 0); }
  double link_word_time(LinkId link) const override;
  std::string link_name(LinkId link) const override;
  /// A node's memory has that node at both ends.
  Link link_ends(LinkId link) const;

  const Topology& topology() const { return topology_; }
  Switching switching() const { return switching_; }
  const SlowParts& slow_parts() const { return slow_; }
  const Tables& tables() const { return tables_; }
  int ranks() const { return static_cast<int>(nodes_.size()); }
  Node node_of(Rank rank) const override { return nodes_[rank]; }
  double node_flop_time(Node node) const;
  /// The costs, with a t_s, t_w and t_flop that no message between these ranks and no computation beats.
  Costs least_costs() const;

 private:
  /// What a message pays before any hop, and the time of its words on one ordinary cable or within a node.
  struct Sending {
    double latency, word_time;
  };

  Sending sending(const MessageTable& table, Sending constants, double words) const;
  Sending sending_within_node(double words) const;
  RouteCost on_ordinary_cables(Node from, Node to, double words) const;
  double time_by_table(Rank rank, const Work& work) const;

  Topology topology_;
  Costs costs_;
  Switching switching_;
  SlowParts slow_;
  std::vector<Node> nodes_;
  Tables tables_;

  double message_word_time_, cable_word_time_;
  /// Of a node's memory as a link. A loaded node's carries units of load.
  double memory_word_time_;
  /// The ids after the topology's are those of the nodes' memories.
  LinkId first_memory_;
  /// Filled only where memory has a limit.
  std::map<Node, int> ranks_on_node_;
};

}  // namespace platforms

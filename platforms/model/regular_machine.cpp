#include "platforms/model/regular_machine.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "platforms/base/errors.hpp"

namespace platforms {
namespace {

constexpr double copied_bytes = 4096;

}  // namespace

void SlowParts::check_against(const Topology& topology) const {
  const auto check_node = [&](Node node) {
    if (node >= topology.nodes())
      throw UnsupportedSetting("the machine file names node {}, but this {} {} has nodes 0 to {}", node,
                               format_shape(topology.shape()), topology.name(), topology.nodes() - 1);
  };
  for (const auto& [node, cost] : t_flop) check_node(node);
  for (const auto& [link, cost] : t_w) {
    check_node(std::max(link.from, link.to));
    if (!topology.has_link(link))
      throw UnsupportedSetting("the machine file names a link from {} to {}, but they are no neighbours in this {} {}",
                               node_name(link.from), node_name(link.to), format_shape(topology.shape()),
                               topology.name());
  }
}

RegularMachine::RegularMachine(Topology topology, Costs costs, Switching switching, SlowParts slow,
                               std::vector<Node> nodes, Tables tables)
    : topology_(std::move(topology)),
      costs_(costs),
      switching_(switching),
      slow_(std::move(slow)),
      nodes_(std::move(nodes)),
      tables_(std::move(tables)),
      message_word_time_(sending(tables_.messages, {costs.t_s, costs.t_w}, 0).word_time),
      cable_word_time_(costs.link_t_w.value_or(message_word_time_)),
      memory_word_time_(tables_.loaded_node.times.empty() ? costs.memory_t_w : RouteCost::load_unit),
      first_memory_(topology_.wiring().link_ids()) {
  if (costs_.memory_t_w > 0)
    for (const Node node : nodes_) ++ranks_on_node_[node];
}

double RegularMachine::node_flop_time(Node node) const {
  const auto slow = slow_.t_flop.find(node);
  return slow == slow_.t_flop.end() ? costs_.t_flop : slow->second;
}

double RegularMachine::time_by_table(Rank rank, const Work& work) const {
  return tables_.products.time(work) * (flop_time(rank) / costs_.t_flop);
}

double RegularMachine::work_time(Rank rank, const Work& work) const {
  if (!tables_.products.empty() && work.is_product()) return time_by_table(rank, work);
  const double arithmetic = work.flops * flop_time(rank);
  if (costs_.memory_t_w == 0 || !work.is_product()) return arithmetic;
  // A and B are read once, and C is read and written, at this rank's share of the node's memory bandwidth.
  const double words = (work.rows + work.cols) * work.inner + 2 * work.rows * work.cols;
  return std::max(arithmetic, words * costs_.memory_t_w * ranks_on_node_.at(node_of(rank)));
}

Deviations RegularMachine::work_deviations(Rank rank, const Work& work) const {
  const double time = work_time(rank, work), on_paper = work.flops * costs_.t_flop;
  Deviations deviations;
  if (!tables_.products.empty() && work.is_product()) {
    deviations[Deviation::product_table] = tables_.products.time(work) - on_paper;
    deviations[Deviation::slow_node] = time - tables_.products.time(work);
  } else {
    deviations[Deviation::slow_node] = work.flops * flop_time(rank) - on_paper;
    deviations[Deviation::memory] = time - work.flops * flop_time(rank);
  }
  return deviations;
}

RegularMachine::Sending RegularMachine::sending(const MessageTable& table, Sending constants, double words) const {
  if (table.empty()) return constants;
  const double word_time = table.byte_time() * costs_.word_bytes;
  return {std::max(0.0, table.time(words * costs_.word_bytes) - words * word_time), word_time};
}

RegularMachine::Sending RegularMachine::sending_within_node(double words) const {
  return sending(tables_.node_messages, {costs_.node_t_s, costs_.node_t_w}, words);
}

RouteCost RegularMachine::on_ordinary_cables(Node from, Node to, double words) const {
  const int hops = topology_.wiring().hops(from, to), transfers = switching_ == Switching::cut_through ? 1 : hops;
  const Sending start = sending(tables_.messages, {costs_.t_s, costs_.t_w}, words);
  return {.hops = hops,
          .transfers = transfers,
          .latency = start.latency + hops * costs_.t_h,
          .word_time = transfers * start.word_time,
          .is_unmeasured = !tables_.messages.prices(words * costs_.word_bytes)};
}

[[gnu::flatten]] RouteCost RegularMachine::route_cost(Rank from, Rank to, double words) const {
  if (node_of(from) == node_of(to)) {
    const Sending within = sending_within_node(words);
    const double bytes = words * costs_.word_bytes;
    return {0,
            1,
            within.latency,
            std::max(within.word_time, costs_.memory_t_w),
            tables_.loaded_node.load(bytes),
            !tables_.node_messages.prices(bytes)};
  }
  RouteCost cost = on_ordinary_cables(node_of(from), node_of(to), words);
  if (slow_.t_w.empty() && topology_.oversubscription() == 1 && cable_word_time_ <= message_word_time_) return cost;

  static thread_local std::vector<LinkId> links;
  links.clear();
  append_links(from, to, links);
  cost.word_time = 0;
  for (const LinkId link : links) {
    const double on_link = std::max(link_word_time(link), least_word_time());
    cost.word_time = cost.transfers > 1 ? cost.word_time + on_link : std::max(cost.word_time, on_link);
  }
  return cost;
}

Costs RegularMachine::least_costs() const {
  Costs least = costs_;
  least.t_s = least.t_w = least.t_flop = HUGE_VAL;
  const auto allow = [&](const MessageTable& table, Sending constants) {
    least.t_s = std::min(least.t_s, table.empty() ? constants.latency : table.least_latency());
    least.t_w = std::min(least.t_w, sending(table, constants, 0).word_time);
  };
  const std::set<Node> used(nodes_.begin(), nodes_.end());
  const bool shares_nodes = used.size() < nodes_.size();
  if (shares_nodes) allow(tables_.node_messages, {costs_.node_t_s, costs_.node_t_w});
  if (used.size() > 1 || !shares_nodes) allow(tables_.messages, {costs_.t_s, costs_.t_w});
  for (const auto& [link, t_w] : slow_.t_w) least.t_w = std::min(least.t_w, t_w);
  for (const Node node : used) least.t_flop = std::min(least.t_flop, node_flop_time(node));
  if (!tables_.products.empty()) least.t_flop *= std::min(1.0, tables_.products.least_flop_time() / costs_.t_flop);
  return least;
}

// A benchmark sends one unchanged buffer again and again, so its middle sizes come from the receiver's cache. What a
// rank passes on has just been written. So has a message of 4 KiB, which MPI libraries copy through shared memory.
WordFloor RegularMachine::passing_floor() const {
  return {.word_load = tables_.loaded_node.load(copied_bytes) / (copied_bytes / costs_.word_bytes)};
}

WordFloor RegularMachine::collective_floor(double all_words, bool passes_data_on, bool reduces) const {
  if (tables_.loaded_node.times.empty() || all_words == 0) return {};
  const double word_load = tables_.loaded_node.load(all_words * costs_.word_bytes) / all_words;
  if (!passes_data_on) return {.word_load = word_load};
  const double copied_words = copied_bytes / costs_.word_bytes;
  const Sending copied = sending_within_node(copied_words);
  return {reduces ? copied.latency / copied_words + copied.word_time : 0,
          std::max(word_load, passing_floor().word_load)};
}

Deviations RegularMachine::route_deviations(Rank from, Rank to, double words) const {
  const RouteCost real = route_cost(from, to, words);
  const double on_paper = RouteCost{0, 0, costs_.t_s + real.hops * costs_.t_h, real.transfers * costs_.t_w}.time(words);
  Deviations deviations;
  if (node_of(from) == node_of(to)) {
    const Sending within = sending_within_node(words);
    deviations[Deviation::within_node] = within.latency + words * within.word_time - on_paper;
    deviations[Deviation::memory] = words * (real.word_time - within.word_time);
  } else {
    const RouteCost ordinary = on_ordinary_cables(node_of(from), node_of(to), words);
    deviations[Deviation::message_table] = ordinary.time(words) - on_paper;
    deviations[Deviation::slow_link] = words * (real.word_time - ordinary.word_time);
  }
  return deviations;
}

void RegularMachine::append_links(Rank from, Rank to, std::vector<LinkId>& links) const {
  if (node_of(from) != node_of(to))
    topology_.wiring().append_route(node_of(from), node_of(to), links);
  else if (memory_word_time_ > 0)
    links.push_back(first_memory_ + node_of(from));
}

Link RegularMachine::link_ends(LinkId link) const {
  if (link < first_memory_) return topology_.wiring().ends(link).value_or(Link{});
  const auto node = static_cast<Node>(link - first_memory_);
  return {node, node};
}

double RegularMachine::link_word_time(LinkId link) const {
  if (link >= first_memory_) return memory_word_time_;
  if (!slow_.t_w.empty())
    if (const auto slow = slow_.t_w.find(link_ends(link)); slow != slow_.t_w.end()) return slow->second;
  return cable_word_time_ / topology_.wiring().width(link);
}

std::string RegularMachine::link_name(LinkId link) const {
  const auto [from, to] = link_ends(link);
  return from == to ? fmt::format("memory of node {}", from) : fmt::format("{}→{}", node_name(from), node_name(to));
}

}  // namespace platforms

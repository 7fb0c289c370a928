#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "platforms/files/machine_file.hpp"
#include "platforms/model/mapping.hpp"

namespace simgrid::s4u {
class Host;
class Link;
}  // namespace simgrid::s4u

namespace simulator {

// Both of these load a platform into SimGrid, which a process can do only once. `name` stands for the file in errors.

struct PlatformSurvey {
  /// In natural order; a node is a position in this list.
  std::vector<platforms::Host> hosts;
  std::size_t links = 0;
};

PlatformSurvey survey_platform(const platforms::SimGridFile& file, const std::string& name);

/// An ordinary SimGrid platform with a node for each rank. Its costs are those of the slowest host, and of the route
/// between the first two.
class PlatformMachine final : public platforms::Machine {
 public:
  /// `given` supplies what a platform does not say: the size of a word, the eager limit, o and g. The file's network
  /// options apply only if `is_timed_by_simgrid`.
  PlatformMachine(const platforms::SimGridFile& file, const std::string& name,
                  const std::vector<platforms::Node>& nodes, const platforms::Costs& given = {},
                  bool is_timed_by_simgrid = false);

  simgrid::s4u::Host* host(platforms::Rank rank) const { return placed_[rank]; }
  bool has_plain_model() const { return has_plain_model_; }

  const platforms::Costs& costs() const override { return costs_; }
  platforms::Node node_of(platforms::Rank rank) const override { return nodes_[rank]; }
  double flop_time(platforms::Rank rank) const override;
  platforms::RouteCost route_cost(platforms::Rank from, platforms::Rank to, double words) const override;
  void append_links(platforms::Rank from, platforms::Rank to, std::vector<platforms::LinkId>& links) const override;
  platforms::LinkId link_ids() const override { return std::ssize(links_); }
  double link_word_time(platforms::LinkId link) const override;
  /// As in SimGrid.
  double sharing_weight(const platforms::RouteCost& cost) const override {
    return cost.latency > 0 ? 1 / cost.latency : 1;
  }
  std::string link_name(platforms::LinkId link) const override;

 private:
  std::vector<platforms::Node> nodes_;
  std::vector<simgrid::s4u::Host*> placed_;
  /// As at time 0, whatever a profile does later.
  struct Link {
    const simgrid::s4u::Link* simgrid;
    double latency, word_time;
  };
  std::vector<Link> links_;
  std::unordered_map<const simgrid::s4u::Link*, platforms::LinkId> ids_;
  platforms::Costs costs_;
  bool has_plain_model_;
};

}  // namespace simulator

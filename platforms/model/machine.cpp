#include "platforms/model/machine.hpp"

#include <algorithm>
#include <functional>

namespace platforms {
namespace {

double on_paper(const Costs& costs, const RouteCost& cost, double startups, double words) {
  return startups * costs.t_s + cost.hops * costs.t_h + cost.transfers * words * costs.t_w;
}

}  // namespace

void RouteCost::raise_to(const WordFloor& floor, double words) {
  if (load == 0) return;
  latency += std::max(0.0, words * floor.word_time - time(words));
  load = std::max(load, words * floor.word_load);
}

Deviations& Deviations::operator+=(const Deviations& more) {
  std::ranges::transform(seconds, more.seconds, seconds.begin(), std::plus{});
  return *this;
}

Deviations Machine::work_deviations(Rank rank, const Work& work) const {
  Deviations deviations;
  deviations[Deviation::slow_node] = work_time(rank, work) - work.flops * costs().t_flop;
  return deviations;
}

Deviations Machine::route_deviations(Rank from, Rank to, double words) const {
  const RouteCost way = route_cost(from, to, words);
  Deviations deviations;
  deviations[Deviation::route] = way.time(words) - on_paper(costs(), way, 1, words);
  return deviations;
}

std::vector<std::string> Machine::link_names(Rank from, Rank to) const {
  std::vector<LinkId> links;
  append_links(from, to, links);
  std::vector<std::string> names;
  names.reserve(links.size());
  for (const LinkId link : links) names.push_back(link_name(link));
  return names;
}

RouteCost Machine::pipe_cost(std::span<const Rank> members, double words) const {
  RouteCost whole;
  for (std::size_t next = 1; next < members.size(); ++next) {
    const RouteCost stretch = route_cost(members[next - 1], members[next], words);
    whole.hops += stretch.hops;
    whole.latency += stretch.latency;
    whole.is_unmeasured = whole.is_unmeasured || stretch.is_unmeasured;
    whole.word_time = std::max(whole.word_time, stretch.word_time);
  }
  return whole;
}

// The slowest stretch counts whole. The others count only with their latency, which no slow link or memory changes.
Deviations Machine::pipe_deviations(std::span<const Rank> members, double words) const {
  const double slowest = pipe_cost(members, words).word_time;
  Deviations deviations;
  bool has_paid_words = false;
  for (std::size_t next = 1; next < members.size(); ++next) {
    const Rank from = members[next - 1], to = members[next];
    const RouteCost stretch = route_cost(from, to, words);
    if (!has_paid_words && stretch.word_time == slowest) {
      deviations += route_deviations(from, to, words);
      has_paid_words = true;
    } else {
      deviations[stretch.hops == 0 ? Deviation::within_node : Deviation::message_table] +=
          stretch.latency - on_paper(costs(), stretch, 1, 0);
    }
  }
  return deviations;
}

std::vector<LinkId> Machine::pipe_links(std::span<const Rank> members) const {
  std::vector<LinkId> links;
  for (std::size_t next = 1; next < members.size(); ++next) append_links(members[next - 1], members[next], links);
  std::ranges::sort(links);
  links.erase(std::unique(links.begin(), links.end()), links.end());
  return links;
}

}  // namespace platforms

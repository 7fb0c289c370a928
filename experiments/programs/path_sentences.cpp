#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "experiments/programs/region.hpp"
#include "experiments/programs/source_lines.hpp"
#include "experiments/system/terminal.hpp"

namespace experiments {
namespace {

using simulator::Event;
using simulator::Rank;

/// The events of the path that are of one kind and come from one line.
struct PathShare {
  const Event* first = nullptr;
  double time = 0, amount = 0, contention = 0, overhead = 0, gaps = 0;
  std::size_t count = 0;
  std::set<Rank> senders, receivers;
};

std::vector<PathShare> shares_of_path(const simulator::Trace& trace, const simulator::ProgramLog& log) {
  std::map<std::tuple<int, std::string, std::string, int, int>, PathShare> by_line;
  for (const int index : trace.critical_path) {
    const Event& event = trace.events[index];
    const bool has_site = event.site != simulator::no_site;
    const simulator::Site site = has_site ? trace.sites[event.site] : simulator::Site();
    const int kind = event.is_message() || event.belongs_to_a_send() ? 0
                     : event.is_pause()                              ? 1
                     : log.sites[event.site].is_reduction            ? 2
                                                                     : 3;
    PathShare& share = by_line[{kind, site.call, site.file, site.line, site.line > 0 ? 0 : event.site}];
    if (!share.first) share.first = &event;
    share.time += event.end - event.start;
    if (event.belongs_to_a_send()) {
      (event.is_overhead() ? share.overhead : share.gaps) += event.other;
      continue;
    }
    if (!share.first->is_message() && event.is_message()) share.first = &event;
    share.amount += event.amount;
    share.contention += event.contention;
    share.count += event.startups;
    share.senders.insert(event.from);
    share.receivers.insert(event.to);
  }
  std::vector<PathShare> shares;
  for (auto& [line, share] : by_line) shares.push_back(std::move(share));
  std::ranges::stable_sort(shares, std::greater(), &PathShare::time);
  return shares;
}

class PathWording {
 public:
  PathWording(const simulator::Trace& trace, const simulator::ProgramLog& log, const platforms::Costs& costs)
      : trace_(trace), log_(log), costs_(costs) {}

  std::string of(const PathShare& share) const {
    const Event& event = *share.first;
    if (event.site == simulator::no_site) return std::string(waiting_phase);
    if (event.is_message()) return fmt::format("{}: {}", messages(share), what_they_cost(share));
    const std::string& call = trace_.sites[event.site].call;
    if (event.belongs_to_a_send()) return fmt::format("{}{}: {}", call, line(event.site), small_sends(share));
    if (event.is_pause())
      return fmt::format("{} in {}{}", call.starts_with("MPI_") ? "polling" : "waiting", call, line(event.site));
    if (log_.sites[event.site].is_reduction) return fmt::format("the arithmetic of {}{}", call, line(event.site));
    const std::string who = share.senders.size() == 1 && log_.ranks.size() > 1
                                ? fmt::format("rank {} computing", event.from)
                                : "computation";
    return fmt::format("{} {}{}{}", who, call == "meshmul_flops" ? "as declared" : "before " + call, line(event.site),
                       size_of_work(share));
  }

 private:
  std::string line(int site) const { return at_line(trace_.sites, site); }

  std::string others(std::size_t count) const {
    return count + 1 == log_.ranks.size() ? "each rank" : fmt::format("{} ranks", count);
  }

  std::string messages(const PathShare& share) const {
    const Event& event = *share.first;
    const std::string& call = trace_.sites[event.site].call;
    const auto collective = std::ranges::find(log_.collectives, call, &std::pair<std::string, std::string>::first);
    const bool is_collective = collective != log_.collectives.end();
    const auto in_call = [&](int site) { return fmt::format(", in {}{}", trace_.sites[site].call, line(site)); };
    if (!is_collective || collective->second == "flat") {
      if (share.senders.size() == 1 && share.receivers.size() > 2)
        return fmt::format("rank {} sending to {} in turn{}", event.from, others(share.receivers.size()),
                           in_call(event.site));
      if (share.receivers.size() == 1 && share.senders.size() > 2 && event.receiver_site != simulator::no_site)
        return fmt::format("rank {} receiving from {} in turn{}", event.to, others(share.senders.size()),
                           in_call(event.receiver_site));
    }
    if (is_collective) return fmt::format("{} ({}){}", call, collective->second, line(event.site));
    return fmt::format("{}{}", call, line(event.site));
  }

  static std::string small_sends(const PathShare& share) {
    return share.overhead > share.gaps ? "mostly the overhead o of its sends"
                                       : "mostly the gap g between a node's messages";
  }

  std::string what_they_cost(const PathShare& share) const {
    if (share.overhead + share.gaps > share.time / 2) return small_sends(share);
    const auto count = static_cast<double>(share.count);
    const std::array<std::pair<double, std::string_view>, 3> causes{
        {{count * costs_.t_s, "start-ups"}, {share.amount * costs_.t_w, "words"}, {share.contention, "contention"}}};
    const auto [time, cause] = std::ranges::max(causes);
    return fmt::format("{}{}, carrying {}{}", count_of(count, "message"), share.count > 1 ? " one after another" : "",
                       count_of(share.amount, "word"),
                       time > share.time * 2 / 3 ? fmt::format("; the time is mostly {}", cause) : "");
  }

  std::string size_of_work(const PathShare& share) const {
    double of_all_ranks = 0;
    for (const Event& event : trace_.events)
      if (!event.is_message() && !event.is_pause() && !event.is_only_on_path && event.site != simulator::no_site &&
          is_same_line(event.site, share.first->site))
        of_all_ranks += event.end - event.start;
    const double imbalance = share.time * static_cast<double>(log_.ranks.size()) / of_all_ranks;
    std::string text = share.amount > 0 ? ": " + count_of(share.amount, "flop") : "";
    if (imbalance > 1.2) text += fmt::format(", which is {:.1f} times the mean rank's work there", imbalance);
    return text;
  }

  bool is_same_line(int one, int other) const {
    const simulator::Site &a = trace_.sites[one], &b = trace_.sites[other];
    return one == other || (a.line > 0 && std::tie(a.line, a.call, a.file) == std::tie(b.line, b.call, b.file) &&
                            !log_.sites[one].is_reduction);
  }

  const simulator::Trace& trace_;
  const simulator::ProgramLog& log_;
  const platforms::Costs& costs_;
};

}  // namespace

std::vector<std::string> path_sentences(const Measured& measured, const simulator::ProgramLog& log,
                                        const platforms::Costs& costs) {
  constexpr std::size_t most_sentences = 5;
  constexpr double least_share = 0.02;
  const simulator::Outcome& outcome = measured.outcome;
  const PathWording wording(outcome.trace, log, costs);
  std::vector<std::string> sentences;
  for (const PathShare& share : shares_of_path(outcome.trace, log))
    if (sentences.size() < most_sentences && share.time > least_share * outcome.time)
      sentences.push_back(fmt::format("{:.0f}% is {}.", 100 * share.time / outcome.time, wording.of(share)));
  return sentences;
}

}  // namespace experiments

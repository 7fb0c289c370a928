#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "experiments/programs/region.hpp"
#include "experiments/programs/source_lines.hpp"
#include "experiments/running/waits.hpp"
#include "experiments/system/terminal.hpp"

namespace experiments {
namespace {

using simulator::Event;
using simulator::Rank;

using simulator::EventPart;
using simulator::no_site;

/// What tells the sites of one line from those of others. Without a line, each site stands alone.
auto line_key(const simulator::Trace& trace, int index) {
  static const simulator::Site none;
  const simulator::Site& site = index == no_site ? none : trace.sites[index];
  return std::tuple(std::string_view(site.call), std::string_view(site.file), site.line, site.line > 0 ? 0 : index);
}

auto place_key(const simulator::Trace& trace, const EventPart& part) {
  return std::pair(line_key(trace, part.site), line_key(trace, part.caller));
}

/// The events of the path that are of one kind and come from one line.
struct PathShare {
  const Event* first = nullptr;
  EventPart place;
  double time = 0, amount = 0, contention = 0, overhead = 0, gaps = 0;
  std::size_t count = 0;
  std::set<Rank> senders, receivers;
  /// In order of time, each with the share of it that counts here.
  std::vector<std::pair<const Event*, double>> events;
};

std::vector<PathShare> shares_of_path(const simulator::Trace& trace, const simulator::ProgramLog& log) {
  std::map<std::pair<int, decltype(place_key(trace, {}))>, PathShare> by_line;
  for (const int index : trace.critical_path) {
    const Event& event = trace.events[index];
    const int kind = event.is_message() || event.belongs_to_a_send() ? 0
                     : event.is_pause()                              ? 1
                     : log.sites[event.site].is_reduction            ? 2
                                                                     : 3;
    for (const EventPart& part : trace.parts_of(event)) {
      PathShare& share = by_line[{kind, place_key(trace, part)}];
      if (!share.first) share.first = &event, share.place = part;
      share.time += part.share * (event.end - event.start);
      if (event.belongs_to_a_send()) {
        (event.is_overhead() ? share.overhead : share.gaps) += event.other;
        continue;
      }
      if (!share.first->is_message() && event.is_message()) share.first = &event;
      share.amount += part.share * event.amount;
      share.contention += event.contention;
      share.count += event.startups;
      share.senders.insert(event.from);
      share.receivers.insert(event.to);
      share.events.emplace_back(&event, part.share);
    }
  }
  std::vector<PathShare> shares;
  for (auto& [line, share] : by_line) shares.push_back(std::move(share));
  std::ranges::stable_sort(shares, std::greater(), &PathShare::time);
  return shares;
}

template <class Key>
std::pair<Key, double> largest_of(const std::map<Key, double>& amounts) {
  return *std::ranges::max_element(amounts, {}, [](const auto& entry) { return entry.second; });
}

class PathWording {
 public:
  PathWording(const simulator::Trace& trace, const simulator::ProgramLog& log, const platforms::Costs& costs,
              bool is_traced)
      : trace_(trace), log_(log), costs_(costs), is_traced_(is_traced) {}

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
    return fmt::format("{} {}{}", who, place_of_work(share.place), size_of_work(share));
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

  std::string place_of_work(const EventPart& place) const {
    const simulator::Site& site = trace_.sites[place.site];
    if (!site.computes) return "before " + call_at_line(trace_.sites, place.site);
    if (site.call == "meshmul_flops") return "as declared" + line(place.site);
    std::string scope = "in " + call_at_line(trace_.sites, place.site);
    const std::string caller = line(place.caller);
    if (caller.empty()) return scope;
    return trace_.sites[place.caller].call == simulator::counting_loop
               ? fmt::format("{}, called from the loop{}", scope, caller)
               : fmt::format("{}, called from{}", scope, caller.substr(std::string_view(" at").size()));
  }

  /// From whichever lines they call it.
  double time_of_all_ranks(const EventPart& place) const {
    const auto key = line_key(trace_, place.site);
    double time = 0;
    for (const Event& event : trace_.events) {
      if (event.is_message() || event.is_pause() || event.is_only_on_path || log_.sites[event.site].is_reduction)
        continue;
      for (const EventPart& part : trace_.parts_of(event))
        if (line_key(trace_, part.site) == key) time += part.share * (event.end - event.start);
    }
    return time;
  }

  std::string size_of_work(const PathShare& share) const {
    const double imbalance = share.time * static_cast<double>(log_.ranks.size()) / time_of_all_ranks(share.place);
    std::string text = share.amount > 0 ? ": " + count_of(std::round(share.amount), "flop") : "";
    if (imbalance <= 1.2) return text;
    text += fmt::format(", which is {:.1f} times the mean rank's work there", imbalance);
    return is_traced_ ? text + who_holds_up(share) : text;
  }

  std::string who_holds_up(const PathShare& share) const {
    std::map<Rank, double> by_rank;
    for (const auto& [event, part] : share.events) by_rank[event->from] += part * (event->end - event->start);
    const auto [rank, time] = largest_of(by_rank);
    std::string text;
    if (by_rank.size() > 1 && time > share.time / 2)
      text = fmt::format(". Rank {} does {:.0f}% of it", rank, std::floor(100 * time / share.time));
    const std::map<int, double> waits = waits_during(share);
    double total = 0;
    for (const auto& [site, waited] : waits) total += waited;
    const double mean = total / static_cast<double>(log_.ranks.size() - 1);
    if (mean < share.time / 50) return text;
    const auto [site, longest] = largest_of(waits);
    // The order of the parts of one computation is not known, so a wait cannot be put down to one of them.
    const bool is_whole = std::ranges::all_of(share.events, [](const auto& one) { return one.second > 0.999; });
    return fmt::format(
        "{}. {} the other ranks wait {} on average{}", text,
        is_whole ? "Meanwhile" : "During this and the computation next to it,", platforms::format_seconds(mean, 4),
        site != no_site && longest > total / 2 ? ", mostly for " + call_at_line(trace_.sites, site) : "");
  }

  /// Of all ranks together, by the call that ends the wait.
  std::map<int, double> waits_during(const PathShare& share) const {
    if (!waits_) waits_ = waits_of(trace_, std::vector(log_.ranks.size(), true));
    std::map<int, double> by_site;
    for (const Wait& wait : *waits_) {
      auto at = std::ranges::upper_bound(share.events, wait.start, {}, [](const auto& one) { return one.first->end; });
      for (; at != share.events.end() && at->first->start < wait.end; ++at)
        by_site[wait.site] += std::min(wait.end, at->first->end) - std::max(wait.start, at->first->start);
    }
    return by_site;
  }

  const simulator::Trace& trace_;
  const simulator::ProgramLog& log_;
  const platforms::Costs& costs_;
  bool is_traced_;
  /// Found when they are first needed.
  mutable std::optional<std::vector<Wait>> waits_;
};

}  // namespace

std::vector<std::string> path_sentences(const Measured& measured, const simulator::ProgramLog& log,
                                        const platforms::Costs& costs, bool is_traced) {
  constexpr std::size_t most_sentences = 5;
  constexpr double least_share = 0.02;
  const simulator::Outcome& outcome = measured.outcome;
  const PathWording wording(outcome.trace, log, costs, is_traced);
  std::vector<std::string> sentences;
  for (const PathShare& share : shares_of_path(outcome.trace, log))
    if (sentences.size() < most_sentences && share.time > least_share * outcome.time)
      sentences.push_back(fmt::format("{:.0f}% is {}.", 100 * share.time / outcome.time, wording.of(share)));
  return sentences;
}

}  // namespace experiments

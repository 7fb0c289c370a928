#include <fmt/format.h>

#include <cmath>
#include <map>

#include "experiments/analysis/explanation.hpp"
#include "experiments/system/terminal.hpp"

namespace experiments {
namespace {

using platforms::Deviation;

std::string amount_of_time(double time) { return platforms::format_seconds(std::abs(time), 4); }

std::string phase_in_words(const std::string& phase) {
  const std::map<std::string, std::string> nouns{{"align", "the alignment"},
                                                 {"shift", "the shifts"},
                                                 {"broadcast", "the broadcasts"},
                                                 {"reduce", "the reduction"},
                                                 {"allgather", "the all-gathers"}};
  return nouns.contains(phase) ? nouns.at(phase) : "the " + phase + " phase";
}

struct DeviationWords {
  std::string_view name, why;
};

DeviationWords words_for(Deviation cause) {
  switch (cause) {
    case Deviation::slow_node: return {"node", "its flops do not take t_flop"};
    case Deviation::slow_link: return {"link", "its words do not take t_w"};
    case Deviation::route: return {"unequal routes", "they differ from the route that gave t_s and t_w"};
    case Deviation::within_node: return {"staying within a node", "such messages cost node_t_s and node_t_w"};
    case Deviation::message_table:
      return {"the table of messages", "measured times are not on the line t_s + t_w·words"};
    case Deviation::product_table:
      return {"the table of products", "blocks of these sizes do not run at t_flop a flop"};
    case Deviation::memory: return {"memory bandwidth", "words reach the processor more slowly than it could use them"};
    case Deviation::noise: return {"noise", "compute times vary, and the critical path tends to follow the longest"};
    case Deviation::timed: return {"timed computation", "it is measured on this computer, and not counted in flops"};
    case Deviation::network_model: return {"SimGrid's network model", "it shares links, and applies "};
    case Deviation::overhead: return {"the senders' overhead", "a small send holds its sender for o and its words"};
    case Deviation::gap: return {"the gap between messages", "they leave and enter a node at least g apart"};
    case Deviation::pause: break;
  }
  return {"waiting", "the program sleeps, polls or waits for ranks outside its region"};
}

/// One cause's share of the time.
struct Reason {
  std::string name, why;
  double time;
};

class Narrator {
 public:
  Narrator(const Point& point, const Result& result, const Explanation& explanation)
      : point_(point),
        time_(*result.time),
        is_lower_bound_(!result.uncounted.empty()),
        path_(*result.path),
        gap_(explanation.gap),
        account_(explanation.account) {
    if (gap_) add_reasons_of_gap();
    add("contention" + contended_phases(), path_.contention, [&] { return shared_links(); });
    for (const DeviationLoss& loss : account_.deviations)
      if (!gap_ || loss.cause != Deviation::route)
        add(deviation_in_words(loss.cause, loss.time), loss.time, [&] {
          return fmt::format("{}{}{}{}", words_for(loss.cause).why,
                             loss.cause == Deviation::network_model ? simgrid_model() : "",
                             loss.place.empty() ? "" : "; on the critical path that counts most ", loss.place);
        });
    std::ranges::stable_sort(reasons_, std::greater(), [](const Reason& reason) { return std::abs(reason.time); });
  }

  std::vector<std::string> sentences() const {
    std::vector<std::string> all{gap_ ? verdict() : shares_of_path()};
    for (Reason reason : reasons_) {
      reason.name[0] = static_cast<char>(std::toupper(reason.name[0]));
      all.push_back(fmt::format("{} {} {}: {}.", reason.name, reason.time > 0 ? "adds" : "takes off",
                                amount_of_time(reason.time), reason.why));
    }
    all.insert(all.end(), account_.sentences.begin(), account_.sentences.end());
    if (gap_ && !gap_->coefficients.linear)
      all.emplace_back("The formula is not linear in the costs, so its coefficients hold only near these costs.");
    return all;
  }

 private:
  void add(std::string name, double time, const std::function<std::string()>& why) {
    if (std::abs(time) > rounding_share * time_) reasons_.push_back({std::move(name), why(), time});
  }

  void add_reasons_of_gap() {
    const Gap& gap = *gap_;
    add(gap[Cause::formula] > 0 ? "what the formula leaves out" : "what the formula overcounts", gap[Cause::formula],
        [&] { return miscounted(); });
    add(gap.idealised.imbalance_name, gap[Cause::imbalance], [&] { return gap.idealised.imbalance; });
    add("overlap", gap[Cause::overlap], [&] { return gap.idealised.overlap; });
    add("distance", gap[Cause::distance], [&] { return distance(); });
  }

  std::string simgrid_model() const {
    return point_.machine.simgrid ? point_.machine.simgrid->file.describe_model() : "its own solver";
  }

  std::string formula_in_words() const {
    const std::string& name = gap_->formula.name;
    if (name == "exact") return "the exact formula";
    const bool own = std::ranges::count(point_.formulas, name, &UserFormula::name) > 0;
    return fmt::format("{} formula ({})", own ? "your" : "the textbook", name);
  }

  std::string verdict() const {
    const double expected = gap_->coefficients.time, difference = time_ - expected;
    if (std::abs(difference) <= rounding_share * time_ || reasons_.empty())
      return fmt::format("The run takes {}, just what {} says{}.", amount_of_time(time_), formula_in_words(),
                         reasons_.empty() ? "" : ", but only because its departures cancel");
    const double percent = 100 * std::abs(difference) / expected;
    const std::string share = !(expected > 0) ? ""
                              : percent < 0.1 ? fmt::format(" ({:.2g}%)", percent)
                                              : fmt::format(" ({:.1f}%)", percent);
    const Reason& largest =
        *std::ranges::max_element(reasons_, {}, [&](const Reason& one) { return one.time / difference; });
    return fmt::format("The run is {}{} {} {}, {} {}.", amount_of_time(difference), share,
                       difference > 0 ? "over" : "under", formula_in_words(),
                       reasons_.size() == 1 ? "all of it" : "above all for", largest.name);
  }

  std::string shares_of_path() const {
    std::vector<std::string> shares;
    for (const CostKind& kind : cost_kinds)
      if (const double time = path_.*kind.counted * point_.machine.costs.*kind.cost; time > 0)
        shares.push_back(fmt::format("{} for {}", amount_of_time(time), count_of(path_.*kind.counted, kind.in_words)));
    return fmt::format("The run takes {}{}{}{}.", is_lower_bound_ ? "at least " : "", amount_of_time(time_),
                       shares.empty() ? "" : ". Its critical path has ", listed_in_words(shares));
  }

  std::string miscounted() const {
    const Result& baseline = gap_->baseline;
    std::vector<std::string> counts;
    for (std::size_t kind = 0; kind < cost_kinds.size(); ++kind) {
      const CostKind& cost = cost_kinds[kind];
      const double counted = cost.cost == &platforms::Costs::t_h ? 0 : *baseline.path.*cost.counted;
      const double more = counted - gap_->coefficients.of[kind];
      if (std::abs(more) * point_.machine.costs.*cost.cost <= 100 * rounding_share * *baseline.time) continue;
      const std::string number = format_coefficient(std::abs(more));
      counts.push_back(
          fmt::format("{} {}{} {}", number, cost.in_words, number == "1" ? "" : "s", more > 0 ? "more" : "fewer"));
    }
    const char* const run = point_.workload->runs_once()
                                ? "the run"
                                : "even in lockstep, with even blocks and on an ideal network, the run";
    if (counts.empty()) return fmt::format("{} takes {} at these costs", run, amount_of_time(*baseline.time));
    return fmt::format("{} has {} on its critical path than the formula counts", run, listed_in_words(counts));
  }

  std::string distance() const {
    if (point_.machine.simgrid)
      return "the platform's routes do not all have the latency and bandwidth of the one that gave t_s and t_w";
    std::vector<std::string> costs;
    if (point_.machine.costs.t_h > 0) costs.emplace_back("costs t_h");
    if (account_.resent_words > 0) costs.emplace_back("sends the words again");
    return fmt::format("every hop {}, and the {} messages on the critical path make {} hops", listed_in_words(costs),
                       format_coefficient(path_.startups), format_coefficient(path_.hops));
  }

  std::string contended_phases() const {
    std::vector<std::string> phases;
    for (const PhaseLoss& loss : account_.phases)
      if (loss.contention > 0) phases.push_back(phase_in_words(loss.phase));
    return phases.empty() || account_.phases.size() == 1 ? "" : " in " + listed_in_words(phases);
  }

  std::string shared_links() const {
    if (account_.links.empty()) return "messages share links";
    const auto& [name, phase, messages, time] = account_.links[0];
    return fmt::format("the critical path loses most {} {}, which {} messages share",
                       name.starts_with("memory") ? "in the" : "on link", name, messages);
  }

  const Point& point_;
  double time_;
  bool is_lower_bound_;
  const simulator::PathTerms& path_;
  const std::optional<Gap>& gap_;
  const PathAccount& account_;
  std::vector<Reason> reasons_;
};

}  // namespace

std::vector<std::string> sentences_about(const Point& point, const Result& result, const Explanation& explanation) {
  return Narrator(point, result, explanation).sentences();
}

std::string deviation_in_words(Deviation cause, double time) {
  if (cause != Deviation::slow_node && cause != Deviation::slow_link) return std::string(words_for(cause).name);
  return fmt::format("a {} {}", time > 0 ? "slow" : "fast", words_for(cause).name);
}

std::string format_coefficient(double value) {
  if (std::abs(value) >= 1e4 || std::abs(value - std::round(value)) < 1e-5)
    return platforms::format_count(std::round(value));
  return fmt::format("{:.5g}", value);
}

}  // namespace experiments

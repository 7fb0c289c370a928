#include "experiments/analysis/path_counts.hpp"

#include <fmt/ranges.h>

#include <cmath>
#include <numeric>

#include "experiments/running/run.hpp"
#include "experiments/system/terminal.hpp"
#include "experiments/workloads/resolve.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {
namespace {

void check_not_timed(const Given& settings) {
  if (const auto compute = settings.find("compute"); compute != settings.end() && compute->second == Value("timed"))
    throw platforms::InputError(
        "the computation is timed on this host, which gives no counts for a formula; give the program's source to "
        "have it counted, declare it with meshmul_flops, or add --compute free for the messages alone");
}

}  // namespace

PerCount counts_in(const simulator::PathTerms& terms) { return {terms.startups, terms.words, terms.flops}; }

PerCount CountedRun::totals() const {
  const double flops = point.workload->runs_once() ? result.flops.value_or(0) : point.model()->flops();
  return {*result.messages, *result.words, flops};
}

PerCount CountedRun::costs() const {
  return {point.machine.costs.t_s, point.machine.costs.t_w, point.machine.costs.t_flop};
}

// A program moves its words and does its flops, and a dry run of an algorithm does not.
double CountedRun::effort() const {
  constexpr double messages = 250'000, operations = 1e8;
  // Starting a rank takes as long as this many messages.
  constexpr double algorithm_rank = 15, program_rank = 150;
  const auto [sent, words, flops] = totals();
  if (!point.workload->runs_once()) return (sent + algorithm_rank * sample.p) / messages;
  return (sent + program_rank * sample.p) / messages + (flops + 4 * words) / operations;
}

// A region's time is a difference of clocks, and has the rounding of all that came before. Its path has none of that.
bool CountedRun::follows(const CostFormula& formula) const {
  const simulator::PathTerms& path = *result.path;
  const PerCount counts = counts_in(path), each = costs();
  const double time = result.measured.empty()
                          ? *result.time
                          : std::inner_product(counts.begin(), counts.end(), each.begin(),
                                               path.hops * point.machine.costs.t_h + path.contention + path.other);
  return std::abs(time_by(formula) - time) <= rounding_share * time;
}

std::string CountedRun::failure() const {
  return result.is_ok()
             ? fmt::format("the run at {} ends without doing the work", place)
             : fmt::format("the run at {} failed: {}", place, result.reason.substr(0, result.reason.find('\n')));
}

CountedRuns joined(CountedRuns runs, const CountedRuns& more) {
  runs.insert(runs.end(), more.begin(), more.end());
  return runs;
}

std::vector<Sample> samples_of(const CountedRuns& runs) {
  std::vector<Sample> samples(runs.size());
  std::ranges::transform(runs, samples.begin(), &CountedRun::sample);
  return samples;
}

std::set<double> values_in_runs(const CountedRuns& runs, std::size_t variable) {
  std::set<double> values;
  for (const CountedRun& run : runs) values.insert(run.sample[variable]);
  return values;
}

PathCounter::PathCounter(Given given, std::vector<std::string> parameters, bool has_order,
                         std::optional<double> timeout)
    : given_(std::move(given)), parameters_(std::move(parameters)), has_order_(has_order), timeout_(timeout) {
  check_not_timed(given_);
  if (!given_.emplace("network", "ideal").second && given_.at("network") != Value("ideal"))
    throw platforms::InputError("a formula in t_s, t_w and t_flop is that of the ideal network; leave out --network");
}

Point PathCounter::resolved(Given given, const Value& p, const std::optional<Value>& n,
                            const Sample& parameters) const {
  given["p"] = p;
  if (n) given["n"] = *n;
  for (std::size_t at = 0; at < parameters_.size(); ++at) given[parameters_[at]] = parameters.parameters[at];
  Point point = resolve(given, {}, Unused::refuse);
  if (point.engine->is_real) throw platforms::InputError("a real machine has no exact counts; leave out --engine");
  point.timeout = timeout_;
  return point;
}

Point PathCounter::point_at(const Value& p, const std::optional<Value>& n, const Sample& parameters) const {
  return resolved(given_, p, n, parameters);
}

Point PathCounter::unmarked_point(const CountRequest& request, double timeout) const {
  // Below the cost at which times are printed in a textbook's units.
  constexpr double largest_cost = 1e-6;
  const auto& [sample, costs] = request;
  Given given = given_;
  // A program that is marked is confined, and must stay so without its answer.
  if (given.erase("expect") > 0) given.insert({{"sandbox", true}, {"own_folder", true}});
  given.erase("tolerance");
  for (std::size_t count = 0; costs && count < path_count_kinds; ++count)
    given[path_counts[count].kind.name] = (*costs)[count] / std::ranges::max(*costs) * largest_cost;
  Point point = resolved(given, sample.p, has_order_ ? std::optional<Value>(sample.n) : std::nullopt, sample);
  if (point.machine.ranks() != sample.p) throw platforms::UnsupportedSetting("the grid cannot use p = {}", sample.p);
  point.timeout = timeout_.value_or(timeout);
  return point;
}

std::string PathCounter::place_of(const Sample& sample) const {
  std::string place = has_order_ ? fmt::format("n = {}, p = {}", sample.n, sample.p) : fmt::format("p = {}", sample.p);
  for (std::size_t at = 0; at < parameters_.size(); ++at)
    place += fmt::format(", {} = {}", parameters_[at], sample.parameters[at]);
  return place;
}

CountedRun PathCounter::run_at(Point point) const {
  const Symbols symbols = symbols_of(point);
  Sample sample{symbols.contains("n") ? symbols.at("n") : 1, symbols.at("p"), symbols.at("p")};
  for (std::size_t at = 0; at < parameters_.size(); ++at) sample.parameters[at] = symbols.at(parameters_[at]);
  return {std::move(point), {}, sample, place_of(sample)};
}

CountedRuns PathCounter::results_of(CountedRuns runs, const PoolProgress& progress) {
  std::vector<Point> points;
  std::vector<std::pair<std::string, PerCount>> keys;
  for (const CountedRun& run : runs)
    if (const std::pair key(run.place, run.costs()); run.result.is_ok() && !known_.contains(key)) {
      points.push_back(run.point);
      keys.push_back(key);
    }
  std::vector<Result> results = simulate_all(points, progress);
  for (std::size_t at = 0; at < keys.size(); ++at) {
    if (results[at].is_ok()) check_not_timed(results[at].settings);
    if (results[at].is_ok()) slowest_ = std::max(slowest_, *results[at].wall_seconds);

    known_.emplace(keys[at], std::move(results[at]));
  }
  for (CountedRun& run : runs) {
    if (run.result.is_ok()) run.result = known_.at({run.place, run.costs()});
    if (run.result.is_ok() && run.result.flops) with_flops_.insert(run.sample.parameters);
  }
  return runs;
}

CountedRuns PathCounter::count(const std::vector<Point>& points) {
  CountedRuns runs;
  std::set<std::string> places;
  for (const Point& point : points)
    if (CountedRun run = run_at(point); places.insert(run.place).second) runs.push_back(std::move(run));
  return results_of(std::move(runs), {});
}

CountedRuns PathCounter::try_further(const std::vector<CountRequest>& requests, double timeout) {
  CountedRuns runs;
  for (const CountRequest& request : requests) {
    CountedRun& run = runs.emplace_back(CountedRun{.sample = request.sample, .place = place_of(request.sample)});
    try {
      run.point = unmarked_point(request, timeout);
    } catch (const platforms::UnsupportedSetting& unsuitable) {
      run.result = {.status = Status::skipped, .reason = unsuitable.what()};
    }
  }
  const double spare = available_bytes() / 2;
  ProgressBar bar;
  try {
    return results_of(runs, [&](double fraction, std::size_t) {
      if (available_bytes() < spare) throw platforms::RunFailure("it took half of the free memory");
      bar.show(fraction, "simulating");
    });
  } catch (const platforms::RunFailure& failure) {
    for (CountedRun& run : runs) run.result = {.status = Status::failed, .reason = failure.what()};
    return runs;
  }
}

CountedRuns PathCounter::count_further(const std::vector<CountRequest>& requests) {
  constexpr double runaway_seconds = 30;
  CountedRuns runs = try_further(requests, runaway_seconds * std::max(1.0, slowest_));
  for (const CountedRun& run : runs)
    if (!run.result.is_ok() || does_no_work(run)) throw platforms::RunFailure("{}", run.failure());
  return runs;
}

bool PathCounter::does_no_work(const CountedRun& run) const {
  return run.totals()[flop_count] == 0 && (with_flops_.contains(run.sample.parameters) ||
                                           run.totals()[startup_count] == 0 || !run.result.uncounted.empty());
}

}  // namespace experiments

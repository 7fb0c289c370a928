#include "experiments/analysis/path_counts.hpp"

#include <fmt/ranges.h>

#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "experiments/running/results.hpp"
#include "experiments/running/run.hpp"
#include "experiments/settings/placeholders.hpp"
#include "experiments/system/terminal.hpp"
#include "experiments/workloads/resolve.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/limits.hpp"

namespace experiments {
namespace {

double root_of(double p, int root) { return std::round(std::pow(p, 1.0 / root)); }

double order_of(const Point& point) {
  const Symbols symbols = symbols_of(point);
  return symbols.contains("n") ? symbols.at("n") : 1;
}

Side side_for(const std::vector<Point>& points) {
  for (const Side& side : {Side{"sqrt(p)", 2}, Side{"cbrt(p)", 3}})
    if (std::ranges::all_of(points, [&](const Point& point) {
          return std::pow(root_of(point.machine.ranks(), side.root), side.root) == point.machine.ranks();
        }))
      return side;
  // A grid of q×q×copies.
  const auto layers = [](const Point& point) { return point.machine.ranks() / std::pow(symbols_of(point).at("q"), 2); };
  const bool has_q = std::ranges::all_of(points, [&](const Point& point) {
    const double q = symbols_of(point).at("q");
    return q == std::round(q) && layers(point) == layers(points[0]);
  });
  return has_q ? Side{"q", 2} : Side{"p", 1};
}

bool exact_holds(const std::vector<Point>& points) {
  return std::ranges::all_of(points,
                             [](const Point& point) { return formulas_of(point).front().fails_because.empty(); });
}

void check_point_count(std::size_t processors, std::size_t orders) {
  const double points = static_cast<double>(processors) * static_cast<double>(orders);
  if (points > platforms::limits::sweep_points)
    throw platforms::InputError("the lists make {} points, past the limit of {}; five values each of n and p will do",
                                platforms::format_count(points),
                                platforms::format_count(platforms::limits::sweep_points));
}

void check_not_timed(const Given& settings) {
  if (const auto compute = settings.find("compute"); compute != settings.end() && compute->second == Value("timed"))
    throw platforms::InputError(
        "the computation is timed on this host, which gives no counts for a formula; give the program's source to "
        "have it counted, declare it with meshmul_flops, or add --compute free for the messages alone");
}

void check_all_counted(const std::vector<CountedRun>& runs) {
  std::set<std::string> places;
  for (const CountedRun& run : runs) {
    check_not_timed(run.result.settings);
    places.insert(run.result.uncounted.begin(), run.result.uncounted.end());
  }
  if (!places.empty())
    throw platforms::InputError(
        "the program does much work that is not counted, so it has no formula: {}; declare its work with "
        "meshmul_flops, or add --compute free for the messages alone",
        printable(fmt::format("{}", fmt::join(places, "; "))));
}

// A program may be given n and take no notice of it.
void check_counts_depend_on_n(const std::vector<CountedRun>& runs) {
  std::map<double, const CountedRun*> first_at;
  for (const CountedRun& run : runs) {
    const CountedRun& first = *first_at.try_emplace(run.sample.p, &run).first->second;
    const auto differs = [&](const PathCount& count) { return count.of(run) != count.of(first); };
    if (std::ranges::any_of(path_counts, differs) || run.result.words != first.result.words ||
        run.result.flops != first.result.flops || run.result.time != first.result.time)
      return;
  }
  if (first_at.size() < runs.size())
    throw platforms::InputError(
        "every n gives the same counts, so n may never reach the program's work; see that it reads {{n}}, or give "
        "one n for a formula in p alone");
}

std::string failure_of_run(const CountedRun& run) {
  return fmt::format("the run at {} failed: {}", run.place(), run.result.reason);
}

}  // namespace

std::string CountedRun::place() const {
  return point.settings.contains("n") ? fmt::format("n = {}, p = {}", sample.n, sample.p)
                                      : fmt::format("p = {}", sample.p);
}

PathCounter::PathCounter(Given given, std::optional<double> timeout) : given_(std::move(given)), timeout_(timeout) {
  check_not_timed(given_);
  if (!given_.emplace("network", "ideal").second && given_.at("network") != Value("ideal"))
    throw platforms::InputError("a formula in t_s, t_w and t_flop is that of the ideal network; leave out --network");
}

Point PathCounter::point_at(const Value& p, const std::optional<Value>& n) const {
  Given given = given_;
  given["p"] = p;
  if (n) given["n"] = *n;
  Point point = resolve(given, {}, Unused::refuse);
  if (point.engine->is_real) throw platforms::InputError("a real machine has no exact counts; leave out --engine");
  point.timeout = timeout_;
  return point;
}

std::vector<Point> PathCounter::points_at(const std::vector<Value>& processors,
                                          const std::vector<Value>& orders) const {
  check_point_count(processors.size(), orders.size());
  std::vector<Point> points;
  for (const Value& p : processors) {
    if (orders.empty()) points.push_back(point_at(p, std::nullopt));
    for (const Value& n : orders) points.push_back(point_at(p, n));
  }
  return points;
}

std::vector<Value> PathCounter::processors_that_suit() const {
  constexpr double large = 1e6, many = 4096;
  const auto axes = static_cast<int>(point_at(many, large).machine.grid.size());
  const double* copies = given_.contains("copies") ? std::get_if<double>(&given_.at("copies")) : nullptr;
  std::vector<Value> processors;
  for (const double side : {2, 3, 4, 5, 6, 10})
    processors.emplace_back(copies ? std::pow(side * *copies, 2) * *copies : std::pow(side, axes));
  return processors;
}

// Multiples of every side, or else also of its square.
std::vector<Value> PathCounter::orders_that_suit(const std::vector<Value>& processors) const {
  std::vector<Value> orders;
  std::int64_t sides = 1;
  for (const Point& point : points_at(processors, {1e6}))
    for (const int side : point.machine.grid) {
      sides = std::lcm(sides, side);
      if (sides > platforms::limits::matrix_side)
        throw platforms::InputError("no order suits the grids of all these p; give fewer, or give -n");
    }
  for (const std::int64_t step : {sides, sides * sides}) {
    orders.clear();
    for (int multiple = 1; multiple <= 5; ++multiple) orders.emplace_back(static_cast<double>(multiple * step));
    PathCounter in_lockstep(given_, timeout_);
    in_lockstep.given_["lockstep"] = true;
    if (exact_holds(in_lockstep.points_at(processors, orders))) break;
  }
  return orders;
}

void PathCounter::take_lockstep_if_needed(const std::vector<Value>& processors, const std::vector<Value>& orders) {
  if (given_.contains("lockstep") || exact_holds(points_at(processors, orders))) return;
  given_["lockstep"] = true;
  if (exact_holds(points_at(processors, orders)))
    notices_.emplace_back(
        "the runs are in lockstep, which this algorithm's exact formula assumes; --no-lockstep frees them");
  else
    given_.erase("lockstep");
}

void PathCounter::check_n_reaches_program(const std::vector<Point>& points) const {
  const auto given_to_program = [&](const Point& point) {
    const Given settings = point_at(points[0].settings.at("p"), order_of(point)).settings;
    return std::tuple(with_settings_placed(value_text(settings.at("program")), "the program's arguments", settings),
                      settings.contains("input") ? settings.at("input") : Value(), placed_input(settings));
  };
  const auto [least, most] = std::ranges::minmax_element(points, {}, order_of);
  if (order_of(*least) != order_of(*most) && given_to_program(*least) == given_to_program(*most))
    throw platforms::InputError(
        "n never reaches the program; write {{n}} among its arguments, or in the name or the text of an --input file");
}

CountedRun PathCounter::counted(const Point& point, Result result) const {
  const double p = point.machine.ranks();
  return {point,
          std::move(result),
          {order_of(point), p, side_.text == "q" ? symbols_of(point).at("q") : root_of(p, side_.root)}};
}

std::vector<CountedRun> PathCounter::count(std::vector<Value> processors, std::vector<Value> orders) {
  if (std::erase(processors, Value(1.0)) > 0) notices_.emplace_back("p = 1 is left out, since it sends no message");
  const bool is_program = given_.contains("program");
  if (!is_program) {
    if (processors.empty()) processors = processors_that_suit();
    if (orders.empty()) orders = orders_that_suit(processors);
    take_lockstep_if_needed(processors, orders);
  }
  if (processors.empty()) throw platforms::InputError("give the values of p to try, such as -p 4,9,16,25,36");

  std::vector<Point> points;
  std::set<std::pair<int, double>> seen;
  for (Point& point : points_at(processors, orders))
    if (seen.emplace(point.machine.ranks(), order_of(point)).second) points.push_back(std::move(point));
  if (is_program) check_n_reaches_program(points);
  side_ = side_for(points);
  has_order_ = !orders.empty();

  std::vector<Result> results = simulate_all(points);
  std::vector<CountedRun> runs, failed;
  for (std::size_t at = 0; at < points.size(); ++at) {
    std::vector<CountedRun>& list = results[at].is_ok() ? runs : failed;
    list.push_back(counted(points[at], std::move(results[at])));
  }
  if (runs.empty()) throw platforms::RunFailure("{}", failure_of_run(failed[0]));
  if (!failed.empty())
    notices_.push_back(
        fmt::format("{} of the {} runs are left out; {}", failed.size(), points.size(), failure_of_run(failed[0])));
  check_all_counted(runs);
  if (is_program) check_counts_depend_on_n(runs);
  return runs;
}

std::vector<CountedRun> PathCounter::count_further(const std::vector<CountRequest>& trials, double timeout) const {
  // Below the cost at which times are printed in a textbook's units.
  constexpr double dominant_cost = 1e-6;
  std::vector<Point> points;
  for (const auto& [sample, only] : trials) {
    PathCounter own(given_, timeout_.value_or(timeout));
    own.given_.erase("expect");
    own.given_.erase("tolerance");
    if (only)
      for (const PathCount& count : path_counts)
        own.given_[count.kind.name] = count.sum == only->sum ? dominant_cost : 0;
    const Point& point =
        points.emplace_back(own.point_at(sample.p, has_order_ ? std::optional<Value>(sample.n) : std::nullopt));
    if (point.machine.ranks() != sample.p) throw platforms::UnsupportedSetting("the grid cannot use p = {}", sample.p);
  }
  const double spare = available_bytes() / 2;
  ProgressBar bar;
  std::vector<Result> results = simulate_all(points, [&](double fraction, std::size_t) {
    if (available_bytes() < spare) throw platforms::RunFailure("a run took half of the free memory");
    bar.show(fraction, "checking");
  });
  std::vector<CountedRun> runs;
  for (std::size_t at = 0; at < points.size(); ++at)
    if (const CountedRun& run = runs.emplace_back(counted(points[at], std::move(results[at]))); !run.result.is_ok())
      throw platforms::RunFailure("{}", failure_of_run(run));
  return runs;
}

}  // namespace experiments

#include "experiments/graphs/shortest_paths.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <span>

#include "algorithms/grid/algorithm.hpp"
#include "experiments/running/run.hpp"
#include "experiments/system/child.hpp"
#include "experiments/workloads/multiplication.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {
namespace {

using algorithms::Index;

// In binary, 0.1 + 0.2 is not 0.3. Sums that agree to this fraction count as equal.
constexpr double path_rounding = 1e-12;

std::vector<Index> cycle_behind(Index vertex, const std::vector<Index>& previous) {
  for (std::size_t step = 0; step < previous.size(); ++step) vertex = previous[vertex];
  std::vector<Index> cycle{vertex};
  while (previous[cycle.back()] != vertex) cycle.push_back(previous[cycle.back()]);
  std::ranges::reverse(cycle);
  std::ranges::rotate(cycle, std::ranges::min_element(cycle));
  return cycle;
}

using algorithms::Matrix;
using formats::Graph;

// The least k for which 2^k edges make the longest path, which has n − 1.
int squarings_for(Index n) { return n <= 2 ? 1 : static_cast<int>(std::bit_width(static_cast<std::uint64_t>(n - 2))); }

Result square_once(Point point, Matrix& distances) {
  const std::size_t count = distances.values().size();
  const auto product = shared_with_children<double>(count);
  const Multiplication::Source operand(std::shared_ptr<void>(), &distances);
  point.workload = std::make_shared<Multiplication>(
      plan_of(point),
      Multiplication::Numbers{
          .arithmetic = true,
          .semiring = &algorithms::min_plus,
          .operands = [&] { return std::pair(operand, operand); },
          .take_product = [&](const Matrix& square) { std::ranges::copy(square.values(), product.get()); }});
  Result result = run_point(point);
  std::copy_n(product.get(), count, &distances(0, 0));
  // Rounding can leave a cycle of no weight just below zero.
  for (Index vertex = 0; vertex < distances.rows(); ++vertex) distances(vertex, vertex) = 0;
  return result;
}

void add_squaring(Result& total, const Result& more) {
  for (const auto amount :
       {&Result::time, &Result::compute_time, &Result::comm_time, &Result::idle_time, &Result::messages, &Result::words,
        &Result::lower_bound, &Result::wall_seconds, &Result::serial_time})
    if (total.*amount) *(total.*amount) += *(more.*amount);
  using Path = simulator::PathTerms;
  for (const auto term : {&Path::startups, &Path::hops, &Path::words, &Path::flops, &Path::contention, &Path::other})
    if (total.path) *total.path.*term += *more.path.*term;
  total.deviations += more.deviations;
  for (std::size_t phase = 0; phase < total.phases.size(); ++phase)
    total.phases[phase].second += more.phases[phase].second;
}

// On a real machine the squarings take different times, so the first one's ratios are not those of the whole.
Result total_of(const std::vector<Result>& squarings) {
  Result total = squarings.front();
  for (const Result& more : std::span(squarings).subspan(1)) add_squaring(total, more);
  const auto count = static_cast<double>(squarings.size());
  for (const auto ratio : {&Result::speedup, &Result::efficiency})
    if (total.*ratio) *(total.*ratio) *= *squarings.front().time * count / *total.time;
  for (auto& [name, text, time, error] : total.formulas) {
    text = fmt::format("{}*({})", count, text);
    if (time) *time *= count;
    if (time && *time != 0) error = *total.time / *time - 1;
  }
  return total;
}

bool ends_where_it_cannot_start(const algorithms::Plan& plan) {
  return !keeps_layout(plan) && !(plan.variant.scatter && plan.variant.gather);
}

}  // namespace

// Bellman–Ford from all vertices at once. Without a negative cycle, the nth pass shortens nothing.
std::vector<Index> find_negative_cycle(const algorithms::Matrix& weights) {
  const Index n = weights.rows();
  std::vector<double> distance(n);
  std::vector<Index> previous(n);
  std::vector<bool> changed(n, true);
  constexpr Index none = -1;
  Index shortened = none;
  for (Index pass = 0; pass < n; ++pass) {
    shortened = none;
    for (Index from = 0; from < n; ++from) {
      if (!changed[from]) continue;
      changed[from] = false;
      for (Index to = 0; to < n; ++to) {
        const double length = distance[from] + weights(from, to);
        if (length >= distance[to] + path_rounding * (distance[from] + distance[to])) continue;
        distance[to] = length;
        previous[to] = from;
        changed[to] = true;
        shortened = to;
      }
    }
    if (shortened == none) return {};
  }
  return cycle_behind(shortened, previous);
}

Eccentricities eccentricities_of(const algorithms::Matrix& distances) {
  std::vector<double> farthest(distances.rows());
  for (Index row = 0; row < distances.rows(); ++row)
    farthest[row] = std::ranges::max(std::span(&distances(row, 0), distances.cols()));
  const auto [radius, diameter] = std::ranges::minmax(farthest);
  Eccentricities found{radius, diameter};
  for (Index row = 0; row < distances.rows() && std::isfinite(radius); ++row)
    if (farthest[row] - radius <= path_rounding * std::abs(radius)) found.center.push_back(row);
  return found;
}

void check_has_shortest_paths(const Graph& graph, const std::filesystem::path& file) {
  const double longest_path = 2 * static_cast<double>(graph.weights.rows());
  for (const double weight : graph.weights.values())
    if (std::isfinite(weight) && std::isinf(longest_path * weight))
      throw platforms::InputError("{}: a path over the weight {} could overflow; write inf for no edge", file.string(),
                                  weight);

  const std::vector<Index> cycle = find_negative_cycle(graph.weights);
  if (cycle.empty()) return;
  constexpr std::size_t most_named = 12;
  double weight = 0;
  std::string path;
  for (std::size_t step = 0; step < cycle.size(); ++step) {
    weight += graph.weights(cycle[step], cycle[(step + 1) % cycle.size()]);
    if (step < most_named) path += fmt::format("{} → ", graph.vertices[cycle[step]]);
  }
  throw platforms::InputError(
      "{}: the graph has a negative cycle, and so no shortest paths: {}{}{} weighs {:.12g}; if a negative weight "
      "stands for no edge, write inf instead",
      file.string(), path, cycle.size() > most_named ? "… → " : "", graph.vertices[cycle.front()], weight);
}

ShortestPaths find_shortest_paths(const Point& point, Graph& graph) {
  const int count = squarings_for(graph.weights.rows());
  std::vector<Result> squarings;
  while (std::ssize(squarings) < count) {
    squarings.push_back(square_once(point, graph.weights));
    if (!squarings.back().is_ok()) return {squarings.back()};
  }
  Result total = total_of(squarings);
  total.notices.insert(total.notices.end(), graph.notices.begin(), graph.notices.end());
  if (count > 1 && ends_where_it_cannot_start(plan_of(point)))
    total.notices.emplace_back(
        plan_of(point).algorithm->has("layout")
            ? "moving each product to the faces where the next squaring starts is not timed; --layout plane needs no "
              "such move"
            : "moving each product to where the next squaring starts is not timed; --scatter --gather would time it");
  return {total, count};
}

}  // namespace experiments

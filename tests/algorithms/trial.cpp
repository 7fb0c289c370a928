#include "tests/algorithms/trial.hpp"

#include <fmt/format.h>

#include <bit>

#include "algorithms/matrices/check.hpp"
#include "platforms/base/errors.hpp"
#include "simulator/simgrid/backend.hpp"
#include "tests/support/testing.hpp"

namespace testing {
namespace {

using namespace algorithms;

double difference_from_triple_loop(const MatrixSource& a, const MatrixSource& b, const Matrix& c, bool shortest) {
  double worst = 0;
  for (Index i = 0; i < c.rows(); ++i)
    for (Index j = 0; j < c.cols(); ++j) {
      double sum = shortest ? HUGE_VAL : 0;
      for (Index k = 0; k < a.cols(); ++k) {
        double x = 0, y = 0;
        a.read(i, k, 1, &x);
        b.read(k, j, 1, &y);
        sum = shortest ? std::min(sum, x + y) : sum + x * y;
      }
      worst = std::isnan(c(i, j)) ? HUGE_VAL : std::max(worst, std::abs(sum - c(i, j)));
    }
  return worst;
}

TrialResult run_here(const Trial& trial) {
  const RandomMatrix a(trial.sizes.rows, trial.sizes.inner, {1, 1}), b(trial.sizes.inner, trial.sizes.cols, {1, 2});
  const Problem problem = trial.semiring ? Problem{trial.plan(), &a, &b, trial.semiring} : Problem{trial.plan()};
  std::vector<TilePointer> tiles;
  double peak_words = 0;
  const auto program = [&](simulator::Processor& processor) {
    const Part part = run_program(processor, problem);
    tiles.insert(tiles.end(), part.tiles.begin(), part.tiles.end());
    peak_words = std::max(peak_words, part.peak_words);
  };
  const simulator::Job job{problem.plan.processors(), program,
                           trial.contended ? platforms::NetworkKind::contended : platforms::NetworkKind::ideal,
                           trial.variant.all_ports, trial.noise};
  TrialResult result{Figures(simulate(trial.machine(), job))};
  result.peak_words = peak_words;
  if (!trial.semiring) return result;
  const Matrix c = assemble_product(problem, std::move(tiles), 2);
  result.verified = check_product(a, b, c, *trial.semiring, 1, 1).passed();
  result.error = difference_from_triple_loop(a, b, c, trial.semiring == &min_plus);
  return result;
}

bool one_in(int count) { return pick(1, count) == 1; }

Variant any_variant(const Algorithm& algorithm, int processors) {
  Variant variant{.partitioning = one_in(3) ? Partitioning::pad : Partitioning::uneven,
                  .lockstep = one_in(2),
                  .overlap = algorithm.has("overlap") && one_in(2),
                  .last_shift = algorithm.has("last_shift") && one_in(2),
                  .scatter = one_in(4),
                  .gather = one_in(4),
                  .distributes_by_tree = one_in(2),
                  .all_ports = one_in(2)};
  const auto any_of = [](collectives::Methods methods) {
    return methods[pick(0, static_cast<int>(methods.size()) - 1)];
  };
  if (algorithm.has("broadcast")) variant.broadcast = any_of(collectives::broadcasts);
  if (algorithm.has("reduce") && !one_in(3)) variant.reduce = any_of(collectives::reduces);
  if (algorithm.has("allgather")) variant.all_gather = any_of(collectives::all_gathers);
  if (algorithm.has("reduce_scatter")) variant.reduce_scatter = any_of(collectives::reduce_scatters);
  if (variant.uses_packets()) variant.packets = pick(1, 4);
  if (algorithm.has("layout"))
    variant.own["layout"] = std::string(std::array{"faces", "plane", "diagonal"}[pick(0, 2)]);
  int copies = 1;
  if (algorithm.has("copies") && (algorithm.name != "summa" || one_in(2)))
    variant.own["copies"] = 1.0 * (copies = pick(1, static_cast<int>(std::cbrt(processors + 0.5))));
  if (algorithm.has("panel") && one_in(2)) variant.own["panel"] = 1.0 * pick(1, one_in(2) ? 4 : 16);
  if (algorithm.has("grid") && !one_in(4)) {
    platforms::Shape grid(algorithm.name == "3d" ? 3 : 2);
    int room = processors / copies;
    for (int& side : grid) room /= side = pick(1, std::min(room, 8));
    std::ranges::rotate(grid, grid.begin() + pick(0, 1));
    variant.own["grid"] = platforms::format_shape(grid);
  }
  return variant;
}

}  // namespace

platforms::RegularMachine Trial::machine() const {
  const int ranks = plan().processors();
  const auto wired = platforms::Topology::holding(topology, ranks);
  auto nodes = mapping == Mapping::gray     ? gray_mapping(wired, plan().grid)
               : mapping == Mapping::random ? platforms::random_mapping(wired.nodes(), ranks, 1)
                                            : platforms::linear_mapping(ranks);
  return {wired, costs, switching, slow, platforms::with_shared_nodes(std::move(nodes), ranks_per_node, ranks), tables};
}

TrialResult Trial::run() const {
  return in_child([this] { return run_here(*this); });
}

std::string Trial::describe() const {
  const Variant& v = variant;
  std::string text = fmt::format("{} {}x{}x{} p={} ", algorithm->name, sizes.rows, sizes.inner, sizes.cols, processors);
  for (const auto& [name, value] : plan().variant.own)
    text += fmt::format("{}={} ", name, platforms::value_text(value));
  text += fmt::format("reduce={} allgather={} reduce_scatter={} ", v.reduction().name, v.all_gather->name,
                      v.reduce_scatter->name);
  return text + fmt::format(
                    "broadcast={} packets={} partitioning={} lockstep={} overlap={} last_shift={} scatter={} gather={} "
                    "by_tree={} "
                    "all_ports={} {} {} mapping={} t_s={} t_w={} t_h={} t_flop={}",
                    v.broadcast->name, v.packets, static_cast<int>(v.partitioning), v.lockstep, v.overlap, v.last_shift,
                    v.scatter, v.gather, v.distributes_by_tree, v.all_ports, topology,
                    platforms::switching_names[static_cast<int>(switching)], static_cast<int>(mapping), costs.t_s,
                    costs.t_w, costs.t_h, costs.t_flop);
}

Trial any_trial() {
  const Algorithm& algorithm = *all_algorithms()[pick(0, static_cast<int>(all_algorithms().size()) - 1)];
  Trial trial(algorithm.name, pick(1, 20), pick(1, one_in(2) ? 140 : 70));
  if (one_in(2)) trial.sizes = {pick(1, 20), pick(1, 20), pick(1, 20)};
  trial.variant = any_variant(algorithm, trial.processors);
  try {
    trial.plan();
  } catch (const platforms::UnsupportedSetting&) {
    return any_trial();
  }
  return trial;
}

platforms::Costs any_costs() {
  const auto any = [](double usual) {
    constexpr std::array factors{0.0, 1e-4, 1e-2, 0.1, 1.0, 1.0, 1.0, 10.0, 1e2, 1e4};
    return usual * factors[pick(0, 9)] * pick(1, 9);
  };
  return {any(1e-7), any(1e-8), 0, any(1e-9)};
}

void pick_machine(Trial& trial) {
  trial.topology = platforms::topology_names[pick(0, 6)];
  const bool suits_gray =
      trial.topology == "hypercube" && std::has_single_bit(static_cast<unsigned>(trial.plan().processors()));
  trial.mapping = one_in(2) ? Trial::Mapping::linear : suits_gray ? Trial::Mapping::gray : Trial::Mapping::random;
  trial.costs = any_costs();
  if (one_in(2)) trial.costs.t_h = any_costs().t_s;
  if (one_in(3) && !trial.variant.broadcast->is_stream()) trial.switching = platforms::Switching::store_and_forward;
}

}  // namespace testing

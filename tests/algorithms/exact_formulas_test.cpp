#include <muParser.h>

#include <map>
#include <numeric>

#include "algorithms/grid/cost_terms.hpp"
#include "algorithms/methods/candidates.hpp"
#include "tests/algorithms/trial.hpp"
#include "tests/support/testing.hpp"

namespace {

using algorithms::Formula;
using algorithms::Index;
using testing::broadcast_named;
using testing::close;
using testing::pick;
using testing::Trial;

double value_of(const std::string& text, const Trial& trial) {
  const algorithms::Plan plan = trial.plan();
  std::map<std::string, double> symbols = symbol_values(plan);
  symbols.insert({{"rows", static_cast<double>(plan.sizes.rows)},
                  {"inner", static_cast<double>(plan.sizes.inner)},
                  {"cols", static_cast<double>(plan.sizes.cols)},
                  {"m", symbols["n"] / symbols["q"]},
                  {"L", std::ceil(std::log2(symbols["q"]))},
                  {"t_s", trial.costs.t_s},
                  {"t_w", trial.costs.t_w},
                  {"t_flop", trial.costs.t_flop}});
  mu::Parser parser;
  for (const auto& [name, value] : symbols) parser.DefineConst(name, value);
  parser.DefineFun(
      "ceil", +[](double x) { return std::ceil(x); });
  parser.DefineFun(
      "floor", +[](double x) { return std::floor(x); });
  parser.DefineFun(
      "log2", +[](double x) { return std::log2(x); });
  parser.SetExpr(text);
  return parser.Eval();
}

Formula formula_named(const std::string& name, const Trial& trial) {
  const std::vector<Formula> all = trial.algorithm->formulas(trial.plan());
  return *std::ranges::find(all, name, &Formula::name);
}

/// Most random sizes give uneven blocks, panels or packets, and so no closed form. These give none of them.
Trial any_even_trial() {
  Trial trial = testing::any_trial();
  const algorithms::Plan plan = trial.plan();
  trial.processors = plan.processors();
  const int common = std::lcm(std::lcm(plan.a_cols, plan.b_rows), plan.grid[0]);
  const Index unit = std::lcm(common, plan.block_cols) * Index{plan.processors()} * 12, n = unit * pick(1, 4);
  trial.sizes = {n, n, n};
  if (!plan.sizes.is_square()) trial.sizes = {unit * pick(1, 9), n, unit * pick(1, 9)};
  trial.variant.own = plan.variant.own;
  if (trial.algorithm->has("panel")) {
    // Parts of a block, or whole blocks of both matrices.
    const int spanning = std::gcd(plan.a_cols, plan.b_rows);
    const bool wide = pick(0, 1) == 0 && spanning >= trial.processors / (plan.a_cols * plan.b_rows);
    trial.variant.own["panel"] = static_cast<double>(wide ? n / spanning : n / common / pick(1, 3));
  }
  return trial;
}

/// Random costs seldom make a product about as long as a few messages, where overlap has most cases.
void balance_costs(Trial& trial) {
  const algorithms::Plan plan = trial.plan();
  const double message = trial.costs.t_s + trial.costs.t_w * plan.largest_block('A');
  const double flops = plan.sizes.flops() / plan.processors() / plan.algorithm->steps(plan);
  trial.costs.t_flop = message * pick(1, 40) / 8 / flops;
}

/// All that can make a message or a flop cheaper than the stated costs.
void pick_uneven_costs(Trial& trial) {
  const auto sometimes = [] { return pick(0, 2) == 0; };
  const auto near = [](double cost) { return (cost + 1e-12) * pick(1, 16) / 8; };
  platforms::Costs& costs = trial.costs;
  const auto any_table = [&] {
    platforms::MessageTable::Rows rows;
    for (const double words : {1, 4, 16, 64}) rows[8 * words] = near(costs.t_s + words * costs.t_w);
    platforms::MessageTable table(rows);
    table.extend(table.last_slope(), true);
    return table;
  };
  trial.contended = sometimes();
  trial.ranks_per_node = sometimes() ? 1 << pick(1, 7) : 1;
  costs.node_t_s = near(costs.t_s), costs.node_t_w = near(costs.t_w), costs.t_flop = near(costs.t_flop);
  if (sometimes()) costs.eager_bytes = 8 * pick(1, 8), costs.o = costs.t_s * pick(0, 2) / 4;
  if (sometimes()) costs.g = near(costs.t_s);
  if (sometimes()) trial.tables.messages = any_table();
  if (sometimes()) trial.tables.node_messages = any_table();
  if (sometimes() && !trial.variant.broadcast->is_stream()) trial.tables.loaded_node = {any_table(), 2};
  if (sometimes())
    trial.tables.products =
        platforms::ProductTable({{1, 1, 1, near(2 * costs.t_flop)}, {4, 4, 4, near(128 * costs.t_flop)}});
  if (sometimes()) trial.slow.t_flop[0] = near(costs.t_flop);
  if (sometimes()) trial.slow.t_w[{0, 1}] = trial.slow.t_w[{1, 0}] = near(costs.t_w);
}

void require_exact_where_claimed(Trial trial) {
  trial.costs = testing::any_costs();
  if (pick(0, 1) == 0) balance_costs(trial);
  const Formula exact = formula_named("exact", trial);
  if (!exact.fails_because.empty()) return;
  const double time = trial.run().time, value = value_of(exact.text, trial);
  RC_LOG() << trial.describe() << "\n" << exact.text << " = " << value << ", but it took " << time << "\n";
  RC_ASSERT(close(time, value));
}

}  // namespace

TEST_CASE("exact is the time on the ideal network, for every small grid") {
  for (const algorithms::Algorithm* algorithm : algorithms::all_algorithms())
    for (int q = 1, axes = static_cast<int>(Trial(algorithm->name, 64, 64).plan().grid.size());
         q <= (axes == 3 ? 5 : 9); ++q) {
      Trial trial(algorithm->name, 5L * q * q, static_cast<int>(std::pow(q, axes)));
      const Formula exact = formula_named("exact", trial);
      INFO(trial.describe(), ": ", exact.text);
      CHECK(exact.fails_because.empty());
      CHECK(close(trial.run().time, value_of(exact.text, trial)));
    }
}

TEST_CASE("exact is the time of every variant that claims it") {
  CHECK(rc::check([] {
    for (int round = 0; round < 4; ++round) require_exact_where_claimed(any_even_trial());
  }));
}

TEST_CASE("exact is the time with padded and with fractional blocks") {
  CHECK(rc::check([] {
    Trial trial = testing::any_trial();
    if (trial.variant.partitioning == algorithms::Partitioning::uneven)
      trial.variant.partitioning = algorithms::Partitioning::fractional;
    require_exact_where_claimed(trial);
  }));
}

TEST_CASE("no run beats the least time that its formula gives") {
  CHECK(rc::check([] {
    Trial trial = any_even_trial();
    trial.variant.lockstep = false;
    trial.costs = testing::any_costs();
    if (pick(0, 1) == 0) balance_costs(trial);
    const Formula exact = formula_named("exact", trial);
    if (exact.fails_because.empty()) return;
    RC_LOG() << trial.describe() << "\n" << exact.at_least;
    RC_ASSERT(value_of(exact.at_least, trial) <= trial.run().time * (1 + 1e-9));
  }));
}

TEST_CASE("no run on any machine beats the bound that the search prunes by") {
  CHECK(rc::check([] {
    for (int round = 0; round < 3; ++round) {
      Trial trial = testing::any_trial();
      trial.costs = testing::any_costs();
      if (pick(0, 1) == 0) balance_costs(trial);
      if (pick(0, 1) == 0) pick_uneven_costs(trial);
      const algorithms::Plan plan = trial.plan();
      Trial cheapest = trial;
      cheapest.costs = trial.machine().least_costs();
      const std::string bound = algorithms::least_time({{}, plan, formula_named("exact", trial)}, cheapest.costs);
      RC_LOG() << trial.describe() << "\n" << bound << "\n";
      RC_ASSERT(std::max(value_of(bound, cheapest), least_flops(plan) * cheapest.costs.t_flop) <=
                trial.run().time * (1 + 1e-9));
    }
  }));
}

TEST_CASE("in lockstep every variant on even blocks has a closed form") {
  CHECK(rc::check([] {
    Trial trial = any_even_trial();
    trial.variant.lockstep = true;
    RC_LOG() << trial.describe();
    const std::string flaw = formula_named("exact", trial).fails_because;
    RC_ASSERT(flaw.empty() || flaw == "the broadcasts of one panel's parts overlap");
  }));
}

TEST_CASE("exact is withheld from the first grid on which processors run ahead") {
  struct Case {
    const char* algorithm;
    const char* broadcast;
    bool overlap;
    int last_exact, first_ahead;
  };
  for (const Case& edge :
       {Case{"fox", "ring", false, 25, 36}, Case{"fox", "ring", true, 16, 25}, Case{"fox", "flat", true, 9, 16},
        Case{"summa", "flat", false, 9, 8}, Case{"summa", "ring", false, 9, 12}, Case{"2.5d", "ring", false, 27, 64}})
    for (const int p : {edge.last_exact, edge.first_ahead}) {
      Trial trial(edge.algorithm, 60, p);
      trial.variant.broadcast = broadcast_named(edge.broadcast);
      trial.variant.overlap = edge.overlap;
      trial.costs.t_flop = 10e-9;  // a product outlasts a shift
      const Formula exact = formula_named("exact", trial);
      INFO(trial.describe());
      CHECK(exact.fails_because.empty() == (p == edge.last_exact));
      CHECK(close(trial.run().time, value_of(exact.text, trial)) == (p == edge.last_exact));
    }
}

TEST_CASE("uneven blocks, packets and panels have no closed form") {
  CHECK_MENTIONS(formula_named("exact", Trial("cannon", 10, 9)).fails_because, "blocks are uneven");
  Trial fox("fox", 8, 4), summa("summa", 8, 4);
  fox.variant = {.broadcast = broadcast_named("ring"), .packets = 3};
  CHECK_MENTIONS(formula_named("exact", fox).fails_because, "packets are uneven");
  summa.variant.own["panel"] = 3.0;
  CHECK_MENTIONS(formula_named("exact", summa).fails_because, "panels are uneven");
}

TEST_CASE("the published formulas miss exactly what they leave out") {
  for (const int q : {2, 3, 4, 7, 8}) {
    const auto excess_over = [](const std::string& name, const Trial& trial, const std::string& left_out) {
      INFO(trial.describe(), " against ", name);
      CHECK(close(trial.run().time, value_of(formula_named(name, trial).text + " + " + left_out, trial)));
    };
    Trial fox("fox", 16L * q, q * q), cannon("cannon", 16L * q, q * q);
    excess_over("gergel", fox, "q*(L - log2(q))*(t_s + t_w*m^2)");
    fox.variant = {.broadcast = broadcast_named("pipe"), .lockstep = true, .last_shift = true};
    excess_over("fox1987", fox, "q*t_s");
    excess_over("grama", cannon, "0");
    cannon.variant.last_shift = true;
    excess_over("gergel", cannon, "0");
    excess_over("grama", Trial("dns", 16L * q, q * q * q), "L*m^2*t_flop + 3*(L - log2(q))*(t_s + t_w*m^2)");
    excess_over("grama", Trial("allgather", 16L * q, q * q), "2*(L - log2(q))*t_s - 2*t_w*m^2");
  }
}

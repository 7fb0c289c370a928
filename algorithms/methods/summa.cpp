#include <fmt/core.h>

#include "algorithms/grid/grids.hpp"
#include "algorithms/methods/layers.hpp"
#include "algorithms/methods/summa.hpp"

namespace algorithms {
namespace {

int layers_of(const Plan& plan) { return plan.grid.size() == 3 ? plan.grid[0] : 1; }

// C = Σ A(:,panel)·B(panel,:), over the panels that fall to this layer.
Block summa_in_a_layer(Worker& self, int layer, Block a, Block b) {
  const Line row = self.row(), column = self.column();
  const Panels panels(self.plan());
  const auto [first, steps] = share_of_steps(self, layer, layers_of(self.plan()), panels.count());
  Block c = self.zero(column.position(), row.position());

  Extent next = panels.at(first);
  steps.fetch_and_multiply(c, [&](const Step& step) {
    const Extent panel = std::exchange(next, panels.after(next));
    return Operands{panels.broadcast_cols(step, row, a, panel), panels.broadcast_rows(step, column, b, panel)};
  });
  return c;
}

Block summa_multiply(Worker& self, Block a, Block b) {
  if (layers_of(self.plan()) == 1) return summa_in_a_layer(self, 0, std::move(a), std::move(b));
  copy_to_layers(self, a, b);
  Block c = summa_in_a_layer(self, self.place()[0], std::move(a), std::move(b));
  return sum_over_layers(self, std::move(c));
}

std::string summa_rule(const Plan& /*plan*/, const simulator::Phase& phase) {
  if (phase.name == "multiply") return "Each processor adds the product of the two panels to its C.";
  if (phase.name != "broadcast") return "";
  if (phase.step < 0) return copying_rule(phase);
  return phase.subject == "A" ? "The next panel of A's columns goes from its owners to their whole rows."
                              : "The next panel of B's rows goes from its owners to their whole columns.";
}

Share summa_share(const Plan& plan, const Place& place) {
  return (layers_of(plan) == 1 ? share_by_position : share_on_first_layer)(plan, place);
}

/// The broadcasts of one matrix in one step: one of a panel, or one for each block that the panel spans.
struct PanelBroadcasts {
  PanelBroadcasts(const Plan& plan, const CostTerms& cost, char matrix) {
    const bool is_a = matrix == 'A';
    const auto panel = static_cast<double>(*plan.variant.count(panel_setting));
    const double block = (is_a ? plan.cols_of('A') : plan.rows_of('B')).largest();
    const double length = (is_a ? plan.rows_of('A') : plan.cols_of('B')).largest();
    const int members = is_a ? plan.block_cols : plan.block_rows;
    const bool spans = panel > std::ceil(block) && members > 1;
    const CostSymbols line =
        cost.among(spans ? cost.words(matrix) : (is_a ? cost.height('A') : cost.width('B')) + "*panel",
                   is_a ? "grid_cols" : "grid_rows", members);
    const std::string count = spans ? fmt::format("panel/{}*", cost.longest_inner(matrix)) : "";
    time = count + cost.broadcast(line);
    least = count + cost.least_broadcast(line);
    first = spans ? least : time;
    flaw = cost.broadcast_flaw(length * std::min(panel, block), members);
    if (spans && members >= 3 && plan.variant.serves_in_turn()) {
      flaw = "the broadcasts of one panel's parts overlap";
      least = first = count + cost.message(matrix);
    }
  }

  /// In lockstep; and at least, in the first step and in a later one.
  std::string time, first, least;
  std::string flaw;
};

// In a line of four or more, the next flat or ring broadcast starts before this one has served everybody.
bool summa_runs_ahead(const Plan& plan) {
  return plan.variant.serves_in_turn() && (std::max(plan.block_rows, plan.block_cols) >= 4 || layers_of(plan) >= 3);
}

std::vector<Formula> summa_formulas(const Plan& plan) {
  const CostTerms cost(plan, {"grid_rows", "grid_cols"});
  const LayerTerms layers(plan, cost, layers_of(plan));
  const Panels panels(plan);
  const PanelBroadcasts a(plan, cost, 'A'), b(plan, cost, 'B');
  const std::string broadcasts = CostTerms::sum(a.time, b.time);
  const std::string product = fmt::format("2*{}*panel*t_flop", cost.words('C'));
  std::string mean = panels.total_width() == static_cast<double>(plan.sizes.inner)
                         ? "inner/panel"
                         : fmt::format("min(grid_cols*{}, grid_rows*{})/panel", cost.width('A'), cost.height('B'));
  if (layers_of(plan) > 1) mean += "/copies";
  const std::string steps = layers_of(plan) == 1 ? mean : "ceil(" + mean + ")";

  const bool overlap = plan.variant.overlap;
  const std::string time = overlap ? fmt::format("{0} + ({1} - 1)*max({2}, {0}) + {2}", broadcasts, steps, product)
                                   : fmt::format("{}*({} + {})", steps, product, broadcasts);
  // The bound follows layer 0, which is the root of the collectives. Its panels may be narrower than the others'.
  const double own_width = panels.width_of_first((panels.count() - 1) / layers_of(plan) + 1);
  const bool is_narrower = own_width * layers_of(plan) < panels.total_width() * (1 - 1e-12);
  const std::string whole_panels = is_narrower ? fmt::format("{}/panel", own_width) : panels.are_even() ? steps : mean;
  const std::string all_products = whole_panels + "*" + product, later = CostTerms::sum(a.least, b.least);
  const std::string at_least =
      fmt::format("{} + {}", CostTerms::sum(a.first, b.first),
                  overlap ? fmt::format("max({}, ({} - 1)*{})", all_products, whole_panels, later)
                          : fmt::format("{} + ({} - 1)*{}", all_products, whole_panels, later));
  return {cost.exact(layers.around(time),
                     {panels.are_even() ? "" : "the panels are uneven", a.flaw, b.flaw, layers.flaw(),
                      cost.needs_lockstep(summa_runs_ahead(plan))},
                     layers.at_least_around(at_least))};
}

double summa_smallest_broadcast(const Plan& plan) {
  const auto panel = static_cast<double>(*plan.variant.count(panel_setting));
  const double of_a = plan.rows_of('A').smallest() * std::min(panel, std::ceil(plan.cols_of('A').largest()));
  const double of_b = plan.cols_of('B').smallest() * std::min(panel, std::ceil(plan.rows_of('B').largest()));
  return std::min({of_a, of_b, layers_of(plan) > 1 ? smallest_of_all_blocks(plan) : HUGE_VAL});
}

}  // namespace

extern const Algorithm summa{
    .name = "summa",
    .summary = "van de Geijn and Watts: broadcast a panel of A and of B, multiply (any rectangular grid, in layers)",
    .settings = {&setting_of(collectives::Kind::broadcast), &setting_of(collectives::Kind::reduce), &packets_setting,
                 &grid_setting, &panel_setting, &copies_setting, &overlap_setting},
    .arrange = summa_arrange,
    .share = summa_share,
    .multiply = summa_multiply,
    .formulas = summa_formulas,
    .steps = [](const Plan& plan) { return std::ceil(1.0 * Panels(plan).count() / layers_of(plan)); },
    .rule = summa_rule,
    .smallest_broadcast = summa_smallest_broadcast,
    .arrangements = summa_arrangements,
};

}  // namespace algorithms

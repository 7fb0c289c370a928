#include "experiments/workloads/multiplication.hpp"

#include "algorithms/grid/cost_terms.hpp"
#include "algorithms/grid/footprint.hpp"
#include "algorithms/matrices/blas.hpp"
#include "algorithms/matrices/check.hpp"
#include "experiments/formats/matrix_file.hpp"
#include "experiments/running/point.hpp"
#include "experiments/running/results.hpp"
#include "experiments/system/files.hpp"
#include "experiments/system/terminal.hpp"
#include "experiments/workloads/execution.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {
namespace {

// The host's peak memory, without a trace. The constants come from the peaks that `tests/benchmarks/run --only memory`
// measures.
double estimated_bytes(const Point& point, const algorithms::Plan& plan, bool arithmetic, bool from_files) {
  constexpr double program = 45e6, links_of_a_rank = 4e3, bytes_of_a_number = sizeof(double);
  const Engine& engine = *point.engine;
  const double ranks =
      point.machine.ranks() * (engine.bytes_of_a_rank + (point.machine.shares_links() ? links_of_a_rank : 0));
  const auto [rows, inner, cols] = plan.sizes;
  const double files = arithmetic && from_files ? bytes_of_a_number * static_cast<double>(inner * (rows + cols)) : 0;
  return program + ranks + files + host_bytes(plan, arithmetic, !engine.copies_blocks);
}

constexpr const char* overflow_reason =
    "the numbers overflow: the product's terms reach 1e308, the most that a double holds; scale A or B down";

bool numbers_fit_on_page(const algorithms::Plan& plan) {
  constexpr double longest_side = 12, longest_block_side = 4;
  return std::ranges::all_of(std::array{plan.rows_of('A'), plan.cols_of('A'), plan.rows_of('B'), plan.cols_of('B')},
                             [](const auto& side) { return side.largest() <= longest_block_side; }) &&
         static_cast<double>(std::max({plan.sizes.rows, plan.sizes.inner, plan.sizes.cols})) <= longest_side;
}

std::string why_imbalanced(const algorithms::Plan& plan, bool is_padded) {
  std::string flaw = plan.algorithm->formulas(plan).front().fails_because;
  if (plan.has_even_blocks() && !flaw.empty()) return flaw;
  std::string why = is_padded ? "zeros fill the blocks up" : "the blocks are uneven, and the largest set the pace";
  const double height = plan.rows_of('A').largest(), width = plan.cols_of('A').largest();
  const double mean_height = static_cast<double>(plan.sizes.rows) / plan.block_rows;
  const double mean_width = static_cast<double>(plan.sizes.inner) / plan.a_cols;
  if (height == mean_height && width == mean_width) return why;
  return fmt::format("{} ({}×{} of A, where the formula has {:.6g}×{:.6g})", why, height, width, mean_height,
                     mean_width);
}

const char* why_steps_overlap(const algorithms::Variant& variant, bool against_exact) {
  if (variant.overlap && !against_exact) return "messages travel while processors multiply";
  if (variant.lockstep) return "the critical path follows the delays, past steps that hide behind them";
  return "processors go on to their next step without waiting for the slowest, so the critical path is not the one of "
         "a run in lockstep";
}

}  // namespace

std::string Multiplication::describe(const Point& point) const {
  const auto [rows, inner, cols] = plan_.sizes;
  return fmt::format(
      "{}, {}, p = {}: {} grid, blocks of {}{}×{}", plan_.algorithm->name,
      plan_.sizes.is_square() ? fmt::format("n = {}", rows) : fmt::format("{0}×{1} by {1}×{2}", rows, inner, cols),
      point.p, platforms::format_shape(plan_.grid), plan_.has_even_blocks() ? "" : "up to ",
      plan_.rows_of('C').largest(), plan_.cols_of('C').largest());
}

platforms::MachineRequest Multiplication::machine_request(int p) const {
  return {.processors = p,
          .grid = plan_.grid,
          .axes = static_cast<int>(plan_.grid.size()),
          .streams = plan_.variant.broadcast->is_stream(),
          .grid_is_known = true};
}

void Multiplication::check(const Point& point) const {
  check_engine_can_run(point, plan_, numbers_.arithmetic, machine_request(point.p).streams);
}

double Multiplication::work_of_arithmetic() const {
  constexpr double flops_in_a_step = 3e5;
  return numbers_.arithmetic ? plan_.sizes.flops() / flops_in_a_step : 0;
}

void Multiplication::prepare(const Point& /*point*/) const {
  if (numbers_.arithmetic) algorithms::load_blas();
}

HostCost Multiplication::host_cost(const Point& point) const {
  constexpr double starting_a_process = 300;
  return {.bytes = estimated_bytes(point, plan_, numbers_.arithmetic, static_cast<bool>(numbers_.operands)),
          .work = starting_a_process + computations() + work_of_arithmetic(),
          .runs_alone = point.engine->is_real};
}

Stage Multiplication::stage(const RunProgress& progress) const {
  const double multiplied = progress.deferred / (plan_.block_rows * plan_.block_cols);
  const double simulated = progress.simulation.fraction(flops(), plan_.algorithm->steps(plan_));
  return {(simulated * computations() + multiplied * work_of_arithmetic()) / (computations() + work_of_arithmetic()),
          multiplied > 0 ? "multiplying" : "simulating, " + count_of(progress.simulation.messages, "message")};
}

std::vector<std::filesystem::path> Multiplication::outputs() const {
  if (!numbers_.product_file) return {};
  return {*numbers_.product_file};
}

std::pair<Multiplication::Source, Multiplication::Source> Multiplication::operands(std::uint64_t seed) const {
  if (!numbers_.arithmetic) return {};
  if (numbers_.operands) return numbers_.operands();
  const auto [rows, inner, cols] = plan_.sizes;
  const auto random = [&](algorithms::Index height, algorithms::Index width, platforms::Stream stream) -> Source {
    const platforms::RandomStream numbers(seed, stream);
    if (numbers_.are_whole) return std::make_shared<algorithms::SmallWholeMatrix>(height, width, numbers);
    return std::make_shared<algorithms::RandomMatrix>(height, width, numbers);
  };
  return {random(rows, inner, platforms::matrix_a_stream), random(inner, cols, platforms::matrix_b_stream)};
}

Run Multiplication::run(const Point& point, const RunOptions& options) const {
  const auto inputs = std::make_shared<std::pair<Source, Source>>(operands(point.machine.seed));
  const algorithms::Problem problem{
      .plan = plan_, .a = inputs->first.get(), .b = inputs->second.get(), .semiring = numbers_.semiring};
  Execution execution = execute(point, problem, options);

  Result result = result_of(point, execution.outcome);
  result.memory_words = execution.peak_words;
  result.repetitions = execution.repetitions;
  result.notices.insert(result.notices.end(), execution.notices.begin(), execution.notices.end());
  if (numbers_.arithmetic)
    check_product(result, problem,
                  assemble_product(problem, std::move(execution.tiles), options.threads,
                                   options.progress ? &options.progress->deferred : nullptr),
                  point.machine.seed, options.threads);
  return {std::move(result), std::move(execution.outcome), std::move(execution.machine), inputs};
}

void Multiplication::check_product(Result& result, const algorithms::Problem& problem,
                                   const algorithms::Matrix& product, std::uint64_t seed, int threads) const {
  const algorithms::Verdict verdict =
      algorithms::check_product(*problem.a, *problem.b, product, *problem.semiring, seed, threads);
  result.check = {verdict.passed(), verdict.residual};
  if (!verdict.passed()) {
    result.status = Status::failed;
    result.reason = verdict.overflows
                        ? overflow_reason
                        : fmt::format("the product is wrong: its residual is {:.3g}, and rounding explains only {:.3g}",
                                      verdict.residual, verdict.tolerance);
    return;
  }
  if (numbers_.take_product) numbers_.take_product(product);
  if (numbers_.product_file)
    write_whole_file(*numbers_.product_file, [&](std::ostream& out) { formats::write_matrix(out, product); });
}

std::vector<Fact> Multiplication::facts(const Result& result) const {
  if (!result.check) return {{"Check", "none, without arithmetic"}};
  if (result.reason == overflow_reason) return {{"Check", "none, since the numbers overflow"}};
  return {{"Check", fmt::format("the product is {} (residual {:.2g})", result.check->passed ? "right" : "WRONG",
                                result.check->residual)}};
}

std::shared_ptr<const Workload> Multiplication::dry_run(simulator::TraceLevel trace_level) const {
  const bool is_shown = trace_level == simulator::TraceLevel::contents && numbers_fit_on_page(plan_);
  return std::make_shared<Multiplication>(
      plan_,
      is_shown ? Numbers{numbers_.arithmetic, numbers_.semiring, numbers_.operands, numbers_.are_whole} : Numbers{});
}

Idealised Multiplication::idealised(bool against_exact) const {
  const bool is_padded = plan_.variant.partitioning == algorithms::Partitioning::pad;
  algorithms::Plan plan = plan_;
  plan.variant.lockstep = true;
  // The text of `exact` already allows for overlap and padding.
  plan.variant.overlap = plan.variant.overlap && against_exact;
  Idealised ideal{{std::make_shared<Multiplication>(plan, Numbers{})},
                  is_padded ? "padding" : "imbalance",
                  why_imbalanced(plan_, is_padded),
                  why_steps_overlap(plan_.variant, against_exact)};
  if (is_padded ? against_exact : plan.algorithm->formulas(plan).front().fails_because.empty()) return ideal;
  plan.variant.partitioning = algorithms::Partitioning::fractional;
  ideal.steps.push_back(std::make_shared<Multiplication>(plan, Numbers{}));
  return ideal;
}

Symbols Multiplication::symbols() const {
  const auto values = symbol_values(plan_);
  return {values.begin(), values.end()};
}

Baseline Multiplication::serial_time(const MachineSetup& machine) const {
  const auto side = [](auto length) { return static_cast<double>(length); };
  const auto [rows, inner, cols] = plan_.sizes;
  const platforms::RegularMachine alone({"full", {1}}, machine.costs, {}, {}, {0},
                                        {.products = machine.tables.products});
  return {"the product on one processor",
          alone.work_time(0, platforms::Work::product(side(rows), side(inner), side(cols)))};
}

std::optional<std::string> Multiplication::check_flops(double flops) const {
  // A sum may start from its first term, and so save an addition for each element of C.
  const double product = plan_.sizes.flops(),
               fewest = product - static_cast<double>(plan_.sizes.rows * plan_.sizes.cols);
  if (flops >= 0.99 * fewest && flops <= 1.01 * product) return std::nullopt;
  return fmt::format(
      "the program does {}, and the product that it is set beside has {}; the formulas and the baseline "
      "are for the product's",
      count_of(flops, "flop"), platforms::format_count(product));
}

}  // namespace experiments

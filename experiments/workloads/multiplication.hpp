#pragma once

#include "algorithms/grid/program.hpp"
#include "experiments/running/workload.hpp"

namespace experiments {

/// A built-in algorithm on its matrices.
class Multiplication final : public Workload, public CostModel {
 public:
  using Source = std::shared_ptr<const algorithms::MatrixSource>;

  struct Numbers {
    /// Without arithmetic the times are the same.
    bool arithmetic = false;
    const algorithms::Semiring* semiring = &algorithms::plus_times;
    /// Gives A and B. Without it they are random.
    std::function<std::pair<Source, Source>()> operands;
    /// Whether random ones have small whole numbers.
    bool are_whole = false;
    /// Where a product that has passed its check goes: to a file, or to whoever squares it next.
    std::optional<std::filesystem::path> product_file;
    std::function<void(const algorithms::Matrix&)> take_product;
  };

  Multiplication(algorithms::Plan plan, Numbers numbers) : plan_(std::move(plan)), numbers_(std::move(numbers)) {}

  const algorithms::Plan& plan() const { return plan_; }

  std::string describe(const Point& point) const override;
  platforms::MachineRequest machine_request(int p) const override;
  const CostModel* model() const override { return this; }
  void check(const Point& point) const override;
  void prepare(const Point& point) const override;
  HostCost host_cost(const Point& point) const override;
  std::vector<std::filesystem::path> outputs() const override;
  Run run(const Point& point, const RunOptions& options) const override;
  std::vector<Fact> facts(const Result& result) const override;
  /// Where contents are recorded, it keeps the arithmetic of matrices that are small enough to be shown.
  std::shared_ptr<const Workload> dry_run(simulator::TraceLevel trace_level) const override;
  Stage stage(const RunProgress& progress) const override;
  Idealised idealised(bool against_exact) const override;
  double computations() const override { return plan_.processors() * plan_.algorithm->steps(plan_); }
  double contents_bytes(const Result& result) const override;
  /// What the processors held, sent and multiplied in each frame; for a large grid, only those in one corner.
  Json step_through(const simulator::Trace& trace) const override;

  std::vector<algorithms::Formula> formulas() const override { return plan_.algorithm->formulas(plan_); }
  Symbols symbols() const override;
  Baseline serial_time(const MachineSetup& machine) const override;
  double flops() const override { return plan_.sizes.flops(); }
  double lower_bound(int ranks) const override { return communication_lower_bound(plan_.sizes, ranks); }
  std::optional<std::string> check_flops(double flops) const override;

 private:
  std::pair<Source, Source> operands(std::uint64_t seed) const;
  void check_product(Result& result, const algorithms::Problem& problem, const algorithms::Matrix& product,
                     std::uint64_t seed, int threads) const;
  /// A rough guess at the host's time, in units of simulating one computation with its messages.
  double work_of_arithmetic() const;

  algorithms::Plan plan_;
  Numbers numbers_;
};

/// For the analyses that are about matrices. The point must have an algorithm.
inline const algorithms::Plan& plan_of(const Point& point) {
  return dynamic_cast<const Multiplication&>(*point.model()).plan();
}

/// `point` already has its processors and its engine.
std::shared_ptr<const Workload> resolve_multiplication(platforms::SettingReader& settings, const Point& point);

}  // namespace experiments

#pragma once

#include "algorithms/grid/program.hpp"
#include "experiments/running/workload.hpp"

namespace experiments {

/// A built-in algorithm on its matrices.
class Multiplication final : public Workload {
 public:
  using Source = std::shared_ptr<const algorithms::MatrixSource>;

  struct Numbers {
    /// Without arithmetic the times are the same.
    bool arithmetic = false;
    const algorithms::Semiring* semiring = &algorithms::plus_times;
    /// Gives A and B. Without it they are random.
    std::function<std::pair<Source, Source>()> operands;
    /// Where a product that has passed its check goes: to a file, or to whoever squares it next.
    std::optional<std::filesystem::path> product_file;
    std::function<void(const algorithms::Matrix&)> take_product;
  };

  Multiplication(algorithms::Plan plan, Numbers numbers) : plan_(std::move(plan)), numbers_(std::move(numbers)) {}

  std::string describe(int p) const override;
  platforms::MachineRequest machine_request(int p) const override;
  const algorithms::Plan* plan() const override { return &plan_; }
  void check(const Point& point) const override;
  HostCost host_cost(const Point& point) const override;
  std::vector<std::filesystem::path> outputs() const override;
  Run run(const Point& point, const RunOptions& options) const override;
  double fraction_done(const Point& point, const RunProgress& progress) const override;
  std::vector<Fact> facts(const Result& result) const override;
  /// Where contents are recorded, it keeps the arithmetic of matrices that are small enough to be shown.
  std::shared_ptr<const Workload> dry_run(simulator::TraceLevel trace_level) const override;

 private:
  std::pair<Source, Source> operands(std::uint64_t seed) const;
  void check_product(Result& result, const algorithms::Problem& problem, const algorithms::Matrix& product,
                     std::uint64_t seed, int threads) const;
  /// Rough guesses at the host's time, in block products with their messages.
  double work_of_simulating() const;
  double work_of_arithmetic() const;

  algorithms::Plan plan_;
  Numbers numbers_;
};

/// `point` has its processors and its engine.
std::shared_ptr<const Workload> resolve_multiplication(platforms::SettingReader& settings, const Point& point);

}  // namespace experiments

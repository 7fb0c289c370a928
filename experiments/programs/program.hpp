#pragma once

#include "algorithms/grid/plan.hpp"
#include "experiments/programs/runnable.hpp"
#include "experiments/running/workload.hpp"
#include "simulator/mpi/programs/hosted_program.hpp"

namespace experiments {

/// A user's MPI program.
class Program final : public Workload {
 public:
  struct Setup {
    /// The file and its arguments, as a shell would split them.
    std::string command;
    /// In flops a second. Absent if it is to be measured.
    std::optional<double> host_speed;
    bool buffered = false;
    simulator::collectives::Choices methods;
    /// Empty for the marked region, if the program has one.
    std::string region;
    /// Of the built-in algorithm that it is set beside.
    std::optional<algorithms::Plan> beside;
    Building building;
    simulator::Checks checks{};
    /// How many other orders to try, and the seed of the order to run in.
    int orders = 0;
    std::uint64_t order_seed = 0;
  };

  explicit Program(Setup setup) : setup_(std::move(setup)) {}

  std::string describe(int p) const override;
  platforms::MachineRequest machine_request(int p) const override;
  const algorithms::Plan* plan() const override { return setup_.beside ? &*setup_.beside : nullptr; }
  void check(const Point& point) const override;
  void prepare(const Point& point) const override;
  std::optional<PoolTask> preparation(const Point& point) const override;
  std::string_view built(const Point& point) const override;
  HostCost host_cost(const Point& point) const override;
  std::vector<std::filesystem::path> outputs() const override;
  /// The program gets this process's standard streams. A deadlock, abort or crash gives a result that has failed.
  Run run(const Point& point, const RunOptions& options) const override;
  double fraction_done(const Point& /*point*/, const RunProgress& /*progress*/) const override { return 0; }
  std::vector<Fact> facts(const Result& result) const override;

  const Setup& setup() const { return setup_; }
  double host_speed() const;
  bool may_be_timed(const Point& point) const;

 private:
  void measure(Run& run, const Point& point, simulator::ProgramLog& log, const std::vector<simulator::Site>& sites,
               Runnable& loaded, bool may_lack_region, bool has_finished) const;
  void add_what_only_programs_have(Result& result, const Point& point, const simulator::ProgramLog& log,
                                   const Runnable& loaded, double flops) const;

  Setup setup_;
};

/// Throws UnsupportedSetting if the machine has noise and computation is not charged by the flop.
void check_noise_applies(const Point& point, Compute compute);

/// `point` has its processors and its engine, and gets its limits.
std::shared_ptr<const Workload> resolve_program(platforms::SettingReader& settings, Point& point);

}  // namespace experiments

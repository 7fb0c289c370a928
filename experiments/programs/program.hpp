#pragma once

#include "experiments/programs/marking.hpp"
#include "experiments/programs/preparation.hpp"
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
    /// The built-in algorithm whose formulas it is compared with. It may be null.
    std::shared_ptr<const Workload> beside;
    Marking marking;
    BuildOptions building;
    simulator::Checks checks{};
    /// How many other orders to try, and the seed of the order to run in.
    int orders = 0;
    std::uint64_t order_seed = 0;
  };

  explicit Program(Setup setup) : setup_(std::move(setup)) {}

  std::string describe(const Point& point) const override;
  platforms::MachineRequest machine_request(int p) const override;
  const CostModel* model() const override { return setup_.beside ? setup_.beside->model() : nullptr; }
  void check(const Point& point) const override;
  void prepare(const Point& point) const override;
  std::optional<PoolTask> preparation(const Point& point) const override;
  std::string_view built(const Point& point) const override;
  HostCost host_cost(const Point& point) const override;
  std::vector<std::filesystem::path> outputs() const override;
  std::vector<SourceFile> sources(const Point& point) const override;
  /// Without an input file the program gets this process's streams. A deadlock, abort, crash or wrong answer gives a
  /// failed result.
  Run run(const Point& point, const RunOptions& options) const override;
  std::vector<Fact> facts(const Result& result) const override;

  const Setup& setup() const { return setup_; }
  double host_speed() const;
  bool may_be_timed(const Point& point) const;

 private:
  /// The memory that a run takes, but for what the program allocates. It grows once the program is built.
  double bytes_without_its_own(const Point& point) const;
  /// In one order of messages: under a supervisor if the marking has one, and compared with the answer.
  Run run_and_mark(const Point& point, const RunOptions& options, bool keeps_files) const;
  /// In this process.
  Run simulate(const Point& point, const RunOptions& options) const;
  void measure(Run& run, const Point& point, simulator::ProgramLog& log, const std::vector<simulator::Site>& sites,
               Runnable& loaded, const RunOptions& options, bool has_finished) const;
  void add_what_only_programs_have(Result& result, const Point& point, const simulator::ProgramLog& log,
                                   const Runnable& loaded, double flops) const;

  Setup setup_;
};

/// Throws UnsupportedSetting if the machine has noise and computation is not charged by the flop.
void check_noise_applies(const Point& point, Compute compute);

/// `point` already has its processors and its engine. This sets its limits, and leaves `beside` to the caller.
Program::Setup resolve_program(platforms::SettingReader& settings, Point& point);

}  // namespace experiments

#pragma once

#include <atomic>

#include "experiments/running/point.hpp"
#include "experiments/running/result.hpp"
#include "experiments/system/json.hpp"
#include "experiments/system/pool.hpp"
#include "platforms/files/machine_settings.hpp"

namespace experiments {

/// Counters that a run updates in its own process, and that its parent reads.
struct RunProgress {
  simulator::Progress simulation;
  /// Work done after the simulation, in the workload's own unit.
  std::atomic<double> deferred{0};
};

/// What a progress bar shows.
struct Stage {
  /// From 0 to 1, and never falling.
  double fraction = 0;
  std::string label;
};

struct RunOptions {
  simulator::TraceLevel trace_level = simulator::TraceLevel::nothing;
  /// For the work after the simulation. No result depends on it.
  int threads = usable_cores();
  RunProgress* progress = nullptr;
  /// Where a user's program works, once it is loaded. Empty for the current folder.
  std::filesystem::path working_folder;
  /// Where one of many runs leaves what it prints and writes. Empty for a single run.
  std::filesystem::path kept_folder;
  /// So that a student who leaves a region out still gets a mark.
  bool measures_all_without_region = false;
};

/// A finished run, in the process that ran it.
struct Run {
  Result result;
  /// A run that failed may still have a trace.
  simulator::Outcome outcome;
  /// Null for a run on a real machine.
  std::shared_ptr<const platforms::Machine> machine;
  /// Keeps alive what the trace refers to.
  std::shared_ptr<const void> inputs;
  /// Where the time went, in the workload's own terms, if its events were recorded.
  std::vector<std::string> sentences;
};

/// A row of a run's summary.
struct Fact {
  std::string label, text;
};

struct SourceFile {
  std::filesystem::path path;
  /// Within the program's folder, or else without folders unless another has the same name.
  std::string name;
  /// Whether the command names it as the program.
  bool is_main = false;
};

/// The serial time that a speedup is measured against.
struct Baseline {
  std::string name;
  std::optional<double> time;
};

/// What theory says of a workload, without running it.
class CostModel {
 public:
  virtual ~CostModel() = default;

  /// `exact` first.
  virtual std::vector<algorithms::Formula> formulas() const = 0;
  /// The symbols of the formulas that are not settings.
  virtual Symbols symbols() const = 0;
  virtual Baseline serial_time(const MachineSetup& machine) const = 0;
  /// On all ranks together.
  virtual double flops() const = 0;
  /// The words that some rank must move.
  virtual double lower_bound(int ranks) const = 0;
  /// A notice, if a program that does so many flops is doing some other job.
  virtual std::optional<std::string> check_flops(double flops) const = 0;
};

/// A workload under the textbook's assumptions, for `explain`.
struct Idealised {
  /// In lockstep, and then also with balanced work if that is another run.
  std::vector<std::shared_ptr<const Workload>> steps;
  /// What the real workload's imbalance is called, why it arises, and why its steps overlap.
  std::string imbalance_name, imbalance, overlap;
};

/// What runs: a built-in algorithm or a user's program. It is immutable.
class Workload {
 public:
  virtual ~Workload() = default;

  /// For a heading, such as `cannon, n = 128, p = 64: 8x8 grid`.
  virtual std::string describe(const Point& point) const = 0;
  /// How many of `p` processors it uses, and how its ranks are arranged.
  virtual platforms::MachineRequest machine_request(int p) const = 0;
  /// Its own, or that of the algorithm that it is compared with. It may be null.
  virtual const CostModel* model() const = 0;
  /// Throws UnsupportedSetting for what the point's engine or machine cannot express.
  virtual void check(const Point& point) const = 0;

  /// Slow work that points share, such as compiling. It is done once, before their processes start.
  virtual void prepare(const Point& /*point*/) const {}
  /// The same work as a task for a pool, unless it is done or under way.
  virtual std::optional<PoolTask> preparation(const Point& /*point*/) const { return std::nullopt; }
  /// What `prepare` made, such as the bytes of a compiled program. A stored result is reused only if these are equal.
  virtual std::string_view built(const Point& /*point*/) const { return {}; }
  virtual HostCost host_cost(const Point& point) const = 0;
  /// The files that a run writes.
  virtual std::vector<std::filesystem::path> outputs() const = 0;

  /// The source files that are its own, and that a page may show.
  virtual std::vector<SourceFile> sources(const Point& /*point*/) const { return {}; }

  /// It may start SimGrid, so call it in a child process.
  virtual Run run(const Point& point, const RunOptions& options) const = 0;
  /// Rows for the summary that only this kind of workload has, such as its check.
  virtual std::vector<Fact> facts(const Result& result) const = 0;

  /// The same messages and computations, as cheaply as they can be had and with nothing written.
  /// Null for a workload with side effects: it runs only once, and shares the user's terminal.
  virtual std::shared_ptr<const Workload> dry_run(simulator::TraceLevel /*trace_level*/) const { return nullptr; }
  bool runs_once() const { return !dry_run(simulator::TraceLevel::nothing); }

  // Only a workload that has a dry run needs the rest.
  virtual Stage stage(const RunProgress& /*progress*/) const { return {}; }
  virtual Idealised idealised(bool /*against_exact*/) const { return {}; }
  /// The least number of computations in its trace.
  virtual double computations() const { return 0; }
  /// The most memory that tracing the contents of its buffers takes.
  virtual double contents_bytes(const Result& /*result*/) const { return 0; }
  /// The page's step-through, from such a trace. See report/page/src/run/data.ts.
  virtual Json step_through(const simulator::Trace& trace) const;
};

}  // namespace experiments

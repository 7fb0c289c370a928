#pragma once

#include <atomic>

#include "experiments/running/point.hpp"
#include "experiments/running/result.hpp"
#include "experiments/system/pool.hpp"
#include "platforms/files/machine_settings.hpp"

namespace experiments {

/// Of a run in another process.
struct RunProgress {
  simulator::Progress simulation;
  /// Blocks of C that have been worked out.
  std::atomic<double> blocks{0};
};

struct RunOptions {
  simulator::TraceLevel trace_level = simulator::TraceLevel::nothing;
  /// For the arithmetic. No result depends on it.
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
  /// What it ran on, unless that was real.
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

/// What runs: a built-in algorithm or a user's program. It never changes.
class Workload {
 public:
  virtual ~Workload() = default;

  /// For a heading, such as `cannon, n = 128, p = 64: 8x8 grid`.
  virtual std::string describe(int p) const = 0;
  /// How its ranks are arranged, out of `p`.
  virtual platforms::MachineRequest machine_request(int p) const = 0;
  /// Of the algorithm that it is or that it is set beside, which gives its formulas and its size.
  virtual const algorithms::Plan* plan() const = 0;

  /// Throws UnsupportedSetting for what the point's engine or machine cannot express.
  virtual void check(const Point& point) const = 0;
  /// Slow work that points share, such as compiling. It is done once, before their processes start.
  virtual void prepare(const Point& /*point*/) const {}
  /// The same work for a pool, unless it is done or under way.
  virtual std::optional<PoolTask> preparation(const Point& /*point*/) const { return std::nullopt; }
  /// What `prepare` made, such as the bytes of a compiled program. A stored result holds only for the same.
  virtual std::string_view built(const Point& /*point*/) const { return {}; }
  virtual HostCost host_cost(const Point& point) const = 0;
  /// The files that a run writes.
  virtual std::vector<std::filesystem::path> outputs() const { return {}; }

  /// It may start SimGrid, so call it in a child process.
  virtual Run run(const Point& point, const RunOptions& options) const = 0;
  /// From 0 to 1, and never falling.
  virtual double fraction_done(const Point& point, const RunProgress& progress) const = 0;
  /// What only this kind of workload has to say of a run, such as its check.
  virtual std::vector<Fact> facts(const Result& result) const = 0;

  /// The same messages and computations, as cheaply as they can be had and with nothing written.
  /// Null for a workload with effects of its own: it runs only once, and shares the user's terminal.
  virtual std::shared_ptr<const Workload> dry_run(simulator::TraceLevel /*trace_level*/) const { return nullptr; }
  bool runs_once() const { return !dry_run(simulator::TraceLevel::nothing); }
};

}  // namespace experiments

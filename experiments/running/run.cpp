#include "experiments/running/run.hpp"

#include <unistd.h>

#include <chrono>
#include <nlohmann/json.hpp>

#include "experiments/running/private_folder.hpp"
#include "experiments/running/record.hpp"
#include "experiments/system/child.hpp"
#include "experiments/system/files.hpp"
#include "experiments/system/processes.hpp"
#include "experiments/system/standard_input.hpp"
#include "experiments/system/terminal.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {
namespace {

double bytes_for(const Point& point) { return point.workload->host_cost(point).bytes; }

std::string advice_on_memory(const Point& point, double available) {
  if (point.workload->runs_once()) return "use fewer ranks";
  Point lighter = dry_run_of(point);
  const bool has_arithmetic = bytes_for(lighter) < bytes_for(point);
  if (bytes_for(lighter) <= available) return "--no-arithmetic gives the same times";
  lighter.machine.network = platforms::NetworkKind::ideal;
  if (bytes_for(lighter) <= available)
    return has_arithmetic ? "try --no-arithmetic --network ideal" : "try --network ideal";
  return fmt::format("use fewer processors, as it needs {} even with --no-arithmetic --network ideal",
                     platforms::format_bytes(bytes_for(lighter)));
}

double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// A user's program stops itself, and can then say where its ranks were.
std::optional<double> parent_timeout(const Point& point) {
  return point.workload->runs_once() ? std::nullopt : point.timeout;
}

std::string run_and_pack(const Point& point, const RunOptions& options) {
  return packed_result(run_here(point, options).result);
}

// Programs that run at once must not meet in a file.
std::string run_apart_and_pack(const Point& point, RunOptions options, const std::filesystem::path& home) {
  create_directories(home);
  options.kept_folder = home;
  if (works_in_users_folder(point) || point.is_supervised) return run_and_pack(point, options);
  const PrivateFolder folder(home, home.parent_path() / "turns");
  options.working_folder = folder.make_working_folder();
  return run_and_pack(point, options);
}

}  // namespace

const CostModel* Point::model() const { return workload ? workload->model() : nullptr; }

Json Workload::step_through(const simulator::Trace& /*trace*/) const { return nullptr; }

Point dry_run_of(Point point, simulator::TraceLevel trace_level) {
  if (auto dry_run = point.workload->dry_run(trace_level)) point.workload = std::move(dry_run);
  return point;
}

void check_fits_in_memory(const Point& point, double available) {
  if (bytes_for(point) > available)
    throw platforms::InputError("this run needs about {} of memory, and {} is available; {}",
                                platforms::format_bytes(bytes_for(point)), platforms::format_bytes(available),
                                advice_on_memory(point, available));
}

Run run_here(const Point& point, const RunOptions& options) {
  const auto start = std::chrono::steady_clock::now();
  Run run = point.workload->run(point, options);
  run.result.wall_seconds = seconds_since(start);
  return run;
}

std::string run_in_child(const Point& point, const std::function<std::string(RunOptions)>& work) {
  check_fits_in_memory(point, available_bytes());
  std::ranges::for_each(point.workload->outputs(), check_can_write);
  point.workload->prepare(point);
  check_fits_in_memory(point, available_bytes());
  const auto progress = shared_with_children<RunProgress>();
  const bool shares_terminal = point.workload->runs_once();
  Child child([&] { return work({.progress = progress.get()}); }, shares_terminal);
  try {
    if (shares_terminal) return child.answer();
  } catch (const Crash& crash) {
    throw platforms::RunFailure("{}, perhaps as the program has damaged the heap\n  {}", crash.what(),
                                sanitizer_advice);
  }
  ProgressBar bar;
  const auto start = std::chrono::steady_clock::now();
  return child.answer([&] {
    if (const auto limit = parent_timeout(point); limit && seconds_since(start) > *limit)
      throw platforms::RunFailure("timed out after {} s; raise --timeout to let it finish", *limit);
    const Stage stage = point.workload->stage(*progress);
    bar.show(stage.fraction, stage.label);
  });
}

Result run_point(const Point& point) {
  return unpacked_result(run_in_child(point, [&](const RunOptions& options) { return run_and_pack(point, options); }));
}

PoolTask task_for(Point point, int threads, std::function<std::string(const Point&, const RunOptions&)> work) {
  const auto shared = std::make_shared<const Point>(std::move(point));
  const auto progress = shared_with_children<RunProgress>();
  const auto without_terminal = [=, work = std::move(work)] {
    open_shared_input();
    redirect_stream(STDOUT_FILENO, "/dev/null");
    return work(*shared, {.threads = threads, .progress = progress.get()});
  };
  PoolTask task{without_terminal, [=] {
                  watch_for_input();
                  return shared->workload->stage(*progress).fraction;
                }};
  task.times_itself = shared->is_supervised;
  if (shared->workload->runs_once() && !shared->is_supervised)
    task.check_limits = [=](pid_t process) { shared->limits.check_memory(process_tree(process, true)); };
  return task;
}

std::vector<Result> simulate_all(const std::vector<Point>& points, PoolProgress progress) {
  const double available = available_bytes();
  std::vector<HostCost> costs;
  for (const Point& point : points) {
    const Point dry_run = dry_run_of(point);
    check_fits_in_memory(dry_run, available);
    dry_run.workload->prepare(dry_run);
    check_fits_in_memory(dry_run, available);
    costs.push_back(dry_run.workload->host_cost(dry_run));
  }
  ProgressBar bar;
  if (!progress) progress = [&](double fraction, std::size_t) { bar.show(fraction, "simulating"); };

  std::vector<Result> results(points.size());
  std::optional<ScratchFolder> homes;
  const auto task_at = [&](std::size_t index, int threads) {
    if (points[index].workload->runs_once() && !homes) homes.emplace();
    PoolTask task =
        task_for(dry_run_of(points[index]), threads, [&, index](const Point& point, const RunOptions& options) {
          return point.workload->runs_once() ? run_apart_and_pack(point, options, homes->path() / std::to_string(index))
                                             : run_and_pack(point, options);
        });
    task.finish = [&, index](const auto& answer) { results[index] = unpacked_result(answer()); };
    return task;
  };
  run_in_pool(costs, {.timeout = points.empty() ? std::nullopt : parent_timeout(points[0])}, task_at, progress);
  return results;
}

std::string frame_name(const simulator::Phase& frame) {
  return fmt::format("{}{}{}{}", frame.name, frame.subject.empty() ? "" : " ", frame.subject,
                     frame.step < 0 ? "" : fmt::format(", step {}", frame.step));
}

std::string site_name(const simulator::Site& site) {
  if (site.line == 0) return site.call;
  return fmt::format("{} at {}:{}", site.call, std::filesystem::path(site.file).filename().string(), site.line);
}

}  // namespace experiments

#include "experiments/running/run.hpp"
#include "experiments/sweeps/rows.hpp"
#include "experiments/sweeps/run_folder.hpp"
#include "experiments/system/terminal.hpp"
#include "experiments/workloads/resolve.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {
namespace {

/// A result that is stored under the key of other inputs would one day be given as their answer.
void check_inputs_unchanged(const Point& point, Key key) {
  if (result_key(point) != key)
    throw platforms::RunFailure("an input file or meshmul itself has changed since the sweep began; run it again");
}

std::string run_row(const Point& point, RunOptions options, Key key, double memory,
                    const std::filesystem::path& results) {
  check_fits_in_memory(point, memory);
  check_inputs_unchanged(point, key);
  const std::filesystem::path start = std::filesystem::current_path();
  point.workload->prepare(point);
  const RunFolder folder(results, point, key, options);
  Run run = run_here(point, options);
  if (!point.is_supervised) run.sentences.clear();
  current_path(start);
  const std::optional<FilesRead> read = folder.finish();
  check_inputs_unchanged(point, key);
  return Attempt{key,  outputs_key(point), std::move(run.result), key_of_text(point.workload->built(point)),
                 read, run.sentences}
      .line();
}

Attempt attempt_from(Key key, const std::function<std::string()>& answer) {
  try {
    return Attempt::from_line(answer()).value();
  } catch (const platforms::UnsupportedSetting& error) {
    return Attempt::without_result(key, Status::skipped, error.what());
  } catch (const std::runtime_error& error) {
    return Attempt::without_result(key, Status::failed, error.what());
  }
}

void limit_output(PoolTask& task, const RunLimits& limits, const std::filesystem::path& output) {
  task.check_limits = [=, check_memory = task.check_limits](pid_t process) {
    check_memory(process);
    std::error_code absent;
    if (const auto bytes = file_size(output, absent); !absent) limits.check_output(static_cast<double>(bytes));
  };
}

// A class of endless loops must not fill the disk.
void cut_endless_output(const std::filesystem::path& output, const Result& result) {
  constexpr std::uintmax_t kept_bytes = 1 << 20;
  if (std::error_code absent; result.reason.ends_with("(output_limit)") && file_size(output, absent) > kept_bytes)
    resize_file(output, kept_bytes, absent);
}

// What keeps a point from starting is that point's failure, and not the sweep's.
PoolTask task_of_row(const Given& given, Key key, int threads, double memory, std::optional<double> timeout,
                     const std::filesystem::path& results, Journal& journal) {
  PoolTask task;
  std::filesystem::path output;
  try {
    Point point = resolve(given, {}, Unused::drop);
    if (point.is_supervised) point.timeout = timeout;
    task = task_for(point, threads, [=](const Point& own, const RunOptions& options) {
      return run_row(own, options, key, memory, results);
    });
    if (point.workload->runs_once()) {
      output = results / output_file_of(point, key);
      remove(output);
      limit_output(task, point.limits, output);
    }
  } catch (const std::runtime_error&) {
    task = {[error = std::current_exception()]() -> std::string { std::rethrow_exception(error); }, [] { return 0; }};
  }
  task.finish = [&journal, key, output](const auto& answer) {
    const Attempt attempt = attempt_from(key, answer);
    cut_endless_output(output, attempt.result);
    journal.add(attempt);
  };
  return task;
}

}  // namespace

void run_rows(const std::vector<Row>& rows, const std::function<Given(const Row&)>& given_of, const PoolLimits& limits,
              const std::filesystem::path& results, Journal& journal) {
  std::vector<HostCost> costs(rows.size());
  std::ranges::transform(rows, costs.begin(), &Row::cost);
  const double memory = available_bytes();
  const auto task_at = [&](std::size_t at, int threads) {
    return task_of_row(given_of(rows[at]), rows[at].key, threads, memory, limits.timeout, results, journal);
  };
  ProgressBar bar;
  run_in_pool(costs, limits, task_at, [&](double fraction, std::size_t ended) {
    bar.show(fraction, fmt::format("{} of {} points", ended, rows.size()));
  });
}

}  // namespace experiments

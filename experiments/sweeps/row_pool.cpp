#include "experiments/sweeps/row_pool.hpp"

#include "experiments/running/run.hpp"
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
  Result result = run_here(point, options).result;
  current_path(start);
  const std::optional<FilesRead> read = folder.finish();
  check_inputs_unchanged(point, key);
  return Attempt{key, outputs_key(point), std::move(result), key_of_text(point.workload->built(point)), read}.line();
}

Attempt attempt_from(Key key, const std::function<std::string()>& answer) {
  try {
    return Attempt::from_line(answer()).value();
  } catch (const platforms::Meaningless& error) {
    return Attempt::without_result(key, Status::skipped, error.what());
  } catch (const std::runtime_error& error) {
    return Attempt::without_result(key, Status::failed, error.what());
  }
}

// What keeps a point from starting is that point's failure, and not the sweep's.
PoolTask task_of_row(const Given& given, Key key, int threads, double memory, const std::filesystem::path& results) {
  try {
    return task_for(resolve(given, {}, Unused::drop), threads, [=](const Point& point, const RunOptions& options) {
      return run_row(point, options, key, memory, results);
    });
  } catch (const std::runtime_error&) {
    return {[error = std::current_exception()]() -> std::string { std::rethrow_exception(error); }, [] { return 0; }};
  }
}

}  // namespace

void run_rows(const std::vector<Row>& rows, const std::function<Given(const Row&)>& given_of, const PoolLimits& limits,
              const std::filesystem::path& results, Journal& journal) {
  std::vector<HostCost> costs(rows.size());
  std::ranges::transform(rows, costs.begin(), &Row::cost);
  const double memory = available_bytes();
  const auto task_at = [&](std::size_t at, int threads) {
    const Key key = rows[at].key;
    PoolTask task = task_of_row(given_of(rows[at]), key, threads, memory, results);
    task.finish = [&, key](const auto& answer) { journal.add(attempt_from(key, answer)); };
    return task;
  };
  ProgressBar bar;
  run_in_pool(costs, limits, task_at, [&](double fraction, std::size_t ended) {
    bar.show(fraction, fmt::format("{} of {} points", ended, rows.size()));
  });
}

}  // namespace experiments

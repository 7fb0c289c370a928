#include "experiments/sweeps/slurm_task.hpp"

#include <fstream>
#include <nlohmann/json.hpp>

#include "experiments/settings/stored_settings.hpp"
#include "experiments/sweeps/row_pool.hpp"
#include "experiments/system/standard_input.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {

void write_task_point(std::ostream& out, const Row& row, const Given& given) {
  out << json_line({{"key", row.key}, {"bytes", row.cost.bytes}, {"given", settings_as_json(given)}}) << '\n';
}

void run_slurm_task(const TaskFiles& files, int cores, std::optional<double> timeout) {
  std::ifstream in(files.points);
  if (!in) throw platforms::RunFailure("cannot read {} on this node", files.points.string());
  Journal journal(files.journal);
  std::vector<Row> rows;
  std::vector<Given> givens;
  for (std::string line; std::getline(in, line);) {
    const Json point = Json::parse(line);
    rows.push_back({.index = givens.size(), .key = point.at("key"), .cost = {point.at("bytes")}});
    givens.push_back(settings_from(point.at("given")));
  }
  // Slurm starts a task again after preempting it.
  std::erase_if(rows, [&](const Row& row) { return journal.has_result(row.key); });
  // The job's folder is .sweep/slurm/NAME in that of the results.
  const std::filesystem::path results = (files.points / "../../../..").lexically_normal();
  with_shared_input(true, [&] {
    run_rows(
        rows, [&](const Row& row) { return givens[row.index]; }, {1, cores, timeout}, results, journal);
  });
}

}  // namespace experiments

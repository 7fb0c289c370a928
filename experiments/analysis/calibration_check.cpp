#include "experiments/analysis/calibration_check.hpp"

#include <cmath>
#include <set>

#include "experiments/running/benchmarks.hpp"
#include "experiments/system/median.hpp"
#include "experiments/workloads/resolve.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/text.hpp"

namespace experiments {
namespace {

namespace collectives = simulator::collectives;

std::optional<collectives::Kind> collective_of(const formats::BenchmarkRun& run) {
  for (const collectives::Collective& collective : collectives::all_collectives())
    if (collective.call == run.call || collective.call == run.call + "_block") return collective.kind;
  return std::nullopt;
}

// A benchmark has no program to take these settings.
std::vector<platforms::MethodRule> take_chosen_methods(Given& settings) {
  std::vector<platforms::MethodRule> rules;
  for (const collectives::Collective& collective : collectives::all_collectives())
    if (const auto given = settings.extract(std::string(collective.setting.name)))
      rules.push_back({given.key(), value_text(given.mapped())});
  return rules;
}

}  // namespace

double CheckedRun::median_error() const {
  std::vector<double> sizes;
  for (const CheckedRow& row : rows) sizes.push_back(std::abs(row.error()));
  return median_of(sizes);
}

std::vector<CheckedRun> check_against(const std::filesystem::path& file, const Given& settings,
                                      std::vector<std::string>& notices) {
  const formats::BenchmarkFile measured = formats::read_benchmarks(file);
  notices.insert(notices.end(), measured.notices.begin(), measured.notices.end());
  Given machine = settings;
  const collectives::Choices chosen(take_chosen_methods(machine));
  const bool has_p = settings.contains("p");

  std::vector<CheckedRun> checked;
  std::vector<BenchmarkPoint> points;
  for (const formats::BenchmarkRun& run : measured.runs) {
    if (run.benchmark != formats::Benchmark::collective && run.benchmark != formats::Benchmark::ring) continue;
    if (run.ranks == 0 && !has_p)
      throw platforms::InputError("{}, line {}: {} does not say how many ranks it had; give -p", file.string(),
                                  run.line, platforms::in_quotes(run.title));
    if (!has_p) machine["p"] = static_cast<double>(run.ranks);
    const Point point = resolve_machine(machine);
    if (point.p < 2 || (run.ranks > 0 && run.ranks != point.p)) continue;
    std::ranges::copy_if(point.notices, std::back_inserter(notices),
                         [](const std::string& notice) { return notice.find("formulas use") == std::string::npos; });
    collectives::Choices choices(point.machine.methods);
    const auto kind = collective_of(run);
    if (kind && chosen.has(*kind)) choices.choose(*kind, *chosen.for_call(*kind, 0, point.p));

    const std::vector<platforms::Node> nodes = point.machine.nodes();
    CheckedRun one{run.title, point.p, static_cast<int>(std::set(nodes.begin(), nodes.end()).size()), run.is_mean};
    for (const auto& [bytes, time] : run.rows) {
      // A real MPI returns from such a call at once.
      if (bytes == 0 && kind && kind != collectives::Kind::barrier) continue;
      one.rows.push_back({bytes, time});
      // Both suites give the bytes of a reduce-scatter for all ranks together.
      points.push_back(
          {point.machine, {kind, kind == collectives::Kind::reduce_scatter ? bytes / point.p : bytes}, choices});
    }
    if (!one.rows.empty()) checked.push_back(std::move(one));
  }
  if (checked.empty())
    throw platforms::InputError(
        "{} has no collective or Sendrecv{} to predict; run osu_alltoall or IMB-MPI1 Alltoall, say", file.string(),
        has_p ? " on " + value_text(settings.at("p")) + " ranks" : "");

  const std::vector<simulator::BenchmarkTime> times = time_benchmarks(points);
  auto time = times.begin();
  for (CheckedRun& run : checked)
    for (CheckedRow& row : run.rows) {
      row.predicted = run.is_mean ? time->mean : time->slowest;
      row.method = time++->method;
    }
  return checked;
}

}  // namespace experiments


#include <algorithm>
#include <cmath>
#include <set>

#include "experiments/analysis/fit.hpp"
#include "experiments/formats/timing_file.hpp"
#include "experiments/workloads/resolve.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/limits.hpp"
#include "platforms/base/text.hpp"

namespace experiments {
namespace {

using platforms::InputError;

bool is_fitted_cost(std::string_view name) {
  return std::ranges::any_of(all_costs, [&](const CostKind& kind) { return is_fittable(kind) && kind.name == name; });
}

// In a table of the user's own, a column `t_s` may be the serial time, and `rows` those of the grid.
bool is_said_by_any_table(const Setting& setting, const formats::Measurement& row) {
  if (setting.name == "rows" || setting.name == "inner" || setting.name == "cols") return row.cells.contains("inner");
  return setting.kind == Kind::choice || setting.kind == Kind::yes_no || setting.kind == Kind::count ||
         setting.kind == Kind::shape;
}

Given settings_in_row(const formats::Measurement& row, bool from_sweep, std::set<std::string>& passed_over) {
  Given given{{"p", *row.p}};
  if (row.n) given["n"] = *row.n;
  for (const Setting& setting : all_settings()) {
    const auto cell = row.cells.find(std::string(setting.name));
    if (cell == row.cells.end() || !(from_sweep ? setting.kind != Kind::file : is_said_by_any_table(setting, row)))
      continue;
    try {
      if (!given.contains(setting.name)) given.emplace(setting.name, parse_value(setting, cell->second));
    } catch (const InputError&) {
      // Such as `network` with `infiniband`, which is a remark and not our setting.
      if (from_sweep || setting.kind != Kind::choice || setting.name == "algorithm") throw;
      passed_over.insert(fmt::format("passed over {} in the column {}, which is no value of that setting",
                                     platforms::in_quotes(cell->second), setting.name));
    }
  }
  if (const auto nodes = row.cells.find("nodes"); nodes != row.cells.end() && !from_sweep)
    given.emplace("ranks_per_node", std::ceil(*row.p / static_cast<double>(platforms::parse_count(
                                                           nodes->second, 1, platforms::limits::processors, "nodes"))));
  // A machine that was fitted to the run has no nodes for the idle processors, and is fitted again.
  const double* const stated =
      given.contains("ranks_per_node") ? std::get_if<double>(&given["ranks_per_node"]) : nullptr;
  const double per_node = stated == nullptr ? 1 : *stated;
  if (const auto shape = given.find("shape");
      shape != given.end() &&
      platforms::node_count(platforms::parse_shape(value_text(shape->second), "shape")) * per_node < *row.p)
    given.erase(shape);
  return given;
}

bool is_picked(const Given& row, const Given& flags) {
  return std::ranges::all_of(flags, [&](const auto& flag) {
    const auto own = row.find(flag.first);
    return own == row.end() || is_fitted_cost(flag.first) || own->second == flag.second;
  });
}

// Whatever measured the row, it is our own simulator that predicts it.
Point point_of_row(Given row, const Given& flags, const std::vector<UserFormula>& formulas) {
  for (const auto& [name, value] : flags) row[name] = value;
  for (const char* name : {"engine", "program"}) row.erase(name);
  row["arithmetic"] = false;
  if (!row.contains("algorithm")) throw InputError("the row names no algorithm; give one, such as -a fox");
  Point point = resolve(row, formulas, Unused::drop);
  if (point.machine.simgrid) throw InputError("a SimGrid platform has costs of its own, so there are none to fit");
  return point;
}

}  // namespace

MeasuredRuns read_measured_runs(const std::filesystem::path& file, const formats::Headings& headings,
                                const Given& flags, const std::vector<UserFormula>& formulas) {
  formats::Supplied supplied;
  for (const char* name : {"n", "p"})
    if (flags.contains(name)) supplied.emplace_back(name);
  std::vector<formats::Measurement> rows = formats::read_measurements(file, headings, supplied);
  MeasuredRuns runs{.from_sweep = rows[0].cells.contains("version") && rows[0].cells.contains("status")};
  std::map<std::string, std::set<std::string>> values_of;
  std::set<std::string> passed_over;
  for (formats::Measurement& row : rows) {
    if (!row.p) row.p = std::get<double>(flags.at("p"));
    try {
      const Given given = settings_in_row(row, runs.from_sweep, passed_over);
      if (!is_picked(given, flags)) continue;
      runs.points.push_back(point_of_row(given, flags, formulas));
      for (const auto& [name, value] : given)
        if (is_fitted_cost(name) || name == "engine") values_of[name].insert(value_text(value));
    } catch (const InputError& error) {
      throw InputError("{}, line {}: {}", file.string(), row.line, error.what());
    }
    runs.lines.push_back(row.line);
    runs.times.push_back(row.time);
  }

  if (runs.points.empty()) {
    std::string picked;
    for (const auto& [name, value] : flags)
      if (!is_fitted_cost(name)) picked += fmt::format(" {}={}", setting_named(name).flag(), value_text(value));
    throw InputError("{}: no row matches{}", file.string(), picked);
  }
  for (const auto& [name, value] : flags) {
    const auto lacks = [&name = name](const Point& point) { return std::ranges::count(point.dropped, name) > 0; };
    if (std::ranges::all_of(runs.points, lacks))
      throw InputError("{} has no meaning for these runs; leave it out", name);
  }
  runs.notices.assign(passed_over.begin(), passed_over.end());
  for (const auto& [name, values] : values_of)
    if (values.size() > 1)
      runs.notices.push_back(fmt::format("the rows differ in {}, so they are not of one machine{}", name,
                                         name == "engine" ? "; pick some with --engine" : ""));
  return runs;
}

}  // namespace experiments

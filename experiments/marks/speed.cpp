#include "experiments/marks/speed.hpp"

#include <fmt/ranges.h>

#include "algorithms/grid/plan.hpp"
#include "experiments/running/results.hpp"
#include "experiments/running/run.hpp"
#include "experiments/system/terminal.hpp"
#include "experiments/workloads/resolve.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {
namespace {

using platforms::format_count;
using platforms::InputError;

/// Sums in another order differ by as much.
constexpr double rounding_of_sums = 1e-9;

Result run_of_algorithm(const std::string& name, const Point& point) {
  Given given = point.given;
  given.erase("program");
  given.erase("engine");
  given["algorithm"] = name;
  given["arithmetic"] = false;
  given["p"] = static_cast<double>(point.p);
  try {
    return run_point(resolve(given, {}, Unused::drop));
  } catch (const InputError& error) {
    throw InputError("{} cannot run at p = {}: {}", name, point.p, error.what());
  }
}

bool has_on_its_path(const Result& result, double work) { return work > 0 && result.path->flops >= 0.9 * work; }

double bounded_quantity(std::string_view key, const Result& result) {
  return key == "max_time" ? *result.time : key == "max_words" ? result.path->words : result.path->startups;
}

std::string quantity_text(std::string_view key, double value) {
  return key == "max_time" ? platforms::format_seconds(value, 5)
                           : count_of(value, key == "max_words" ? "word" : "start-up");
}

}  // namespace

SpeedRules::SpeedRules(const TestRules& rules, const Point& point, const Result* reference)
    : t_flop_(point.machine.costs.t_flop),
      model_(reference ? std::optional(*reference) : std::nullopt),
      is_about_time_(!rules.has_bounds() || rules.texts.contains("max_time")) {
  std::map<std::string, Result> baseline_symbols;
  for (const std::string& name : rules.baseline_symbols()) {
    baseline_symbols[name] = name == "reference" ? *reference : run_of_algorithm(name, point);
    if (!model_) model_ = baseline_symbols[name];
  }
  if (reference && rules.judges_speed() && is_about_time_ && !reference->uncounted.empty())
    throw InputError(
        "the reference's time is only a lower bound, since this is not counted: {}. Bound words or "
        "start-ups, or measure a region without it",
        fmt::join(reference->uncounted, "; "));
  const auto value_of = [&](std::string_view key) {
    Symbols symbols = symbols_of(point);
    for (const auto& [name, run] : baseline_symbols)
      symbols[name] = key == "min_flops" ? work_of(run) : bounded_quantity(key, run);
    const std::optional<double> value = rules.value(key, symbols);
    if (!value) throw InputError("{} has no value here; give each setting that it uses, such as n", key);
    return *value;
  };
  for (const std::string_view key : bound_keys)
    if (rules.texts.contains(key)) bounds_.push_back({key, rules.text(key), value_of(key)});
  least_work_ = rules.texts.contains("min_flops") ? value_of("min_flops") : usual_least_work(rules, point);
}

/// In flops, on all ranks.
double SpeedRules::work_of(const Result& result) const {
  const double time = result.compute_time.value_or(0) * result.processors_used.value_or(0);
  return result.flops.value_or(t_flop_ > 0 ? time / t_flop_ : 0);
}

// A better method may save most of the work. But a region that the program draws itself may just leave it out.
double SpeedRules::usual_least_work(const TestRules& rules, const Point& point) const {
  const auto region = point.settings.find("region");
  const double share = region == point.settings.end() || value_text(region->second) == "all" ? 0.1 : 0.9;
  if (model_) return share * work_of(*model_);
  if (point.model()) return share * point.model()->flops();
  // The bound's own arithmetic, which has a margin.
  const auto with_t_flop = [&](double t_flop) {
    Symbols symbols = symbols_of(point);
    symbols["t_flop"] = t_flop;
    derive_symbols(symbols);
    return rules.value("max_time", symbols).value_or(0);
  };
  return std::min(share, 0.5) * point.p * (with_t_flop(1) - with_t_flop(0));
}

bool SpeedRules::is_serial(const Result& result) const { return has_on_its_path(result, work_of(result)); }

std::string SpeedRules::why_not_comparable(const Result& result) const {
  const bool is_parallel = result.processors_used > 1, is_counted = result.uncounted.empty();
  if (is_about_time_ && !is_counted)
    return fmt::format("its time leaves out work that was not counted: {}", fmt::join(result.uncounted, "; "));
  if (is_counted && work_of(result) < least_work_ * (1 - rounding_of_sums))
    return fmt::format("it does {}, and the job takes at least {} (min_flops)",
                       count_of(std::round(work_of(result)), "flop"), format_count(std::ceil(least_work_)));
  if (is_parallel && result.messages == 0 && (!model_ || model_->messages > 0)) return "it sends no messages";
  // Without a model, the few flops of a job that is all messages prove nothing.
  if (is_parallel && is_serial(result) &&
      (model_ ? !is_serial(*model_) : result.path->flops * t_flop_ >= *result.time / 2))
    return "one rank does all the work";
  // Ranks that each do the whole job need few messages, and only their time would show it.
  if (is_parallel && !is_about_time_ && model_ && !is_serial(*model_) && has_on_its_path(result, work_of(*model_)))
    return "one of its ranks does as many flops as the whole job takes";
  return "";
}

SpeedRules::Verdict SpeedRules::judge(const Result& result) const {
  if (std::string reason = why_not_comparable(result); !reason.empty()) return {0, std::move(reason)};
  for (const auto& [key, formula, most] : bounds_)
    if (const double taken = bounded_quantity(key, result); taken > most * (1 + rounding_of_sums))
      return {0, fmt::format("it takes {}{}, and {} is {} = {}", quantity_text(key, taken),
                             key == "max_time" ? "" : " on its critical path", key, printable(formula),
                             quantity_text(key, most))};
  if (!bounds_.empty() || !model_ || *result.time <= *model_->time * (1 + rounding_of_sums)) return {};
  return {*model_->time / *result.time,
          fmt::format("it takes {}, and the reference {}", result.time_text(5), model_->time_text(5))};
}

}  // namespace experiments

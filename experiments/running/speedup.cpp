
#include "experiments/running/results.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/text.hpp"

namespace experiments {
namespace {

std::optional<double> plain_seconds(const std::string& text) {
  return platforms::to_seconds(text, platforms::Per::event);
}

// Without partners a program may end at once, or be a master with no workers. It then does far fewer flops than all
// ranks together. So does one whose ranks repeat each other's work, but there rank 0 has no role of its own.
bool does_the_work_of(const Result& alone, const Result& result) {
  if (!alone.is_ok() || !why_no_speedup(alone).empty()) return false;
  const double serial = alone.flops.value_or(0), total = result.flops.value_or(0);
  const double mean = total / *result.processors_used, first = result.flops_of_rank_0.value_or(0);
  const bool takes_over_work = serial > 1.05 * first, is_like_the_rest = std::abs(first - mean) <= 0.1 * mean;
  return serial >= total / 2 || (serial >= mean / 2 && (takes_over_work || is_like_the_rest));
}

Baseline baseline_of(const Result& result, const Point& point, const Result* alone) {
  if (const auto serial = point.settings.find("serial"); serial != point.settings.end()) {
    const std::string text = value_text(serial->second);
    return {"the serial time " + text, plain_seconds(text) ? plain_seconds(text) : evaluate(text, symbols_of(point))};
  }
  if (point.model()) return point.model()->serial_time(point.machine);
  if (point.p == 1) alone = &result;
  return {"the same program at p = 1", alone && does_the_work_of(*alone, result) ? alone->time : std::nullopt};
}

void set_speedup_over(const Baseline& baseline, Result& result, const Point& point) {
  result.speedup = result.efficiency = result.serial_time = std::nullopt;
  if (!baseline.time) return;
  result.baseline = baseline.name;
  result.serial_time = baseline.time;
  result.speedup = *baseline.time / *result.time;
  result.efficiency = *result.speedup / point.p;
}

}  // namespace

void take_serial_formula(platforms::SettingReader& settings) {
  const auto text = settings.text("serial");
  if (!text || plain_seconds(*text)) return;
  checked_formula("serial", *text);
  const std::vector<std::string> symbols = symbols_in(*text, formula_symbols());
  if (std::ranges::none_of(symbols, [](const std::string& name) { return name.starts_with("t_") || name == "W"; }))
    throw platforms::InputError("serial is {}, which is no time; multiply the flops by t_flop, as in 2*n^3*t_flop",
                                platforms::in_quotes(*text));
}

void check_serial_formula(const Point& point) {
  if (!point.settings.contains("serial")) return;
  if (const Baseline baseline = baseline_of({}, point, nullptr); baseline.time.value_or(-1) < 0)
    throw platforms::InputError("{} has no value here, or one below 0; give each setting that it uses, such as -n",
                                baseline.name);
}

std::string why_no_speedup(const Result& result) {
  if (!result.is_ok() && !result.mistakes.empty()) return "the program has a mistake";
  if (result.settings.contains("order_seed")) return "its messages were held back";
  if (!result.uncounted.empty()) return "the time leaves out work that was not counted";
  if (result.time.value_or(0) == 0) return "the run takes no time";
  if (result.collectives && result.compute_time.value_or(0) == 0) return "no computation was charged";
  return "";
}

void set_speedup(Result& result, const Point& point, const Result* alone) {
  set_speedup_over(why_no_speedup(result).empty() ? baseline_of(result, point, alone) : Baseline(), result, point);
}

void set_speedup_over_reference(Result& result, const Point& point, const Result& reference) {
  const bool has_own_baseline = point.model() || point.settings.contains("serial");
  if (!why_no_speedup(result).empty() || result.flops.value_or(0) < reference.flops.value_or(0) / 10)
    set_speedup_over({}, result, point);
  else if (!has_own_baseline)
    set_speedup_over({"the reference at p = 1", reference.serial_time}, result, point);
}

bool needs_run_alone(const Result& result, const Point& point) {
  return result.is_ok() && why_no_speedup(result).empty() && point.p > 1 && !point.model() &&
         !point.settings.contains("serial");
}

}  // namespace experiments

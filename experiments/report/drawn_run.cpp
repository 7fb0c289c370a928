#include "experiments/report/drawn_run.hpp"

#include <nlohmann/json.hpp>

#include "experiments/analysis/explanation.hpp"
#include "experiments/analysis/summary.hpp"
#include "experiments/report/drawings.hpp"
#include "experiments/report/page.hpp"
#include "experiments/running/record.hpp"
#include "experiments/running/run.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/text.hpp"

namespace experiments {
namespace {

using simulator::TraceLevel;

TraceLevel trace_level_needed(const DrawingRequest& request) {
  if (request.wants(PagePart::steps)) return TraceLevel::contents;
  return request.only == PagePart::explanation ? TraceLevel::delays : TraceLevel::events;
}

/// Computations and messages. The messages are known only once there is a result.
double events_at_least(const Point& point, const Result& result) {
  return point.workload->computations() + result.messages.value_or(0);
}

/// The most that can be traced of the finished run, within the limits and this host's memory.
TraceLevel affordable_trace_level(const Point& point, const Result& result) {
  // A growing vector holds its elements three times over, and the drawings need as much again.
  constexpr double bytes_per_event = 4 * sizeof(simulator::Event), most_bytes = 2e9;
  const double budget = std::min(most_bytes, available_bytes() - dry_run_of(point).workload->host_cost(point).bytes);
  const double for_events = bytes_per_event * events_at_least(point, result);
  if (for_events > budget) return TraceLevel::delays;
  return for_events + point.workload->contents_bytes(result) > budget ? TraceLevel::events : TraceLevel::contents;
}

bool has_marks(const simulator::Trace& trace) { return !trace.stuck.empty() || !trace.mistakes.empty(); }

Json drawings_of(const Point& point, const Run& run, const DrawingRequest& request) {
  const simulator::Trace& trace = run.outcome.trace;
  const int processors = point.machine.ranks();
  const Traffic traffic = traffic_of(trace);
  Json drawings = Json::object();
  if (request.wants(PagePart::traffic)) drawings["traffic"] = senders_and_receivers(traffic, processors);
  if (request.wants(PagePart::machine)) drawings["machine"] = link_loads_of(point.machine, run, traffic);
  if (request.wants(PagePart::timeline) && (run.outcome.time > 0 || has_marks(trace))) {
    Json timeline = timeline_of(run, processors);
    if (run.outcome.time > 0 && (std::ssize(timeline["ranks"]) < processors || !timeline["omitted"].empty()))
      drawings["activity"] = activity_of(run.outcome, processors);
    drawings["timeline"] = std::move(timeline);
  }
  if (request.wants(PagePart::steps) && !trace.snapshots.empty())
    drawings["steps"] = point.workload->step_through(trace);
  return drawings;
}

/// What is kept of a traced run once its process has ended.
struct TracedRun {
  Result result;
  std::optional<PathAccount> account;
  Json drawings;
};

TracedRun trace_run(const Point& point, TraceLevel trace_level, const DrawingRequest& request) {
  Json answer = unpacked(run_in_child(point, [&](RunOptions options) {
    options.trace_level = trace_level;
    const Run run = run_here(point, options);
    Json kept{{"record", record_of(run.result)}, {"account", nullptr}, {"drawings", Json::object()}};
    const simulator::Trace& trace = run.outcome.trace;
    const bool has_events =
        trace_level >= TraceLevel::events && (run.result.time || !trace.events.empty() || has_marks(trace));
    if (request.trace && has_events) write_chrome_trace(*request.trace, trace, point.machine.ranks());
    if (request.wants_page && has_events) kept["drawings"] = drawings_of(point, run, request);
    if (request.wants(PagePart::explanation) && run.result.is_ok())
      kept["account"] = account_as_json(account_of(point.machine, run));
    return packed(kept);
  }));
  return {result_from(answer["record"]),
          answer["account"].is_null() ? std::nullopt : std::optional(account_from(answer["account"])),
          std::move(answer["drawings"])};
}

Json page_of(Point point, const Result& result, TracedRun traced, const std::string& left_out,
             bool shows_source = false) {
  const std::string heading = heading_of(point);
  const auto lines = platforms::split(platforms::trim(heading), '\n');
  Json page{{"kind", "run"},
            {"title", lines.front()},
            {"heading", std::vector(lines.begin() + 1, lines.end())},
            {"settings", settings_for_page()},
            {"record", record_of(result)},
            {"left_out", left_out}};
  const auto formula = formula_to_explain(point, std::nullopt);
  if (traced.account) add_explanation(page, explanation_of(point, result, *traced.account, formula), result);
  for (const auto& [part, drawing] : traced.drawings.items()) page[part] = std::move(drawing);
  if (page.contains("timeline"))
    add_sources(page["timeline"], shows_source ? point.workload->sources(point) : std::vector<SourceFile>());
  return page;
}

std::string what_is_left_out(const Point& point, const Result& result, TraceLevel trace_level) {
  if (trace_level == TraceLevel::events)
    return "the report has no step-through, as the run holds too many blocks to record";
  return fmt::format("the report has no timeline, links or step-through, as {} events are too many to record",
                     platforms::format_count(events_at_least(point, result)));
}

Json draw_once(const Point& point, const DrawingRequest& request) {
  TracedRun traced;
  try {
    traced = trace_run(point, std::min(TraceLevel::events, trace_level_needed(request)), request);
  } catch (const platforms::RunFailure& failure) {
    // A program can take its process down with it.
    if (!request.wants_page || !point.workload->runs_once()) throw;
    traced.result = {.settings = point.settings, .status = Status::failed, .reason = failure.what()};
  }
  const Result result = traced.result;
  request.on_result(result);
  return request.wants_page ? page_of(point, result, std::move(traced), "", request.shows_source) : Json();
}

}  // namespace

Json run_and_draw(const Point& point, const DrawingRequest& request) {
  if (request.trace && point.engine->is_real)
    throw platforms::InputError("--trace needs a simulation; the engine {} records no events", point.engine->name);
  const bool traces = !point.engine->is_real && (request.wants_page || request.trace);
  if (traces && point.workload->runs_once()) return draw_once(point, request);
  constexpr double few_events = 20'000;
  const TraceLevel needed = request.trace ? TraceLevel::contents : trace_level_needed(request);
  if (traces && needed < TraceLevel::contents && events_at_least(point, {}) <= few_events)
    return draw_once(point, request);

  if (request.trace) check_can_trace(events_at_least(point, {}));
  const Result result = run_point(point);
  const TraceLevel trace_level =
      traces && result.time ? std::min(needed, affordable_trace_level(point, result)) : TraceLevel::nothing;
  if (request.trace && result.time) check_can_trace(events_at_least(point, result), trace_level >= TraceLevel::events);
  request.on_result(result);
  if (!request.wants_page && (!traces || !result.time)) return nullptr;
  if (!result.time) return page_of(point, result, {}, "");
  if (!traces)
    return page_of(point, result, {},
                   "the report has no explanation, timeline, links or step-through, as this engine records no events");

  TracedRun traced = trace_run(dry_run_of(point, trace_level), trace_level, request);
  const std::string left_out = trace_level < needed ? what_is_left_out(point, result, trace_level) : "";
  return request.wants_page ? page_of(point, result, std::move(traced), left_out) : Json();
}

}  // namespace experiments

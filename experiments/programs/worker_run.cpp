#include "experiments/programs/worker_run.hpp"

#include <deque>
#include <nlohmann/json.hpp>

#include "experiments/programs/program.hpp"
#include "experiments/running/machines.hpp"
#include "experiments/running/point.hpp"
#include "experiments/running/record.hpp"
#include "experiments/running/results.hpp"
#include "experiments/settings/stored_settings.hpp"
#include "experiments/system/command_words.hpp"

namespace experiments {
namespace {

// Each list of fields serves both to write and to read.
auto fields_of(simulator::Event& event) {
  auto& [from, to, frame, previous, start, end, amount, contention, buffer, startups, hops, transfers, split, other,
         cause, is_detached, is_only_on_path, site, receiver_site] = event;
  return std::tie(from, to, frame, previous, start, end, amount, contention, startups, hops, transfers, split, other,
                  is_detached, site, receiver_site);
}
auto fields_of(simulator::Site& site) { return std::tie(site.call, site.file, site.line, site.path, site.computes); }
auto fields_of(simulator::Stuck& stuck) { return std::tie(stuck.rank, stuck.since, stuck.site, stuck.is_deadlocked); }
auto fields_of(simulator::MistakeMark& mark) { return std::tie(mark.rank, mark.time, mark.text, mark.site); }
auto fields_of(simulator::EventPart& part) { return std::tie(part.site, part.caller, part.share); }
auto fields_of(simulator::RankSpan& span) { return std::tie(span.rank, span.start, span.end); }

template <class Item>
Json list_of_fields(std::vector<Item>& items) {
  Json list = Json::array();
  for (Item& item : items)
    std::apply([&](auto&... fields) { list.push_back(Json::array({fields...})); }, fields_of(item));
  return list;
}

template <class Item>
void read_fields(const Json& list, std::vector<Item>& items) {
  for (const Json& values : list)
    std::apply([&, at = 0](auto&... fields) mutable { (values.at(at++).get_to(fields), ...); },
               fields_of(items.emplace_back()));
}

Json trace_as_json(simulator::Outcome& outcome) {
  simulator::Trace& trace = outcome.trace;
  std::vector<std::string> frames;
  for (const simulator::Phase& frame : trace.frames) frames.emplace_back(frame.name);
  std::vector<int> causes;
  for (const simulator::Event& event : trace.events)
    causes.push_back(event.cause ? static_cast<int>(*event.cause) : -1);
  Json splits = Json::array();
  for (auto& parts : trace.splits) splits.push_back(list_of_fields(parts));
  return {{"time", outcome.time},
          {"splits", std::move(splits)},
          {"outside", list_of_fields(trace.outside)},
          {"frames", frames},
          {"events", list_of_fields(trace.events)},
          {"causes", causes},
          {"critical_path", trace.critical_path},
          {"sites", list_of_fields(trace.sites)},
          {"stuck", list_of_fields(trace.stuck)},
          {"mistakes", list_of_fields(trace.mistakes)}};
}

/// The rest of the outcome is in the result.
void read_trace(const Json& json, Run& run) {
  const Result& result = run.result;
  run.outcome = {.time = json.at("time"),
                 .path = result.path,
                 .phases = result.phases,
                 .compute_time = result.compute_time,
                 .comm_time = result.comm_time,
                 .messages = result.messages.value_or(0),
                 .words = result.words.value_or(0),
                 .deviations = result.deviations};
  simulator::Trace& trace = run.outcome.trace;
  const auto names = std::make_shared<std::deque<std::string>>();
  for (const std::string name : json.at("frames")) trace.frames.push_back({names->emplace_back(name)});
  run.inputs = names;
  read_fields(json.at("events"), trace.events);
  for (std::size_t at = 0; at < trace.events.size(); ++at)
    if (const int cause = json.at("causes").at(at); cause >= 0)
      trace.events[at].cause = static_cast<platforms::Deviation>(cause);
  json.at("critical_path").get_to(trace.critical_path);
  read_fields(json.at("sites"), trace.sites);
  read_fields(json.at("stuck"), trace.stuck);
  read_fields(json.at("mistakes"), trace.mistakes);
  read_fields(json.at("outside"), trace.outside);
  for (const Json& parts : json.at("splits")) read_fields(parts, trace.splits.emplace_back());
}

/// The worker runs a plain program, and learns nothing of the answers.
Given settings_for_worker(const Program& program, const Point& point) {
  Given given = point.given;
  std::erase_if(given, [](const auto& entry) { return setting_named(entry.first).group == marking_group; });
  given["program"] = command_text(program_words(point));
  if (program.may_be_timed(point)) given["host_speed"] = fmt::format("{}flop/s", program.host_speed());
  return given;
}

// Open MPI would keep its shared memory in /dev/shm, and look for networks and displays.
void confine_open_mpi() {
  for (const char* part : {"btl_vader", "btl_sm", "osc_sm", "osc_rdma"})
    setenv(fmt::format("OMPI_MCA_{}_backing_directory", part).c_str(), std::getenv("TMPDIR"), 1);
  setenv("OMPI_MCA_pml", "ob1", 1);
  setenv("OMPI_MCA_btl", "self,vader", 1);
  setenv("OMPI_MCA_btl_vader_single_copy_mechanism", "none", 1);
  setenv("OMPI_MCA_smsc", "^cma", 1);
  setenv("HWLOC_PLUGINS_PATH", "", 1);
}

}  // namespace

WorkerRun run_in_worker(const Program& program, const Point& point, const RunOptions& options,
                        Supervision supervision) {
  supervision.seconds = point.timeout.value_or(supervision.seconds);
  supervision.grace_seconds = 3;
  supervision.shares_streams = true;
  const Json request{
      {"settings", settings_as_json(settings_for_worker(program, point))},
      {"prepared", packed_preparation(prepared_program(program_words(point)[0], program.setup().building, point.p))},
      {"timeout", supervision.seconds},
      {"folder", supervision.folder.string()},
      {"wants_trace", options.trace_level != simulator::TraceLevel::nothing}};
  WorkerReply reply;
  try {
    reply = ask_worker("worker", packed(request), supervision);
  } catch (const platforms::RunFailure& stopped) {
    return {{{.settings = point.settings, .status = Status::failed, .reason = stopped.what()}}};
  }
  const Json answer = unpacked(reply.answer);
  Run run{.result = unpacked_result(answer.at("record")), .sentences = answer.at("sentences")};
  const Given chosen = std::exchange(run.result.settings, point.settings);
  if (chosen.contains("compute")) run.result.settings.emplace("compute", chosen.at("compute"));
  if (run.result.time) set_formulas(run.result, point);
  if (run.result.time) set_speedup(run.result, point);
  if (answer.contains("trace")) {
    run.machine = load_machine(point.machine);
    read_trace(answer.at("trace"), run);
  }
  return {std::move(run), std::move(reply.standard_output)};
}

std::string answer_worker_request(const std::string& bytes, const std::function<Point(const Given&)>& resolve) {
  const Json request = unpacked(bytes);
  confine_open_mpi();
  if (!request.contains("settings")) return prepare_for(request);
  Point point = resolve(settings_from(request.at("settings")));
  point.timeout = request.at("timeout").get<double>();
  adopt_preparation(program_words(point)[0], dynamic_cast<const Program&>(*point.workload).setup().building,
                    request.at("prepared"));
  Run run = point.workload->run(
      point, {.trace_level = request.at("wants_trace") ? simulator::TraceLevel::events : simulator::TraceLevel::nothing,
              .working_folder = request.at("folder").get<std::string>(),
              .measures_all_without_region = true});
  Json answer{{"record", packed_result(run.result)}, {"sentences", run.sentences}};
  if (request.at("wants_trace")) answer["trace"] = trace_as_json(run.outcome);
  return packed(answer);
}

}  // namespace experiments

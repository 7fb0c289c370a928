#include <nlohmann/json.hpp>

#include "experiments/analysis/summary.hpp"
#include "experiments/cli/options.hpp"
#include "experiments/programs/worker_run.hpp"
#include "experiments/report/drawn_run.hpp"
#include "experiments/report/page.hpp"
#include "experiments/settings/experiment.hpp"
#include "experiments/system/terminal.hpp"
#include "experiments/workloads/resolve.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {

extern const Command sweep_command;

namespace {

const Option report_option{"--report", "FILE.html", "write a page that explains and draws the run", Use::writes};
const Option trace_option{"--trace", "FILE.json", "write its events for Perfetto", Use::writes};

int run_once(const Arguments& arguments) {
  Point point = resolve(single_values(arguments.settings), arguments.formulas, Unused::refuse);
  point.timeout = timeout_seconds(arguments);
  for (const char* limit : {"memory_limit", "output_limit"})
    if (point.given.contains(limit) && !point.is_supervised && !is_parameter(setting_named(limit)))
      throw platforms::InputError("{} applies to marking and to sweeps; add --sandbox, or --out FOLDER", limit);
  const auto report = arguments.get("--report");
  int status = 0;
  const auto print = [&](const Result& result) {
    status = print_result(point, result, arguments.has("--json"));
    std::fflush(stdout);
  };
  Json page;
  try {
    page = run_and_draw(point, {.wants_page = report.has_value(),
                                .shows_source = arguments.has("--with-source"),
                                .trace = arguments.get("--trace"),
                                .on_result = print});
  } catch (const std::exception&) {
    if (std::error_code absent; report && std::filesystem::is_regular_file(*report, absent))
      print_notice(fmt::format("{} is left as it was, and does not show this run", *report));
    throw;
  }
  if (page.is_null()) return status;
  const std::string left_out = page["left_out"];
  write_page(*report, std::move(page));
  if (!left_out.empty()) print_notice(left_out);
  return status;
}

int run_mpi_program(const Arguments& arguments) {
  if (!arguments.settings.contains("program"))
    throw platforms::InputError("the program is missing; put it after --, as in meshmul mpi -p 16 -- fox.c");
  if (arguments.has("--with-source") && !arguments.has("--report"))
    throw platforms::InputError("--with-source is for a report; add --report FILE.html");
  const bool has_list =
      std::ranges::any_of(arguments.settings, [](const auto& list) { return list.second.size() > 1; });
  if (!has_list && !has_wildcard(arguments.settings) &&
      std::ranges::none_of(std::array{"--out", "--reference", "--gradescope"},
                           [&](const char* option) { return arguments.has(option); }))
    return run_once(arguments);
  if (arguments.has("--report") || arguments.has("--trace"))
    throw platforms::InputError("--report and --trace draw one run; a sweep writes its own report.html");
  return sweep_command.run(arguments);
}

int serve_as_worker(const Arguments&) {
  serve_request([](const std::string& request) {
    return answer_worker_request(request, [](const Given& given) { return resolve(given, {}, Unused::drop); });
  });
}

}  // namespace

extern const Command worker_command{.name = "worker", .takes_settings = false, .run = serve_as_worker};

extern const Command run_command{
    .name = "run",
    .summary = "Simulate one multiplication, and set its time beside the formulas",
    .example = "meshmul run -a cannon -n 128 -p 64 --topology hypercube --t-s 50us",
    .options = {{"--json", "", "print the record"}, report_option, trace_option},
    .run = run_once,
};

extern const Command mpi_command{
    .name = "mpi",
    .summary = "Run your own MPI program, given after --, on a simulated machine",
    .example = "meshmul mpi -p 16 --topology hypercube -n 256 -a fox -- fox.c {n}",
    .options = {{"--json", "", "print the record as the last line"},
                report_option,
                {"--with-source", "", "put your program's source into that page, beside the timeline"},
                trace_option,
                {"--timeout", "SECONDS", "stop a program that takes longer than this on the host"},
                {"--out", "DIR", "the folder for a sweep's results; lists of values make a sweep"},
                {"--overwrite", "", "delete the results that the folder holds, and start afresh"},
                reference_option,
                gradescope_option},
    .first_groups = {program_group, marking_group},
    .run = run_mpi_program,
};

}  // namespace experiments

#include <algorithm>

#include "experiments/cli/options.hpp"
#include "experiments/lab/access.hpp"
#include "experiments/lab/answer.hpp"
#include "experiments/lab/runner.hpp"
#include "experiments/lab/server.hpp"
#include "experiments/system/host.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/text.hpp"

namespace experiments {
namespace {

LabSetup lab_setup(const Arguments& arguments) {
  LabSetup setup;
  setup.seconds = timeout_seconds(arguments).value_or(setup.seconds);
  if (const auto text = arguments.get("--memory")) {
    setup.bytes = platforms::to_bytes(*text).value_or(0);
    if (setup.bytes < 0x1p29 || setup.bytes > 0x1p50)
      throw platforms::InputError("--memory is {}; give at least 512MiB, such as 4GiB", platforms::in_quotes(*text));
  }
  // More than one to a core, so that a quick run need not wait for long ones.
  const double fitting = std::clamp(available_bytes() / setup.bytes, 1.0, 4.0 * usable_cores());
  setup.jobs = job_count(arguments, "--jobs").value_or(static_cast<int>(fitting));

  ValueLists settings = arguments.settings;
  if (const auto sandbox = settings.extract("sandbox"))
    setup.confines_programs = sandbox.mapped() != std::vector<Value>{false};
  if (settings.contains("program"))
    setup.own = own_program(settings, arguments.formulas);
  else if (!settings.empty() || !arguments.formulas.empty())
    throw platforms::InputError(
        "settings here are for a program, as in meshmul serve -p 16 -- fox.c {{n}}; give the others in the page");
  return setup;
}

int serve_from_arguments(const Arguments& arguments) {
  const auto host = arguments.get("--host");
  serve_lab(
      {.host = host && host->empty() ? std::string(any_address) : host,
       .port = static_cast<int>(platforms::parse_count(arguments.get("--port").value_or("8642"), 0, 65535, "--port")),
       .setup = lab_setup(arguments)});
  return 0;
}

int answer_from_arguments(const Arguments& arguments) {
  return answer_request(*arguments.get("WANTED"), *arguments.get("FOLDER"),
                        LabSetup::from_text(*arguments.get("SETUP")));
}

}  // namespace

extern const Command serve_command{
    .name = "serve",
    .summary = "Serve the lab: a page that simulates an algorithm, or your program, whenever a setting moves",
    .example = "meshmul serve -p 16 -- fox.c {n}",
    .options = {{"--port", "N", "8642 by default; 0 takes any that is free"},
                {"--host", "[ADDRESS]",
                 "let others in through a link with a token, at this address or at all of this machine's"},
                {"--timeout", "SECONDS", "the host's time for one request; 60 by default"},
                {"--memory", "BYTES", "the memory for one request; 2GiB by default"},
                {"--jobs", "N", "requests at a time; as many as fit in memory, up to four for each core, by default"}},
    .run = serve_from_arguments};

extern const Command serve_request_command{.name = RequestRunner::command,
                                           .options = {{"WANTED", "", "", Use::none, true},
                                                       {"FOLDER", "", "", Use::none, true},
                                                       {"SETUP", "", "", Use::none, true}},
                                           .takes_settings = false,
                                           .run = answer_from_arguments};

}  // namespace experiments

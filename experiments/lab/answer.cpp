#include "experiments/lab/answer.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/resource.h>
#include <unistd.h>

#include <iostream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "experiments/lab/offers.hpp"
#include "experiments/lab/request.hpp"
#include "experiments/lab/unused.hpp"
#include "experiments/report/drawn_run.hpp"
#include "experiments/report/page.hpp"
#include "experiments/running/columns.hpp"
#include "experiments/running/record.hpp"
#include "experiments/running/run.hpp"
#include "experiments/settings/program_file.hpp"
#include "experiments/sweeps/results_folder.hpp"
#include "experiments/sweeps/rows.hpp"
#include "experiments/sweeps/sweep.hpp"
#include "experiments/system/files.hpp"
#include "experiments/system/standard_input.hpp"
#include "experiments/system/subprocess.hpp"
#include "experiments/system/terminal.hpp"
#include "experiments/workloads/resolve.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {
namespace {

/// The standard output as it was at the start. What the commands print themselves goes nowhere.
class AnswerLines {
 public:
  AnswerLines() : out_(fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "w")) {
    dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
  }

  void write(const Json& line) const {
    fmt::print(out_, "{}\n", json_line(line));
    std::fflush(out_);
  }

  /// The next progress bar stands for this part of the whole.
  void follow_progress(double from, double to) const {
    ProgressBar::report_to([this, from, to, furthest = 0.0](double fraction) mutable {
      if (fraction >= furthest + 0.01) write({{"progress", from + (to - from) * (furthest = std::min(fraction, 1.0))}});
    });
  }

 private:
  std::FILE* out_;
};

/// Every program runs as in marking, within the lab's limits unless it was started with others.
ValueLists confinement(const LabSetup& setup) {
  ValueLists lists{{"sandbox", {setup.confines_programs}}, {"own_folder", {true}}};
  for (const auto& [name, limit] : {std::pair{"memory_limit", setup.bytes}, {"time_limit", setup.seconds}})
    lists[name] = {fmt::format("{}", limit)};
  return lists;
}

Point point_for(const LabRequest& request, const LabSetup& setup) {
  ValueLists lists = request.lists;
  if (request.program.is_given()) lists.merge(confinement(setup));
  Point point = resolve(single_values(lists), request.formulas(), Unused::refuse);
  point.keeps_written_files = false;
  return point;
}

/// What repeats the request in a terminal.
std::string command_for(const LabRequest& request) {
  std::vector<std::string> words = request.flags();
  if (!request.study.empty())
    return fmt::format("meshmul sweep {}{}{}", request.study, words.empty() ? "" : " ", fmt::join(words, " "));
  // A folder holds the results of one experiment.
  if (request.is_sweep())
    words.push_back(fmt::format("--out=results/lab-{:06x}", key_of_text(command_text(words)) % 0x1000000));
  if (!request.program.is_given())
    return fmt::format("meshmul {} {}", request.is_sweep() ? "sweep" : "run", fmt::join(words, " "));
  std::erase_if(words, [](const std::string& word) { return word.starts_with("--program="); });
  return fmt::format("meshmul mpi {} -- {}", fmt::join(words, " "),
                     command_text(command_words(request.texts.at("program"))));
}

/// The request that gives this point of a sweep alone.
Json request_for_point(const Given& given, const LabRequest& request) {
  Json texts = Json::object();
  if (given.contains("program") && !request.runs_own_program)
    texts["example"] = std::filesystem::path(program_file(value_text(given.at("program")))).stem();
  for (const auto& [name, value] : given) {
    const auto own = request.program.settings.find(name);
    const bool is_programs_own = own != request.program.settings.end() && own->second == value_text(value);
    if (offer_of(setting_named(name)) && !is_programs_own) texts[name] = value_text(value);
  }
  return texts;
}

class Responder {
 public:
  Responder(LabRequest request, const std::filesystem::path& folder, const LabSetup& setup, const AnswerLines& lines)
      : request_(std::move(request)), folder_(folder), setup_(setup), lines_(lines) {}

  Json record() const {
    if (request_.is_sweep()) throw platforms::InputError("/run takes one value for each setting, and no study");
    const Result result = run_point(built_point());
    if (!result.is_ok()) throw platforms::RunFailure("{}", result.reason);
    return record_of(result);
  }

  Json view() {
    const SettingTexts unused = leave_out_unused(request_);
    Json view = request_.is_sweep() ? view_of_sweep() : view_of_run();
    view.update({{"command", command_for(request_)}, {"unused", unused}});
    return view;
  }

 private:
  Point built_point() const {
    Point point = point_for(request_, setup_);
    share_build(point, folder_.parent_path());
    return point;
  }

  Json view_of_run() const {
    const Point point = built_point();
    // A program is traced as it runs, so all its parts are those of one run.
    const auto part = request_.program.is_given() ? std::nullopt : request_.part;
    const MemoryFile printed;
    if (request_.program.is_given())
      for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) dup2(printed.descriptor(), stream);
    const auto on_result = [&](const Result& result) {
      if (!result.time && !request_.program.is_given()) throw platforms::RunFailure("{}", result.reason);
      lines_.follow_progress(0.5, 1);
    };
    lines_.follow_progress(0, 0.5);
    Json page = run_and_draw(point, {.wants_page = true, .shows_source = true, .only = part, .on_result = on_result});

    constexpr std::size_t most_printed_bytes = 20'000;
    std::string output = printed.contents();
    if (output.size() > most_printed_bytes) output.replace(most_printed_bytes, std::string::npos, "\n…");
    Json view{{"csv", csv_of({page["record"]})}, {"has_all_parts", !part}, {"output", output}};
    view["page"] = std::move(page);
    return view;
  }

  Json view_of_sweep() const {
    const Experiment experiment =
        request_.experiment(request_.experiment().gives("program") ? confinement(setup_) : ValueLists());
    for (std::size_t index = 0; experiment.gives("program") && index < experiment.point_count(); ++index) try {
        share_build(point_of(experiment, {.index = index}), folder_.parent_path());
      } catch (const platforms::UnsupportedSetting&) {
        continue;  // the sweep skips it
      }
    std::vector<std::string> words = request_.flags();
    if (!request_.study.empty()) words.insert(words.begin(), request_.study);
    const ResultsPaths paths{folder_ / "results"};
    lines_.follow_progress(0, 1);
    run_sweep(experiment, {.out = paths.folder, .jobs = 1, .command = words, .write_report = [](const auto&) {}});

    Notices unsaid("");
    FilesInUse files;
    const std::vector<Row> rows = rows_of(experiment, unsaid, files);
    auto row = rows.begin();
    const auto add_request = [&](Json& record) {
      record["given"] = json_line(request_for_point(experiment.point_at(row++->index), request_));
    };
    return {{"csv", read_bytes(paths.csv())}, {"has_all_parts", true}, {"page", sweep_page(paths.folder, add_request)}};
  }

  LabRequest request_;
  const std::filesystem::path& folder_;
  const LabSetup& setup_;
  const AnswerLines& lines_;
};

void limit_own_process(const std::filesystem::path& folder, double bytes) {
  // The other visitors' connections were open in the server when it forked.
  closefrom(STDERR_FILENO + 1);
  rlimit memory{}, nothing{};
  getrlimit(RLIMIT_AS, &memory);
  memory.rlim_cur = std::min(memory.rlim_cur, static_cast<rlim_t>(bytes));
  setrlimit(RLIMIT_AS, &memory);
  setrlimit(RLIMIT_CORE, &nothing);
  // The server deletes the folder even if this process is killed.
  setenv("TMPDIR", folder.c_str(), 1);
}

}  // namespace

int answer_request(std::string_view wanted, const std::filesystem::path& folder, const LabSetup& setup) {
  limit_own_process(folder, setup.bytes);
  const AnswerLines lines;
  try {
    if (wanted == wants_offers) {
      lines.write(shipped_offers());
      return 0;
    }
    LabRequest request = read_lab_request((std::ostringstream() << std::cin.rdbuf()).str(), setup.own);
    redirect_stream(STDIN_FILENO, "/dev/null");
    // In an empty folder, no file can be taken for a name in a study.
    if (!request.runs_own_program) std::filesystem::current_path(folder);
    Responder responder(std::move(request), folder, setup, lines);
    lines.write(wanted == wants_record ? responder.record() : responder.view());
    return 0;
  } catch (const std::bad_alloc&) {
    lines.write({{"error", "the request needs more than the lab's limit of " + platforms::format_bytes(setup.bytes)}});
    return request_failed;
  } catch (const BadSetting& error) {
    lines.write({{"error", error.what()}, {"setting", error.name}});
    return request_refused;
  } catch (const std::exception& error) {
    lines.write({{"error", error.what()}});
    return dynamic_cast<const platforms::InputError*>(&error) ? request_refused : request_failed;
  }
}

void check_own_program(const LabSetup& setup) {
  for (const auto& parameter : setup.own.parameters)
    if (std::ranges::count(lab_keys, parameter.first) > 0)
      throw platforms::InputError("the lab has its own use for the name {}; call the parameter otherwise",
                                  parameter.first);
  const Experiment experiment = read_lab_request("{}", setup.own).experiment(confinement(setup));
  try {
    point_of(experiment, {});
  } catch (const platforms::UnsupportedSetting&) {  // NOLINT(bugprone-empty-catch)
    // The page says so, and there the settings can be changed.
  }
}

}  // namespace experiments

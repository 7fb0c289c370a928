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
#include "experiments/report/drawn_run.hpp"
#include "experiments/report/page.hpp"
#include "experiments/running/columns.hpp"
#include "experiments/running/record.hpp"
#include "experiments/running/run.hpp"
#include "experiments/sweeps/results_folder.hpp"
#include "experiments/sweeps/rows.hpp"
#include "experiments/sweeps/sweep.hpp"
#include "experiments/system/files.hpp"
#include "experiments/system/terminal.hpp"
#include "experiments/workloads/resolve.hpp"
#include "platforms/base/errors.hpp"

namespace experiments {
namespace {

/// The standard output as it was at the start. What the commands print themselves goes nowhere.
class AnswerLines {
 public:
  AnswerLines() : out_(fdopen(dup(STDOUT_FILENO), "w")) {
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

Json texts_of(const Given& given) {
  Json texts = Json::object();
  for (const auto& [name, value] : given) texts[name] = value_text(value);
  return texts;
}

Json record_for(const LabRequest& request) {
  if (request.is_sweep()) throw platforms::InputError("/run takes one value for each setting, and no study");
  const Result result = run_point(resolve(single_values(request.lists), {}, Unused::refuse));
  if (!result.is_ok()) throw platforms::RunFailure("{}", result.reason);
  return record_of(result);
}

// A setting that this run has no use for stays in the form, for the next algorithm.
Json view_of_run(const LabRequest& request, const AnswerLines& lines) {
  const Point point = resolve(single_values(request.lists), {}, Unused::drop);
  const auto on_result = [&](const Result& result) {
    if (!result.time) throw platforms::RunFailure("{}", result.reason);
    lines.follow_progress(0.5, 1);
  };
  lines.follow_progress(0, 0.5);
  Json page = run_and_draw(point, {.wants_page = true, .only = request.part, .on_result = on_result});

  Json view{{"command", fmt::format("meshmul run {}", fmt::join(request.words(point.dropped), " "))},
            {"csv", csv_of({page["record"]})},
            {"unused", point.dropped}};
  view["page"] = std::move(page);
  return view;
}

Json view_of_sweep(const LabRequest& request, const AnswerLines& lines) {
  Experiment experiment = request.study.empty() ? Experiment{} : offered_study(request.study);
  experiment.override_with(request.lists, {});
  if (experiment.point_count() > most_lab_points)
    throw platforms::InputError("this sweep has {}, and the lab's limit is {}; run it with meshmul sweep",
                                count_of(static_cast<double>(experiment.point_count()), "point"), most_lab_points);
  const ResultsPaths paths{"results"};
  lines.follow_progress(0, 1);
  run_sweep(experiment,
            {.out = paths.folder, .jobs = 1, .command = request.words(), .write_report = [](const auto&) {}});

  // The page opens a point by the settings that it was given.
  Notices unsaid("");
  FilesInUse files;
  const std::vector<Row> rows = rows_of(experiment, unsaid, files);
  auto row = rows.begin();
  const auto add_given = [&](Json& record) {
    record["given"] = json_line(texts_of(experiment.point_at(row++->index)));
  };
  return {{"command", fmt::format("meshmul sweep {}", fmt::join(request.words(), " "))},
          {"csv", read_bytes(paths.csv())},
          {"unused", Json::array()},
          {"page", sweep_page(paths.folder, add_given)}};
}

}  // namespace

int answer_request(std::string_view wanted, const std::string& folder, double bytes) {
  // The other visitors' connections were open in the server when it forked.
  closefrom(STDERR_FILENO + 1);
  const rlimit memory{static_cast<rlim_t>(bytes), static_cast<rlim_t>(bytes)}, nothing{0, 0};
  setrlimit(RLIMIT_AS, &memory);
  setrlimit(RLIMIT_CORE, &nothing);
  const AnswerLines lines;
  try {
    // In an empty folder, no file can be taken for a shipped name.
    std::filesystem::current_path(folder);
    const LabRequest request = read_lab_request((std::ostringstream() << std::cin.rdbuf()).str());
    lines.write(wanted == wants_record ? record_for(request)
                : request.is_sweep()   ? view_of_sweep(request, lines)
                                       : view_of_run(request, lines));
    return 0;
  } catch (const std::bad_alloc&) {
    lines.write({{"error", "the request needs more than the lab's limit of " + platforms::format_bytes(bytes)}});
    return request_failed;
  } catch (const std::exception& error) {
    lines.write({{"error", error.what()}});
    return dynamic_cast<const platforms::InputError*>(&error) ? request_refused : request_failed;
  }
}

}  // namespace experiments

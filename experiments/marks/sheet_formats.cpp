#include "experiments/marks/sheet_formats.hpp"

#include <fmt/ranges.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "experiments/system/terminal.hpp"
#include "platforms/base/text.hpp"

namespace experiments {
namespace {

std::string points_of(double points, double most) {
  return fmt::format("{} of {} {}", points_text(points), points_text(most), most == 1 ? "point" : "points");
}

/// The first errors are those that matter.
std::string first_lines(std::string_view text, std::string_view indent) {
  constexpr std::size_t most_lines = 20;
  const std::vector<std::string_view> lines = platforms::split(text, '\n');
  std::vector<std::string> kept;
  for (const std::string_view line : std::span(lines).first(std::min(lines.size(), most_lines)))
    kept.push_back(fmt::format("{:.400}", printable(line)));
  if (lines.size() > most_lines)
    kept.push_back(fmt::format("and {} more", count_of(static_cast<double>(lines.size() - most_lines), "line")));
  return fmt::format("{}", fmt::join(kept, "\n" + std::string(indent)));
}

std::string verdict_on(const MarkedRun& run) {
  if (!run.result.is_ok()) return first_lines(run.result.reason, "    ");
  return run.speed.reason.empty() ? "right, in " + run.result.time_text(5) : "right, but " + run.speed.reason;
}

/// A long verdict that is in `said` is not repeated.
std::string feedback_on(const Test& test, const Mark& mark, std::set<std::string>& said) {
  std::string text = mark.runs.empty() ? "  not run\n" : "";
  for (const MarkedRun& run : mark.runs) {
    std::string verdict = verdict_on(run);
    if (const std::size_t end = verdict.find('\n'); end != std::string::npos && !said.insert(verdict).second)
      verdict.replace(end, std::string::npos, " see above");
    text += fmt::format("  {}{}\n", run.label == test.name ? "" : run.label + ": ", verdict);
  }
  return text;
}

/// Where the time goes in the longest right run, in a test of speed if there is one.
std::string where_time_goes(const MarkSheet& sheet, const StudentMarks& student) {
  std::string text;
  std::pair<bool, double> longest{false, 0};
  for (std::size_t column = 0; column < sheet.tests().size(); ++column)
    for (const MarkedRun& run : student.marks[column].runs) {
      const Test& test = sheet.tests()[column];
      const std::pair weight{test.rules.judges_speed(), run.result.time.value_or(0)};
      if (!run.result.is_ok() || run.sentences.empty() || weight <= longest) continue;
      longest = weight;
      text = fmt::format("Where the time goes, in {}{}:\n", printable(test.name),
                         run.label == test.name ? "" : " at " + run.label);
      for (const std::string& sentence : run.sentences) text += "  " + first_lines(sentence, "  ") + '\n';
    }
  return text;
}

std::string start_of_output(const std::filesystem::path& file) {
  constexpr std::streamsize most_bytes = 300;
  std::string text(most_bytes, '\0');
  text.resize(std::ifstream(file).read(text.data(), most_bytes).gcount());
  return text.size() == most_bytes ? text + "…" : text;
}

Json run_for_page(const MarkedRun& run, const std::filesystem::path& results) {
  const Result& result = run.result;
  return {{"label", run.label},
          {"verdict", verdict_on(run)},
          {"flops", number_or_null(result.flops)},
          {"messages", number_or_null(result.messages)},
          {"words", number_or_null(result.words)},
          {"output", result.output},
          {"printed", result.output.empty() ? "" : start_of_output(results / result.output)}};
}

}  // namespace

std::string sheet_text(const MarkSheet& sheet) {
  constexpr std::size_t widest_names = 70;
  std::size_t width = 0;
  for (const Test& test : sheet.tests()) width += test.name.size() + 2;
  std::vector<std::string> header{"", "student", "points"}, most{"", "of", points_text(sheet.most_points())};
  std::string legend;
  for (const Test& test : sheet.tests()) {
    header.push_back(width > widest_names ? fmt::format("T{}", header.size() - 2) : printable(test.name));
    if (width > widest_names) legend += fmt::format("{}: {}\n", header.back(), printable(test.name));
    most.push_back(points_text(test.most_points()));
  }
  header.emplace_back("time");
  Table table("rl" + std::string(header.size() - 2, 'r'));
  table.add(header);
  table.add(most);
  std::vector<const StudentMarks*> ranked;
  for (const StudentMarks& student : sheet.students()) ranked.push_back(&student);
  std::ranges::stable_sort(ranked, std::greater(), &StudentMarks::points);
  for (const StudentMarks* student : ranked) {
    std::vector<std::string> cells{student->place, student->name, points_text(student->points)};
    for (const Mark& mark : student->marks) cells.push_back(mark.is_passed ? points_text(mark.points) : "failed");
    cells.push_back(student->time_text());
    table.add(std::move(cells));
  }
  std::string text = table.text() + '\n' + legend;
  for (const std::string& sentence : sheet.sentences()) text += sentence + '\n';
  return text;
}

std::string feedback_text(const MarkSheet& sheet, const StudentMarks& student) {
  std::string text = fmt::format("{}: {}\n\n", student.name, points_of(student.points, sheet.most_points()));
  std::set<std::string> said;
  for (std::size_t column = 0; column < sheet.tests().size(); ++column) {
    const Test& test = sheet.tests()[column];
    const Mark& mark = student.marks[column];
    text += fmt::format("{}: {}{}\n{}", printable(test.name), mark.is_passed ? "" : "FAILED, ",
                        points_of(mark.points, test.most_points()), feedback_on(test, mark, said));
  }
  if (!student.note.empty())
    text += fmt::format("\nThis program is {}, which is not how the class is timed.\n", student.note);
  const std::string time = where_time_goes(sheet, student);
  return time.empty() ? text : text + '\n' + time;
}

Json sheet_record(const MarkSheet& sheet, const StudentMarks& student) {
  Json record{{"student", student.name}, {"points", count_as_json(student.points)}};
  for (std::size_t column = 0; column < sheet.tests().size(); ++column)
    record[sheet.tests()[column].name] = count_as_json(student.marks[column].points);
  if (!student.note.empty()) record["note"] = student.note;
  return record;
}

Json sheet_for_page(const MarkSheet& sheet, const std::filesystem::path& results) {
  Json tests = Json::array(), students = Json::array();
  for (const Test& test : sheet.tests()) tests.push_back({{"name", test.name}, {"most", test.most_points()}});
  for (const StudentMarks& student : sheet.students()) {
    Json marks = Json::array();
    for (const Mark& mark : student.marks) {
      Json runs = Json::array();
      for (const MarkedRun& run : mark.runs) runs.push_back(run_for_page(run, results));
      marks.push_back({{"points", mark.points}, {"is_passed", mark.is_passed}, {"runs", std::move(runs)}});
    }
    students.push_back({{"name", student.name},
                        {"place", student.place},
                        {"points", student.points},
                        {"time", student.time_text()},
                        {"note", student.note},
                        {"where_time_goes", where_time_goes(sheet, student)},
                        {"marks", std::move(marks)}});
  }
  return {{"tests", tests}, {"students", students}, {"sentences", sheet.sentences()}};
}

Json gradescope_results(const MarkSheet& sheet, const StudentMarks& student) {
  Json tests = Json::array();
  for (std::size_t column = 0; column < sheet.tests().size(); ++column) {
    const Test& test = sheet.tests()[column];
    const Mark& mark = student.marks[column];
    std::set<std::string> said;
    tests.push_back({{"name", test.name},
                     {"score", mark.points},
                     {"max_score", test.most_points()},
                     {"status", mark.is_passed && mark.points >= test.most_points() - 0.005 ? "passed" : "failed"},
                     {"output", feedback_on(test, mark, said)}});
  }
  // Gradescope would take the output as HTML.
  return {{"score", student.points},    {"output", where_time_goes(sheet, student)},
          {"output_format", "text"},    {"test_output_format", "text"},
          {"test_name_format", "text"}, {"tests", tests}};
}

}  // namespace experiments

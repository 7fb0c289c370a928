#include "experiments/marks/mark_sheet.hpp"

#include <fmt/ranges.h>

#include <set>

#include "experiments/system/terminal.hpp"

namespace experiments {
namespace {

double in_hundredths(double points) { return std::round(100 * points) / 100; }

void give_points(Mark& mark, const TestRules& rules) {
  double speed = 1;
  for (const MarkedRun& run : mark.runs) speed = std::min(speed, run.speed.share);
  const bool is_right =
      !mark.runs.empty() && std::ranges::all_of(mark.runs, [](const MarkedRun& run) { return run.result.is_ok(); });
  mark.is_passed = is_right && (speed == 1 || rules.speed_points() > 0);
  mark.points = mark.is_passed ? in_hundredths(rules.points() + speed * rules.speed_points()) : 0;
}

void add_up_times(StudentMarks& student, const std::vector<std::size_t>& columns) {
  double time = 0;
  student.is_comparable = std::ranges::all_of(student.marks, &Mark::is_passed);
  for (const std::size_t column : columns) {
    if (student.marks[column].runs.empty()) return;
    for (const MarkedRun& run : student.marks[column].runs) {
      if (!run.result.is_ok()) return;
      time += *run.result.time;
      student.is_lower_bound |= !run.result.uncounted.empty();
      student.is_comparable &= run.is_comparable;
    }
  }
  student.time = time;
}

std::string timing_of(const Result& result) {
  const std::string compute = value_text(result.settings.at("compute"));
  return fmt::format("timed over {}{}", result.measured.empty() ? "the whole run" : result.measured,
                     compute == "counted" ? "" : ", with computation " + compute);
}

std::string some_of(std::vector<std::string> names) {
  constexpr std::size_t most = 6;
  if (const std::size_t count = names.size(); count > most + 1) {
    names.resize(most);
    names.push_back(count_of(static_cast<double>(count - most), "other"));
  }
  return listed_in_words(names);
}

bool may_be_fastest(const StudentMarks& student) { return student.is_comparable && student.note.empty(); }

}  // namespace

std::string points_text(double points) { return fmt::format("{}", in_hundredths(points)); }

std::string StudentMarks::time_text() const {
  return time ? (is_lower_bound ? "at least " : "") + platforms::format_seconds(*time, 5) : "-";
}

MarkSheet::MarkSheet(const std::vector<std::string>& names) {
  for (const std::string& name : names) students_.push_back({name});
}

void MarkSheet::add(std::size_t student, const Test& test, MarkedRun run) {
  const std::size_t column = std::ranges::find(tests_, test.name, &Test::name) - tests_.begin();
  if (column == tests_.size()) {
    tests_.push_back(test);
    for (StudentMarks& one : students_) one.marks.emplace_back();
  }
  students_[student].marks[column].runs.push_back(std::move(run));
}

bool MarkSheet::has_tests_of_speed() const {
  return std::ranges::any_of(tests_, &TestRules::judges_speed, &Test::rules);
}

void MarkSheet::add_up() {
  std::vector<std::size_t> timed;
  for (std::size_t column = 0; column < tests_.size(); ++column)
    if (tests_[column].rules.judges_speed() == has_tests_of_speed()) timed.push_back(column);
  for (StudentMarks& student : students_) {
    for (std::size_t column = 0; column < tests_.size(); ++column) {
      give_points(student.marks[column], tests_[column].rules);
      student.points = in_hundredths(student.points + student.marks[column].points);
    }
    add_up_times(student, timed);
  }
  for (StudentMarks& student : students_) {
    const auto ahead =
        std::ranges::count_if(students_, [&](const auto& other) { return other.points > student.points; });
    const bool is_tied = std::ranges::count(students_, student.points, &StudentMarks::points) > 1;
    student.place = fmt::format("{}{}", is_tied ? "=" : "", ahead + 1);
  }
  note_other_timing();
}

// In each test, the usual timing is the region that the test asks for, or else the commonest.
void MarkSheet::note_other_timing() {
  for (std::size_t column = 0; column < tests_.size(); ++column) {
    std::map<std::string, std::set<StudentMarks*>> timed;
    std::set<std::string> not_as_asked;
    for (StudentMarks& student : students_)
      for (const MarkedRun& run : student.marks[column].runs) {
        if (!run.result.is_ok()) continue;
        timed[timing_of(run.result)].insert(&student);
        const auto asked = run.result.settings.find("region");
        if (asked != run.result.settings.end() && value_text(asked->second) != "all" && run.result.measured.empty())
          not_as_asked.insert(timing_of(run.result));
      }
    const auto usual = std::ranges::max_element(
        timed, {}, [&](const auto& entry) { return not_as_asked.contains(entry.first) ? 0 : entry.second.size(); });
    for (const auto& [timing, students] : timed)
      if (not_as_asked.contains(timing) || students != usual->second)
        for (StudentMarks* student : students) student->note = timing;
  }
}

double MarkSheet::most_points() const {
  double most = 0;
  for (const Test& test : tests_) most += test.most_points();
  return most;
}

bool MarkSheet::have_all_passed() const {
  return std::ranges::all_of(students_,
                             [](const auto& student) { return std::ranges::all_of(student.marks, &Mark::is_passed); });
}

std::vector<std::string> MarkSheet::sentences() const {
  std::vector<std::string> sentences, best, fastest;
  std::map<std::string, std::vector<std::string>> noted;
  double least_time = INFINITY;
  for (const StudentMarks& student : students_)
    if (may_be_fastest(student)) least_time = std::min(least_time, *student.time);
  const double top = std::ranges::max_element(students_, {}, &StudentMarks::points)->points;
  for (const StudentMarks& student : students_) {
    if (student.points == top) best.push_back(student.name);
    if (may_be_fastest(student) && *student.time <= least_time * (1 + 1e-9)) fastest.push_back(student.name);
    if (!student.note.empty()) noted[student.note].push_back(student.name);
  }
  if (students_.size() > 1 && top > 0)
    sentences.push_back(fmt::format("{} {} the most points, {} of {}.", some_of(best),
                                    best.size() > 1 ? "tie for" : "has", points_text(top), points_text(most_points())));
  if (students_.size() > 1 && !fastest.empty())
    sentences.push_back(fmt::format("Of the right programs whose times can be compared, {} {} the fastest.",
                                    some_of(fastest), fastest.size() > 1 ? "tie as" : "is"));
  sentences.push_back(
      fmt::format("A time is the sum over {}.", has_tests_of_speed() ? "the runs in tests of speed" : "all runs"));
  for (const auto& [note, names] : noted)
    sentences.push_back(
        fmt::format("Not timed as the class is: {} {} {}.", some_of(names), names.size() > 1 ? "are" : "is", note));
  return sentences;
}

}  // namespace experiments

#pragma once

#include "experiments/marks/speed.hpp"

namespace experiments {

struct MarkedRun {
  /// What tells it from the other runs of its test, such as `p 16`.
  std::string label;
  Result result;
  /// Where its time goes.
  std::vector<std::string> sentences;
  /// Set only if the run is right.
  SpeedRules::Verdict speed;
  bool is_comparable = false;
};

struct Test {
  std::string name;
  TestRules rules;

  double most_points() const { return rules.points() + rules.speed_points(); }
};

/// One student's mark in one test.
struct Mark {
  std::vector<MarkedRun> runs;
  /// Whether every run is right, and within the bounds unless those are for the points for speed.
  bool is_passed = false;
  double points = 0;
};

struct StudentMarks {
  std::string name;
  /// One for each test.
  std::vector<Mark> marks;
  double points = 0;
  /// Such as `1`, or `=2` for a tie.
  std::string place;
  /// The total time of the runs in tests of speed, or else of all runs, if they are right.
  std::optional<double> time;
  bool is_lower_bound = false, is_comparable = false;
  /// How this student is not timed as the others are.
  std::string note;

  std::string time_text() const;
};

/// The marks of a class.
class MarkSheet {
 public:
  explicit MarkSheet(const std::vector<std::string>& names);

  void add(std::size_t student, const Test& test, MarkedRun run);
  /// After the last run: gives the points, the places and the notes.
  void add_up();

  const std::vector<Test>& tests() const { return tests_; }
  /// In the order of their names.
  const std::vector<StudentMarks>& students() const { return students_; }
  double most_points() const;
  bool have_all_passed() const;
  /// Who has the most points, who is fastest, and who is timed otherwise.
  std::vector<std::string> sentences() const;

 private:
  bool has_tests_of_speed() const;
  void note_other_timing();

  std::vector<Test> tests_;
  std::vector<StudentMarks> students_;
};

/// With at most two decimals.
std::string points_text(double points);

}  // namespace experiments

#pragma once

#include "experiments/marks/mark_sheet.hpp"
#include "experiments/marks/students.hpp"
#include "experiments/sweeps/reference_runs.hpp"
#include "experiments/sweeps/results_folder.hpp"

namespace experiments {

/// Whether it has tests or a reference, or several programs and an answer.
bool gives_marks(const Experiment& experiment, const Students& students);

/// The points of an experiment that have an answer, each as a run of a student in a test.
class MarkedPoints {
 public:
  /// Make it before the students' runs, since rules that cannot be applied are an InputError.
  MarkedPoints(const Experiment& experiment, const Students& students, const ReferenceRuns& references);

  /// Call it after those runs.
  MarkSheet sheet(const Journal& journal, const std::filesystem::path& results) const;

 private:
  struct Entry {
    Row row;
    std::size_t student;
    std::string label;
    std::shared_ptr<const SpeedRules> speed;
  };

  const Experiment& experiment_;
  const Students& students_;
  std::vector<Entry> entries_;
};

// marks.csv and the students' feedback. Lecturers edit these, so a file is replaced only if it is as a sweep left it.

/// An InputError if other files are in the way.
void check_may_write_marks(const ResultsPaths& paths, const std::vector<std::string>& students);

/// Deletes the marks and feedback of an earlier sweep.
void remove_marks(const ResultsPaths& paths);

void write_marks(const ResultsPaths& paths, const MarkSheet& sheet);
/// An InputError if a flag has put other programs in place of the class whose marks the folder holds.
void check_keeps_class(const ResultsPaths& paths, const std::vector<std::string>& students,
                       const std::vector<std::string>& command);

}  // namespace experiments

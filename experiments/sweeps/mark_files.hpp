#pragma once

#include "experiments/marks/mark_sheet.hpp"
#include "experiments/sweeps/results_folder.hpp"

// marks.csv and the students' feedback. Lecturers edit these, so only what is as a sweep left it is ever replaced.
namespace experiments {

/// An InputError if other files are in the way.
void check_may_write_marks(const ResultsPaths& paths, const std::vector<std::string>& students);

/// Deletes the marks and feedback of an earlier sweep.
void remove_marks(const ResultsPaths& paths);

void write_marks(const ResultsPaths& paths, const MarkSheet& sheet);

}  // namespace experiments

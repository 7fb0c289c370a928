#pragma once

#include "experiments/marks/mark_sheet.hpp"
#include "experiments/system/json.hpp"

// The marks for each of their readers.
namespace experiments {

/// For the terminal, in order of place.
std::string sheet_text(const MarkSheet& sheet);

/// It speaks of no other student.
std::string feedback_text(const MarkSheet& sheet, const StudentMarks& student);

/// A row of marks.csv.
Json sheet_record(const MarkSheet& sheet, const StudentMarks& student);

/// For the report. The runs' output is in `results`.
Json sheet_for_page(const MarkSheet& sheet, const std::filesystem::path& results);

Json gradescope_results(const MarkSheet& sheet, const StudentMarks& student);

}  // namespace experiments

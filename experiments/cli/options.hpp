#pragma once

#include "experiments/cli/command.hpp"
#include "experiments/formats/headed_table.hpp"
#include "experiments/report/handout_table.hpp"

// Options that several commands have.
namespace experiments {

std::optional<int> job_count(const Arguments& arguments, std::string_view option);
std::optional<double> timeout_seconds(const Arguments& arguments);

inline constexpr Option table_option{"--table", "FORMAT", "print the table as latex or markdown"};
inline constexpr Option columns_option{"--columns", "NAMES",
                                       "the columns of --table, as in results.csv, such as n,p,time,exact"};
std::optional<HandoutTable> handout_table(const Arguments& arguments);

inline constexpr Option headings_option{"--headings", "NAME=HEADING,...",
                                        "which of a table's columns is which, where their headings do not say"};
/// `names` are those of the columns that the command reads, and must outlive the result.
formats::Headings given_headings(const Arguments& arguments, std::initializer_list<std::string_view> names);

inline constexpr Option reference_option{"--reference", "FILE", "the solution that programs are marked against"};
inline constexpr Option gradescope_option{"--gradescope", "FILE.json",
                                          "write one student's marks as Gradescope's results.json"};

/// An InputError when an output of the command cannot be written, or is one of its inputs or other outputs.
void check_outputs(const Command& command, const Arguments& arguments);

}  // namespace experiments

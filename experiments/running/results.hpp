#pragma once

#include "experiments/running/workload.hpp"

// Compares what an engine measured with the formulas, and with a serial baseline for the speedup.
namespace experiments {

/// `p` is the processors used, `q` the grid side (√p for SUMMA and users' programs), and for rectangular matrices `n`
/// is the geometric mean of the sides. A setting that the point does not have is absent.
Symbols symbols_of(const Point& point);

/// The algorithm's, `exact` first, and then the user's. `exact` also says when the machine keeps it from holding.
std::vector<algorithms::Formula> formulas_of(const Point& point);

/// A result that is ok, with the point's formulas and notices and all that follows from the outcome.
Result result_of(const Point& point, const simulator::Outcome& outcome);

/// Works out the formulas again, as when a stored result meets new ones.
void set_formulas(Result& result, const Point& point);

/// Takes the setting `serial`. A text that is no time is an InputError.
void take_serial_formula(platforms::SettingReader& settings);

/// An InputError if it needs a symbol that the point lacks.
void check_serial_formula(const Point& point);

/// Why no baseline could give this result a speedup. Empty if one could.
std::string why_no_speedup(const Result& result);

/// The baseline is the formula `serial`, else the cost model's serial time, else the program at p = 1.
/// `alone` is that run of the program, where it is known.
void set_speedup(Result& result, const Point& point, const Result* alone = nullptr);

/// The baseline of a reference solution's run takes the place of the program at p = 1. A program that does less than a
/// tenth of its flops has not done the same job, and gets none.
void set_speedup_over_reference(Result& result, const Point& point, const Result& reference);

/// Whether only a run of the same program at p = 1 can give it a speedup.
bool needs_run_alone(const Result& result, const Point& point);

}  // namespace experiments

#pragma once

#include "experiments/running/workload.hpp"

// A speedup is the time of a serial baseline over the time of the run.
namespace experiments {

/// Takes the setting `serial`. A text that is no time is an InputError.
void take_serial_formula(platforms::SettingReader& settings);

/// An InputError if it needs a symbol that the point lacks.
void check_serial_formula(const Point& point);

/// Why no baseline could give this result a speedup. Empty if one could.
std::string why_no_speedup(const Result& result);

/// The baseline is the formula `serial`, else the product on one processor, else the program at p = 1.
/// `alone` is that run of the program, where it is known.
void set_speedup(Result& result, const Point& point, const Result* alone = nullptr);

/// The baseline of a reference solution's run takes the place of the program at p = 1. A program that does less than a
/// tenth of its flops has not done the same job, and gets none.
void set_speedup_over_reference(Result& result, const Point& point, const Result& reference);

/// Whether only a run of the same program at p = 1 can give it a speedup.
bool needs_run_alone(const Result& result, const Point& point);

}  // namespace experiments

#pragma once

#include "experiments/analysis/calibration.hpp"

// Calibration by measuring the computer that meshmul runs on.
namespace experiments {

/// Measures two ranks of a real MPI. An empty launcher is mpirun.
Calibration measure_calibration(const std::string& launcher);

/// The textbook's t_s, t_w and t_flop with the least squared relative error, on the messages and on `square_products`.
platforms::Costs fit_constant_costs(const platforms::Tables& tables, double word_bytes);

/// The products that t_flop is fitted to: square, and neither tiny nor slow to measure.
std::vector<platforms::MeasuredProduct> square_products(const platforms::Tables& tables);

}  // namespace experiments

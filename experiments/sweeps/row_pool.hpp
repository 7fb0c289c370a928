#pragma once

#include "experiments/sweeps/rows.hpp"

namespace experiments {

/// Runs each row in a process of its own, and adds what became of it to the journal.
/// `results` is the folder that keeps the output of programs.
void run_rows(const std::vector<Row>& rows, const std::function<Given(const Row&)>& given_of, const PoolLimits& limits,
              const std::filesystem::path& results, Journal& journal);

}  // namespace experiments

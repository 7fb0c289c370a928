#pragma once

#include <functional>

#include "experiments/running/result.hpp"
#include "simulator/api/job.hpp"

// Running a program again under other orders of its messages, to see whether its races matter.
namespace experiments {

struct Order {
  /// 0 for the usual one.
  int seed = 0;
  /// To show which of the numbers that the program prints are timings.
  bool has_other_clocks = false;
};

struct Trial {
  /// Whether any call had a race, or polled.
  bool depends_on_order = false;
  /// Empty if the run went well.
  std::string failure;
  /// What each rank printed, unless an answer has judged that.
  std::vector<std::string> outputs;
};

class OtherOrders {
 public:
  /// Calls `run` with the usual order, and then with the seeds 1 to `count`, until a trial differs from the
  /// first. Each is in a process of its own that prints nothing, and gets the standard input, which this process keeps
  /// too.
  OtherOrders(int count, const std::function<Trial(Order)>& run);

  /// For the run in the usual order: a mistake if a trial differed, and otherwise a notice.
  void add_to(Result& result, simulator::Checks checks) const;

 private:
  void compare_trials(int count, const std::function<Trial(Order)>& run);

  std::optional<Mistake> mistake_;
  std::string notice_;
};

}  // namespace experiments

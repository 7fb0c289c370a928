#pragma once

#include <string>
#include <vector>

#include "experiments/report/drawn_run.hpp"
#include "experiments/settings/experiment.hpp"

namespace experiments {

/// What a visitor asks for. It holds nothing but what offers.hpp allows.
struct LabRequest {
  /// The name of a shipped study, or empty.
  std::string study;
  /// The part of a run's page to draw. Without one, all are drawn.
  std::optional<PagePart> part;
  /// In the table's order, as they would be typed after their flags.
  std::vector<std::pair<const Setting*, std::string>> texts;
  ValueLists lists;

  bool is_sweep() const;
  /// The words after `meshmul run` or `meshmul sweep`, without the settings that are `left_out`.
  std::vector<std::string> words(const std::vector<std::string>& left_out = {}) const;
};

/// From a JSON object of settings, and perhaps `study` and `part`. Anything else is an InputError.
LabRequest read_lab_request(const std::string& json);

}  // namespace experiments

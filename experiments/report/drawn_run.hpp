#pragma once

#include <array>
#include <filesystem>
#include <functional>

#include "experiments/running/workload.hpp"
#include "experiments/system/json.hpp"

namespace experiments {

/// The parts of a run's page, by their keys in its data.
constexpr std::array<std::string_view, 5> page_part_names{"explanation", "timeline", "traffic", "machine", "steps"};
enum class PagePart { explanation, timeline, traffic, machine, steps };

struct DrawingRequest {
  bool wants_page = false;
  /// A page is made to be passed on, and a program's source may be a solution.
  bool shows_source = false;
  /// One part takes a fraction of the time of all.
  std::optional<PagePart> only;
  /// Where to write the events in Chrome's trace format, which Perfetto opens.
  std::optional<std::filesystem::path> trace;
  /// Called as soon as the result is known, which may be long before the drawings are.
  std::function<void(const Result&)> on_result = [](const Result&) {};

  bool wants(PagePart part) const { return wants_page && only.value_or(part) == part; }
};

/// Runs the point, and gives the data of its page if one is wanted, also for a run that fails. A workload that runs
/// only once is traced as it runs, and so is a small run for one part. Any other is traced in a dry run afterwards,
/// when the size of the trace is known.
Json run_and_draw(const Point& point, const DrawingRequest& request);

}  // namespace experiments

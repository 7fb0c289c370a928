#include "algorithms/grid/depiction.hpp"

#include <fmt/core.h>

namespace algorithms {
namespace {

// For the phases that all algorithms share.
std::string usual_rule(const Plan& plan, const simulator::Phase& phase) {
  const std::string_view how = plan.variant.distributes_by_tree ? "by a binomial tree" : "one message for each block";
  if (phase.name == "scatter") return fmt::format("Processor 0 sends out A and B, {}.", how);
  if (phase.name == "gather") return fmt::format("Processor 0 collects C, {}.", how);
  if (phase.name == "multiply") return "Each processor adds the product of its A and its B to its C.";
  if (phase.name == "reduce") return "The layers' partial sums of each block of C are added up on layer 0.";
  if (phase.name == "reduce-scatter")
    return "The layers' partial sums of each block of C are added up, and each layer keeps one piece of the block.";
  if (phase.name != "shift") return "";
  if (phase.subject == "A") return "Every block of A moves one place left, around the ends.";
  if (phase.subject == "B") return "Every block of B moves one place up, around the ends.";
  return "Every block of A moves one place left, and every block of B one place up, around the ends.";
}

}  // namespace

Caption caption_of(const Plan& plan, const simulator::Phase& phase) {
  Caption caption{plan.algorithm->rule ? plan.algorithm->rule(plan, phase) : ""};
  if (caption.rule.empty()) caption.rule = usual_rule(plan, phase);
  if (phase.name == "broadcast") caption.rule += fmt::format(" It travels {}.", plan.variant.broadcast->summary);
  caption.adds = phase.name == "multiply" || phase.name.starts_with("reduce");
  if (!plan.variant.overlap) return caption;
  // A loop that shifts overlaps its shifts. One that only fetches its operands overlaps the next step's.
  if (phase.name == "shift") caption.beside_step = phase.step;
  if (phase.name == "broadcast" && phase.step > 0 && !plan.algorithm->has(last_shift_setting.name))
    caption.beside_step = phase.step - 1;
  return caption;
}

}  // namespace algorithms

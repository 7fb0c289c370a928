#include "experiments/mpi/calibration.hpp"

#include <cmath>

#include "experiments/mpi/real_run.hpp"
#include "experiments/mpi/subprocess.hpp"

namespace experiments {
namespace {

std::vector<Timing> timings_from(const std::vector<double>& sizes, const nlohmann::json& times) {
  std::vector<Timing> timings;
  for (std::size_t at = 0; at < sizes.size(); ++at) timings.push_back({sizes[at], times.at(at)});
  return timings;
}

// The normal equations of t_s·u + t_w·v = 1, with u = 1/time and v = words/time. Neither cost may be negative.
void fit_messages(std::vector<Timing>& messages, platforms::Costs& costs) {
  double uu = 0, uv = 0, vv = 0, u = 0, v = 0;
  for (const Timing& message : messages) {
    const double rate = 1 / message.time, word_rate = message.size * rate;
    uu += rate * rate;
    uv += rate * word_rate;
    vv += word_rate * word_rate;
    u += rate;
    v += word_rate;
  }
  costs.t_s = std::clamp((u * vv - v * uv) / (uu * vv - uv * uv), 0.0, u / uu);
  costs.t_w = std::max(0.0, (v - costs.t_s * uv) / vv);
  for (Timing& message : messages) message.fitted = costs.t_s + costs.t_w * message.size;
}

void fit_products(std::vector<Timing>& products, platforms::Costs& costs) {
  const auto flops = [](const Timing& product) { return 2 * std::pow(product.size, 3); };
  double rates = 0, squares = 0;
  for (const Timing& product : products) {
    rates += flops(product) / product.time;
    squares += std::pow(flops(product) / product.time, 2);
  }
  costs.t_flop = rates / squares;
  for (Timing& product : products) product.fitted = costs.t_flop * flops(product);
}

}  // namespace

Calibration calibrate(const std::string& launcher) {
  check_has_real_mpi();
  const std::vector<double> message_words{1, 4, 16, 64, 256, 1024, 4096, 16384, 65536, 262144, 1048576};
  const std::vector<double> block_sides{64, 128, 256, 512};
  const ScratchFolder scratch;
  const nlohmann::json answer =
      ask_worker(launcher, 2, {scratch.path()}, {{"message_words", message_words}, {"block_sides", block_sides}});
  Calibration calibration{.messages = timings_from(message_words, answer.at("message_times")),
                          .products = timings_from(block_sides, answer.at("product_times")),
                          .oversubscribed = answer.at("oversubscribed")};
  fit_messages(calibration.messages, calibration.costs);
  fit_products(calibration.products, calibration.costs);
  return calibration;
}

}  // namespace experiments

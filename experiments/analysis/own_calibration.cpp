#include "experiments/analysis/own_calibration.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "experiments/formulas/least_squares.hpp"
#include "experiments/system/subprocess.hpp"
#include "experiments/workloads/real_run.hpp"

namespace experiments {
namespace {

using platforms::MeasuredProduct;
using platforms::MessageTable;

// Squares, and between them the halves that two ranks hold, so that the table finds the edges of the caches.
std::vector<MeasuredProduct> products_to_measure() {
  constexpr int smallest = 16, largest = 2048, widest_panel = 256, largest_square = 1024;
  std::vector<MeasuredProduct> products;
  for (int side = smallest; side <= largest; side *= 2)
    for (const int cols : {side / 2, side})
      for (int inner = 1; inner <= side; inner *= 2)
        if (inner <= widest_panel || (inner == side && side <= largest_square))
          products.push_back({1.0 * side, 1.0 * inner, 1.0 * cols, 0});
  return products;
}

}  // namespace

Calibration measure_calibration(const std::string& launcher) {
  check_has_real_mpi();
  constexpr int most_words = 1 << 20;
  std::vector<MeasuredProduct> products = products_to_measure();
  Json orders;
  for (int words = 1; words <= most_words; words *= 2) orders["message_words"].push_back(words);
  for (const MeasuredProduct& product : products)
    orders["products"].push_back({product.rows, product.inner, product.cols});
  const ScratchFolder scratch;
  const Json answer = ask_worker(launcher, 2, {scratch.path()}, orders);

  MessageTable::Rows messages;
  for (std::size_t at = 0; at < orders["message_words"].size(); ++at)
    messages[sizeof(double) * orders["message_words"][at].get<double>()] = answer.at("message_times").at(at);
  for (std::size_t at = 0; at < products.size(); ++at) products[at].time = answer.at("product_times").at(at);
  Calibration calibration{.tables = {.messages = MessageTable(std::move(messages)),
                                     .products = platforms::ProductTable(std::move(products))},
                          .sources = {"Two ranks of a real MPI, as meshmul calibrate measured them."},
                          .oversubscribed = answer.at("oversubscribed")};
  if (calibration.oversubscribed)
    calibration.notices.emplace_back("oversubscribed: the two ranks took turns on one core, so the costs are too high");
  else if (const double share = answer.at("share_of_core"); share < 0.9)
    calibration.notices.push_back(
        fmt::format("the computer is busy: a rank had its core for {:.0f}% of the time, so the costs are too high; "
                    "measure again when it is idle",
                    100 * share));
  return calibration;
}

std::vector<MeasuredProduct> square_products(const platforms::Tables& tables) {
  std::vector<MeasuredProduct> squares;
  std::ranges::copy_if(tables.products.rows(), std::back_inserter(squares), [](const MeasuredProduct& row) {
    return row.rows == row.inner && row.inner == row.cols && row.rows >= 64 && row.rows <= 512;
  });
  return squares;
}

platforms::Costs fit_constant_costs(const platforms::Tables& tables, double word_bytes) {
  // On relative error: t_s/time + t_w·words/time should be 1.
  Vector startups, words, flops;
  for (const auto& [bytes, time] : tables.messages.rows()) {
    startups.push_back(1 / time);
    words.push_back(bytes / word_bytes / time);
  }
  for (const MeasuredProduct& square : square_products(tables))
    flops.push_back(2 * std::pow(square.rows, 3) / square.time);
  const std::vector<double> message = non_negative_least_squares({startups, words}, Vector(words.size(), 1));
  return {
      .t_s = message[0], .t_w = message[1], .t_flop = non_negative_least_squares({flops}, Vector(flops.size(), 1))[0]};
}

}  // namespace experiments

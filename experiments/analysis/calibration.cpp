#include "experiments/analysis/calibration.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <span>
#include <utility>

#include "experiments/formulas/least_squares.hpp"
#include "experiments/system/median.hpp"
#include "experiments/system/subprocess.hpp"
#include "experiments/workloads/real_run.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/quantity.hpp"
#include "platforms/base/text.hpp"

namespace experiments {
namespace {

using platforms::MeasuredProduct;
using platforms::MessageTable;

/// The median of the times of each size, and a notice where they disagree.
template <class Size>
std::map<Size, double> medians_of(const std::map<Size, std::vector<double>>& samples, const std::filesystem::path& file,
                                  Calibration& calibration) {
  constexpr double agreeing = 0.05;
  std::map<Size, double> medians;
  double worst = 0;
  for (const auto& [size, times] : samples) {
    const double median = medians[size] = platforms::checked_cost(median_of(times), file.string() + ": a time");
    for (const double time : times) worst = std::max(worst, std::abs(time / median - 1));
  }
  if (worst > agreeing)
    calibration.notices.push_back(fmt::format(
        "{}: times of one size differ by up to {:.0f}% from their median, which is used", file.string(), 100 * worst));
  return medians;
}

MessageTable::Rows read_message_rows(const std::filesystem::path& file, formats::Placement placement,
                                     Calibration& calibration) {
  const char* const where = placement == formats::Placement::within_node ? "within a node" : "between nodes";
  auto [runs, notices] = formats::read_benchmarks(file);
  const formats::BenchmarkRun first = runs.front();
  std::erase_if(runs, [&](const formats::BenchmarkRun& run) {
    return run.benchmark != formats::Benchmark::ping_pong || run.placement.value_or(placement) != placement;
  });
  if (runs.empty() && first.placement) throw platforms::InputError("{} has no ping-pong {}", file.string(), where);
  if (runs.empty())
    throw platforms::InputError(
        "{}, line {}: {} is no ping-pong, so it does not give the time of one message; run osu_latency or IMB's "
        "PingPong",
        file.string(), first.line, platforms::in_quotes(first.title));
  calibration.notices.insert(calibration.notices.end(), notices.begin(), notices.end());
  calibration.sources.push_back(
      fmt::format("Messages {}: {}, from {}.", where, runs.front().title, file.filename().string()));
  std::map<double, std::vector<double>> samples;
  for (const formats::BenchmarkRun& run : runs) {
    for (const formats::BenchmarkRun& earlier : std::span(std::as_const(runs).data(), &run))
      if (const auto factor = disagreement(earlier, run))
        throw platforms::InputError(
            "{}: the ping-pongs at lines {} and {} differ by a factor of {:.1f}, so they are not of one placement; "
            "give each in a file of its own, as --from or --from-node",
            file.string(), earlier.line, run.line, *factor);
    for (const formats::MessageTiming& row : run.rows) samples[row.bytes].push_back(row.time);
  }
  return medians_of(samples, file, calibration);
}

// The table knows a product by the area of its result and its inner side.
platforms::ProductTable read_product_table(const std::filesystem::path& file, Calibration& calibration) {
  using Key = std::pair<double, double>;
  std::map<Key, std::vector<double>> samples;
  std::map<Key, double> rows_of;
  for (const formats::ProductTiming& row : formats::read_products(file)) {
    const Key key(row.rows * row.cols, row.inner);
    samples[key].push_back(row.time);
    rows_of.emplace(key, row.rows);
  }
  std::vector<MeasuredProduct> products;
  for (const auto& [key, time] : medians_of(samples, file, calibration))
    products.push_back({rows_of[key], key.second, std::round(key.first / rows_of[key]), time});
  calibration.sources.push_back(fmt::format("Block products: from {}.", file.filename().string()));
  return platforms::ProductTable(std::move(products));
}

// A job may have two nodes and still put both ranks of its ping-pong on the first.
void check_placements(const BenchmarkFiles& files, Calibration& calibration) {
  constexpr double fastest_network = 0.6e-6;
  const MessageTable &between = calibration.tables.messages, &within = calibration.tables.node_messages;
  if (between.empty()) return;
  if (between.start_up() < fastest_network)
    calibration.notices.push_back(fmt::format(
        "{}: {} is faster than a network, so both ranks were probably on one node; if so, give the file as --from-node",
        files.messages->string(), platforms::format_seconds(between.start_up(), 3)));
  else if (!within.empty() && within.start_up() > between.start_up())
    calibration.notices.emplace_back(
        "the smallest message is slower within a node than between nodes; have the two files changed places?");
}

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

std::optional<double> disagreement(const formats::BenchmarkRun& one, const formats::BenchmarkRun& other) {
  constexpr double most_between_repeats = 1.5;
  std::vector<double> factors;
  for (const formats::MessageTiming& row : one.rows)
    if (const auto same = std::ranges::find(other.rows, row.bytes, &formats::MessageTiming::bytes);
        same != other.rows.end())
      factors.push_back(std::max(row.time / same->time, same->time / row.time));
  if (factors.empty() || median_of(factors) <= most_between_repeats) return std::nullopt;
  return median_of(factors);
}

Calibration read_calibration(const BenchmarkFiles& files) {
  Calibration calibration;
  if (files.messages) {
    MessageTable::Rows rows = read_message_rows(*files.messages, formats::Placement::between_nodes, calibration);
    if (rows.size() < 2)
      throw platforms::InputError("{} has one size of message, and a table needs at least two",
                                  files.messages->string());
    calibration.tables.messages = MessageTable(std::move(rows));
  }
  if (files.node_messages) {
    MessageTable::Rows rows = read_message_rows(*files.node_messages, formats::Placement::within_node, calibration);
    if (rows.size() < 2)
      calibration.node_start_up = rows.begin()->second;
    else
      calibration.tables.node_messages = MessageTable(std::move(rows));
  }
  if (files.products) calibration.tables.products = read_product_table(*files.products, calibration);
  check_placements(files, calibration);
  return calibration;
}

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

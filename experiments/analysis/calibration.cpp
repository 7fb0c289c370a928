#include "experiments/analysis/calibration.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "experiments/system/median.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/quantity.hpp"
#include "platforms/files/machine_settings.hpp"

namespace experiments {
namespace {

using platforms::InputError;
using platforms::MeasuredProduct;
using platforms::MessageTable;

class Calibrator {
 public:
  Calibrator(const BenchmarkFiles& files, Given settings) : files_(files), made_{.settings = std::move(settings)} {
    const auto size = made_.settings.find("ranks_per_node");
    const double* const ranks = size == made_.settings.end() ? nullptr : std::get_if<double>(&size->second);
    runs_ = sorted_runs(files, ranks ? static_cast<int>(*ranks) : 0, made_.notices);
  }

  Calibration calibration() && {
    made_.settings.emplace("topology", "switch");
    if (runs_.ranks_per_node > 0 &&
        made_.settings.emplace("ranks_per_node", static_cast<double>(runs_.ranks_per_node)).second)
      made_.notices.push_back(fmt::format(
          "a node has {} ranks, as osu_mbw_mr has so many pairs; if not, give --ranks-per-node", runs_.ranks_per_node));
    if (!runs_.between_nodes.empty()) take_ping_pong();
    if (!runs_.within_node.empty()) take_ping_pong_within_node();
    if (!runs_.loaded_node.empty()) take_loaded_node();
    if (!runs_.one_pair.empty()) take_overhead();
    if (!runs_.many_pairs.empty()) take_link_and_gap();
    if (files_.products) take_products(*files_.products);
    if (made_.sources.empty())
      throw InputError("these files have no benchmark that a cost comes from{}{}", made_.notices.empty() ? "" : ": ",
                       made_.notices.empty() ? "" : made_.notices[0]);
    if (runs_.one_pair.empty()) estimate_overhead();
    // A card has many messages on their way at once, as osu_bw shows.
    if (made_.settings.contains("o"))
      made_.settings.insert({{"eager_bytes", platforms::usual_eager_bytes}, {"ports", "all"}});
    return std::move(made_);
  }

 private:
  /// The median of the times of each size, and a notice where they disagree.
  template <class Size>
  std::map<Size, double> medians_of(const std::map<Size, std::vector<double>>& samples,
                                    const std::filesystem::path& file) {
    constexpr double agreeing = 0.05;
    std::map<Size, double> medians;
    double worst = 0;
    for (const auto& [size, times] : samples) {
      const double median = medians[size] = platforms::checked_cost(median_of(times), file.string() + ": a time");
      for (const double time : times) worst = std::max(worst, std::abs(time / median - 1));
    }
    if (worst > agreeing)
      made_.notices.push_back(
          fmt::format("{}: times of one size differ by up to {:.0f}% from their median, which is used", file.string(),
                      100 * worst));
    return medians;
  }

  MessageTable::Rows rows_of(const Repeats& runs, std::string_view use) {
    made_.sources.push_back(fmt::format("{}: {}, from {}.", use, runs[0].title, runs[0].file.filename().string()));
    std::map<double, std::vector<double>> samples;
    for (const FiledRun& run : runs)
      for (const formats::MessageTiming& row : run.rows) samples[row.bytes].push_back(row.time);
    return medians_of(samples, runs[0].file);
  }

  static MessageTable table_of(MessageTable::Rows rows, const Repeats& runs) {
    if (rows.size() < 2)
      throw InputError("{} has one size of message, and a table needs at least two", runs[0].file.string());
    const bool extends = rows.rbegin()->first >= MessageTable::large_bytes;
    return MessageTable(std::move(rows), extends);
  }

  static MessageTable table_with_rate(MessageTable::Rows rows, const Repeats& runs, std::string_view purpose) {
    MessageTable table = table_of(std::move(rows), runs);
    if (table.tells_rate()) return table;
    throw InputError("{} ends below 64 KiB, so it does not tell {}; did it run to its end?", runs[0].file.string(),
                     purpose);
  }

  void refuse_given(const char* cost, const std::filesystem::path& file) const {
    if (made_.settings.contains(cost))
      throw InputError("{} comes from {}; leave out one of the two", cost, file.string());
  }

  void set(const char* cost, Value value, const Repeats& runs) {
    refuse_given(cost, runs[0].file);
    made_.settings[cost] = std::move(value);
  }

  void take_ping_pong() {
    const Repeats& runs = runs_.between_nodes;
    made_.tables.messages = table_of(rows_of(runs, "Messages between nodes"), runs);
    refuse_given("t_s", runs[0].file);
    if (made_.tables.messages.tells_rate()) refuse_given("t_w", runs[0].file);
  }

  void take_ping_pong_within_node() {
    const Repeats& runs = runs_.within_node;
    if (runs_.ranks_per_node == 0)
      throw InputError("{} has a ping-pong within a node, which needs the size of a node, such as --ranks-per-node 32",
                       runs[0].file.string());
    refuse_given("node_t_s", runs[0].file);
    MessageTable::Rows rows = rows_of(runs, "Messages within a node");
    if (rows.size() < 2)
      made_.settings["node_t_s"] = rows.begin()->second;
    else
      made_.tables.node_messages = table_of(std::move(rows), runs);
  }

  // A message that has its node to itself is no slower than the best of these.
  void take_loaded_node() {
    const Repeats& runs = runs_.loaded_node;
    const MessageTable times = table_with_rate(rows_of(runs, "A loaded node"), runs, "how a node slows large messages");
    made_.tables.loaded_node = {times, runs[0].ranks};
    if (!made_.tables.node_messages.empty()) return;
    made_.settings.emplace("node_t_s", times.start_up());
    made_.settings.emplace("node_t_w", platforms::ByteRate{1 / times.byte_time()});
  }

  /// The median over the sizes whose bytes hardly count.
  template <class Cost>
  static double at_small_sizes(const MessageTable::Rows& rows, const Repeats& runs, const Cost& cost_at) {
    constexpr double small_bytes = 32;
    std::vector<double> costs;
    for (const auto& [bytes, time] : rows)
      if (bytes <= small_bytes) costs.push_back(cost_at(bytes, time));
    if (costs.empty() || median_of(costs) <= 0)
      throw InputError("{} needs sizes of up to {} bytes, and must be of the same machine as the ping-pong",
                       runs[0].file.string(), small_bytes);
    return median_of(costs);
  }

  // A window of messages takes an overhead for each but the last, that one's way, and the way of the reply.
  void take_overhead() {
    const Repeats& runs = runs_.one_pair;
    const MessageTable& messages = made_.tables.messages;
    const double window = runs[0].window;
    if (messages.empty() || window < 2)
      throw InputError("{} tells o only beside a ping-pong between nodes, and with a window of 2 or more",
                       runs[0].file.string());
    set("o",
        at_small_sizes(rows_of(runs, "The overhead o"), runs,
                       [&](double bytes, double time) {
                         return (window * time - messages.time(bytes) - messages.start_up()) / (window - 1) -
                                bytes * messages.byte_time();
                       }),
        runs);
  }

  // Within a node, a message is little more than the overheads at its two ends.
  void estimate_overhead() {
    const MessageTable &idle = made_.tables.node_messages, &loaded = made_.tables.loaded_node.times;
    if (loaded.empty() || made_.settings.contains("o")) return;
    made_.settings["o"] = (idle.empty() ? loaded : idle).start_up() / 2;
    made_.sources.emplace_back("The overhead o: not measured, but half of the smallest message within a node.");
    made_.is_overhead_estimated = true;
  }

  void take_link_and_gap() {
    const Repeats& runs = runs_.many_pairs;
    const MessageTable stream = table_with_rate(rows_of(runs, "A node's limits"), runs, "a link's rate");
    const MessageTable::Rows& rows = stream.rows();
    const MessageTable& messages = made_.tables.messages;
    double byte_time = HUGE_VAL;
    for (const auto& [bytes, time] : rows) byte_time = std::min(byte_time, time / bytes);
    if (!messages.empty() && messages.tells_rate()) byte_time = std::min(byte_time, messages.byte_time());
    set("link_t_w", platforms::ByteRate{1 / byte_time}, runs);
    if (runs[0].ranks < runs_.ranks_per_node)
      return made_.notices.push_back(
          fmt::format("{}: {} pairs fill less than half a node, so they do not tell its gap g", runs[0].file.string(),
                      runs[0].ranks / 2));
    set("g", at_small_sizes(rows, runs, [&](double bytes, double time) { return time - bytes * byte_time; }), runs);
  }

  // The table knows a product by the area of its result and its inner side.
  void take_products(const std::filesystem::path& file) {
    refuse_given("t_flop", file);
    using Key = std::pair<double, double>;
    std::map<Key, std::vector<double>> samples;
    std::map<Key, double> heights;
    for (const formats::ProductTiming& row : formats::read_products(file, files_.headings)) {
      const Key key(row.rows * row.cols, row.inner);
      samples[key].push_back(row.time);
      heights.emplace(key, row.rows);
    }
    std::vector<MeasuredProduct> products;
    for (const auto& [key, time] : medians_of(samples, file))
      products.push_back({heights[key], key.second, std::round(key.first / heights[key]), time});
    made_.sources.push_back(fmt::format("Block products: from {}.", file.filename().string()));
    made_.tables.products = platforms::ProductTable(std::move(products));
  }

  const BenchmarkFiles& files_;
  Calibration made_;
  BenchmarkRuns runs_;
};

}  // namespace

Calibration read_calibration(const BenchmarkFiles& files, Given settings) {
  return Calibrator(files, std::move(settings)).calibration();
}

std::vector<MissingBenchmark> missing_benchmarks(const Calibration& calibration) {
  const Given& settings = calibration.settings;
  const platforms::Tables& tables = calibration.tables;
  const std::string size = settings.contains("ranks_per_node") ? value_text(settings.at("ranks_per_node")) : "$CORES";
  std::vector<MissingBenchmark> missing;
  const auto lacks = [&](const MessageTable& table, const char* cost) {
    return (table.empty() || !table.tells_rate()) && !settings.contains(cost);
  };
  if (lacks(tables.messages, "t_w")) missing.push_back({"srun -N 2 -n 2 osu_latency > between.txt", "t_s and t_w"});
  if (!settings.contains("o") || calibration.is_overhead_estimated)
    missing.push_back({"srun -N 2 -n 2 osu_bw > one-pair.txt", "o, the cost of a small send"});
  if (size == "1") return missing;
  if (!settings.contains("g") || !settings.contains("link_t_w"))
    missing.push_back({fmt::format("srun -N 2 --ntasks-per-node {} -m block osu_mbw_mr > many-pairs.txt", size),
                       "g and link_t_w, a node's limits"});
  if (tables.node_messages.empty() ? !tables.loaded_node.times.empty() || !settings.contains("node_t_w")
                                   : lacks(tables.node_messages, "node_t_w"))
    missing.push_back({"srun -N 1 -n 2 osu_latency > within.txt", "a message within a node"});
  if (tables.loaded_node.times.empty())
    missing.push_back(
        {fmt::format("srun -N 1 -n {0} IMB-MPI1 -npmin {0} Sendrecv > loaded.txt", size), "the same on a loaded node"});
  return missing;
}

}  // namespace experiments

#include "experiments/analysis/benchmark_runs.hpp"

#include <algorithm>
#include <climits>
#include <span>

#include "experiments/system/median.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/quantity.hpp"
#include "platforms/base/text.hpp"

namespace experiments {
namespace {

using formats::Benchmark;
using formats::MessageTiming;
using formats::Placement;
using platforms::InputError;

/// A job may have two nodes and still put both ranks of its ping-pong on the first.
constexpr double fastest_network = 0.6e-6;

std::string both_places(const FiledRun& one, const FiledRun& other) {
  if (one.file == other.file) return fmt::format("lines {} and {} of {}", one.line, other.line, one.file.string());
  return fmt::format("line {} of {} and line {} of {}", one.line, one.file.string(), other.line, other.file.string());
}

double least_time(const FiledRun& run) { return std::ranges::min(run.rows, {}, &MessageTiming::time).time; }

/// The median factor between two runs' times at their common sizes, if it is too large for repeats of one run.
std::optional<double> disagreement(const FiledRun& one, const FiledRun& other) {
  constexpr double most_between_repeats = 1.5;
  std::vector<double> factors;
  for (const MessageTiming& row : one.rows)
    if (const auto same = std::ranges::find(other.rows, row.bytes, &MessageTiming::bytes); same != other.rows.end())
      factors.push_back(std::max(row.time / same->time, same->time / row.time));
  if (factors.empty() || median_of(factors) <= most_between_repeats) return std::nullopt;
  return median_of(factors);
}

void check_agreement(const Repeats& runs) {
  for (const FiledRun& run : runs)
    for (const FiledRun& earlier : std::span(runs.data(), &run))
      if (const auto factor = disagreement(earlier, run))
        throw InputError("the runs at {} differ by a factor of {:.1f}, so they are not of one placement; {}",
                         both_places(earlier, run), *factor,
                         run.benchmark == Benchmark::ping_pong
                             ? "give each in a file of its own, as --from or --from-node"
                             : "leave one of them out");
}

class RunSorter {
 public:
  RunSorter(const BenchmarkFiles& files, std::vector<std::string>& notices) : files_(files), notices_(notices) {
    for (const std::filesystem::path& file : files.any)
      for (FiledRun& run : runs_in(file, true)) runs_.push_back(std::move(run));
  }

  BenchmarkRuns sorted(int ranks_per_node) && {
    if (files_.messages) sorted_.between_nodes = ping_pongs_in(*files_.messages, Placement::between_nodes);
    if (files_.node_messages) sorted_.within_node = ping_pongs_in(*files_.node_messages, Placement::within_node);
    sorted_.one_pair = with_most_ranks(Benchmark::stream, 2);
    if (most_ranks(Benchmark::stream) > 2) sorted_.many_pairs = with_most_ranks(Benchmark::stream);
    const int pairs = most_ranks(Benchmark::stream) / 2;
    sorted_.ranks_per_node =
        ranks_per_node == 0 && pairs > 1 && most_ranks(Benchmark::ring) <= pairs ? pairs : ranks_per_node;
    take_loaded_node();
    place_ping_pongs();
    for (const Repeats* repeats :
         {&sorted_.between_nodes, &sorted_.within_node, &sorted_.one_pair, &sorted_.many_pairs, &sorted_.loaded_node})
      check_agreement(*repeats);
    doubt_placements();
    if (const auto run = std::ranges::find(runs_, Benchmark::collective, &FiledRun::benchmark); run != runs_.end())
      notices_.push_back(
          fmt::format("no cost comes from a collective; to see how well it is predicted, run calibrate --check {}",
                      run->file.string()));
    return std::move(sorted_);
  }

 private:
  Repeats runs_in(const std::filesystem::path& file, bool may_have_none = false) {
    auto [runs, notices] = formats::read_benchmarks(file, files_.headings, may_have_none);
    notices_.insert(notices_.end(), notices.begin(), notices.end());
    Repeats filed;
    for (formats::BenchmarkRun& run : runs) filed.push_back({std::move(run), file});
    return filed;
  }

  Repeats ping_pongs_in(const std::filesystem::path& file, Placement placement) {
    Repeats runs = runs_in(file);
    const FiledRun first = runs.front();
    std::erase_if(runs, [&](const FiledRun& run) {
      return run.benchmark != Benchmark::ping_pong || run.placement.value_or(placement) != placement;
    });
    if (!runs.empty()) return runs;
    if (first.placement)
      throw InputError("{} has no ping-pong {}", file.string(),
                       placement == Placement::within_node ? "within a node" : "between nodes");
    throw InputError(
        "{}, line {}: {} is no ping-pong, so it does not give the time of one message; give the file with no flag "
        "before it",
        file.string(), first.line, platforms::in_quotes(first.title));
  }

  int most_ranks(Benchmark benchmark, int limit = INT_MAX) const {
    int most = 0;
    for (const FiledRun& run : runs_)
      if (run.benchmark == benchmark && run.ranks <= limit) most = std::max(most, run.ranks);
    return most;
  }

  Repeats with_most_ranks(Benchmark benchmark, int limit = INT_MAX) const {
    Repeats chosen;
    std::ranges::copy_if(runs_, std::back_inserter(chosen),
                         [&, most = most_ranks(benchmark, limit)](const FiledRun& run) {
                           return run.benchmark == benchmark && run.ranks == most;
                         });
    return chosen;
  }

  // The output does not say how many nodes a run had, so only one that fills a node exactly is trusted.
  void take_loaded_node() {
    const auto ring = std::ranges::find(runs_, Benchmark::ring, &FiledRun::benchmark);
    if (ring == runs_.end()) return;
    const int size = sorted_.ranks_per_node;
    if (size == 0)
      throw InputError("{} has a Sendrecv, which needs the size of a node, such as --ranks-per-node 32",
                       ring->file.string());
    if (size > 1 && most_ranks(Benchmark::ring, size) == size)
      sorted_.loaded_node = with_most_ranks(Benchmark::ring, size);
    else
      notices_.push_back(
          fmt::format("{}: no Sendrecv has the {} ranks of one node, so none is used", ring->file.string(), size));
  }

  // Of two placements the faster is within a node.
  void place_ping_pongs() {
    Repeats open;
    for (const FiledRun& run : runs_)
      if (run.benchmark == Benchmark::ping_pong)
        (!run.placement                            ? open
         : run.placement == Placement::within_node ? sorted_.within_node
                                                   : sorted_.between_nodes)
            .push_back(run);
    if (open.empty()) return;
    std::ranges::stable_sort(open, {}, least_time);
    const auto slower =
        std::ranges::find_if(open, [&](const FiledRun& run) { return disagreement(open[0], run).has_value(); });
    const bool lacks_within = sorted_.within_node.empty(), lacks_between = sorted_.between_nodes.empty();
    if (!lacks_within && !lacks_between)
      throw InputError("{} has a third ping-pong; keep one between nodes and one within a node", open[0].file.string());
    is_placement_guessed_ = lacks_within && lacks_between;
    if (!lacks_within || !lacks_between) {
      (lacks_within ? sorted_.within_node : sorted_.between_nodes) = open;
    } else if (slower != open.end()) {
      sorted_.within_node.assign(open.begin(), slower);
      sorted_.between_nodes.assign(slower, open.end());
    } else {
      const auto is_elsewhere = [&](const FiledRun& run) { return run.file != open[0].file; };
      if (const auto other = std::ranges::find_if(open, is_elsewhere); other != open.end())
        throw InputError(
            "the ping-pongs at {} are too alike to tell which was within a node; give them as --from "
            "and --from-node, or repeats of one placement in one file",
            both_places(open[0], *other));
      const bool is_beside_loaded_node = !std::ranges::all_of(sorted_.loaded_node, is_elsewhere) &&
                                         most_ranks(Benchmark::ring) == sorted_.ranks_per_node &&
                                         least_time(open[0]) < 1.5 * least_time(sorted_.loaded_node[0]);
      (is_beside_loaded_node || least_time(open[0]) < fastest_network ? sorted_.within_node : sorted_.between_nodes) =
          open;
    }
  }

  void doubt_placements() {
    for (const auto& [runs, where] :
         {std::pair{&sorted_.between_nodes, "between nodes"}, {&sorted_.within_node, "within a node"}})
      if (is_placement_guessed_ && !runs->empty())
        notices_.push_back(
            fmt::format("{}: its ping-pong of {} counts as {}; if it was not, use --from and --from-node",
                        runs->front().file.string(), platforms::format_seconds(least_time(runs->front()), 3), where));
    if (sorted_.between_nodes.empty()) return;
    const FiledRun& between = sorted_.between_nodes[0];
    if (least_time(between) < fastest_network)
      notices_.push_back(
          fmt::format("{}: {} is faster than a network, so both ranks were probably on one node; if so, give the file "
                      "as --from-node",
                      between.file.string(), platforms::format_seconds(least_time(between), 3)));
    else if (!sorted_.within_node.empty() && least_time(sorted_.within_node[0]) > least_time(between))
      notices_.emplace_back(
          "the smallest message is slower within a node than between nodes; have the two files changed places?");
  }

  const BenchmarkFiles& files_;
  std::vector<std::string>& notices_;
  /// Of the files that were given with no flag.
  Repeats runs_;
  BenchmarkRuns sorted_;
  bool is_placement_guessed_ = false;
};

}  // namespace

BenchmarkRuns sorted_runs(const BenchmarkFiles& files, int ranks_per_node, std::vector<std::string>& notices) {
  return RunSorter(files, notices).sorted(ranks_per_node);
}

}  // namespace experiments

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <set>

#include "algorithms/methods/all.hpp"
#include "experiments/analysis/best.hpp"
#include "experiments/analysis/rival_formula.hpp"
#include "experiments/cli/command.hpp"
#include "experiments/running/record.hpp"
#include "experiments/system/command_words.hpp"
#include "experiments/system/terminal.hpp"
#include "experiments/workloads/resolve.hpp"
#include "platforms/base/errors.hpp"
#include "platforms/base/text.hpp"

namespace experiments {
namespace {

using platforms::format_bytes;
using platforms::format_count;
using platforms::format_seconds;
using platforms::InputError;

constexpr std::array<std::string_view, 5> axes_of_a_map{"n", "rows", "inner", "cols", "p"};

std::vector<Given> every_combination(ValueLists lists) {
  Experiment experiment;
  experiment.add({std::move(lists)});
  std::vector<Given> all;
  for (std::size_t index = 0; index < experiment.point_count(); ++index) all.push_back(experiment.point_at(index));
  return all;
}

void check_settings_suit_a_search(const ValueLists& lists) {
  const std::vector<platforms::Setting> variants = algorithms::variant_settings();
  for (const auto& [name, values] : lists) {
    if (name == "program" || name == "matrix_c" ||
        (name == "engine" && values != std::vector{Value(std::string("s4u"))}))
      throw InputError(
          "this analysis simulates the built-in algorithms on the engine s4u, and keeps no product; leave out {}",
          name);
    if (values.size() > 1 && name != "algorithm" && std::ranges::count(axes_of_a_map, name) == 0 &&
        std::ranges::count(variants, name, &platforms::Setting::name) == 0)
      throw InputError("{} has several values, but only sizes, p, algorithms and their variants may; ask once for each",
                       name);
  }
}

// As in a sweep, a setting that only some algorithms have is dropped for the others. One that none has is refused.
void refuse_unused_settings(const BestQuestion& question) {
  std::optional<std::set<std::string>> unused;
  for (const Given& given : question.alternatives) {
    std::set<std::string> dropped;
    try {
      const Point point = resolve(given, {}, Unused::drop);
      for (const std::string& name : point.dropped)
        // The search may yet choose the ring broadcast.
        if (name != "packets" || given.contains("broadcast")) dropped.insert(name);
    } catch (const platforms::UnsupportedSetting&) {
      return;
    }
    if (unused) std::erase_if(dropped, [&](const std::string& name) { return !unused->contains(name); });
    unused = dropped;
  }
  if (!unused->empty()) throw InputError("{} has no meaning for these runs; leave it out", *unused->begin());
}

/// One question for each size and p.
std::vector<BestQuestion> questions_in(const Arguments& arguments) {
  constexpr std::size_t most_problems = 1000, most_alternatives = 1000, cells_that_share_a_budget = 8;
  check_settings_suit_a_search(arguments.settings);
  ValueLists others = arguments.settings, problems;
  for (const std::string_view name : axes_of_a_map) problems.insert(others.extract(std::string(name)));
  if (!others.contains("algorithm"))
    for (const std::string_view name : setting_named("algorithm").choices)
      others["algorithm"].emplace_back(std::string(name));
  if (!others.contains("matrix_a")) others.try_emplace("arithmetic", std::vector{Value(false)});
  const std::vector<Given> cells = every_combination(problems), alternatives = every_combination(others);
  if (cells.size() > most_problems || alternatives.size() > most_alternatives)
    throw InputError("a search takes at most {} sizes and values of p together, and {} listed variants", most_problems,
                     most_alternatives);

  BestQuestion common{.rivals = arguments.formulas};
  check_rivals_have_own_names(common.rivals);
  if (const auto text = arguments.get("--memory")) {
    common.memory_bytes = platforms::to_bytes(*text);
    if (!(common.memory_bytes > 0.0))
      throw InputError("--memory is {}; give a size above zero, such as 1GiB or 500MB", platforms::in_quotes(*text));
  }
  common.places =
      platforms::parse_count(arguments.get("--top").value_or(cells.size() > 1 ? "1" : "5"), 1, 1000, "--top");
  common.effort =
      static_cast<double>(platforms::parse_count(arguments.get("--effort").value_or("1"), 1, 1'000'000, "--effort")) /
      static_cast<double>(std::min(cells.size(), cells_that_share_a_budget));
  std::vector<BestQuestion> questions(cells.size(), common);
  std::vector<std::string> notices;
  for (std::size_t at = 0; at < cells.size(); ++at)
    for (Given given : alternatives) {
      // All algorithms get the same problem, so an expression sees none of them.
      given.insert(cells[at].begin(), cells[at].end());
      auto algorithm = given.extract("algorithm");
      questions[at].alternatives.push_back(with_expressions_evaluated(given, notices));
      questions[at].alternatives.back().insert(std::move(algorithm));
    }
  refuse_unused_settings(questions[0]);
  std::ranges::for_each(notices, print_notice);
  return questions;
}

std::string command_that_runs(const Point& point) {
  std::string command = "meshmul run";
  for (const platforms::Setting& setting : all_settings()) {
    const auto found = point.given.find(setting.name);
    if (found == point.given.end() || std::ranges::count(point.dropped, setting.name) > 0) continue;
    if (!point.settings.contains(setting.name) && setting.name != "platform") continue;
    if (const bool* yes = std::get_if<bool>(&found->second))
      command += " " + (*yes ? setting.flag() : "--no-" + setting.flag().substr(2));
    else
      command += fmt::format(" {} {}", setting.short_flag ? std::string{'-', setting.short_flag} : setting.flag(),
                             shell_word(value_text(found->second)));
  }
  return command;
}

std::string numbered_command(int number, const RankedRun& placed) {
  return fmt::format("{:3}  {}\n", number, printable(command_that_runs(placed.point)));
}

double words_of_a_processor(const Result& result) { return *result.words / *result.processors_used; }

Json best_as_json(const Best& best) {
  Json ranking = Json::array(), rivals = Json::object();
  for (const RankedRun& placed : best.ranking) {
    ranking.push_back(record_of(placed.result));
    ranking.back()["command"] = command_that_runs(placed.point);
  }
  for (const FormulaTime& rival : best.rivals) rivals[rival.name] = number_or_null(rival.time);
  const auto [rows, inner, cols] = plan_of(best.problem).sizes;
  const auto [tried, simulated, as_slow, by_memory, impossible, over_budget] = best.counts;
  return {{"n", plan_of(best.problem).sizes.is_square() ? Json(rows) : Json()},
          {"rows", rows},
          {"inner", inner},
          {"cols", cols},
          {"p", best.problem.p},
          {"winner", best.winner().empty() ? Json() : Json(best.winner())},
          {"why", best.ranking.empty() ? Json() : Json(why_it_wins(best))},
          {"candidates",
           {{"tried", tried},
            {"simulated", simulated},
            {"pruned", as_slow + by_memory},
            {"pruned_by_memory", by_memory},
            {"impossible", impossible},
            {"over_budget", over_budget},
            {"least_unsimulated", number_or_null(best.least_unsimulated)}}},
          {"formulas", rivals},
          {"ranking", ranking}};
}

std::string sizes_in_words(const Best& best) {
  const algorithms::Sizes& sizes = plan_of(best.problem).sizes;
  const auto side = [](algorithms::Index length) { return format_count(static_cast<double>(length)); };
  return sizes.is_square() ? "n = " + side(sizes.rows)
                           : side(sizes.rows) + "×" + side(sizes.inner) + "×" + side(sizes.cols);
}

std::string machine_in_words(const Best& best, const BestQuestion& question) {
  const platforms::Costs& costs = best.problem.machine.costs;
  return fmt::format("{} network, t_s = {}, t_w = {}, t_h = {}, t_flop = {}{}", best.problem.machine.network_name(),
                     format_seconds(costs.t_s), format_seconds(costs.t_w), format_seconds(costs.t_h),
                     format_seconds(costs.t_flop),
                     question.memory_bytes ? ", " + format_bytes(*question.memory_bytes) + " for each processor" : "");
}

/// How much less time than the winner's the bounds allow a candidate that was not simulated.
double doubt_about(const Best& best) {
  if (!best.least_unsimulated) return 0;
  return best.ranking.empty() ? 1 : std::max(0.0, 1 - *best.least_unsimulated / best.ranking[0].time());
}

void print_counts(std::span<const Best> searches, const BestQuestion& question) {
  const auto sum = [&](std::size_t SearchCounts::*count) {
    double total = 0;
    for (const Best& best : searches) total += static_cast<double>(best.counts.*count);
    return total;
  };
  std::vector<std::string> fates;
  for (const auto& [count, fate] : {std::pair{&SearchCounts::simulated, "simulated"},
                                    {&SearchCounts::pruned_as_slow, "pruned as too slow"},
                                    {&SearchCounts::pruned_by_memory, "pruned for their memory"},
                                    {&SearchCounts::impossible, "not possible on this machine or this host"},
                                    {&SearchCounts::over_budget, "left out to save time"}})
    if (sum(count) > 0 || fates.size() < 2) fates.push_back(format_count(sum(count)) + " " + fate);
  fmt::print("{} tried: {}.\n", count_of(sum(&SearchCounts::tried), "candidate"), listed_in_words(fates));

  const double doubt = doubt_about(*std::ranges::max_element(searches, {}, doubt_about));
  if (sum(&SearchCounts::over_budget) > 0)
    fmt::print("By their lower bounds, none of those left out {}; --effort 10 simulates more.\n",
               doubt > 0 ? fmt::format("saves more than {}%", format_ratio(100 * doubt, 1))
                         : "could win, though some might be placed");
  const Given& given = question.alternatives[0];
  if (!given.contains("topology") && !given.contains("platform"))
    fmt::print("Each candidate ran on the usual topology for its grid; give --topology to compare them on one.\n");
}

void print_ranking(const Best& best, const BestQuestion& question) {
  fmt::print("The fastest for {} on {}\n{}\n\n", sizes_in_words(best), count_of(best.problem.p, "processor"),
             machine_in_words(best, question));
  Table table("rllrrrr");
  table.add({"", "algorithm", "machine", "time", "memory", "words each", "× lower bound"});
  std::string commands;
  for (int place = 0; const RankedRun& placed : best.ranking) {
    const double words = words_of_a_processor(placed.result), bound = *placed.result.lower_bound;
    table.add({std::to_string(++place), choice_in_words(placed), placed.point.machine.describe(),
               format_seconds(placed.time()), format_bytes(placed.memory_bytes()), format_count(std::round(words)),
               bound > 0 ? format_ratio(words / bound, 2) : "-"});
    commands += numbered_command(place, placed);
  }
  for (const FormulaTime& rival : best.rivals)
    table.add(
        {"", "your formula " + rival.name, "not simulated", rival.time ? format_seconds(*rival.time) : "no value"});
  fmt::print("{}\n{}\n{}\n", table.text("  "), commands, why_it_wins(best));
  if (best.winner() != best.ranking[0].algorithm())
    fmt::print("Your formula {} promises less time than any of them.\n", printable(best.winner()));
  if (best.too_large && best.too_large->time() < best.ranking[0].time())
    fmt::print("With {} for each processor, {} would take {}.\n", format_bytes(best.too_large->memory_bytes()),
               choice_in_words(*best.too_large), format_seconds(best.too_large->time()));
  print_counts({&best, 1}, question);
}

// An algorithm wins with one of its variants, so its bare name does not give the time.
void print_winners(const std::vector<Best>& searches) {
  Table table("rrrlr");
  table.add({"", "size", "p", "fastest", "time"});
  std::string commands;
  for (int line = 0; const Best& best : searches) {
    const std::string size = sizes_in_words(best), p = format_count(best.problem.p);
    for (const FormulaTime& rival : best.rivals)
      if (rival.name == best.winner())
        table.add({"", size, p, "your formula " + printable(rival.name), format_seconds(*rival.time)});
    for (const RankedRun& placed : best.ranking) {
      table.add({std::to_string(++line), size, p, choice_in_words(placed), format_seconds(placed.time())});
      commands += numbered_command(line, placed);
    }
  }
  if (!commands.empty()) fmt::print("\n{}\n{}\n", table.text("  "), commands);
}

// The searches come size by size, and within a size by p.
void print_map(const std::vector<Best>& searches, const BestQuestion& question, std::size_t columns) {
  fmt::print("The fastest for each size and p\n{}\n\n", machine_in_words(searches[0], question));
  Table table("r" + std::string(columns, 'l'));
  std::vector<std::string> row{""};
  for (std::size_t at = 0; at < columns; ++at) row.push_back("p = " + format_count(searches[at].problem.p));
  table.add(row);
  for (std::size_t first = 0; first < searches.size(); first += columns) {
    row = {sizes_in_words(searches[first])};
    for (const Best& best : std::span(searches).subspan(first, columns)) {
      const bool by_algorithm = !best.ranking.empty() && best.winner() == best.ranking[0].algorithm();
      const bool idles = by_algorithm && best.ranking[0].point.machine.ranks() < best.problem.p;
      row.push_back(best.winner().empty()
                        ? "-"
                        : best.winner() + (by_algorithm && is_a_tie(best) ? "=" : "") + (idles ? "*" : ""));
    }
    table.add(row);
  }
  fmt::print("{}\n= ties with another algorithm, * leaves processors idle, and - means that nothing fits.\n",
             table.text("  "));
  print_winners(searches);
  print_counts(searches, question);
}

int analyze_best(const Arguments& arguments) {
  const std::vector<BestQuestion> questions = questions_in(arguments);
  std::vector<Best> searches;
  {
    ProgressBar bar;
    for (const BestQuestion& question : questions)
      searches.push_back(find_best(question, [&](double fraction) {
        bar.show((static_cast<double>(searches.size()) + fraction) / static_cast<double>(questions.size()),
                 "searching");
      }));
  }
  if (const Best& only = searches[0]; searches.size() == 1 && only.ranking.empty()) {
    if (!questions[0].memory_bytes) throw InputError("no algorithm can run with these settings; fix fewer of them");
    throw InputError("nothing that was tried fits in {} for each processor; raise --memory or p",
                     format_bytes(*questions[0].memory_bytes));
  }
  if (arguments.has("--json"))
    for (const Best& best : searches) fmt::print("{}\n", json_line(best_as_json(best)));
  else if (searches.size() == 1)
    print_ranking(searches[0], questions[0]);
  else
    print_map(searches, questions[0], arguments.settings.contains("p") ? arguments.settings.at("p").size() : 1);
  return 0;
}

}  // namespace

extern const Command best_command{
    .name = "analyze best",
    .summary = "Search the algorithms and their variants for the fastest, or draw the map of winners",
    .example = "meshmul analyze best --rows 20000 --inner 500 --cols 20000 -p 96 --memory 1GiB",
    .options = {{"--memory", "BYTES", "what each processor has, such as 1GiB"},
                {"--top", "N", "how many of the fastest to give [5, or 1 in a map]"},
                {"--effort", "N", "simulate up to N times as much before giving up on the rest [1]"},
                {"--json", "", "print the answer as JSON, one line for each size and p"}},
    .run = analyze_best,
};

}  // namespace experiments

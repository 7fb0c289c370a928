#include "experiments/programs/other_orders.hpp"

#include <unistd.h>

#include <nlohmann/json.hpp>

#include "experiments/programs/mistakes.hpp"
#include "experiments/system/child.hpp"
#include "experiments/system/json.hpp"
#include "experiments/system/standard_input.hpp"
#include "experiments/system/terminal.hpp"
#include "platforms/base/text.hpp"

namespace experiments {
namespace {

Trial run_apart(const std::function<Trial(Order)>& run, Order order) {
  Child child([&] {
    open_shared_input();
    redirect_stream(STDOUT_FILENO, "/dev/null");
    const auto [depends_on_order, failure, outputs] = run(order);
    return packed(Json::array({depends_on_order, failure, outputs}));
  });
  const Json trial = unpacked(child.answer(watch_for_input));
  return {trial.at(0), trial.at(1), trial.at(2)};
}

/// `again` is the usual line from a second run. Words that differ in it, such as timings, are not compared.
bool agrees(std::string_view line, std::string_view usual, std::string_view again) {
  if (line == usual || usual == again) return line == usual;
  const auto own = platforms::words_of(line), first = platforms::words_of(usual), second = platforms::words_of(again);
  if (first.size() != second.size()) return true;
  for (std::size_t at = 0; at < first.size(); ++at)
    if (first[at] == second[at] && (at >= own.size() || own[at] != first[at])) return false;
  return true;
}

/// The first difference in what one rank printed. Empty if there is none.
std::string first_difference(std::string_view output, std::string_view usual, std::string_view again) {
  const auto own = platforms::split(output, '\n'), first = platforms::split(usual, '\n'),
             second = platforms::split(again, '\n');
  if (first.size() != second.size()) return "";
  const auto line = [](const auto& lines, std::size_t at) { return at < lines.size() ? lines[at] : ""; };
  const auto quoted = [](std::string_view text) {
    return text.empty() ? "nothing" : printable(platforms::in_quotes(text));
  };
  for (std::size_t at = 0; at < std::max(own.size(), first.size()); ++at)
    if (!agrees(line(own, at), line(first, at), line(second, at)))
      return fmt::format("{} in place of {}", quoted(line(own, at)), quoted(line(first, at)));
  return "";
}

Mistake race_with(int seed, std::string_view outcome, std::vector<int> ranks = {}) {
  return {"race",
          fmt::format("mistake: in the order of messages with seed {}, {}", seed,
                      outcome.substr(0, outcome.find_last_not_of('.') + 1)),
          fmt::format("Name the source, or place each message by its status. To see that run, give --order-seed {} in "
                      "place of --orders.",
                      seed),
          std::move(ranks)};
}

}  // namespace

OtherOrders::OtherOrders(int count, const std::function<Trial(Order)>& run) {
  if (count == 0) return;
  with_shared_input(true, [&] { compare_trials(count, run); });
  if (!shared_input().empty()) redirect_stream(STDIN_FILENO, shared_input());
}

void OtherOrders::compare_trials(int count, const std::function<Trial(Order)>& run) {
  const Trial usual = run_apart(run, {});
  if (!usual.failure.empty() || !usual.depends_on_order) {
    notice_ = usual.failure.empty()
                  ? "no race was found, so no other order was tried"
                  : "no other order was tried, since a trial in the usual one failed: " + usual.failure;
    return;
  }
  const Trial again = usual.outputs.empty() ? usual : run_apart(run, {.has_other_clocks = true});
  notice_ =
      fmt::format("the program gives the same result in {} of its messages{}", count_of(count, "other order"),
                  again.outputs == usual.outputs ? "" : ", apart from timings and what else differs from run to run");
  for (int seed = 1; seed <= count && !mistake_; ++seed) {
    const Trial trial = run_apart(run, {seed});
    if (!trial.failure.empty())
      mistake_ = race_with(seed, "the run fails: " + trial.failure.substr(0, trial.failure.find('\n')));
    for (int rank = 0; rank < std::ssize(usual.outputs) && !mistake_; ++rank)
      if (const std::string difference =
              first_difference(trial.outputs[rank], usual.outputs[rank], again.outputs[rank]);
          !difference.empty())
        mistake_ = race_with(seed, fmt::format("rank {} prints {}", rank, difference), {rank});
  }
}

void OtherOrders::add_to(Result& result, simulator::Checks checks) const {
  if (mistake_)
    add_mistakes(result, {*mistake_}, std::min(checks, simulator::Checks::warn));
  else if (result.is_ok() && !notice_.empty())
    result.notices.push_back(notice_);
}

}  // namespace experiments

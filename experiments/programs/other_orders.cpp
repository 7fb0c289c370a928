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

Trial run_apart(const std::function<Trial(int seed)>& run, int seed) {
  Child child([&] {
    open_shared_input();
    redirect_stream(STDOUT_FILENO, "/dev/null");
    const auto [depends_on_order, failure, outputs] = run(seed);
    return packed(Json::array({depends_on_order, failure, outputs}));
  });
  const Json trial = unpacked(child.answer(watch_for_input));
  return {trial.at(0), trial.at(1), trial.at(2)};
}

std::string first_difference(std::string_view usual, std::string_view other) {
  const auto differs = static_cast<std::size_t>(std::ranges::mismatch(usual, other).in1 - usual.begin());
  const std::size_t start = differs == 0 ? 0 : usual.rfind('\n', differs - 1) + 1;
  const auto line_of = [start](std::string_view text) {
    return start < text.size() ? printable(platforms::in_quotes(text.substr(start, text.find('\n', start) - start)))
                               : "nothing more";
  };
  return fmt::format("{} in place of {}", line_of(other), line_of(usual));
}

}  // namespace

OtherOrders::OtherOrders(int count, const std::function<Trial(int seed)>& run) {
  if (count == 0) return;
  with_shared_input(true, [&] { compare_trials(count, run); });
  if (!shared_input().empty()) redirect_stream(STDIN_FILENO, shared_input());
}

void OtherOrders::compare_trials(int count, const std::function<Trial(int seed)>& run) {
  const Trial usual = run_apart(run, 0);
  notice_ = !usual.failure.empty() ? "no other order was tried, since a trial in the usual one failed: " + usual.failure
            : usual.depends_on_order
                ? fmt::format("the program gives the same result in {} of its messages", count_of(count, "other order"))
                : "no race was found, so no other order was tried";
  for (int seed = 1; seed <= count && usual.failure.empty() && usual.depends_on_order; ++seed) {
    const Trial trial = run_apart(run, seed);
    if (trial.failure.empty() && trial.outputs == usual.outputs) continue;
    Mistake& mistake = mistake_.emplace(Mistake{.kind = "race"});
    std::string what = "the run fails: " + trial.failure.substr(0, trial.failure.find('\n'));
    if (trial.failure.empty()) {
      const auto [own, other] = std::ranges::mismatch(usual.outputs, trial.outputs);
      mistake.ranks = {static_cast<int>(own - usual.outputs.begin())};
      what = fmt::format("rank {} prints {}", mistake.ranks[0], first_difference(*own, *other));
    }
    mistake.message = fmt::format("mistake: in the order of messages with seed {}, {}", seed,
                                  what.substr(0, what.find_last_not_of('.') + 1));
    mistake.remedy = fmt::format(
        "Name the source, or place each message by its status. To see that run, give --order-seed {} in place of "
        "--orders.",
        seed);
    return;
  }
}

void OtherOrders::add_to(Result& result, simulator::Checks checks) const {
  if (mistake_)
    add_mistakes(result, {*mistake_}, std::min(checks, simulator::Checks::warn));
  else if (result.is_ok() && !notice_.empty())
    result.notices.push_back(notice_);
}

}  // namespace experiments

#include <gmpxx.h>

#include "tests/simulator/crowds.hpp"
#include "tests/support/testing.hpp"

namespace {

using namespace testing;
using Fraction = mpq_class;

class CrowdMachine final : public platforms::Machine {
 public:
  CrowdMachine(const Crowd& crowd, double unit) : crowd_(crowd), unit_(unit) {}

  const platforms::Costs& costs() const override { return costs_; }
  double flop_time(int /*rank*/) const override { return 0; }
  platforms::RouteCost route_cost(int from, int /*to*/, double /*words*/) const override {
    const Crowd::Flow& flow = crowd_.flows[from / 2];
    return {.latency = flow.latency * unit_, .word_time = crowd_.word_time_alone(flow) * unit_};
  }
  double sharing_weight(const platforms::RouteCost& cost) const override { return 1 / cost.latency; }
  void append_links(int from, int /*to*/, std::vector<platforms::LinkId>& links) const override {
    links.insert(links.end(), crowd_.flows[from / 2].links.begin(), crowd_.flows[from / 2].links.end());
  }
  platforms::LinkId link_ids() const override { return std::ssize(crowd_.word_times); }
  double link_word_time(platforms::LinkId link) const override { return crowd_.word_times[link] * unit_; }
  std::string link_name(platforms::LinkId /*link*/) const override { return ""; }

 private:
  const Crowd& crowd_;
  double unit_;
  platforms::Costs costs_;
};

/// The textbook's progressive filling: all rates rise together, and each stops when it meets a limit.
std::vector<Fraction> filled_rates(const Crowd& crowd, std::vector<int> rising) {
  std::vector<Fraction> rates(crowd.flows.size()), room;
  for (const int word_time : crowd.word_times) room.emplace_back(1, word_time);
  while (!rising.empty()) {
    std::vector<Fraction> weights(room.size());
    for (const int at : rising)
      for (const int link : crowd.flows[at].links) weights[link] += Fraction(1, crowd.flows[at].latency);
    std::vector<Fraction> limits;
    for (const int at : rising) {
      const Crowd::Flow& flow = crowd.flows[at];
      Fraction limit = Fraction(flow.latency) / crowd.word_time_alone(flow);
      for (const int link : flow.links) limit = std::min<Fraction>(limit, room[link] / weights[link]);
      limits.push_back(limit);
    }
    const Fraction level = std::ranges::min(limits);
    std::vector<int> still_rising;
    for (std::size_t place = 0; place < rising.size(); ++place) {
      const int at = rising[place];
      if (limits[place] > level) {
        still_rising.push_back(at);
        continue;
      }
      rates[at] = level / crowd.flows[at].latency;
      for (const int link : crowd.flows[at].links) room[link] -= rates[at];
    }
    rising = still_rising;
  }
  return rates;
}

std::vector<double> exact_arrivals(const Crowd& crowd) {
  std::vector<double> arrivals(crowd.flows.size());
  std::vector<Fraction> left;
  for (const Crowd::Flow& flow : crowd.flows) left.emplace_back(flow.words);
  for (Fraction now = 0;;) {
    std::vector<int> flowing;
    std::vector<Fraction> waits;
    for (int at = 0; at < std::ssize(left); ++at) {
      const int begin = crowd.flows[at].start + crowd.flows[at].latency;
      if (begin > now) waits.emplace_back(begin - now);
      if (begin <= now && left[at] > 0) flowing.push_back(at);
    }
    const std::vector<Fraction> rates = filled_rates(crowd, flowing);
    for (const int at : flowing) waits.emplace_back(left[at] / rates[at]);
    if (waits.empty()) return arrivals;
    const Fraction wait = std::ranges::min(waits);
    now += wait;
    for (const int at : flowing) {
      left[at] -= rates[at] * wait;
      arrivals[at] = now.get_d();
    }
  }
}

}  // namespace

TEST_CASE("random flows with ties, weights and slow links arrive as in exact fractions") {
  for (unsigned seed = 0; seed < 150; ++seed) {
    CAPTURE(seed);
    const Crowd crowd = random_crowd(seed);
    const std::vector<double> expected = exact_arrivals(crowd);
    // A unit that no double holds exactly turns the ties into near misses.
    for (const double unit : {1.0, 1e-7 / 3}) {
      const std::vector<double> arrivals = arrivals_on(CrowdMachine(crowd, unit), crowd, unit);
      CHECK(std::ranges::equal(arrivals, expected,
                               [&](double got, double exact) { return close(got, exact * unit, 1e-11); }));
    }
  }
}

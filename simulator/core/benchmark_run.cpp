#include "simulator/core/benchmark_run.hpp"

#include <map>
#include <numeric>

#include "simulator/core/placement.hpp"
#include "simulator/core/run.hpp"

namespace simulator {
namespace {

using collectives::Kind;
using collectives::Member;
using collectives::Method;
using collectives::Part;
using collectives::Round;

/// Enough that the first message's way counts for little.
constexpr int shifts = 100;
/// Both suites add floats.
constexpr double operand_bytes = 4;

collectives::Schedule shift_again_and_again(Member self) {
  for (int shift = 0; shift < shifts; ++shift) co_yield {{self.ahead(1)}, {self.ahead(-1)}};
}

class BenchmarkRun {
 public:
  BenchmarkRun(const Benchmark& benchmark, const collectives::Choices& choices, const platforms::Machine& machine,
               const Job& job, Backend& backend)
      : machine_(machine),
        run_(machine, job, backend, Run::Order::as_ready),
        ranks_(job.processors),
        placement_(machine, ranks_),
        packets_(choices.packets),
        all_bytes_(benchmark.bytes) {
    std::iota(ranks_.begin(), ranks_.end(), 0);
    if (!benchmark.collective) return;
    method_ = choices.for_call(*benchmark.collective, benchmark.bytes, job.processors);
    if (!method_) method_ = collectives::collective(*benchmark.collective).methods.front();
    method_ = &method_->among(placement_.member(*method_, 0, 0, packets_));
    constexpr std::array with_a_piece_each{Kind::scatter, Kind::gather, Kind::all_gather, Kind::all_to_all,
                                           Kind::reduce_scatter};
    if (std::ranges::count(with_a_piece_each, benchmark.collective) > 0) all_bytes_ *= job.processors;
    if (benchmark.collective == Kind::reduce || benchmark.collective == Kind::all_reduce) unit_ = operand_bytes;
    reduces_ = unit_ > 1 || benchmark.collective == Kind::reduce_scatter;
  }

  BenchmarkTime time() {
    const double slowest = run_.run([this](Rank rank) { take_part(rank); }).time, calls = method_ ? 1 : shifts;
    double sum = 0;
    for (const Rank rank : ranks_) sum += run_.clock(rank).time;
    return {slowest / calls, sum / static_cast<double>(ranks_.size()) / calls,
            std::string(method_ ? method_->name : "")};
  }

 private:
  void take_part(Rank rank) {
    const Member self =
        method_ ? placement_.member(*method_, rank, 0, packets_) : Member{rank, static_cast<int>(ranks_.size())};
    std::vector<Part> out, in;
    std::vector<Message*> open;
    double sums = 0;
    for (const Round& round : method_ ? method_->schedule(self) : shift_again_and_again(self)) {
      if (round.send) out.push_back(round.send);
      if (round.receive) in.push_back(round.receive);
      if (round.joins_next) continue;
      if (const double bytes = bytes_in(out, self); !out.empty() && (bytes > 0 || !round.skips_empty)) {
        const double words = bytes / machine_.costs().word_bytes;
        const Send send{
            .words = words,
            .is_blocking = round.is_blocking,
            .floor = method_ ? floor_in(machine_, *method_, self, words, out, reduces_) : platforms::WordFloor()};
        open.push_back(&run_.post_send(match(rank, round.send.member), send, run_.clock(rank)));
      }
      if (const double bytes = bytes_in(in, self); !in.empty() && (bytes > 0 || !round.skips_empty)) {
        run_.post_receive(*open.emplace_back(&match(round.receive.member, rank, true)), run_.clock(rank));
        if (round.received != collectives::Received::replaces) sums += bytes / operand_bytes;
      }
      out.clear();
      in.clear();
      if (!round.goes_on) finish(rank, open, sums);
    }
    finish(rank, open, sums);
  }

  void finish(Rank rank, std::vector<Message*>& open, double& sums) {
    for (Message* message : open) {
      if (!message->has_ended) {
        run_.when_ended(*message, [this, rank] { run_.wake(rank); });
        run_.sleep(rank);
      }
      run_.clock(rank).advance_to(message->stamp, message->from);
      run_.release(*message, rank);
    }
    open.clear();
    if (sums > 0) run_.compute(run_.clock(rank), rank, {std::exchange(sums, 0)}, {});
  }

  // The first pieces are longer where they cannot be equal.
  double bytes_in(const std::vector<Part>& parts, const Member& self) const {
    const int pieces = method_ ? method_->pieces(self) : 1;
    const double units = all_bytes_ / unit_, each = std::floor(units / pieces), longer = units - each * pieces;
    const auto start = [&](int piece) {
      return piece * each + std::floor(1.0 * piece / pieces) * longer + std::min<double>(piece % pieces, longer);
    };
    double bytes = 0;
    for (const Part& part : parts) bytes += unit_ * (start(part.first + part.count) - start(part.first));
    return bytes;
  }

  Message& match(Rank from, Rank to, bool is_receive = false) {
    const auto other = unmatched_.lower_bound({from, to, !is_receive});
    if (other == unmatched_.end() || other->first != std::tuple(from, to, !is_receive))
      return *unmatched_.emplace(std::tuple(from, to, is_receive), &run_.new_message(from, to))->second;
    return *unmatched_.extract(other).mapped();
  }

  const platforms::Machine& machine_;
  Run run_;
  std::vector<Rank> ranks_;
  Placement placement_;
  /// Null for the ring.
  const Method* method_ = nullptr;
  int packets_;
  double all_bytes_, unit_ = 1;
  bool reduces_ = false;
  /// By their ends and by whether the receiver posted them, oldest first.
  std::multimap<std::tuple<Rank, Rank, bool>, Message*> unmatched_;
};

}  // namespace

BenchmarkTime time_benchmark(const Benchmark& benchmark, const collectives::Choices& choices,
                             const platforms::Machine& machine, const Job& job, Backend backend) {
  return BenchmarkRun(benchmark, choices, machine, job, backend).time();
}

}  // namespace simulator

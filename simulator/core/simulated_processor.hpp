#pragma once

#include <functional>
#include <string>

#include "simulator/core/comm_clock.hpp"
#include "simulator/core/simulation.hpp"

namespace simulator {

/// A processor with a clock of its own, which may run ahead of the run's.
class SimulatedProcessor final : public Processor {
 public:
  SimulatedProcessor(Simulation& simulation, Rank rank);

  Rank rank() const override { return rank_; }
  Request post_send(Rank to, Payload payload) override;
  Request post_receive(Rank from) override;
  Payload wait(Request request) override;
  Payload pipe(const std::vector<Rank>& members, Payload payload) override;
  void start_computing(const platforms::Work& work) override;
  void finish_computing() override;
  void barrier() override;
  void begin(const Phase& phase) override;
  bool is_watched() const override { return simulation_.job().trace_level == TraceLevel::contents; }
  void show(Role role, const std::shared_ptr<const Buffer>& buffer) override;

  void run(const std::function<void(Processor&)>& program);
  void notice_arrival(const Message& message);

  bool has_finished() const { return finished_; }
  std::string describe_wait() const;
  const Timestamp& stamp() const { return stamp_; }
  double comm_time() const { return comm_clock_.total(); }

 private:
  Message& post(Rank from, Rank to, SimulatedProcessor& partner);
  Message& send_ahead(Message& receipt);
  void queue_on_port(Message& message, Message*& last, Message* Message::*next, Trigger trigger);
  int current_frame() const;

  Simulation& simulation_;
  Rank rank_;
  int frame_ = -1;
  int open_requests_ = 0;
  bool finished_ = false;
  const Message* awaited_ = nullptr;
  /// Posted here and not yet by the other end, oldest first.
  Message *unmatched_ = nullptr, *last_unmatched_ = nullptr;
  /// The latest on each port that has not been waited for.
  Message *last_send_ = nullptr, *last_receive_ = nullptr;
  double computing_until_ = 0;
  std::uint64_t computations_ = 0;
  CommClock comm_clock_;
  /// Where the clock will be when the running computation ends.
  Timestamp* computation_ = nullptr;
  Timestamp stamp_;
};

}  // namespace simulator

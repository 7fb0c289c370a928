#include "simulator/core/simulated_processor.hpp"

#include "platforms/base/errors.hpp"

namespace simulator {

SimulatedProcessor::SimulatedProcessor(Simulation& simulation, Rank rank) : simulation_(simulation), rank_(rank) {}

void SimulatedProcessor::run(const std::function<void(Processor&)>& program) {
  program(*this);
  if (open_requests_ > 0) throw platforms::RunFailure("processor {} ended without waiting for a message", rank_);
  finished_ = true;
}

int SimulatedProcessor::current_frame() const {
  if (frame_ < 0) throw platforms::RunFailure("processor {} began work outside any phase", rank_);
  return frame_;
}

// Finds the message if the partner has posted it, and otherwise leaves a new one for the partner to find.
Message& SimulatedProcessor::post(Rank from, Rank to, SimulatedProcessor& partner) {
  ++open_requests_;
  for (Message *before = nullptr, *message = partner.unmatched_; message;
       before = std::exchange(message, message->next_unmatched))
    if (message->from == from && message->to == to) {
      (before ? before->next_unmatched : partner.unmatched_) = message->next_unmatched;
      if (message == partner.last_unmatched_) partner.last_unmatched_ = before;
      return *message;
    }
  Message& message = simulation_.new_message(from, to, 2);
  (last_unmatched_ ? last_unmatched_->next_unmatched : unmatched_) = &message;
  return *(last_unmatched_ = &message);
}

// The message that both ends post becomes the receipt, and the sender gets a flight of its own.
Message& SimulatedProcessor::send_ahead(Message& receipt) {
  receipt.is_receipt = true;
  receipt.readers = 1;
  Message& flight = simulation_.new_message(receipt.from, receipt.to, 1);
  flight.receipt = &receipt;
  return flight;
}

void SimulatedProcessor::queue_on_port(Message& message, Message*& last, Message* Message::*next, Trigger trigger) {
  if (simulation_.job().all_ports) return;
  if (last && last->arrived) {
    message.stamp.continue_from_later(last->stamp, trigger);
  } else if (last) {
    last->*next = &message;
    ++message.blockers;
  }
  last = &message;
}

Processor::Request SimulatedProcessor::post_send(Rank to, Payload payload) {
  Message& posted = post(rank_, to, simulation_.processor(to));
  Message& message = simulation_.costs().is_eager(payload.words) ? send_ahead(posted) : posted;
  message.buffer = std::move(payload.buffer);
  message.words = payload.words;
  message.origin.frame = current_frame();
  queue_on_port(message, last_send_, &Message::next_send, senders_port);
  simulation_.unblock(message, stamp_, senders_posting);
  return &message;
}

Processor::Request SimulatedProcessor::post_receive(Rank from) {
  Message& message = post(from, rank_, simulation_.processor(from));
  queue_on_port(message, last_receive_, &Message::next_receive, receivers_port);
  simulation_.unblock(message, stamp_, receivers_posting);
  return &message;
}

void SimulatedProcessor::notice_arrival(const Message& message) {
  if (awaited_ != &message) return;
  awaited_ = nullptr;
  simulation_.actors().wake(rank_, frame_);
}

Payload SimulatedProcessor::wait(Request request) {
  auto& message = static_cast<Message&>(*request);
  if (!message.arrived) {
    awaited_ = &message;
    simulation_.actors().sleep(rank_, {std::as_bytes(std::span(this, 1)), std::as_bytes(std::span(&message, 1))});
  }
  const double since = std::max(stamp_.time, computing_until_);
  comm_clock_.waited_for_flight(since, message.start, message.landed);
  if (--open_requests_ == 0) {
    comm_clock_.settle();
  } else {
    comm_clock_.waited_in_doubt(since, message.start);
    comm_clock_.waited_in_doubt(std::max(since, message.landed), message.stamp.time);
  }
  stamp_.continue_from_later(message.stamp, message.from);

  if (last_send_ == &message) last_send_ = nullptr;
  if (last_receive_ == &message) last_receive_ = nullptr;
  Payload received;
  if (message.from != rank_) received = {message.members ? message.buffer : std::move(message.buffer), message.words};
  simulation_.finish_reading(message);
  return received;
}

Payload SimulatedProcessor::pipe(const std::vector<Rank>& members, Payload payload) {
  if (open_requests_ > 0) throw platforms::RunFailure("processor {} joined a pipe with its ports in use", rank_);
  Message& message = simulation_.join_pipe(members);
  ++open_requests_;
  const bool is_head = rank_ == members.front();
  if (is_head) {
    message.members = &members;  // the head stays in this call until the pipe has arrived
    message.buffer = std::move(payload.buffer);
    message.words = payload.words;
    message.origin.frame = current_frame();
  }
  simulation_.unblock(message, stamp_, is_head ? -1 : rank_);
  return wait(&message);
}

void SimulatedProcessor::start_computing(const platforms::Work& work) {
  computation_ = &simulation_.computations().take();
  *computation_ = stamp_;
  simulation_.ledger().compute(*computation_, rank_, work, computations_++, {current_frame()});
  computing_until_ = computation_->time;
}

void SimulatedProcessor::finish_computing() {
  // A computation that takes no time still belongs on the path, so it wins a tie.
  stamp_.continue_from_later(*computation_, std::numeric_limits<int>::min());
  stamp_.precedence = Timestamp{}.precedence;
  simulation_.computations().give_back(*computation_);
}

void SimulatedProcessor::barrier() {
  const double arrival = std::max(stamp_.time, computing_until_);
  stamp_ = simulation_.meet(rank_, stamp_);
  stamp_.precedence = Timestamp{}.precedence;
  if (open_requests_ > 0) comm_clock_.waited_in_doubt(arrival, stamp_.time);
}

void SimulatedProcessor::begin(const Phase& phase) { simulation_.ledger().enter_frame(++frame_, phase); }

void SimulatedProcessor::show(Role role, const std::shared_ptr<const Buffer>& buffer) {
  // What is held is shown just before the frame begins.
  simulation_.ledger().trace().snapshots.push_back({rank_, role == Role::held ? frame_ + 1 : frame_, role, buffer});
}

std::string SimulatedProcessor::describe_wait() const {
  const std::string phase = frame_ < 0 ? "" : fmt::format(" in {}", simulation_.ledger().trace().frames[frame_].name);
  if (!awaited_) return fmt::format("processor {} waits at a barrier", rank_);
  if (awaited_->from == rank_) return fmt::format("processor {} waits to send to {}{}", rank_, awaited_->to, phase);
  return fmt::format("processor {} waits to receive from {}{}", rank_, awaited_->from, phase);
}

}  // namespace simulator

#include "simulator/mpi/smpi_engine.hpp"

#include "simulator/core/pool.hpp"
#include "simulator/mpi/mpi_processor.hpp"
#include "simulator/simgrid/backend.hpp"

namespace simulator {
namespace {

/// Posts each message twice: to MPI, which carries the buffer, and then to the simulated processor, which takes the
/// time. When that time has passed both ends have posted it to MPI too, so waiting for MPI holds nobody up.
class SmpiProcessor final : public Processor {
 public:
  SmpiProcessor(Processor& timed, const WireFormat& format, const platforms::Costs& costs)
      : timed_(timed), mpi_(format), costs_(costs) {}

  Rank rank() const override { return timed_.rank(); }

  Request* post_send(Rank to, Payload payload) override {
    Request* carried = mpi_.post_send(to, payload);
    // An eager send ends before its receive need be posted, so it is left to MPI, with its buffer.
    if (costs_.is_eager(payload.words)) carried = nullptr;
    return &(twins_.take() = {{}, carried, timed_.post_send(to, std::move(payload))});
  }
  Request* post_receive(Rank from) override {
    Request* const carried = mpi_.post_receive(from);
    return &(twins_.take() = {{}, carried, timed_.post_receive(from)});
  }
  Payload wait(Request* request) override {
    auto& twin = static_cast<Twin&>(*request);
    timed_.wait(twin.timed);
    twins_.give_back(twin);
    return twin.carried ? mpi_.wait(twin.carried) : Payload{};
  }
  Payload pipe(const std::vector<Rank>& members, Payload payload) override {
    timed_.pipe(members, payload);
    return mpi_.pipe(members, std::move(payload));
  }

  void start_computing(const platforms::Work& work) override { timed_.start_computing(work); }
  void finish_computing() override { timed_.finish_computing(); }
  bool defers_arithmetic() const override { return mpi_.defers_arithmetic(); }
  void barrier() override { timed_.barrier(); }
  void begin(const Phase& phase) override { timed_.begin(phase); }
  bool is_watched() const override { return timed_.is_watched(); }
  void show(Role role, const std::shared_ptr<const Buffer>& buffer) override { timed_.show(role, buffer); }

 private:
  struct Twin : Request {
    Request *carried, *timed;
  };

  Processor& timed_;
  MpiProcessor mpi_;
  const platforms::Costs& costs_;
  Pool<Twin> twins_;
};

}  // namespace

Outcome simulate_smpi(const platforms::Machine& machine, const Job& job, const WireFormat& format) {
  constexpr int stack_bytes = 512 * 1024;  // enough for BLAS
  // They outlive their programs, since a buffer may still be on its way.
  std::deque<SmpiProcessor> processors;
  Job carried_by_mpi = job;
  carried_by_mpi.program = [&](Processor& timed) {
    MPI_Init(nullptr, nullptr);
    job.program(processors.emplace_back(timed, format, machine.costs()));
  };
  return simulate(machine, carried_by_mpi, simgrid_backend(machine, job, smpi_actors(stack_bytes)));
}

}  // namespace simulator

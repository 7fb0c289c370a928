#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "simulator/api/processor.hpp"

#ifdef MESHMUL_REAL_MPI
#include <mpi.h>
#else
#include <smpi/smpi.h>
#endif

namespace simulator {

/// A rank of MPI_COMM_WORLD. Computing takes as long as the program's arithmetic does.
class MpiProcessor : public Processor {
 public:
  explicit MpiProcessor(const WireFormat& format);

  Rank rank() const override { return rank_; }

  Request* post_send(Rank to, Payload payload) override { return send(to, payload, plain); }
  Request* post_receive(Rank from) override { return receive(from, plain); }
  Payload wait(Request* request) override;
  Payload pipe(const std::vector<Rank>& members, Payload payload) override;

  void start_computing(const platforms::Work& /*work*/) override {}
  void finish_computing() override {}
  bool defers_arithmetic() const override { return false; }

  void barrier() override;
  void begin(const Phase& /*phase*/) override {}

  /// What it has sent.
  double messages() const { return messages_; }
  double words() const { return words_; }

 private:
  struct Transfer : Request {
    MPI_Request request = MPI_REQUEST_NULL;
    std::vector<double> outgoing;
    /// Set for a receive. Only the pages that messages fill are ever touched.
    std::unique_ptr<double[]> incoming;  // NOLINT(modernize-avoid-c-arrays)
  };

  enum Tag { plain, piped };

  Request* send(Rank to, const Payload& payload, Tag tag);
  Request* receive(Rank from, Tag tag);
  /// Buffers are used again, so that a timed message waits for no fresh memory.
  Transfer& take(std::vector<Transfer*>& idle);

  const WireFormat& format_;
  Rank rank_ = 0;
  std::deque<Transfer> transfers_;
  std::vector<Transfer*> idle_sends_, idle_receives_;
  double messages_ = 0, words_ = 0;
};

}  // namespace simulator

#include "simulator/mpi/mpi_processor.hpp"

#include <algorithm>
#include <iterator>

namespace simulator {

MpiProcessor::MpiProcessor(const WireFormat& format) : format_(format) { MPI_Comm_rank(MPI_COMM_WORLD, &rank_); }

MpiProcessor::Transfer& MpiProcessor::take(std::vector<Transfer*>& idle) {
  if (idle.empty()) return transfers_.emplace_back();
  Transfer& transfer = *idle.back();
  idle.pop_back();
  return transfer;
}

Processor::Request* MpiProcessor::send(Rank to, const Payload& payload, Tag tag) {
  Transfer& transfer = take(idle_sends_);
  transfer.outgoing.clear();
  payload.buffer->write(transfer.outgoing);
  MPI_Isend(transfer.outgoing.data(), static_cast<int>(transfer.outgoing.size()), MPI_DOUBLE, to, tag, MPI_COMM_WORLD,
            &transfer.request);
  messages_ += 1;
  words_ += payload.words;
  return &transfer;
}

Processor::Request* MpiProcessor::receive(Rank from, Tag tag) {
  Transfer& transfer = take(idle_receives_);
  if (!transfer.incoming) transfer.incoming.reset(new double[format_.longest]);
  MPI_Irecv(transfer.incoming.get(), format_.longest, MPI_DOUBLE, from, tag, MPI_COMM_WORLD, &transfer.request);
  return &transfer;
}

Payload MpiProcessor::wait(Request* request) {
  auto& transfer = static_cast<Transfer&>(*request);
  MPI_Status status;
  MPI_Wait(&transfer.request, &status);
  (transfer.incoming ? idle_receives_ : idle_sends_).push_back(&transfer);
  if (!transfer.incoming) return {};
  int count = 0;
  MPI_Get_count(&status, MPI_DOUBLE, &count);
  return format_.read({transfer.incoming.get(), static_cast<std::size_t>(count)});
}

// MPI cannot stream, so each member passes the whole on.
Payload MpiProcessor::pipe(const std::vector<Rank>& members, Payload payload) {
  const auto self = std::ranges::find(members, rank_);
  if (self != members.begin()) payload = wait(receive(*std::prev(self), piped));
  if (std::next(self) != members.end()) wait(send(*std::next(self), payload, piped));
  return self == members.begin() ? Payload{} : payload;
}

void MpiProcessor::barrier() { MPI_Barrier(MPI_COMM_WORLD); }

}  // namespace simulator

// A receive is recorded with the source and tag that it matched, and a test only when it succeeds, as a wait.
#include "simulator/mpi/recording/recorder/wrapping.hpp"

namespace simulator::recording {
namespace {

Numbers envelope(int rank, int tag) {
  if (rank == MPI_ANY_SOURCE) journal().is_nondeterministic = true;
  return {peer(rank), static_cast<double>(tag == MPI_ANY_TAG ? any : tag)};
}

Numbers met(int rank, int tag, const MPI_Status* status) {
  envelope(rank, tag);
  return envelope(status->MPI_SOURCE, status->MPI_TAG);
}

Numbers message(int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm) {
  return Numbers{number_of(comm)} + envelope(rank, tag) + Numbers{bytes_of(count, type)};
}

void on_post(Call& call, void* /*data*/, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm) {
  call.note(message(count, type, rank, tag, comm));
}

void on_receive(Call& call, void* /*data*/, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm) {
  const MPI_Status* status = call.keep_statuses(6);
  call.forward();
  call.note(Numbers{number_of(comm)} + met(from, tag, status) + Numbers{bytes_of(count, type)});
}

void on_exchange(Call& call, void* /*out*/, int out_count, MPI_Datatype out_type, int to, int out_tag, void* /*in*/,
                 int in_count, MPI_Datatype in_type, int from, int in_tag, MPI_Comm comm) {
  const MPI_Status* status = call.keep_statuses(11);
  call.forward();
  call.note(message(out_count, out_type, to, out_tag, comm) + met(from, in_tag, status) +
            Numbers{bytes_of(in_count, in_type)});
}

void on_replace(Call& call, void* /*data*/, int count, MPI_Datatype type, int to, int out_tag, int from, int in_tag,
                MPI_Comm comm) {
  const MPI_Status* status = call.keep_statuses(8);
  call.forward();
  call.note(message(count, type, to, out_tag, comm) + met(from, in_tag, status));
}

void note_probe(Call& call, int from, int tag, MPI_Comm comm, const int* found, const MPI_Message* taken,
                const MPI_Status* status) {
  if (!call.forward()) return;
  journal().is_nondeterministic |= found != nullptr;
  if (found && !*found) return;
  const Numbers numbers = Numbers{number_of(comm)} + met(from, tag, status);
  if (!taken) return call.note(numbers, "Probe");
  call.note(numbers + Numbers{journal().messages[*taken] = journal().next_number++}, "Mprobe");
}

void on_probe(Call& call, int from, int tag, MPI_Comm comm) {
  note_probe(call, from, tag, comm, nullptr, nullptr, call.keep_statuses(3));
}
void on_iprobe(Call& call, int from, int tag, MPI_Comm comm, int* found) {
  note_probe(call, from, tag, comm, found, nullptr, call.keep_statuses(4));
}
void on_mprobe(Call& call, int from, int tag, MPI_Comm comm, MPI_Message* taken) {
  note_probe(call, from, tag, comm, nullptr, taken, call.keep_statuses(4));
}
void on_improbe(Call& call, int from, int tag, MPI_Comm comm, int* found, MPI_Message* taken) {
  note_probe(call, from, tag, comm, found, taken, call.keep_statuses(5));
}

void on_matched_receive(Call& call, void* /*data*/, int count, MPI_Datatype type, MPI_Message* taken) {
  const auto known = journal().messages.extract(*taken);
  if (!known) throw UnknownHandle();
  call.note({known.mapped(), bytes_of(count, type)});
}

constexpr std::array<std::string_view, 5> started_names{"Isend", "Issend", "Ibsend", "Irsend", "Irecv"};

template <std::size_t kind>
void on_prepare(Call& call, void* /*data*/, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm,
                MPI_Request* request) {
  if (call.forward())
    journal().persistent[*request] = {.name = started_names[kind], .numbers = message(count, type, rank, tag, comm)};
}

void on_start_all(Call& call, int count, MPI_Request* requests) {
  const std::vector<MPI_Request> before(requests, requests + count);
  if (!call.forward()) return;
  for (int at = 0; at < count; ++at) {
    // Open MPI may give the request a new handle.
    auto known = journal().persistent.extract(before[at]);
    if (!known) throw UnknownHandle();
    journal().start(journal().add(known.mapped().name, known.mapped().numbers), requests + at);
    journal().persistent[requests[at]] = known.mapped();
  }
}

void on_start(Call& call, MPI_Request* request) { on_start_all(call, 1, request); }

/// The requests of a call that may end some of them.
class Awaited {
 public:
  Awaited(Call& call, int count, const MPI_Request* requests, std::size_t statuses_argument, int statuses)
      : call_(call),
        places_(requests),
        handles_(requests, requests + count),
        statuses_(call.keep_statuses(statuses_argument, statuses)) {
    call.forward();
  }

  /// `indices` is null when the first `count` have ended.
  void note_ended(int count, const int* indices = nullptr) {
    Numbers ended;
    for (int at = 0; at < count; ++at) {
      const int index = indices ? indices[at] : at;
      if (index == MPI_UNDEFINED) continue;
      const auto started = journal().take(handles_[index], places_ + index);
      if (!started) continue;
      Entry& entry = *started->entry;
      int is_cancelled = 0;
      if (entry.name == "Irecv") MPI_Test_cancelled(statuses_ + at, &is_cancelled);
      if (is_cancelled) {
        entry.name = "";
        entry.numbers.clear();
        continue;
      }
      if (entry.name == "Irecv" && entry.numbers[1] != nobody)
        std::ranges::copy(envelope(statuses_[at].MPI_SOURCE, statuses_[at].MPI_TAG), entry.numbers.begin() + 1);
      ended.push_back(started->number);
    }
    if (!ended.empty()) call_.note(ended, handles_.size() == 1 || (indices && count == 1) ? "Wait" : "Waitall");
  }

 private:
  Call& call_;
  const MPI_Request* places_;
  std::vector<MPI_Request> handles_;
  const MPI_Status* statuses_;
};

Awaited by_chance(Awaited awaited) {
  journal().is_nondeterministic = true;
  return awaited;
}

void on_wait(Call& call, MPI_Request* request) { Awaited(call, 1, request, 1, 1).note_ended(1); }
void on_wait_all(Call& call, int count, MPI_Request* requests) {
  Awaited(call, count, requests, 2, count).note_ended(count);
}
void on_wait_any(Call& call, int count, MPI_Request* requests, int* index) {
  by_chance({call, count, requests, 3, 1}).note_ended(1, index);
}
void on_some(Call& call, int count, MPI_Request* requests, const int* ended, int* indices) {
  by_chance({call, count, requests, 4, count}).note_ended(*ended, indices);
}
void on_test(Call& call, MPI_Request* request, const int* has_ended) {
  by_chance({call, 1, request, 2, 1}).note_ended(*has_ended ? 1 : 0);
}
void on_test_all(Call& call, int count, MPI_Request* requests, const int* have_ended) {
  by_chance({call, count, requests, 3, count}).note_ended(*have_ended ? count : 0);
}
void on_test_any(Call& call, int count, MPI_Request* requests, int* index, const int* has_ended) {
  by_chance({call, count, requests, 4, 1}).note_ended(*has_ended ? 1 : 0, index);
}
void on_get_status(Call& call, MPI_Request request, const int* has_ended) {
  by_chance({call, 1, &request, 2, 1}).note_ended(*has_ended ? 1 : 0);
}

void on_free(Call& call, MPI_Request* request) {
  journal().persistent.erase(*request);
  if (const auto started = journal().take(*request, request)) call.note({started->number});
}

void on_attach(Call& call, void* /*buffer*/, int size) { call.note({static_cast<double>(size)}); }
void on_detach(Call& call) { call.note({}); }

}  // namespace

RECORD_BOTH(Send, Isend, on_post)
RECORD_BOTH(Ssend, Issend, on_post)
RECORD_BOTH(Bsend, Ibsend, on_post)
RECORD_BOTH(Rsend, Irsend, on_post)
RECORD(Recv, on_receive)
MESHMUL_WRAP(Irecv, on_post, true)
RECORD(Sendrecv, on_exchange)
RECORD(Sendrecv_replace, on_replace)
RECORD(Probe, on_probe)
RECORD(Iprobe, on_iprobe)
RECORD(Mprobe, on_mprobe)
RECORD(Improbe, on_improbe)
RECORD_BOTH(Mrecv, Imrecv, on_matched_receive)
RECORD(Send_init, on_prepare<0>)
RECORD(Ssend_init, on_prepare<1>)
RECORD(Bsend_init, on_prepare<2>)
RECORD(Rsend_init, on_prepare<3>)
RECORD(Recv_init, on_prepare<4>)
RECORD(Start, on_start)
RECORD(Startall, on_start_all)
RECORD(Wait, on_wait)
RECORD(Waitall, on_wait_all)
RECORD(Waitany, on_wait_any)
RECORD(Waitsome, on_some)
RECORD(Test, on_test)
RECORD(Testall, on_test_all)
RECORD(Testany, on_test_any)
RECORD(Testsome, on_some)
RECORD(Request_get_status, on_get_status)
RECORD(Request_free, on_free)
RECORD(Buffer_attach, on_attach)
RECORD(Buffer_detach, on_detach)

}  // namespace simulator::recording

#include <numeric>

#include "simulator/mpi/calls/entry.hpp"

namespace simulator::mpi {
namespace {

using HandleArray = std::span<MPI_Request>;

/// Null for the null handle, and for a persistent request that is inactive.
Request* active_request(MPI_Request handle) {
  return handle == MPI_REQUEST_NULL ? nullptr : requests()[handle]->active.get();
}

bool is_settled(MPI_Request handle) {
  const Request* request = active_request(handle);
  return !request || request->is_done;
}

void note_start(MPI_Request handle) {
  RequestHandle& held = *requests()[handle];
  held.claims = self().buffers.keep();
  self().listed_requests.note_start(held);
  if (checks_calls()) self().open_requests[handle] = here();
}

void note_end(MPI_Request handle) {
  self().buffers.release(std::exchange(requests()[handle]->claims, {}));
  self().open_requests.erase(handle);
}

void free_request(MPI_Request& handle) {
  const RequestHandle& held = *requests()[handle];
  self().buffers.abandon(held.claims);
  if (held.active) self().listed_requests.note_end(held);
  if (const auto start = self().open_requests.extract(handle); start && held.active->buffer && !held.active->is_done)
    self().freed_receives.emplace_back(held.active, start.mapped());
  requests().free(handle);
}

/// Waits for the request and ends it. Gives its error, which goes to the handler of its communicator.
std::optional<Error> finish_request(MPI_Request& handle, MPI_Status* status) {
  if (!active_request(handle)) return give_status(status, empty_status()), std::nullopt;
  const auto held = requests()[handle];
  self().wait_without_error(*held->active);
  note_end(handle);
  self().listed_requests.note_end(*held);
  const RequestPointer request = std::exchange(held->active, nullptr);
  if (held->query) held->query(request->status);
  if (held->release) held->release();
  give_status(status, request->status);
  if (request->error) self().error_scope = held->scope;
  if (!held->start) requests().free(handle);
  return request->error ? std::optional(*request->error) : std::nullopt;
}

void finish_one(MPI_Request& handle, MPI_Status* status) {
  if (const auto error = finish_request(handle, status)) throw Error(*error);
}

void finish_chosen(HandleArray list, const std::vector<int>& indices, MPI_Status* statuses) {
  std::optional<Error> first;
  for (const int index : indices) {
    const auto error = finish_request(list[index], statuses);
    if (statuses != MPI_STATUSES_IGNORE) (statuses++)->MPI_ERROR = error ? error->code : MPI_SUCCESS;
    if (!first) first = error;
  }
  if (first) throw Error{MPI_ERR_IN_STATUS, first->text};
}

void finish_all(HandleArray list, MPI_Status* statuses) {
  std::vector<int> indices(list.size());
  std::iota(indices.begin(), indices.end(), 0);
  finish_chosen(list, indices, statuses);
}

// A deadlock report names the first unfinished request.
bool poll_all(HandleArray list) {
  if (std::ranges::none_of(list, active_request)) return true;
  auto unfinished = list.begin();
  const auto all_are_done = [&] {
    return (unfinished = std::find_if_not(unfinished, list.end(), is_settled)) == list.end();
  };
  if (!all_are_done()) self().where.awaited = active_request(*unfinished)->awaited;
  return self().poll(all_are_done);
}

/// Waits or polls once for a request to end. Gives the places of those that have, or null if none is active.
const std::set<int>* await_any(HandleArray list, bool blocks) {
  Process& process = self();
  RequestList& listed = process.listed_requests;
  listed.update(list);
  if (listed.ended().empty() && listed.unfinished().empty()) return nullptr;
  if (!listed.unfinished().empty()) process.where.awaited = listed.at(*listed.unfinished().begin()).awaited;
  const auto has_ended = [&] { return listed.update(list), !listed.ended().empty(); };
  blocks ? process.wait_until(has_ended) : void(process.poll(has_ended));
  const bool has_choice = !listed.ended().empty() && listed.ended().size() + listed.unfinished().size() > 1;
  if (has_choice && !world().log.races.contains(process.where.site)) {
    const Choice choice = process.races.note_choice(process.where.site);
    listed.note_choice(choice);
    process.history.include({process.rank, choice.number});
  }
  return &listed.ended();
}

bool finish_any(HandleArray list, bool blocks, int& index, MPI_Status* status) {
  index = MPI_UNDEFINED;
  const std::set<int>* ended = await_any(list, blocks);
  if (!ended) return give_status(status, empty_status()), true;
  if (ended->empty()) return false;
  finish_one(list[index = *ended->begin()], status);
  return true;
}

void finish_some(HandleArray list, bool blocks, int& count, int* indices, MPI_Status* statuses) {
  count = MPI_UNDEFINED;
  if (!await_any(list, blocks)) return;
  const std::vector<int> ended = self().listed_requests.all_ended(list);
  give_list(ended, indices, count = static_cast<int>(ended.size()));
  finish_chosen(list, ended, statuses);
}

void start_request(MPI_Request handle) {
  RequestHandle& held = *requests()[handle];
  self().error_scope = held.scope;
  if (!held.start || held.active)
    fail(MPI_ERR_REQUEST, "the request is {}", held.start ? "still active" : "not persistent");
  held.active = held.start();
  note_start(handle);
}

}  // namespace

MPI_Request handle_of(RequestPointer active, std::function<RequestPointer()> start) {
  const bool has_started = !start;
  const MPI_Request handle = requests().add(
      std::make_shared<RequestHandle>(RequestHandle{std::move(active), self().error_scope, std::move(start)}));
  if (has_started) note_start(handle);
  return handle;
}

RequestPointer finished_request(const MPI_Status& status) {
  auto request = new_request(self().rank);
  request->status = status;
  request->is_done = true;
  request->end = self().now();
  return request;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
ENTRY(MPI_Wait, (MPI_Request * request, MPI_Status* status), finish_one(at(request), status));
ENTRY(MPI_Waitall, (int count, MPI_Request* list, MPI_Status* statuses), finish_all(array_of(list, count), statuses));
ENTRY(MPI_Waitany, (int count, MPI_Request* list, int* index, MPI_Status* status),
      finish_any(array_of(list, count), true, at(index), status));
ENTRY(MPI_Waitsome, (int count, MPI_Request* list, int* ended, int* indices, MPI_Status* statuses),
      finish_some(array_of(list, count), true, at(ended), indices, statuses));
ENTRY(MPI_Test, (MPI_Request * request, int* done, MPI_Status* status), {
  at(done) = poll_all(array_of(request, 1));
  if (*done) finish_one(*request, status);
});
ENTRY(MPI_Testall, (int count, MPI_Request* list, int* done, MPI_Status* statuses), {
  at(done) = poll_all(array_of(list, count));
  if (*done) finish_all(array_of(list, count), statuses);
});
ENTRY(MPI_Testany, (int count, MPI_Request* list, int* index, int* done, MPI_Status* status),
      at(done) = finish_any(array_of(list, count), false, at(index), status));
ENTRY(MPI_Testsome, (int count, MPI_Request* list, int* ended, int* indices, MPI_Status* statuses),
      finish_some(array_of(list, count), false, at(ended), indices, statuses));
ENTRY(MPI_Request_get_status, (MPI_Request handle, int* done, MPI_Status* status), {
  at(done) = poll_all({&handle, 1});
  const Request* request = *done ? active_request(handle) : nullptr;
  if (request) self().wait_without_error(*request), note_end(handle);
  if (*done) give_status(status, request ? request->status : empty_status());
});

ENTRY(MPI_Start, (MPI_Request * request), start_request(at(request)));
ENTRY(MPI_Startall, (int count, MPI_Request* list), std::ranges::for_each(array_of(list, count), start_request));
ENTRY(MPI_Request_free, (MPI_Request * request), free_request(at(request)));
// A send is never withdrawn, as under Open MPI.
ENTRY(MPI_Cancel, (MPI_Request * handle), {
  Request* request = requests()[at(handle)]->active.get();
  if (request) request->was_cancelled = true;
  if (!request || !request->withdraw || !request->withdraw()) return;
  set_cancelled(request->status, true);
  request->complete(self().now());
});
ENTRY(MPI_Test_cancelled, (const MPI_Status* status, int* flag), at(flag) = is_cancelled(at(status)));
ENTRY(MPI_Status_set_cancelled, (MPI_Status * status, int flag), set_cancelled(at(status), flag));
FORTRAN_HANDLES(MPI_Request, MPI_Request, requests());

ENTRY(MPI_Grequest_start,
      (MPI_Grequest_query_function * query, MPI_Grequest_free_function* release, MPI_Grequest_cancel_function* cancel,
       void* extra, MPI_Request* request),
      {
        RequestHandle& held = *requests()[at(request) = handle_of(new_request(self().rank))];
        if (query) held.query = [=](MPI_Status& status) { query(extra, &status); };
        if (release) held.release = [=] { release(extra); };
        if (cancel)
          held.active->withdraw = [=, &is_done = held.active->is_done] { return cancel(extra, is_done), false; };
      });
ENTRY(MPI_Grequest_complete, (MPI_Request request), at(active_request(request)).complete(self().now()));
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace simulator::mpi

#include "simulator/mpi/library/request_list.hpp"

#include <cstring>

#include "simulator/mpi/checks/races.hpp"

namespace simulator::mpi {

Handles<MPI_Request, RequestHandle>& requests() {
  static Handles<MPI_Request, RequestHandle> table("request", MPI_ERR_REQUEST);
  return table;
}

void RequestList::update(std::span<const MPI_Request> handles) {
  const auto size = static_cast<int>(handles.size());
  for (int place = size; place < std::ssize(entries_); ++place) remove(place);
  entries_.resize(size);
  handles_.resize(size, MPI_REQUEST_NULL);
  for (const int place : std::exchange(changed_, {}))
    if (place < size) enter(handles, place);

  // If all the rank's requests are listed, the program can only have moved them, and any that has ended will do.
  // So a long list is compared only as often as keeps the cost of a call to that of a short one.
  constexpr int short_list = 4096;
  const bool is_due = (comparing_credit_ += short_list) >= size;
  const auto stays_first = [&](const std::set<int>& places) {
    return places.empty() || handles[*places.begin()] == handles_[*places.begin()];
  };
  if (!is_due && active_ > 0 && ended_.size() + unfinished_.size() == active_ && stays_first(ended_) &&
      stays_first(unfinished_))
    return;
  compare_all(handles);
}

std::vector<int> RequestList::all_ended(std::span<const MPI_Request> handles) {
  if (std::ranges::any_of(ended_, [&](int place) { return handles[place] != handles_[place]; })) compare_all(handles);
  return {ended_.begin(), ended_.end()};
}

void RequestList::compare_all(std::span<const MPI_Request> handles) {
  constexpr int block = 256;
  comparing_credit_ = 0;
  const auto size = static_cast<int>(handles.size());
  for (int first = 0; first < size; first += block) {
    const int end = std::min(size, first + block);
    if (std::memcmp(&handles[first], &handles_[first], (end - first) * sizeof(MPI_Request)) == 0) continue;
    for (int place = first; place < end; ++place)
      if (handles[place] != handles_[place]) enter(handles, place);
  }
}

void RequestList::enter(std::span<const MPI_Request> handles, int place) {
  const MPI_Request handle = handles[place];
  remove(place);
  if (handle == MPI_REQUEST_NULL) return;
  RequestHandle& held = *requests()[handle];
  if (const int other = held.listed_at; other >= 0 && other < std::ssize(handles_) && handles_[other] == handle) {
    // A second copy stays unlisted, and so is looked at again, and found once it is stale.
    if (other < place && handles[other] == handle) return;
    remove(other);
  }
  handles_[place] = handle;
  held.listed_at = place;
  if (!held.active) return;
  entries_[place] = {held.active, last_choice_.number};
  held.active->listed_at = place;
  (held.active->is_done ? ended_ : unfinished_).insert(place);
}

void RequestList::remove(int place) {
  handles_[place] = MPI_REQUEST_NULL;
  const Entry entry = std::exchange(entries_[place], {});
  if (!entry.request) return;
  entry.request->listed_at = -1;
  if (unfinished_.erase(place) > 0) pass_over(entry);
  ended_.erase(place);
}

void RequestList::look_again(int place) {
  if (place < 0 || place >= std::ssize(entries_)) return;
  remove(place);
  changed_.insert(place);
}

void RequestList::note_start(const RequestHandle& handle) {
  ++active_;
  look_again(handle.listed_at);
}

void RequestList::note_end(const RequestHandle& handle) {
  --active_;
  look_again(handle.active->listed_at);
}

void RequestList::note_done(Request& request) {
  pass_over(entries_[request.listed_at]);
  ended_.insert(unfinished_.extract(request.listed_at));
}

void RequestList::pass_over(const Entry& entry) const {
  if (last_choice_.number > entry.choice_before) entry.request->passed_over = last_choice_;
}

void RequestList::note_choice(Choice choice) {
  last_choice_ = choice;
  for (const int place : ended_) {
    if (place == *ended_.begin()) continue;
    at(place).passed_over = choice;
    check_could_have_been_first(at(place));
  }
}

}  // namespace simulator::mpi

#pragma once

#include <deque>
#include <map>
#include <set>

#include "simulator/mpi/checks/buffers_in_use.hpp"
#include "simulator/mpi/library/communicator.hpp"
#include "simulator/mpi/library/operation.hpp"
#include "simulator/mpi/library/request.hpp"

namespace simulator::mpi {

/// Ranks that wait their turn for something, at no cost but the wait.
class Lock {
 public:
  /// Blocks the running rank.
  void acquire(bool is_exclusive);
  void release();

 private:
  void admit(const Timestamp& now);

  int holders_ = 0;
  bool is_exclusive_ = false;
  std::deque<std::pair<RequestPointer, bool>> waiting_;
};

/// One member's view of memory that the others may read and write. Data moves when a call is made, which the standard
/// allows, and its message takes its time until the next synchronisation.
class Window : public ErrorScope {
 public:
  /// Where a call reads or writes.
  struct Target {
    int member;
    MPI_Aint displacement;
    int count;
    MPI_Datatype type;
  };

  /// These are collective. With a flavour that allocates, `base` is not used.
  static MPI_Win create(MPI_Comm comm, int flavour, void* base, MPI_Aint size, int unit);
  void close();
  void fence(int assertions);

  void post(const Group& origins);
  void start(const Group& targets);
  void complete();
  /// Ends what `post` began; without `blocks`, only if it can. Says whether it did.
  bool finish_exposure(bool blocks);

  void lock(int member, bool is_exclusive);
  void unlock(int member);
  /// Waits for this rank's messages to and from the member.
  void flush(int member);
  /// Waits for the messages that come to this rank.
  void finish_incoming();

  /// The present call's buffers stay in use until the transfers with that member are ended, or those with all.
  BuffersInUse::Claims keep_buffers(int member);
  void release_buffers(std::optional<int> member = std::nullopt);

  // Each gives the request of its message.
  RequestPointer put(const Buffer& origin, const Target& target);
  RequestPointer get(const Buffer& origin, const Target& target);
  /// Either buffer may be absent. It returns when its messages have arrived.
  void accumulate(const std::optional<Buffer>& origin, const std::optional<Buffer>& result, const Target& target,
                  MPI_Op op);
  void compare_and_swap(const Buffer& origin, const Buffer& expected, const Buffer& result, const Target& target);

  const Window& peer(int member) const { return *peers_->from<std::shared_ptr<Window>>(checked(member)); }

  Communicator comm;
  void* base = nullptr;
  MPI_Aint size = 0;
  int unit = 1, flavour = MPI_WIN_FLAVOR_CREATE;
  std::string name;
  Attributes attributes;
  Info info;

 private:
  int checked(int member) const;
  Window& at_member(int member) { return *peers_->from<std::shared_ptr<Window>>(checked(member)); }
  Buffer memory_of(const Target& target) const;
  void allow_for_spinning() const;
  /// Lets no other rank run, so it can be part of an atomic call.
  RequestPointer read(const Buffer& origin, const Target& target);
  RequestPointer transfer(int member, bool is_outward, std::size_t bytes);
  void barrier();
  std::vector<RequestPointer> signal(const Group& others, int tag, bool sends);

  std::shared_ptr<const SetupBarrier> peers_;
  std::shared_ptr<void> allocation_;
  Lock lock_, atomic_;
  bool is_in_fence_ = false, is_exposed_ = false;
  const Group *origins_ = nullptr, *targets_ = nullptr;
  std::vector<RequestPointer> completions_, incoming_;
  /// By member.
  std::map<int, std::vector<RequestPointer>> issued_;
  std::set<int> locked_;
  BuffersInUse::Claims exposed_;
  std::map<int, BuffersInUse::Claims> claims_;
};

Handles<MPI_Win, Window>& windows();
/// Errors in the present call go to its handler from now on.
Window& window(MPI_Win handle);

}  // namespace simulator::mpi

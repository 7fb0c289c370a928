#include "simulator/simgrid/backend.hpp"

#include <smpi/smpi.h>

#include <boost/container/static_vector.hpp>
#include <exception>
#include <optional>
#include <queue>
#include <stdexcept>
#include <utility>

#include "simulator/simgrid/kernel.hpp"
#include "simulator/simgrid/large_stacks.hpp"
#include "simulator/simgrid/sanitizer_stacks.hpp"

namespace simulator {
namespace {

/// Leaves SimGrid's loop with the actors as they are. Ending each would cost an exception, which is slow.
struct NoActorCanGoOn {};

// The first exception binds the C++ library's symbols, for which a small stack has no room.
void bind_exceptions() {
  try {
    throw std::runtime_error("");
  } catch (const std::exception&) {
    static_cast<void>(std::current_exception());
  }
}

class S4uActors : public SimGridActors {
 public:
  explicit S4uActors(int stack_bytes) : stack_bytes_(stack_bytes) {}
  // A crash leaves an actor's stack by a jump.
  ~S4uActors() override {
    if (main_stack_.bottom) announce_stack(main_stack_);
  }

  void run(int count, const std::function<void(Rank)>& body, const std::function<bool()>& advance) override {
    start_simgrid();
    bind_exceptions();
    body_ = &body;
    advance_ = &advance;
    awake_ = count;
    configure_stacks(count);
    sg::Host* home = make_home();
    actors_.reserve(count);
    for (Rank rank = 0; rank < count; ++rank) {
      actors_.push_back({add_actor(home, [this] { begin(); }).get()});
      enrol(*actors_.back().actor, rank);
    }
    sg::Engine::on_deadlock_cb([] { throw NoActorCanGoOn{}; });
    try {
      sg::Engine::get_instance()->run();
    } catch (const NoActorCanGoOn&) {
      if (failure_) std::rethrow_exception(failure_);
    }
  }

  Rank running() const override {
    if (actors_.empty() || sg::Actor::is_maestro()) return -1;
    return static_cast<Rank>(sg::this_actor::get_pid() - actors_.front().actor->get_pid());
  }

  void sleep(Rank self) override {
    --awake_;
    set_alarm();
    Sleeper& sleeper = actors_[self];
    sleeper.stack = static_cast<const std::byte*>(__builtin_frame_address(0));
    const StackBounds own = announce_stack(main_stack_);
    prefetch_stack(running_at_ + 1);
    block(*sleeper.actor, self);
    announce_stack(own);
    prefetch_data(running_at_++);
  }

  void wake(Rank sleeper, int turn) override { woken_.push(std::int64_t{turn} << 32 | sleeper); }

  void pause() override { is_paused_ = true; }
  void resume() override {
    is_paused_ = false;
    set_alarm();
  }

 private:
  struct Sleeper {
    sg::Actor* actor;
    /// Kept here, since asking the actor for it would wait for the very memory that is to be prefetched.
    const void* kernel_actor = actor->get_impl();
    const void* context = nullptr;
    const std::byte* stack = nullptr;
  };

  virtual void enrol(sg::Actor& /*actor*/, Rank /*rank*/) {}
  virtual void block(sg::Actor& actor, Rank /*rank*/) { actor.suspend(); }
  virtual void unblock(sg::Actor& actor, Rank /*rank*/) { actor.resume(); }

  // A guard page costs two of the process's 65,530 mappings. The depth of a small stack does not grow with the number
  // of actors, so small runs prove that it is large enough.
  void configure_stacks(int count) {
    if (stack_bytes_ > actor_stack_bytes) large_stacks_.emplace(count, stack_bytes_);
    sg::Engine::set_config("contexts/stack-size", actor_stack_bytes / 1024);
    sg::Engine::set_config("contexts/guard-size", count <= 256 ? 1 : 0);
  }

  [[gnu::always_inline]] void announce_own_stack(std::size_t bytes) {
    const StackBounds last = announce_stack({static_cast<const std::byte*>(__builtin_frame_address(0)) - bytes, bytes});
    if (!main_stack_.bottom) main_stack_ = last;
  }

  void begin() {
    announce_own_stack(actor_stack_bytes);
    if (!large_stacks_) return live();
    LargeStacks::move_to((*large_stacks_)[running()], [this] {
      announce_own_stack(stack_bytes_);
      live();
    });
  }

  void live() {
    const Rank self = running();
    if (simgrid_context) actors_[self].context = simgrid_context();
    try {
      (*body_)(self);
    } catch (const std::exception&) {
      if (!failure_) failure_ = std::current_exception();
    }
    sleep(self);
  }

  // An actor pays a simcall to resume another, so a timer does it for them.
  void set_alarm() {
    if (std::exchange(alarm_is_set_, true)) return;
    simgrid::kernel::timer::Timer::set(sg::Engine::get_clock(), [this] { resume_some(); });
  }

  // Prefetches are dropped when very many come at once, so each actor does some for those that follow it.
  void prefetch_stack(std::size_t at) const {
    constexpr int below_sleep = 960, above_sleep = 1280, context_bytes = 160;
    if (at >= batch_.size()) return;
    const Sleeper& sleeper = actors_[batch_[at]];
    prefetch({sleeper.stack - below_sleep, sleeper.stack + above_sleep});
    if (sleeper.context) prefetch(sleeper.context, context_bytes);
  }
  void prefetch_data(std::size_t at) const {
    if (at + 1 < batch_.size() && prefetch_rest) prefetch_rest(batch_[at + 1]);
    if (at + 2 < batch_.size() && prefetch_own) prefetch_own(batch_[at + 2]);
  }

  // Only a few actors go at once. They set the alarm for the rest when they stop.
  void resume_some() {
    alarm_is_set_ = false;
    if (failure_) throw NoActorCanGoOn{};
    while (awake_ == 0 && woken_.empty() && !is_paused_)
      if (!(*advance_)()) throw NoActorCanGoOn{};
    batch_.clear();
    for (; batch_.size() < batch_.capacity() && !woken_.empty(); woken_.pop()) {
      batch_.push_back(static_cast<Rank>(woken_.top()));
      prefetch(&actors_[batch_.back()]);
    }
    awake_ += static_cast<int>(batch_.size());
    running_at_ = 0;
    constexpr std::size_t lead = 6, actor_bytes = 384;
    for (std::size_t at = 0; at < batch_.size() + lead; ++at) {
      if (at < batch_.size()) {
        prefetch(actors_[batch_[at]].kernel_actor, actor_bytes);
        prefetch(actors_[batch_[at]].stack, 1);  // for the table of pages
      }
      if (at == lead || at == 2 * lead) {
        prefetch_stack(at / lead - 1);
        if (at / lead - 1 < batch_.size() && prefetch_own) prefetch_own(batch_[at / lead - 1]);
      }
      if (at >= lead) unblock(*actors_[batch_[at - lead]].actor, batch_[at - lead]);
    }
  }

  const int stack_bytes_;
  std::optional<LargeStacks> large_stacks_;
  StackBounds main_stack_;
  const std::function<void(Rank)>* body_ = nullptr;
  const std::function<bool()>* advance_ = nullptr;
  std::vector<Sleeper> actors_;
  /// Those not yet resumed, the lowest first. The upper half of each number is the turn, and the lower half the rank.
  std::priority_queue<std::int64_t, std::vector<std::int64_t>, std::greater<>> woken_;
  /// Those resumed last, in the order in which they run, and how many have begun to.
  boost::container::static_vector<Rank, 32> batch_;
  std::size_t running_at_ = 0;
  /// Running, or inside a call of SMPI.
  int awake_ = 0;
  bool alarm_is_set_ = false, is_paused_ = false;
  std::exception_ptr failure_;
};

class SmpiActors final : public S4uActors {
 public:
  using S4uActors::S4uActors;

  void run(int count, const std::function<void(Rank)>& body, const std::function<bool()>& advance) override {
    start_simgrid();
    smpi_init_options();
    sg::Engine::set_config("smpi/simulate-computation", false);
    sg::Engine::set_config("smpi/send-is-detached-thresh", 0);
    SMPI_init();  // it equips the hosts made from now on
    SMPI_app_instance_register(instance, nullptr, count);
    S4uActors::run(count, body, advance);
  }

  // One that ran ahead would wait in SMPI for a partner that sleeps here.
  bool may_run_ahead() const override { return false; }

 private:
  static constexpr const char* instance = "meshmul";

  void enrol(sg::Actor& actor, Rank rank) override {
    actor.set_property("instance_id", instance);
    actor.set_property("rank", std::to_string(rank));
    gates_.push_back(sg::Semaphore::create(0).detach());
  }
  // Suspending an actor would also suspend its messages.
  void block(sg::Actor& /*actor*/, Rank rank) override { gates_[rank]->acquire(); }
  void unblock(sg::Actor& /*actor*/, Rank rank) override { gates_[rank]->release(); }

  /// Never freed, since the actors wait on them for ever.
  std::vector<sg::Semaphore*> gates_;
};

}  // namespace

std::unique_ptr<SimGridActors> simgrid_actors(int stack_bytes) { return std::make_unique<S4uActors>(stack_bytes); }

std::unique_ptr<SimGridActors> smpi_actors(int stack_bytes) { return std::make_unique<SmpiActors>(stack_bytes); }

}  // namespace simulator

#include "simulator/mpi/library/flop_scopes.hpp"

#include "simulator/mpi/library/world.hpp"

namespace simulator::mpi {
namespace {

constexpr int bits_of_a_site = 32;

// What the library calls, such as a reduction's operation, is not counted.
bool is_in_own_code() { return world().is_main_thread() && world().depth == 0; }

void change_scope(FlopScopes::Scope scope) {
  if (is_in_own_code()) world().scopes->add(std::exchange(self().scope, scope), self().program().counted_flops());
}

FlopScopes::Scope enter_scope(bool is_loop, const void* return_address) {
  if (!is_in_own_code()) return 0;
  const FlopScopes::Scope outer = self().scope;
  const int site = world().site_at_address(is_loop ? counting_loop : counting_call, self().offset_of(return_address));
  change_scope(outer << bits_of_a_site | (site + 1));
  return outer;
}

}  // namespace

void FlopScopes::watch(const ProgramCopies& copies) {
  static constexpr counting::ScopeWatcher watcher{enter_scope, change_scope};
  if (void* const slot = copies.find("meshmul_scope_watcher", 0))
    *static_cast<const counting::ScopeWatcher**>(slot) = &watcher;
}

void FlopScopes::add(Scope scope, std::uint64_t counted) {
  if (counted != counted_) flops_[scope] += static_cast<std::int64_t>(counted - std::exchange(counted_, counted));
}

int FlopScopes::close(Scope scope, std::uint64_t counted) {
  add(scope, counted);
  counted_ = 0;
  const std::map<Scope, std::int64_t> all = std::exchange(flops_, {});
  // A sort takes back some of what its comparisons have counted.
  if (all.size() == all.count(0) || std::ranges::any_of(all, [](const auto& some) { return some.second < 0; }))
    return no_split;
  auto& splits = world().run.ledger().trace().splits;
  splits.emplace_back();
  for (const auto& [sites, flops] : all)
    splits.back().push_back({static_cast<int>(sites) - 1, static_cast<int>(sites >> bits_of_a_site) - 1,
                             static_cast<double>(flops) / static_cast<double>(counted)});
  return static_cast<int>(splits.size()) - 1;
}

}  // namespace simulator::mpi

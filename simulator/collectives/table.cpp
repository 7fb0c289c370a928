#include "simulator/collectives/table.hpp"

#include <algorithm>
#include <deque>
#include <vector>

#include "platforms/base/errors.hpp"

namespace simulator::collectives {
namespace {

Collective table_row(Kind kind, std::string_view call, Methods methods, std::string_view setting,
                     std::string_view default_name, std::string_view help) {
  static std::deque<std::vector<std::string_view>> all_names;
  std::vector<std::string_view>& names = all_names.emplace_back();
  for (const Method* method : methods) names.push_back(method->name);
  return {kind, call, methods, {setting, platforms::Kind::choice, help, default_name, names}};
}

}  // namespace

const Method& Collective::method_named(std::string_view name) const {
  return *methods[platforms::choose_name(name, setting.choices, setting.name)];
}

std::span<const Collective> all_collectives() {
  constexpr std::string_view distribution_help =
      "the method of scatters and gathers; unless given, flat for an algorithm and tree for MPI_Scatter and MPI_Gather";
  static const std::array<Collective, kind_count> table{
      table_row(Kind::barrier, "MPI_Barrier", barriers, "barrier", "dissemination", "the method of MPI_Barrier"),
      table_row(Kind::broadcast, "MPI_Bcast", broadcasts, "broadcast", "tree", "how a block reaches a row or column"),
      table_row(Kind::scatter, "MPI_Scatter", scatters, "distribution", "", distribution_help),
      table_row(Kind::gather, "MPI_Gather", gathers, "distribution", "", distribution_help),
      table_row(Kind::all_gather, "MPI_Allgather", all_gathers, "allgather", "",
                "the method of all-gathers; unless given, doubling, or pairwise for MPI_Allgatherv"),
      table_row(Kind::all_to_all, "MPI_Alltoall", all_to_alls, "alltoall", "",
                "the method of MPI_Alltoall; pairwise unless given"),
      table_row(Kind::reduce, "MPI_Reduce", reduces, "reduce", "",
                "the method of reductions; unless given, tree, or an algorithm's flat or ring broadcast backwards"),
      table_row(Kind::all_reduce, "MPI_Allreduce", all_reduces, "allreduce", "tree", "the method of MPI_Allreduce"),
      table_row(Kind::reduce_scatter, "MPI_Reduce_scatter_block", reduce_scatters, "reduce_scatter", "",
                "the method of reduce-scatters; halving unless given"),
      table_row(Kind::scan, "MPI_Scan", scans, "scan", "doubling", "the method of MPI_Scan and MPI_Exscan"),
  };
  return table;
}

Choices::Choices(std::span<const platforms::MethodRule> rules) {
  std::vector<std::string_view> names;
  for (const Collective& each : all_collectives())
    if (std::ranges::count(names, each.setting.name) == 0) names.push_back(each.setting.name);
  for (const auto& [collective_name, method_name, limits] : rules) {
    const std::string_view name = names[platforms::choose_name(collective_name, names, "collective")];
    for (const Collective& each : all_collectives()) {
      if (each.setting.name != name) continue;
      const Method& method = each.method_named(method_name);
      if (method.is_stream()) throw platforms::InputError("{} has no method {}", each.call, method.name);
      for (const auto& [earlier, wider] : rules_of(each.kind))
        if (wider.include(limits))
          throw platforms::InputError("{} never gets to {}, since {} before it takes all its calls; put it first", name,
                                      method.name, earlier->name);
      rules_of(each.kind).emplace_back(&method, limits);
    }
  }
}

const Method* Choices::for_call(Kind kind, double bytes, int members) const {
  for (const auto& [method, limits] : rules_of(kind))
    if (limits.admit(bytes, members)) return method;
  return nullptr;
}

}  // namespace simulator::collectives

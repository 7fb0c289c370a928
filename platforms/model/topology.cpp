#include "platforms/model/topology.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "platforms/base/errors.hpp"
#include "platforms/topologies/fat_tree.hpp"
#include "platforms/topologies/full.hpp"
#include "platforms/topologies/grid.hpp"
#include "platforms/topologies/switch.hpp"

namespace platforms {
namespace {

constexpr int any_axes = 0, binary_axes = -1;

struct TopologyKind {
  std::string_view name;
  /// How many sides its shape has.
  int axes;
  std::unique_ptr<Wiring> (*wire)(const Topology&);
};

template <class Class, class... Arguments>
std::unique_ptr<Wiring> wired(const Arguments&... arguments) {
  return std::make_unique<Class>(arguments...);
}

std::unique_ptr<Wiring> torus(const Topology& it) { return wired<Grid>(it.shape(), true); }
std::unique_ptr<Wiring> mesh(const Topology& it) { return wired<Grid>(it.shape(), false); }

constexpr auto topology_kinds = std::to_array<TopologyKind>({
    {"torus2d", 2, torus},
    {"mesh3d", 3, mesh},
    {"hypercube", binary_axes, [](const Topology& it) { return wired<Hypercube>(it.shape()); }},
    {"mesh2d", 2, mesh},
    {"torus3d", 3, torus},
    {"ring", 1, torus},
    {"full", 1, [](const Topology& it) { return wired<Full>(it.nodes()); }},
    {"switch", 1, [](const Topology& it) { return wired<Switch>(it.nodes()); }},
    {"fat-tree", 2,
     [](const Topology& it) { return wired<FatTree>(it.shape()[0], it.shape()[1], it.oversubscription()); }},
    {"torus", any_axes, torus},
    {"mesh", any_axes, mesh},
});

constexpr auto names_of_kinds = [] {
  std::array<std::string_view, topology_kinds.size()> names;
  std::ranges::transform(topology_kinds, names.begin(), &TopologyKind::name);
  return names;
}();

const TopologyKind& kind_named(std::string_view name) {
  return topology_kinds[choose_name(name, names_of_kinds, "topology")];
}

Shape hypercube_shape(const Shape& given) {
  const auto nodes = static_cast<unsigned>(node_count(given));
  if (!std::has_single_bit(nodes) || (given.size() > 1 && std::ranges::max(given) > 2))
    throw UnsupportedSetting("shape {} is no hypercube; give its nodes, a power of two such as 16, or 2x2x2x2",
                             format_shape(given));
  return nodes == 1 ? Shape{1} : Shape(std::countr_zero(nodes), 2);
}

}  // namespace

constinit const Names topology_names = names_of_kinds;

Topology::Topology(std::string_view name, Shape shape, double oversubscription)
    : shape_(std::move(shape)), oversubscription_(oversubscription) {
  const TopologyKind& kind = kind_named(name);
  name_ = kind.name;
  if (kind.axes == binary_axes)
    shape_ = hypercube_shape(shape_);
  else if (kind.axes != any_axes && std::ssize(shape_) != kind.axes)
    throw UnsupportedSetting("shape {} does not suit topology {}, which takes a shape like {}", format_shape(shape_),
                             name_, format_shape(squarest_shape(nodes(), kind.axes)));
  wiring_ = kind.wire(*this);
}

Topology Topology::holding(std::string_view name, const Shape& grid) {
  const int axes = kind_named(name).axes, nodes = node_count(grid);
  if (axes == binary_axes) return {name, {static_cast<int>(std::bit_ceil(static_cast<unsigned>(nodes)))}};
  return {name, axes == any_axes ? grid : squarest_shape(nodes, axes)};
}

std::string Topology::describe() const {
  if (kind_named(name_).axes == binary_axes || shape_.size() == 1) return fmt::format("{}-node {}", nodes(), name_);
  return fmt::format("{} {}", format_shape(shape_), name_);
}

bool Topology::has_link(Link link) const {
  if (link.from >= 0 && link.to >= 0) return wiring_->hops(link.from, link.to) == 1;
  if (!wiring_->has_switches()) return false;
  for (LinkId id = 0; id < wiring_->link_ids(); ++id)
    if (wiring_->ends(id) == link) return true;
  return false;
}

}  // namespace platforms

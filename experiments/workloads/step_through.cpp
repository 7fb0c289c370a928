#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "algorithms/grid/depiction.hpp"
#include "algorithms/grid/footprint.hpp"
#include "algorithms/grid/worker.hpp"
#include "algorithms/matrices/tile.hpp"
#include "experiments/running/run.hpp"
#include "experiments/workloads/multiplication.hpp"

namespace experiments {
namespace {

constexpr int most_processors_drawn = 256, most_frames_drawn = 2000, most_step_entries = 120'000;

/// The distinct tiles that the drawing mentions.
class TileList {
 public:
  explicit TileList(const algorithms::Plan& plan) : plan_(plan) {}

  /// Appends the index of the tile, or those of a bundle's parts.
  void append_indices(const simulator::Buffer& buffer, Json& indices) {
    const auto [known, is_new_buffer] = of_buffer_.try_emplace(&buffer);
    if (is_new_buffer)
      for (const algorithms::Depiction& depiction : algorithms::depictions_of(buffer, plan_)) {
        Json described = describe(depiction);
        const auto [place, is_new] = indices_.try_emplace(described.dump(), tiles_.size());
        if (is_new) tiles_.push_back(std::move(described));
        known->second.push_back(place->second);
      }
    for (const std::size_t index : known->second) indices.push_back(index);
  }

  const Json& tiles() const { return tiles_; }

 private:
  static Json describe(const algorithms::Depiction& depiction) {
    Json described{{"label", depiction.label}};
    if (!depiction.panel.empty()) described["panel"] = depiction.panel;
    if (depiction.is_partial) described["partial"] = true;
    if (depiction.cols > 0) described["cols"] = depiction.cols;
    for (const auto& value : depiction.values) described["values"].push_back(value ? Json(*value) : Json(false));
    return described;
  }

  const algorithms::Plan& plan_;
  Json tiles_ = Json::array();
  std::map<std::string, std::size_t> indices_;
  std::map<const simulator::Buffer*, std::vector<std::size_t>> of_buffer_;
};

platforms::Shape corner_of(platforms::Shape grid) {
  if (platforms::node_count(grid) <= most_processors_drawn) return grid;
  while (platforms::node_count(grid) > most_processors_drawn / 4) {
    int& longest = *std::ranges::max_element(grid);
    longest = (longest + 1) / 2;
  }
  return grid;
}

Json empty_frames(const simulator::Trace& trace, const algorithms::Plan& plan, int count) {
  Json frames(count,
              {{"name", "the end"}, {"held", Json::array()}, {"operands", Json::array()}, {"messages", Json::array()}});
  for (int at = 0; at < std::min<std::ptrdiff_t>(count, std::ssize(trace.frames)); ++at) {
    const algorithms::Caption caption = algorithms::caption_of(plan, trace.frames[at]);
    frames[at].update({{"name", frame_name(trace.frames[at])}, {"rule", caption.rule}, {"adds", caption.adds}});
    const auto product = std::ranges::find_if(trace.frames, [&](const simulator::Phase& other) {
      return other.step == caption.beside_step && other.name == "multiply";
    });
    const auto beside = static_cast<int>(product - trace.frames.begin());
    if (product == trace.frames.end() || beside >= count) continue;
    frames[at]["beside"].push_back(beside);
    frames[beside]["beside"].push_back(at);
  }
  return frames;
}

// The first frames, as many as fit in the page.
int frames_to_draw(const simulator::Trace& trace, const std::vector<bool>& is_drawn) {
  std::vector<std::size_t> entries(trace.frames.size() + 1);
  for (const simulator::Snapshot& snapshot : trace.snapshots) entries[snapshot.frame] += is_drawn[snapshot.rank];
  for (const simulator::Event& event : trace.events)
    if (event.is_message() && (is_drawn[event.from] || is_drawn[event.to])) entries[event.frame] += 3;
  int count = 0;
  for (std::size_t total = 0; count < std::min<std::ptrdiff_t>(std::ssize(entries), most_frames_drawn); ++count) {
    total += entries[count];
    if (total > most_step_entries) break;
  }
  return count;
}

}  // namespace

double Multiplication::contents_bytes(const Result& result) const {
  // No algorithm holds more than a block row and column for long.
  const double smallest = std::max(1.0, smallest_of_all_blocks(plan_));
  const double held = std::min(*result.memory_words / smallest, 3.0 + plan_.block_rows + plan_.block_cols);
  const double snapshots = plan_.processors() * phases_at_most(plan_) * (held + 2);
  // A growing vector holds its elements three times over.
  return snapshots * 3 * sizeof(simulator::Snapshot) + sizeof(algorithms::Tile) * *result.messages;
}

Json Multiplication::step_through(const simulator::Trace& trace) const {
  const platforms::Shape corner = corner_of(plan_.grid);
  std::vector<bool> is_drawn(plan_.processors());
  for (int rank = 0; rank < plan_.processors(); ++rank)
    is_drawn[rank] =
        std::equal(corner.begin(), corner.end(), algorithms::place_of(plan_, rank).begin(), std::greater());

  const int count = frames_to_draw(trace, is_drawn);
  Json frames = empty_frames(trace, plan_, count);
  TileList tiles(plan_);
  const auto add = [&](int frame, const char* list, Json entry, const simulator::Buffer& buffer) {
    if (frame >= count) return;
    tiles.append_indices(buffer, entry);
    frames[frame][list].push_back(std::move(entry));
  };
  for (const auto& [rank, frame, role, buffer] : trace.snapshots)
    if (is_drawn[rank] && buffer)
      add(frame, role == simulator::Role::held ? "held" : "operands", Json::array({rank}), *buffer);
  for (const simulator::Event& event : trace.events)
    if (event.is_message() && (is_drawn[event.from] || is_drawn[event.to]))
      add(event.frame, "messages", Json::array({event.from, event.to}), *event.buffer);

  const auto layer_axis = plan_.layer_axis();
  return {{"grid", plan_.grid},
          {"corner", corner},
          {"layer_axis", layer_axis ? Json(*layer_axis) : Json()},
          {"tiles", tiles.tiles()},
          {"frames", std::move(frames)},
          {"all_frames", trace.frames.size() + 1}};
}

}  // namespace experiments

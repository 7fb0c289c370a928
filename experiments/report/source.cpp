#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "experiments/report/drawings.hpp"
#include "experiments/system/files.hpp"
#include "experiments/system/folders.hpp"

namespace experiments {
namespace {

using Path = std::filesystem::path;

constexpr std::uintmax_t most_source_bytes = 500'000;

struct SiteAccount {
  double messages = 0, computation = 0, pauses = 0, called = 0;
  std::set<std::string> mistakes;
};

std::ptrdiff_t common_ending(const Path& one, const Path& other) {
  const std::vector<Path> ones(one.begin(), one.end()), others(other.begin(), other.end());
  return std::mismatch(ones.rbegin(), ones.rend(), others.rbegin(), others.rend()).first - ones.rbegin();
}

// A folder is built in a copy and a recording keeps no folders, so only the ending of a relative path means anything.
const SourceFile* file_at(const Path& path, const std::vector<SourceFile>& own) {
  const auto likeness = [&](const SourceFile& file) {
    if (path.is_absolute()) return std::ptrdiff_t{real_path(path) == real_path(file.path)};
    const std::ptrdiff_t common = common_ending(path, file.name);
    const bool is_whole = common == std::ranges::distance(Path(file.name));
    return is_whole && path.has_parent_path() ? common : std::ptrdiff_t{common == std::ranges::distance(path)};
  };
  const auto best = std::ranges::max_element(own, {}, likeness);
  if (best == own.end() || likeness(*best) == 0) return nullptr;
  return std::ranges::count(own, likeness(*best), likeness) == 1 ? &*best : nullptr;
}

}  // namespace

Json sites_of(const simulator::Trace& trace) {
  std::vector<SiteAccount> accounts(trace.sites.size());
  for (const int index : trace.critical_path) {
    const simulator::Event& event = trace.events[index];
    for (const auto& [site, caller, share] : trace.parts_of(event)) {
      if (site == simulator::no_site) continue;
      SiteAccount& account = accounts.at(site);
      const double time = share * (event.end - event.start);
      const bool sends = event.is_message() || event.belongs_to_a_send();
      (sends ? account.messages : event.is_pause() ? account.pauses : account.computation) += time;
      if (caller != simulator::no_site) accounts.at(caller).called += time;
    }
  }
  for (const simulator::MistakeMark& mark : trace.mistakes)
    if (mark.site != simulator::no_site) accounts.at(mark.site).mistakes.insert(mark.text);
  for (const simulator::Stuck& stuck : trace.stuck)
    if (stuck.site != simulator::no_site && stuck.is_deadlocked)
      accounts.at(stuck.site).mistakes.insert(fmt::format("deadlock: {} never returns", trace.sites[stuck.site].call));

  Json sites = Json::array();
  for (std::size_t at = 0; at < accounts.size(); ++at) {
    const simulator::Site& site = trace.sites[at];
    const auto& [messages, computation, pauses, called, mistakes] = accounts[at];
    sites.push_back({{"name", site_name(site)},
                     {"path", site.line > 0 ? site.path : ""},
                     {"line", site.line},
                     {"messages", messages},
                     {site.computes ? "computation" : "before", computation},
                     {"pauses", pauses},
                     {"called", called},
                     {"mistakes", mistakes}});
  }
  return sites;
}

void add_sources(Json& timeline, const std::vector<SourceFile>& own) {
  std::map<std::string, Json> index_of_path{{"", nullptr}};
  std::map<const SourceFile*, Json> index_of_file{{nullptr, nullptr}};
  Json sources = Json::array();
  std::uintmax_t room = most_source_bytes;
  const auto index_of = [&](const SourceFile* file) {
    const auto [known, is_new] = index_of_file.try_emplace(file, sources.size());
    if (!is_new) return known->second;
    std::error_code gone;
    const std::uintmax_t bytes = file_size(file->path, gone);
    const bool fits = !gone && bytes <= room;
    if (fits) room -= bytes;
    sources.push_back({{"name", file->name}, {"text", fits ? Json(read_bytes(file->path)) : Json()}});
    return known->second;
  };
  for (const SourceFile& file : own)
    if (file.is_main) index_of(&file);
  for (Json& site : timeline["sites"]) {
    const std::string path = site["path"];
    if (!index_of_path.contains(path)) index_of_path[path] = index_of(file_at(path, own));
    site.erase("path");
    site["file"] = index_of_path[path];
  }
  timeline["sources"] = std::move(sources);
  timeline["most_source_bytes"] = most_source_bytes;
}

}  // namespace experiments

// Reads what meshmul must know of a SimGrid platform before SimGrid loads it.
#include <fmt/ranges.h>

#include <cmath>

#include "platforms/base/quantity.hpp"
#include "platforms/files/xml_file.hpp"

namespace platforms {
namespace {

// SimGrid would read 400MBps as 400 and 0,5 as 0, and lets words pass a link of no bandwidth.
void check_profile(const std::filesystem::path& path, bool is_of_bandwidth) {
  const std::string text = read_text_file(path, "profile", limits::settings_file_bytes);
  if (words_of(text).empty()) throw InputError("the profile {} is empty", path.string());
  const std::vector<std::string_view> lines = split(text, '\n');
  for (std::size_t line = 0; line < lines.size(); ++line) {
    const std::vector<std::string_view> words = words_of(lines[line]);
    if (words.empty() || words[0].starts_with('#') || words[0].starts_with('%')) continue;
    const std::string place = fmt::format("{}, line {}", path.string(), line + 1);
    for (const std::string_view word : words)
      if (!to_number(word) && !std::ranges::all_of(word, [](unsigned char letter) { return std::isupper(letter); }))
        throw InputError("{}: {} is not a plain number; write a time and a value without units, as in 0.001 4e8", place,
                         in_quotes(word));
    if (is_of_bandwidth && words.size() == 2 && to_number(words[0]) && to_number(words[1]) <= 0)
      throw InputError("{}: a bandwidth must be above zero", place);
  }
}

// Only messages are timed by SimGrid, and a run that ignored another profile would give a plausible wrong time.
void read_profiles(pugi::xml_node element, SimGridFile& platform) {
  if (std::string_view(element.name()) == "trace_connect")
    throw InputError("SimGrid cannot always apply <trace_connect>; give the link a bandwidth_file or a latency_file");
  for (const pugi::xml_attribute attribute : element.attributes()) {
    const std::string_view name = attribute.name();
    if (!name.ends_with("_file") || *attribute.value() == '\0') continue;
    if (name != "bandwidth_file" && name != "latency_file")
      throw InputError(
          "hosts have constant speeds and nothing fails, so only a link's bandwidth and latency can have a profile; "
          "remove {}={}",
          name, in_quotes(attribute.value()));
    check_profile(platform.profiles.emplace_back(platform.folder / attribute.value()), name == "bandwidth_file");
  }
}

void read_platform_elements(const XmlFile& file, pugi::xml_node parent, int depth, SimGridFile& platform) {
  for (const pugi::xml_node child : parent.children()) {
    file.at(child, [&](pugi::xml_node element) {
      if (depth > limits::nesting) throw InputError("elements nest past the limit of {}", limits::nesting);
      if (depth == 1) refuse_stray_text(element);
      read_profiles(element, platform);
      if (std::string_view(element.name()) == "link" && (lower(parent.attribute("routing").value()) == "wifi" ||
                                                         lower(element.attribute("sharing_policy").value()) == "wifi"))
        platform.wifi_rates[element.attribute("id").value()] = element.attribute("bandwidth").value();
      double size = 0;
      for (const std::string_view range : split(element.attribute("radical").value(), ',')) {
        const auto ends = split(range, '-');
        size += std::abs(to_number(ends.back()).value_or(0) - to_number(ends.front()).value_or(0)) + 1;
      }
      if (size > limits::platform_cluster_hosts)
        throw InputError("the cluster has {} hosts, past the limit of {}", format_count(size),
                         format_count(limits::platform_cluster_hosts));
    });
    read_platform_elements(file, child, depth + 1, platform);
  }
}

bool is_network_option(std::string_view name) {
  return name.starts_with("network/") || name == "smpi/bw-factor" || name == "smpi/lat-factor" ||
         name == "smpi/IB-penalty-factors";
}

}  // namespace

SimGridFile read_platform(const XmlFile& file, const std::filesystem::path& folder) {
  const std::string_view version = file.root().attribute("version").value();
  if (to_number(version).value_or(0) < 4)
    throw InputError("{}: platform version {} is too old for SimGrid; convert it with simgrid_update_xml", file.name(),
                     in_quotes(version));
  SimGridFile platform{.text = file.text(), .folder = folder, .description = file.description()};
  read_platform_elements(file, file.root(), 1, platform);
  for (const pugi::xml_node config : file.root().children("config"))
    for (const pugi::xml_node property : config.children("prop")) {
      const std::string name = property.attribute("id").value();
      (is_network_option(name) ? platform.network_options : platform.other_options)[name] =
          property.attribute("value").value();
    }
  // The text is edited in place, so that the line numbers of SimGrid's own errors stay true.
  const auto end_of = [&](pugi::xml_node element) {
    if (const pugi::xml_node next = element.next_sibling()) return file.text().rfind('<', next.offset_debug() - 1);
    const pugi::xml_node comment = file.root().next_sibling();
    return file.text().rfind(fmt::format("</{}", file.root().name()), comment ? comment.offset_debug() - 1 : SIZE_MAX);
  };
  for (const pugi::xml_node config : file.root().children("config"))
    for (std::size_t at = config.offset_debug() - 1, end = end_of(config); at < end; ++at)
      if (platform.text[at] != '\n') platform.text[at] = ' ';
  // SimGrid 4.0 crashes on a fat tree or dragonfly that is in no zone.
  if (const pugi::xml_node cluster = file.root().child("cluster")) {
    platform.text.insert(end_of(cluster), "</zone>");
    platform.text.insert(cluster.offset_debug() - 1, R"(<zone id="around the cluster" routing="Full">)");
  }
  return platform;
}

SimGridConfig plain_simgrid_model() {
  return {{"network/model", "CM02"}, {"network/crosstraffic", "0"}, {"network/TCP-gamma", "0"}};
}

std::string SimGridFile::describe_model() const {
  std::vector<std::string> parts;
  if (network_options != plain_simgrid_model()) {
    SimGridConfig options = network_options;
    const auto chosen = options.extract("network/model");
    const std::string model = chosen ? chosen.mapped() : "LV08";
    parts.push_back(fmt::format("its model {}{}", model, model == "IB" ? " of InfiniBand" : " of TCP"));
    for (const auto& [name, value] : options) parts.push_back(fmt::format("{}={}", name, value));
  }
  if (!profiles.empty()) parts.emplace_back("the links' profiles");
  if (!wifi_rates.empty()) parts.emplace_back("Wi-Fi, with every station at the link's first rate");
  return fmt::format("{}", fmt::join(parts, "; "));
}

}  // namespace platforms

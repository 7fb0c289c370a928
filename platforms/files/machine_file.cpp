#include "platforms/files/machine_file.hpp"

#include <fmt/ranges.h>
#include <pugixml.hpp>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "platforms/base/errors.hpp"
#include "platforms/base/limits.hpp"
#include "platforms/base/names.hpp"
#include "platforms/base/quantity.hpp"
#include "platforms/base/text.hpp"
#include "platforms/files/machine_settings.hpp"

namespace platforms {
namespace {

using Attributes = std::map<std::string, std::string>;

Attributes attributes_of(pugi::xml_node element, const std::vector<std::string_view>& names) {
  Attributes attributes;
  for (const pugi::xml_attribute attribute : element.attributes()) {
    const std::string_view name = names[choose_name(attribute.name(), names, "attribute")];
    if (!attributes.emplace(name, attribute.value()).second) throw InputError("the attribute {} is repeated", name);
  }
  return attributes;
}

Attributes required_attributes(pugi::xml_node element, const std::vector<std::string_view>& names) {
  Attributes attributes = attributes_of(element, names);
  for (const std::string_view name : names)
    if (!attributes.contains(std::string(name))) throw InputError("<{}> needs the attribute {}", element.name(), name);
  if (element.find_child([](pugi::xml_node child) { return child.type() != pugi::node_comment; }))
    throw InputError("<{}> must be empty; end it with />", element.name());
  return attributes;
}

void read_slow_node(pugi::xml_node element, MachineParts& parts) {
  Attributes given = required_attributes(element, {"id", "t_flop"});
  const auto node = static_cast<Node>(parse_count(given["id"], 0, limits::processors, "id"));
  if (!parts.node_t_flop.emplace(node, parse_cost(given["t_flop"], Per::flop, "t_flop")).second)
    throw InputError("node {} is repeated", node);
}

void read_slow_link(pugi::xml_node element, MachineParts& parts) {
  Attributes given = required_attributes(element, {"from", "to", "t_w"});
  const Node from = parse_node_or_switch(given["from"], "from"), to = parse_node_or_switch(given["to"], "to");
  Value t_w = parse_cost(given["t_w"], Per::word, "t_w");
  if (const auto rate = to_byte_rate(given["t_w"])) t_w = ByteRate{*rate};
  if (!parts.link_t_w.emplace(Link{from, to}, t_w).second)
    throw InputError("the link between {} and {} is repeated; one <link> sets both directions", node_name(from),
                     node_name(to));
  parts.link_t_w.emplace(Link{to, from}, t_w);
}

double measured_time(const std::string& text) {
  const double time = parse_cost(text, Per::event, "time");
  if (time == 0) throw InputError("time is 0, but a measured time must be above zero");
  return time;
}

void read_message_row(pugi::xml_node row, MessageTable::Rows& rows) {
  Attributes given = required_attributes(row, {"bytes", "time"});
  const auto size = to_bytes(given["bytes"]);
  if (!size) throw InputError("bytes is {}; write it like 4096 or 64KiB", in_quotes(given["bytes"]));
  const auto bytes = static_cast<double>(checked_count(*size, 0, limits::message_bytes, "bytes"));
  if (!rows.emplace(bytes, measured_time(given["time"])).second)
    throw InputError("the size of {} bytes is repeated; keep one time for it", format_count(bytes));
}

MeasuredProduct read_product_row(pugi::xml_node row) {
  const bool is_square = attributes_of(row, {"n", "rows", "inner", "cols", "time"}).contains("n");
  Attributes given =
      is_square ? required_attributes(row, {"n", "time"}) : required_attributes(row, {"rows", "inner", "cols", "time"});
  const auto side = [&](const char* own_name) {
    const char* name = is_square ? "n" : own_name;
    return static_cast<double>(parse_count(given[name], 1, limits::matrix_side, name));
  };
  return {side("rows"), side("inner"), side("cols"), measured_time(given["time"])};
}

Attributes read_machine_settings(pugi::xml_node root) {
  if (const auto version = to_number(root.attribute("version").value()); version > 1)
    throw InputError("this is a machine file of format version {}, and this meshmul knows only version 1", *version);
  std::vector<std::string_view> names = machine_file_settings();
  names.insert(names.begin(), "version");
  Attributes settings = attributes_of(root, names);
  if (const auto version = settings.extract("version")) parse_count(version.mapped(), 1, 1, "version");
  return settings;
}

void add_costs_of_tables(const Tables& tables, Attributes& settings) {
  for (const auto& [prefix, table] : {std::pair{"", &tables.messages}, std::pair{"node_", &tables.node_messages}}) {
    if (table->empty()) continue;
    settings.emplace(fmt::format("{}t_s", prefix), value_text(table->start_up()));
    settings.emplace(fmt::format("{}t_w", prefix), value_text(ByteRate{1 / table->last_slope()}));
  }
  if (!tables.products.empty()) settings.emplace("t_flop", value_text(tables.products.flop_time()));
}

class XmlFile {
 public:
  explicit XmlFile(const std::filesystem::path& path)
      : name_(path.string()), text_(read_text_file(path, "machine file", limits::settings_file_bytes)) {
    const auto parsed = document_.load_buffer(text_.data(), text_.size(), pugi::parse_default | pugi::parse_comments,
                                              pugi::encoding_utf8);
    if (!parsed) throw error_at(parsed.offset, fmt::format("malformed XML: {}", lower(parsed.description())));
    for (pugi::xml_node next = root().next_sibling(); next; next = next.next_sibling())
      if (next.type() == pugi::node_element)
        throw error_at(next.offset_debug(), "malformed XML: a second root element");
  }

  pugi::xml_node root() const { return document_.document_element(); }
  const std::string& name() const { return name_; }
  const std::string& text() const { return text_; }

  /// Gives errors of `read` the place of `element`.
  template <class Read>
  auto at(pugi::xml_node element, Read read) const {
    try {
      return read(element);
    } catch (const InputError& error) {
      throw error_at(element.offset_debug(), error.what());
    }
  }

 private:
  InputError error_at(std::ptrdiff_t offset, std::string_view message) const {
    const auto line = 1 + std::ranges::count(std::string_view(text_).substr(0, offset), '\n');
    return InputError("{}, line {}: {}", name_, line, message);
  }

  std::string name_, text_;
  pugi::xml_document document_;
};

/// Calls `read` with each element inside `parent`, and its name among `names`.
template <class Read>
void read_elements(const XmlFile& file, pugi::xml_node parent, const std::vector<std::string_view>& names, Read read) {
  for (const pugi::xml_node child : parent.children()) {
    if (child.type() == pugi::node_comment) continue;
    read(child, file.at(child, [&](pugi::xml_node element) {
      if (element.type() != pugi::node_element) throw InputError("stray text {}", in_quotes(trim(element.value())));
      return names[choose_name(element.name(), names, "element")];
    }));
  }
}

template <class Rows, class Table, class ReadRow>
void read_table(const XmlFile& file, pugi::xml_node element, Table& table, ReadRow read_row) {
  Rows rows;
  read_elements(file, element, {"row"}, [&](pugi::xml_node row, std::string_view) {
    file.at(row, [&](pugi::xml_node) { read_row(row, rows); });
  });
  file.at(element, [&](pugi::xml_node) {
    if (element.first_attribute()) throw InputError("<{}> takes no attributes, only <row> elements", element.name());
    if (!table.empty()) throw InputError("<{}> is repeated", element.name());
    if (rows.empty()) throw InputError("<{}> has no <row>", element.name());
    table = Table(std::move(rows));
  });
}

std::string description_in(const XmlFile& file) {
  const pugi::xml_node above = file.root().previous_sibling();
  return above.type() == pugi::node_comment ? std::string(trim(above.value())) : "";
}

MachineFile read_machine(const XmlFile& file) {
  MachineFile machine{file.at(file.root(), read_machine_settings)};
  machine.description = description_in(file);
  Tables& tables = machine.parts.tables;
  const auto read_part = [&](pugi::xml_node part, std::string_view name) {
    if (name == "node" || name == "link")
      file.at(part, [&](pugi::xml_node) { (name == "node" ? read_slow_node : read_slow_link)(part, machine.parts); });
    else if (name == "products")
      read_table<std::vector<MeasuredProduct>>(
          file, part, tables.products, [](pugi::xml_node row, auto& rows) { rows.push_back(read_product_row(row)); });
    else
      read_table<MessageTable::Rows>(file, part, name == "messages" ? tables.messages : tables.node_messages,
                                     read_message_row);
  };
  read_elements(file, file.root(), {"node", "link", "messages", "node_messages", "products"}, read_part);
  add_costs_of_tables(tables, machine.settings);
  return machine;
}

void write_tables(pugi::xml_node root, const Tables& tables) {
  const auto add_row = [](pugi::xml_node table, std::initializer_list<std::pair<const char*, double>> sizes,
                          double time) {
    pugi::xml_node row = table.append_child("row");
    for (const auto& [name, size] : sizes) row.append_attribute(name) = fmt::format("{:.0f}", size).c_str();
    row.append_attribute("time") = format_seconds(time, 9).c_str();
  };
  for (const auto& [name, messages] :
       {std::pair{"messages", &tables.messages}, std::pair{"node_messages", &tables.node_messages}}) {
    if (messages->empty()) continue;
    const pugi::xml_node table = root.append_child(name);
    for (const auto& [bytes, time] : messages->rows()) add_row(table, {{"bytes", bytes}}, time);
  }
  if (tables.products.empty()) return;
  const pugi::xml_node table = root.append_child("products");
  for (const auto& [rows, inner, cols, time] : tables.products.rows())
    add_row(table, {{"rows", rows}, {"inner", inner}, {"cols", cols}}, time);
}

// SimGrid would read 400MBps as 400 and 0,5 as 0, and lets words pass a link of no bandwidth.
void check_profile(const std::filesystem::path& path, bool is_of_bandwidth) {
  const std::string text = read_text_file(path, "profile", limits::settings_file_bytes);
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

SimGridFile read_platform(const XmlFile& file, const std::filesystem::path& folder) {
  const std::string_view version = file.root().attribute("version").value();
  if (to_number(version).value_or(0) < 4)
    throw InputError("{}: platform version {} is too old for SimGrid; convert it with simgrid_update_xml", file.name(),
                     in_quotes(version));
  SimGridFile platform{.text = file.text(), .folder = folder, .description = description_in(file)};
  read_platform_elements(file, file.root(), 1, platform);
  for (const pugi::xml_node config : file.root().children("config"))
    for (const pugi::xml_node property : config.children("prop")) {
      const std::string name = property.attribute("id").value();
      (is_network_option(name) ? platform.network_options : platform.other_options)[name] =
          property.attribute("value").value();
    }
  // The text is edited in place, so that the line numbers of SimGrid's own errors stay true.
  const auto end_of = [&](pugi::xml_node element) {
    const pugi::xml_node next = element.next_sibling();
    return std::min(file.text().size(),
                    next ? file.text().rfind('<', next.offset_debug()) : file.text().rfind("</platform"));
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

}  // namespace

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

std::variant<MachineFile, SimGridFile> read_machine_file(const std::filesystem::path& path) {
  const XmlFile file(path);
  constexpr std::array<std::string_view, 2> roots{"machine", "platform"};
  const auto root =
      file.at(file.root(), [&](pugi::xml_node element) { return choose_name(element.name(), roots, "root element"); });
  if (roots[root] == "machine") return read_machine(file);
  return read_platform(file, absolute(path).parent_path());
}

std::string machine_file_text(const std::vector<std::pair<std::string, std::string>>& attributes,
                              const std::string& description, const Tables& tables) {
  pugi::xml_document document;
  document.append_child(pugi::node_comment).set_value((" " + description + " ").c_str());
  pugi::xml_node root = document.append_child("machine");
  root.append_attribute("version") = 1;
  for (const auto& [name, value] : attributes) root.append_attribute(name.c_str()) = value.c_str();
  write_tables(root, tables);
  std::ostringstream text;
  document.save(text, "  ", pugi::format_default | pugi::format_no_declaration);
  return text.str();
}

}  // namespace platforms

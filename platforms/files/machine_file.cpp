#include "platforms/files/machine_file.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "platforms/base/names.hpp"
#include "platforms/base/quantity.hpp"
#include "platforms/files/machine_settings.hpp"
#include "platforms/files/xml_file.hpp"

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

Attributes required_attributes(pugi::xml_node element, const std::vector<std::string_view>& names,
                               std::vector<std::string_view> others = {}) {
  others.insert(others.begin(), names.begin(), names.end());
  Attributes attributes = attributes_of(element, others);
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

double size_in(const std::string& text, std::string_view name) {
  const auto size = to_bytes(text);
  if (!size) throw InputError("{} is {}; write it like 4096 or 64KiB", name, in_quotes(text));
  return static_cast<double>(checked_count(*size, 0, limits::message_bytes, name));
}

void read_method_rule(pugi::xml_node element, std::vector<MethodRule>& rules) {
  std::vector<std::string_view> limit_names;
  for (const auto& [name, limit] : call_limit_names) limit_names.emplace_back(name);
  Attributes given = required_attributes(element, {"method"}, limit_names);
  MethodRule& rule = rules.emplace_back(MethodRule{element.name(), given["method"]});
  for (const auto& [name, limit] : call_limit_names)
    if (given.contains(name))
      rule.limits.*limit = limit == &CallLimits::ranks
                               ? static_cast<double>(parse_count(given[name], 1, limits::processors, name))
                               : size_in(given[name], name);
}

void read_message_row(pugi::xml_node row, MessageTable::Rows& rows) {
  Attributes given = required_attributes(row, {"bytes", "time"});
  const double bytes = size_in(given["bytes"], "bytes");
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
    if (table->tells_rate())
      settings.emplace(fmt::format("{}t_w", prefix), value_text(ByteRate{1 / table->last_slope()}));
  }
  if (!tables.products.empty()) settings.emplace("t_flop", value_text(tables.products.flop_time()));
}

/// Calls `read` with each element inside `parent`.
template <class Read>
void read_elements(const XmlFile& file, pugi::xml_node parent, Read read) {
  for (const pugi::xml_node child : parent.children()) {
    if (child.type() == pugi::node_comment) continue;
    file.at(child, refuse_stray_text);
    read(child);
  }
}

std::string_view name_among(pugi::xml_node element, const std::vector<std::string_view>& names) {
  return names[choose_name(element.name(), names, "element")];
}

/// `make` gives the table from its rows and the element's attributes, which are among `attributes`.
template <class Rows, class Table, class ReadRow, class Make>
void read_table(const XmlFile& file, pugi::xml_node element, Table& table,
                const std::vector<std::string_view>& attributes, ReadRow read_row, Make make) {
  Rows rows;
  read_elements(file, element, [&](pugi::xml_node row) {
    file.at(row, [&](pugi::xml_node) { name_among(row, {"row"}), read_row(row, rows); });
  });
  file.at(element, [&](pugi::xml_node) {
    for (const pugi::xml_attribute attribute : element.attributes())
      if (!find_name(attribute.name(), attributes))
        throw InputError("<{}> takes no attributes{}{}, only <row> elements", element.name(),
                         attributes.empty() ? "" : " but ", fmt::join(attributes, ""));
    if (!table.empty()) throw InputError("<{}> is repeated", element.name());
    if (rows.empty()) throw InputError("<{}> has no <row>", element.name());
    table = make(std::move(rows), attributes_of(element, attributes));
  });
}

void read_part(const XmlFile& file, pugi::xml_node part, MachineParts& parts) {
  const std::string_view name = file.at(part, [](pugi::xml_node element) {
    return name_among(element, {"node", "link", "messages", "node_messages", "loaded_node", "products", "collectives"});
  });
  Tables& tables = parts.tables;
  if (name == "node" || name == "link")
    file.at(part, [&](pugi::xml_node) { (name == "node" ? read_slow_node : read_slow_link)(part, parts); });
  else if (name == "collectives")
    read_elements(file, part, [&](pugi::xml_node rule) {
      file.at(rule, [&](pugi::xml_node) { read_method_rule(rule, parts.methods); });
    });
  else if (name == "products")
    read_table<std::vector<MeasuredProduct>>(
        file, part, tables.products, {}, [](pugi::xml_node row, auto& rows) { rows.push_back(read_product_row(row)); },
        [](auto rows, const Attributes&) { return ProductTable(std::move(rows)); });
  else if (name == "loaded_node")
    read_table<MessageTable::Rows>(
        file, part, tables.loaded_node.times, {"ranks"}, read_message_row, [&](auto rows, Attributes given) {
          if (given.empty()) throw InputError("<{}> needs the attribute ranks", part.name());
          tables.loaded_node.ranks = static_cast<int>(parse_count(given["ranks"], 2, limits::processors, "ranks"));
          MessageTable times(std::move(rows));
          if (!times.tells_rate())
            throw InputError("<{}> ends too soon to tell the rate of large messages", part.name());
          return times;
        });
  else
    read_table<MessageTable::Rows>(
        file, part, name == "messages" ? tables.messages : tables.node_messages, {"extend"}, read_message_row,
        [](auto rows, Attributes given) {
          constexpr std::array<std::string_view, 2> answers{"no", "yes"};
          return MessageTable(std::move(rows), given.empty() || choose_name(given["extend"], answers, "extend") == 1);
        });
}

MachineFile read_machine(const XmlFile& file) {
  MachineFile machine{file.at(file.root(), read_machine_settings)};
  machine.description = file.description();
  read_elements(file, file.root(), [&](pugi::xml_node part) { read_part(file, part, machine.parts); });
  add_costs_of_tables(machine.parts.tables, machine.settings);
  return machine;
}

void write_tables(pugi::xml_node root, const Tables& tables) {
  const auto add_row = [](pugi::xml_node table, std::initializer_list<std::pair<const char*, double>> sizes,
                          double time) {
    pugi::xml_node row = table.append_child("row");
    for (const auto& [name, size] : sizes) row.append_attribute(name) = fmt::format("{:.0f}", size).c_str();
    row.append_attribute("time") = format_seconds(time, 9).c_str();
  };
  for (const auto& [name, messages] : tables.of_messages()) {
    if (messages->empty()) continue;
    pugi::xml_node table = root.append_child(name);
    if (messages == &tables.loaded_node.times)
      table.append_attribute("ranks") = tables.loaded_node.ranks;
    else if (!messages->tells_rate())
      table.append_attribute("extend") = "no";
    for (const auto& [bytes, time] : messages->rows()) add_row(table, {{"bytes", bytes}}, time);
  }
  if (tables.products.empty()) return;
  const pugi::xml_node table = root.append_child("products");
  for (const auto& [rows, inner, cols, time] : tables.products.rows())
    add_row(table, {{"rows", rows}, {"inner", inner}, {"cols", cols}}, time);
}

void write_methods(pugi::xml_node collectives, const std::vector<MethodRule>& rules) {
  for (const MethodRule& rule : rules) {
    pugi::xml_node element = collectives.append_child(rule.collective.c_str());
    element.append_attribute("method") = rule.method.c_str();
    for (const auto& [name, limit] : call_limit_names)
      if (std::isfinite(rule.limits.*limit)) element.append_attribute(name) = rule.limits.*limit;
  }
}

}  // namespace

std::variant<MachineFile, SimGridFile> read_machine_file(const std::filesystem::path& path) {
  const XmlFile file(path);
  constexpr std::array<std::string_view, 2> roots{"machine", "platform"};
  const auto root =
      file.at(file.root(), [&](pugi::xml_node element) { return choose_name(element.name(), roots, "root element"); });
  if (roots[root] == "machine") return read_machine(file);
  return read_platform(file, absolute(path).parent_path());
}

std::string machine_file_text(const std::vector<std::pair<std::string, std::string>>& attributes,
                              const std::string& description, const Tables& tables,
                              const std::vector<MethodRule>& methods) {
  pugi::xml_document document;
  document.append_child(pugi::node_comment).set_value((" " + description + " ").c_str());
  pugi::xml_node root = document.append_child("machine");
  root.append_attribute("version") = 1;
  for (const auto& [name, value] : attributes) root.append_attribute(name.c_str()) = value.c_str();
  if (!methods.empty()) write_methods(root.append_child("collectives"), methods);
  write_tables(root, tables);
  std::ostringstream text;
  document.save(text, "  ", pugi::format_default | pugi::format_no_declaration);
  return text.str();
}

}  // namespace platforms

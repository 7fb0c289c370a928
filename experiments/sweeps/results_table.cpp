#include "experiments/sweeps/results_table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "experiments/output/terminal.hpp"

namespace experiments {
namespace {

constexpr std::size_t longest_whole_table = 120, rows_at_each_end = 15;

const Record& member_or_null(const Record& object, const std::string& name) {
  static const Record null;
  return object.contains(name) ? object[name] : null;
}

}  // namespace

void ResultsTable::add(const Record& record) {
  const std::size_t position = added_++;
  if (row_count_ > longest_whole_table && position >= rows_at_each_end && position < row_count_ - rows_at_each_end)
    return;
  shown_.push_back(record);
  for (const auto& [name, time] : record.at("formulas").items())
    if (time.is_number() && std::ranges::find(formulas_, name) == formulas_.end())
      formulas_.insert(name == "exact" ? formulas_.begin() : formulas_.end(), name);
}

std::vector<std::string> ResultsTable::cells(const Record& record) const {
  std::vector<std::string> row = labels_.cells(record);
  if (record.at("status") != "ok") {
    row.push_back(record.at("status"));
    return row;
  }
  row.push_back(platforms::format_seconds(record.at("time"), 5));
  for (const std::string& name : formulas_) {
    const Record& time = member_or_null(record.at("formulas"), name);
    const Record& error = member_or_null(record.at("formula_errors"), name);
    row.push_back(time.is_number() ? platforms::format_seconds(time, 5) : "-");
    row.push_back(error.is_number() ? format_difference(error) : "");
  }
  const Record &speedup = record.at("speedup"), &efficiency = record.at("efficiency");
  row.push_back(speedup.is_number() ? format_ratio(speedup, 2) : "-");
  row.push_back(efficiency.is_number() ? format_ratio(100 * efficiency.get<double>(), 1) + "%" : "-");
  if (const Record& memory = record.at("memory_words"); shows_memory() && memory.is_number())
    row.push_back(platforms::format_count(memory));
  return row;
}

// Memory is what copies cost.
bool ResultsTable::shows_memory() const { return std::ranges::count(labels_.header(), "copies") > 0; }

std::string ResultsTable::text() const {
  std::vector<std::string> header = labels_.header();
  header.emplace_back("time");
  for (const std::string& name : formulas_) header.insert(header.end(), {printable(name), ""});
  header.insert(header.end(), {"speedup", "efficiency"});
  if (shows_memory()) header.emplace_back("memory_words");

  std::string alignment = labels_.alignment();
  alignment.resize(header.size(), 'r');
  Table table(alignment);
  table.add(header);
  const bool is_cut = shown_.size() < row_count_;
  for (std::size_t position = 0; position < shown_.size(); ++position) {
    if (is_cut && position == rows_at_each_end) table.add({"…"});
    table.add(cells(shown_[position]));
  }

  std::string text = table.text() + '\n';
  if (!formulas_.empty()) text += "The percentage after a formula is how much longer than it the run took.\n";
  if (is_cut) text += fmt::format("These are the first and last {} points; results.csv has all.\n", rows_at_each_end);
  return text;
}

}  // namespace experiments

#include "experiments/sweeps/results_table.hpp"

#include <fmt/ranges.h>
#include <algorithm>

#include "experiments/running/record.hpp"
#include "experiments/running/speedup.hpp"
#include "experiments/system/terminal.hpp"

namespace experiments {
namespace {

constexpr std::size_t longest_whole_table = 120, rows_at_each_end = 15;

std::string count_or_dash(std::optional<double> count) { return count ? platforms::format_count(*count) : "-"; }

}  // namespace

void ResultsTable::add(const Result& result) {
  const std::size_t position = added_++;
  if (result.speedup) baselines_.insert(printable(result.baseline));
  if (result.is_ok() && !result.speedup) no_speedup_because_.insert(why_no_speedup(result));
  if (result.is_ok() && !result.uncounted.empty()) {
    least_bound_ = std::min(least_bound_, *result.time);
  } else if (result.is_ok()) {
    constexpr double rounding = 1e-11;
    if (!fastest_ || *result.time < *fastest_->time * (1 - rounding)) {
      fastest_ = result;
      as_fast_ = 0;
    } else if (*result.time <= *fastest_->time * (1 + rounding)) {
      ++as_fast_;
    }
  }
  if (row_count_ > longest_whole_table && position >= rows_at_each_end && position < row_count_ - rows_at_each_end)
    return;
  shown_.push_back(result);
  for (const auto& [name, text, time, error] : result.formulas)
    if (time && std::ranges::find(formulas_, name) == formulas_.end())
      formulas_.insert(name == "exact" ? formulas_.begin() : formulas_.end(), name);
}

void ResultsTable::add_sorted(const RecordOrder& order) {
  sorted_by_ = order.column();
  order.for_each_record([&](const Json& record) {
    add(result_from(record));
    const Json& cell = order.cell(record);
    sorted_cells_.resize(shown_.size(), cell.is_number_float() ? fmt::format("{:.6g}", cell.get<double>())
                                        : cell.is_string()     ? cell.get<std::string>()
                                        : cell.is_null()       ? "-"
                                                               : json_line(cell));
  });
}

std::string ResultsTable::fastest_in_words() const {
  if (!fastest_ || row_count_ == 1 || least_bound_ < *fastest_->time) return "";
  return fmt::format("The fastest point is {}: {}{}.\n", printable(labels_.name(fastest_->settings)),
                     platforms::format_seconds(*fastest_->time, 5),
                     as_fast_ == 0 ? "" : ", tied with " + count_of(static_cast<double>(as_fast_), "other"));
}

std::vector<std::string> ResultsTable::cells(const Result& result) const {
  std::vector<std::string> row = labels_.cells(result.settings);
  row.push_back(result.is_ok() ? result.time_text(5) : std::string(name_of(result.status)));
  if (!result.is_ok()) return row;
  for (const std::string& name : formulas_) {
    const auto found = std::ranges::find(result.formulas, name, &FormulaTime::name);
    const FormulaTime formula = found == result.formulas.end() ? FormulaTime{} : *found;
    row.push_back(formula.time ? platforms::format_seconds(*formula.time, 5) : "-");
    row.push_back(formula.error ? format_difference(*formula.error) : "");
  }
  row.push_back(result.speedup ? format_ratio(*result.speedup, 2) : "-");
  row.push_back(result.efficiency ? format_ratio(100 * *result.efficiency, 1) + "%" : "-");
  if (shows_memory()) row.push_back(count_or_dash(result.memory_words));
  if (shows_counts())
    for (const auto& count : {result.messages, result.words, result.flops}) row.push_back(count_or_dash(count));
  return row;
}

// They tell users' programs apart, which have no formulas to do so.
bool ResultsTable::shows_counts() const { return std::ranges::count(labels_.header(), "program") > 0; }

// Memory is what copies cost.
bool ResultsTable::shows_memory() const { return std::ranges::count(labels_.header(), "copies") > 0; }

std::string ResultsTable::text() const {
  std::vector<std::string> header = labels_.header();
  header.emplace_back("time");
  for (const std::string& name : formulas_) header.insert(header.end(), {printable(name), ""});
  header.insert(header.end(), {"speedup", "efficiency"});
  if (shows_memory()) header.emplace_back("memory_words");
  if (shows_counts()) header.insert(header.end(), {"messages", "words", "flops"});
  const bool adds_sorted_column =
      !sorted_by_.empty() && !sorted_by_.starts_with("formula") && std::ranges::count(header, sorted_by_) == 0;
  if (adds_sorted_column) header.push_back(sorted_by_);

  std::string alignment = labels_.alignment();
  alignment.resize(header.size(), 'r');
  Table table(alignment);
  table.add(header);
  const bool is_cut = shown_.size() < row_count_;
  for (std::size_t position = 0; position < shown_.size(); ++position) {
    if (is_cut && position == rows_at_each_end) table.add({"…"});
    std::vector<std::string> row = cells(shown_[position]);
    if (adds_sorted_column) {
      row.resize(header.size());
      row.back() = sorted_cells_[position];
    }
    table.add(std::move(row));
  }

  std::string text = table.text() + '\n' + fastest_in_words();
  if (!baselines_.empty()) text += fmt::format("Speedups are over {}.\n", fmt::join(baselines_, ", or "));
  for (const std::string& why : no_speedup_because_)
    text += fmt::format(
        "There is no speedup {}.\n",
        why.empty() ? "without a baseline; give a serial time such as --serial '2*n^3*t_flop'" : "where " + why);
  if (!formulas_.empty()) text += "The percentage after a formula is how much longer than it the run took.\n";
  if (is_cut) text += fmt::format("These are the first and last {} points; results.csv has all.\n", rows_at_each_end);
  return text;
}

}  // namespace experiments

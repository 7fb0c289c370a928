
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <unordered_map>

#include "algorithms/grid/cost_terms.hpp"
#include "experiments/report/page.hpp"
#include "experiments/settings/stored_settings.hpp"
#include "experiments/sweeps/results_folder.hpp"
#include "experiments/system/command_words.hpp"
#include "experiments/workloads/resolve.hpp"

namespace experiments {
namespace {

/// Records, small enough to put ten thousand in a page. Each column is one string of comma-separated codes: a number,
/// `#` and the index of a text, `y`, `n`, `-` for null, or nothing for "as before".
class PackedRecords {
 public:
  void add(const Json& record) {
    constexpr std::array never_drawn{"formula_errors", "residual", "wall_seconds", "notices"};
    for_each_cell(record, [&](const Column& column, const Json& cell) {
      const bool has_text = cell.is_string() || (cell.is_array() && !cell.empty() && cell[0].is_string());
      if ((!has_text && !cell.is_number() && !cell.is_boolean()) || std::ranges::count(never_drawn, column.field) > 0)
        return;
      const auto [place, is_new] = places_.try_emplace(column.name(), columns_.size());
      if (is_new) columns_.push_back({.name = place->first, .codes = std::string(count_, ','), .count = count_});
      columns_[place->second].append(has_text ? code_of_text(column.text(record)) : code_of(column, cell));
    });
    ++count_;
    for (Codes& column : columns_)
      if (column.count < count_) column.append("-");
  }

  Json as_json() const {
    Json columns = Json::object();
    for (const Codes& column : columns_) columns[column.name] = column.codes;
    return {{"count", count_}, {"texts", texts_}, {"columns", columns}};
  }

 private:
  struct Codes {
    std::string name, codes, last = "-";
    std::size_t count = 0;

    void append(const std::string& code) {
      if (code != last) codes += last = code;
      codes += ',';
      ++count;
    }
  };

  // Times and ratios are only drawn. The rest may go into a formula, whose floor and ceil need every digit.
  static std::string code_of(const Column& column, const Json& cell) {
    if (cell.is_boolean()) return cell.get<bool>() ? "y" : "n";
    const ResultColumn* const result = cell.is_number_float() ? column.result() : nullptr;
    return result && result->unit != Unit::count ? fmt::format("{:.12g}", cell.get<double>())
                                                 : fmt::format("{}", cell.get<double>());
  }

  std::string code_of_text(const std::string& text) {
    const auto [place, is_new] = text_places_.try_emplace(text, texts_.size());
    if (is_new) texts_.push_back(text);
    return fmt::format("#{}", place->second);
  }

  std::size_t count_ = 0;
  std::vector<Codes> columns_;
  std::vector<std::string> texts_;
  std::unordered_map<std::string, std::size_t> places_, text_places_;
};

/// The symbols that follow from others, with their definitions, in order. See page/src/sweep/formula.ts.
Json symbols_for_page() {
  Json symbols = Json::array();
  for (const algorithms::Symbol& symbol : algorithms::derived_symbols())
    if (!symbol.definition.empty()) symbols.push_back({{"name", symbol.name}, {"text", symbol.definition}});
  return symbols;
}

// The page leaves out a file's folder, which may be all that tells students apart.
std::string program_by_student(const Json& record) {
  std::vector<std::string> words = command_words(record.value("program", ""));
  if (!words.empty()) words[0] = record.value("student", "");
  return fmt::format("{}", fmt::join(words, " "));
}

}  // namespace

Json sweep_page(const std::filesystem::path& folder, const std::function<void(Json&)>& amend) {
  const ResultsFolder results(folder);
  PackedRecords columns;
  results.for_each_record([&](Json record) {
    Json symbols = record.value("parameters", Json::object());
    if (record.value("status", "") == "ok") symbols.update(Json(model_symbols(settings_from(record))));
    record["symbols"] = std::move(symbols);
    if (record.contains("student")) record["program"] = program_by_student(record);
    amend(record);
    columns.add(record);
  });
  const Json about = read_about({folder});
  return {{"kind", "sweep"},
          {"title", results.title().empty() ? "A sweep" : results.title()},
          {"description", results.description()},
          {"first_chart", results.first_chart()},
          {"command", results.command()},
          {"user_formulas", results.user_formulas()},
          {"settings", settings_for_page()},
          {"given_values", about.contains("values") ? about["values"] : Json::object()},
          {"symbols", symbols_for_page()},
          {"marks", read_marks({folder})},
          {"records", columns.as_json()}};
}

void write_sweep_report(const std::filesystem::path& folder) {
  write_page(ResultsPaths{folder}.report(), sweep_page(folder));
}

}  // namespace experiments

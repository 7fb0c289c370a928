#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "experiments/system/terminal.hpp"

namespace experiments {

/// A sweep's results as a table to paste into a document.
class HandoutTable {
 public:
  /// `format` is latex or markdown. `columns` are names as in results.csv, with commas between them.
  HandoutTable(std::string_view format, std::optional<std::string> columns, std::optional<std::string> sort);

  /// The table of a folder's results. A column that they lack is an InputError.
  std::string text(const std::filesystem::path& folder) const;

 private:
  bool is_latex_;
  std::optional<std::string> columns_, sort_;
};

// These escape the cells, and take the first row for the heading. The LaTeX needs no package.
std::string latex_table(const Table& table);
std::string markdown_table(const Table& table);

}  // namespace experiments

#pragma once

#include <ostream>
#include <string>

#include "experiments/running/record.hpp"

namespace experiments {

/// Records as a table, with nested keys joined by a dot.
class CsvColumns {
 public:
  /// Show it every record before writing any.
  void add(const Record& record);

  void write_header(std::ostream& out) const;
  void write_row(std::ostream& out, const Record& record) const;

 private:
  /// Nested like a record, with null for each column.
  Record tree_ = Record::object();
};

}  // namespace experiments

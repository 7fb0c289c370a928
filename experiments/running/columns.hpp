#pragma once

#include <functional>
#include <ostream>
#include <set>

#include "experiments/running/result.hpp"
#include "experiments/system/json.hpp"

// Records as a table: for CSV, the terminal, handouts and the page.
namespace experiments {

/// A `count` is stored without a point if it is whole. A `share` is shown as a percentage, and so is a `difference`.
enum class Unit { count, number, seconds, ratio, share, difference };
constexpr std::array<std::string_view, 6> unit_names{"count", "number", "seconds", "ratio", "share", "difference"};

/// A row of the table of numeric results.
struct ResultColumn {
  /// As in results.csv. The name of an object, such as `phases`, stands for all its members.
  std::string_view name;
  Unit unit;
  std::string_view label;
  /// Set for the plain numbers that every record has, in this order.
  std::optional<double> Result::*member = nullptr;
  /// Whether it is only a lower bound where some work was not counted.
  bool includes_computation = false;
};
std::span<const ResultColumn> result_columns();

/// A field of a record, or a member of one that is an object.
struct Column {
  std::string field;
  std::optional<std::string> member;

  /// Such as `time` or `path.words`.
  std::string name() const { return member ? field + '.' + *member : field; }
  /// Null for a setting, and for what is no number.
  const ResultColumn* result() const;
  /// Null where the record has none.
  const Json& cell(const Json& record) const;
  /// The cell for people, with its unit.
  std::string text(const Json& record) const;

  auto operator<=>(const Column&) const = default;
};

void for_each_cell(const Json& record, const std::function<void(const Column&, const Json& cell)>& visit);

/// The columns that any of some records has. The members of an object stand together.
class Columns {
 public:
  void add(const Json& record);
  const std::vector<Column>& all() const { return columns_; }
  /// A formula's or a parameter's own name will do for its column. An unknown name is an InputError.
  const Column& named(std::string_view name) const;

  void write_csv_header(std::ostream& out) const;
  void write_csv_row(std::ostream& out, const Json& record) const;

 private:
  std::vector<Column> columns_;
  std::set<Column> seen_;
};

/// For a few records, with the header.
std::string csv_of(const std::vector<Json>& records);

}  // namespace experiments

// The rows of a CSV file as the rows of a model.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "data/table.hpp"
#include "tasks/model/names.hpp"
#include "tasks/model/row_loader.hpp"

namespace propter::tasks {

/// The variables of the file's `evidence:` and `intervene:` columns.
[[nodiscard]] CompileOptions table_settings(const data::Header& header);
/// Compiles the program so that its settings serve the file's `evidence:` and `intervene:` columns, in order.
[[nodiscard]] Model::Data compile_for_table(Call& call, const Question& question, const data::Header& header);

class TableRows {
 public:
  /// `question` is applied as by `given`. It must outlive this.
  TableRows(const Model::Data& model, const Question& question, const data::Header& header, Budget& budget);
  TableRows(const TableRows&) = delete;
  TableRows& operator=(const TableRows&) = delete;

  [[nodiscard]] const Compiled& compiled() const { return *model_.compiled; }
  /// Each row of the file is answered once for each combination.
  [[nodiscard]] const Sweep& sweep() const { return sweep_; }
  /// The columns that say nothing to the model.
  [[nodiscard]] std::span<const std::size_t> other_columns() const { return columns_.other; }

  /// Fills `answers` [rows, combinations, queries] and `evidence` [rows, combinations] for the rows from `first_row`
  /// on. Impossible evidence gives NaN. Leave `threaded` off where several threads call this at once.
  void evaluate(const data::Table& table, std::size_t first_row, std::span<double> answers, std::span<Scaled> evidence,
                bool threaded, Budget& budget) const;

 private:
  struct Columns {
    Columns(const Compiled& compiled, const data::Header& header);
    std::vector<std::size_t> of_choices, of_settings, other;
    std::vector<std::uint32_t> choices;
    std::vector<std::size_t> settings;
  };
  void load(const data::Table& table, std::size_t row, circuit::Strided<double> weights) const;

  Columns columns_;
  Model::Data model_;
  RowLoader loader_;
  Sweep sweep_;
  std::vector<ValueIndex> values_;
};

}  // namespace propter::tasks

// Reads types and tables from CSV files.
#pragma once

#include <span>
#include <vector>

#include "base/budget.hpp"
#include "data/table.hpp"
#include "foc/read.hpp"
#include "foc/read/lexicon.hpp"

namespace propter::foc {

/// The columns are the arguments in order, then a function's value; a predicate may have a last column of yes or no.
class DataFiles {
 public:
  DataFiles(std::span<const DataFile> files, Lexicon& lexicon, Budget& budget);

  /// Gives a type that the text does not list the values in its own file or, if it has none, in any of its columns.
  void list(TypeId type);
  /// Call once all types are listed.
  void give_tables();

 private:
  struct File {
    data::Table cells;
    SymbolId symbol = none<SymbolId>;  ///< none for a type's own file
    std::vector<TypeId> columns;
    std::vector<std::size_t> places;  ///< of the columns in the file
    bool has_header = false;          ///< for certain
  };
  [[nodiscard]] std::optional<Value> value(const File& file, std::size_t row, std::size_t column) const;
  [[nodiscard]] std::vector<std::size_t> columns_named_by_types(const File& file) const;
  void find_columns(File& file, const std::string& request) const;
  [[nodiscard]] bool starts_with_data(const File& file) const;
  void warn_of_guessed_header(const File& file) const;

  Lexicon& lexicon_;
  Theory& theory_;
  Budget& budget_;
  std::vector<File> files_;
};

}  // namespace propter::foc

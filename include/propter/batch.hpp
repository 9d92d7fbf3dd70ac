// One answer per row of a CSV file, in memory that does not grow with the rows.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "propter/model.hpp"

namespace propter {

struct BatchSummary {
  std::size_t rows = 0;
  std::size_t impossible = 0;  ///< rows without answers, because their evidence is impossible
  /// Columns that were copied through, although they are headed by something like an atom.
  std::vector<std::string> unknown_atoms;
};

/// Takes the CSV text of the result piece by piece, in order, but not always on the calling thread.
using TextSink = std::function<void(std::string_view)>;

/// A column headed by a choice replaces its probability. `evidence:ATOM` and `intervene:ATOM` hold a row's value, or
/// nothing. Other columns are copied through. "-" is standard input.
BatchSummary answer_batch(const Program& program, const Question& question, const std::string& path,
                          const TextSink& write, const Limits& limits = {});
BatchSummary answer_batch(const Model& model, const Question& question, const std::string& path, const TextSink& write,
                          const Limits& limits = {});

}  // namespace propter

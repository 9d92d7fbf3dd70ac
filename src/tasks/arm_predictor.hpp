// Each row's outcome untreated and treated, as a program predicts it.
#pragma once

#include <vector>

#include "propter/estimate.hpp"
#include "stats/estimators.hpp"
#include "tasks/model/table_rows.hpp"

namespace propter::tasks {

class ArmPredictor {
 public:
  /// Throws if the program's evidence could carry the outcome.
  ArmPredictor(Call& call, const Predictor& predictor, const Design& design, const data::Header& header);

  void predict(const data::Table& block);
  /// For all the rows so far. Throws if one of the columns that the program read is the outcome again.
  [[nodiscard]] stats::ArmPredictions finish();

 private:
  struct InputColumn {
    std::size_t index;
    bool copies_outcome = true;  ///< in every row so far
  };

  Budget& budget_;
  data::Header header_;  ///< as the program sees it
  Question networks_only_;
  TableRows rows_;
  std::size_t outcome_column_;
  std::vector<InputColumn> inputs_;
  stats::ArmPredictions predicted_;
};

}  // namespace propter::tasks

// Reads the texts of a probabilistic question, and finds their literals once the theory is ground.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "foc/expansion.hpp"
#include "ground/question.hpp"

namespace propter::foc {

/// `wins(ann)`, `colour(ball,_)=red`, `age(ann)=*`, `~wet()`, or any closed formula.
struct Pattern {
  SymbolId symbol = none<SymbolId>;       ///< none for a formula
  std::vector<std::optional<Value>> row;  ///< a function's value is one more place, and always a blank
  std::optional<Value> value;             ///< of the last blank; with no blank, a truth value
  bool every_value = false;
  std::size_t formula = 0;  ///< in `Reading::formulas`
  Span span;
};

class ParsedRequest {
 public:
  /// Adds the forcible facts and the formulas to `reading`. A formula's variables need a copy of the theory.
  ParsedRequest(std::shared_ptr<const Theory>& theory, const Sources& sources, const ground::Request& request,
                Reading& reading);

  [[nodiscard]] ground::Question question(Expansion& expansion, bool default_queries) const;

 private:
  const Sources& sources_;
  std::vector<Pattern> queries_;
  std::vector<Pattern> evidence_;
  std::vector<Pattern> after_;
  std::vector<Pattern> interventions_;
  std::vector<Pattern> observable_;
  std::vector<Pattern> forcible_;
};

}  // namespace propter::foc

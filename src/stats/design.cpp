#include "stats/design.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

#include "base/format.hpp"
#include "stats/regression.hpp"

namespace propter::stats {
namespace {

constexpr std::size_t most_folds = 100;

Error design_error(const std::string& message, std::string help = {}) {
  return {Failure::usage, "UsageError", message, {}, std::move(help)};
}

void check_settings(const Design& design) {
  if (!design.predictions.empty() && design.predictions.size() != 2)
    throw design_error("predictions take two columns: the outcome untreated, then treated");
  if (const double* known = std::get_if<double>(&design.propensity); known != nullptr && !(*known > 0 && *known < 1))
    throw design_error(formatted("the propensity must be above 0 and below 1, not {}", *known));
  if (design.propensity.index() == 0 && design.covariates.empty())
    throw design_error("the chance of treatment is unknown",
                       "give --propensity if the treatment was randomised, or else --covariates to fit it from");
  if (design.folds == 0 || design.folds > most_folds)
    throw design_error(formatted("the number of folds must be from 1 to {}", most_folds));
  if (!(design.clip >= 0 && design.clip < 0.5)) throw design_error("the clip must be at least 0 and below 0.5");
}

/// Whether one column is the other in other units.
bool is_rescaled_copy(std::span<const double> a, std::span<const double> b) {
  if (a.size() < rows_to_tell_a_copy) return false;
  double sum_a = 0, sum_b = 0, aa = 0, bb = 0, ab = 0;
  for (std::size_t row = 0; row < a.size(); ++row) {
    const double x = a[row] - a[0];
    const double y = b[row] - b[0];
    sum_a += x;
    sum_b += y;
    aa += x * x;
    bb += y * y;
    ab += x * y;
  }
  const double spreads = (aa - sum_a * sum_a / a.size()) * (bb - sum_b * sum_b / a.size());
  return spreads > 0 && std::pow(ab - sum_a * sum_b / a.size(), 2) > (1 - 1e-9) * spreads;
}

void refuse_copies(const Frame& frame, const Design& design) {
  const Column& outcome = frame[design.outcome];
  const Column& treatment = frame[design.treatment];
  for (const auto* names : {&design.covariates, &design.predictions}) {
    for (const std::string& name : *names) {
      if (is_rescaled_copy(frame[name].values, outcome.values))
        throw leak_error(formatted("column {} is a copy of the outcome {}", name, outcome.name));
      if (is_rescaled_copy(frame[name].values, treatment.values))
        throw leak_error(formatted("column {} is a copy of the treatment {}", name, treatment.name));
    }
  }
}

bool predicts_exactly(const ScoredRows& rows) {
  const auto [least, greatest] = std::ranges::minmax(rows.outcome);
  for (std::size_t row = 0; row < rows.outcome.size(); ++row) {
    const double own = rows.predicted[rows.treatment[row] == 1 ? 1 : 0][row];
    if (std::abs(own - rows.outcome[row]) >= 1e-7 * (greatest - least)) return false;
  }
  return true;
}

/// Such a category is often a typing error, and nothing can be learnt about it.
void warn_of_lone_categories(const Frame& frame, const Column& column, std::vector<std::string>& warnings) {
  if (column.categories == 0) return;
  std::vector<std::size_t> rows(column.categories);
  for (const double category : column.values) ++rows[static_cast<std::size_t>(category)];
  const auto lone =
      std::ranges::find(column.values, 1, [&](double category) { return rows[static_cast<std::size_t>(category)]; });
  if (lone != column.values.end())
    warnings.push_back(formatted("row {}, column {}: no other row is in this category; is it misspelt?",
                                 frame.lines[lone - column.values.begin()], column.name));
}

/// Deals each arm's rows round in random order, so that every fold has its share of both.
std::vector<std::uint32_t> random_folds(std::span<const double> treatment, const Design& design) {
  std::array<std::vector<std::uint32_t>, 2> arms;
  for (std::uint32_t row = 0; row < treatment.size(); ++row) arms[treatment[row] == 1 ? 1 : 0].push_back(row);
  std::mt19937_64 random(design.seed);
  std::vector<std::uint32_t> fold(treatment.size());
  std::size_t dealt = 0;
  for (auto& rows : arms) {
    std::ranges::shuffle(rows, random);
    for (const std::uint32_t row : rows) fold[row] = dealt++ % design.folds;
  }
  return fold;
}

std::vector<std::uint32_t> given_folds(const Frame& frame, const Column& column) {
  std::map<double, std::uint32_t> numbers;
  std::vector<std::uint32_t> fold;
  for (const double value : column.values) {
    fold.push_back(numbers.try_emplace(value, numbers.size()).first->second);
    if (numbers.size() > most_folds)
      throw frame.error(fold.size() - 1, column, formatted("there are more than {} folds", most_folds));
  }
  return fold;
}

/// A regression on fewer rows than it has coefficients would predict anything.
void require_training_rows(const Frame& frame, std::span<const double> treatment, std::span<const std::uint32_t> fold,
                           std::size_t features) {
  const std::size_t folds = *std::ranges::max_element(fold) + 1;
  for (const int arm : {0, 1}) {
    std::vector<std::size_t> in_fold(folds);
    for (std::size_t row = 0; row < fold.size(); ++row) in_fold[fold[row]] += treatment[row] == arm ? 1 : 0;
    const std::size_t training = std::ranges::count(treatment, arm) - (folds > 1 ? std::ranges::max(in_fold) : 0);
    if (training < features)
      throw frame.header.error(formatted("too few {} rows: a fold leaves {} to fit {} coefficients on",
                                         arm == 1 ? "treated" : "control", training, features),
                               "use fewer covariates or more rows");
  }
}

std::vector<double> known_propensities(const Frame& frame, const Design& design) {
  if (const double* constant = std::get_if<double>(&design.propensity))
    return std::vector<double>(frame.rows(), *constant);
  const std::string* name = std::get_if<std::string>(&design.propensity);
  if (name == nullptr) return {};
  const Column& column = frame[*name];
  for (std::size_t row = 0; row < frame.rows(); ++row)
    if (column.values[row] <= 0 || column.values[row] >= 1)
      throw frame.error(row, column,
                        formatted("the propensity is {}, but must be above 0 and below 1", column.values[row]),
                        "a row that could only be in one arm says nothing about the other; remove it");
  return column.values;
}

void fit_the_rest(ScoredRows& rows, const Frame& frame, const Design& design, Budget& budget) {
  budget.enter("fitting");
  std::vector<const Column*> covariates;
  covariates.reserve(design.covariates.size());
  for (const std::string& name : design.covariates) covariates.push_back(&frame[name]);
  const std::size_t features = count_features(covariates);
  if (features > max_features)
    throw frame.header.error(formatted("the covariates make {} features, and the limit is {}", features, max_features),
                             "each category of a text column is a feature; is one of them an identifier?");
  const auto fold =
      design.fold_column.empty() ? random_folds(rows.treatment, design) : given_folds(frame, frame[design.fold_column]);
  require_training_rows(frame, rows.treatment, fold, rows.predicted[0].empty() ? features : 1);
  const CrossFitter fitter(covariates, rows.treatment, fold, budget);
  if (rows.predicted[0].empty()) rows.predicted = fitter.outcomes(rows.outcome);
  if (!rows.propensity.empty()) return;
  rows.propensity = fitter.propensities();
  if (design.clip == 0 && std::ranges::any_of(rows.propensity, [](double p) { return p == 0 || p == 1; }))
    throw frame.header.error("the covariates decide the treatment of some rows completely", "give --clip above 0");
}

}  // namespace

Error leak_error(const std::string& message) {
  return {Failure::input, "OutcomeLeak", message + ", which would leak the outcome into its own prediction",
          std::nullopt, "predictions, covariates and evidence may only use what was known before the treatment"};
}

std::vector<WantedColumn> wanted_columns(const Design& design, const data::Header& header) {
  check_settings(design);
  const std::size_t treatment = header.require(design.treatment);
  const std::size_t outcome = header.require(design.outcome);
  if (treatment == outcome) throw design_error(formatted("{} is both the treatment and the outcome", design.outcome));
  std::vector<WantedColumn> wanted{{treatment, ColumnKind::binary}, {outcome, ColumnKind::number}};
  const auto want = [&](const std::string& name, const char* part, ColumnKind kind) {
    const std::size_t index = header.require(name);
    if (index == outcome || index == treatment)
      throw leak_error(formatted("the {} {} is also {}", index == outcome ? "outcome" : "treatment", name, part));
    if (std::ranges::count(wanted, index, &WantedColumn::index) == 0) wanted.push_back({index, kind});
  };
  if (const auto* name = std::get_if<std::string>(&design.propensity))
    want(*name, "the propensity", ColumnKind::number);
  for (const std::string& name : design.predictions) want(name, "a prediction", ColumnKind::number);
  for (const std::string& name : design.covariates) want(name, "a covariate", ColumnKind::number_or_category);
  if (!design.fold_column.empty()) want(design.fold_column, "the fold", ColumnKind::number_or_category);
  return wanted;
}

Effects estimate_effects(const Frame& frame, const Design& design, std::optional<ArmPredictions> predicted,
                         Budget& budget) {
  const Column& treatment = frame[design.treatment];
  ScoredRows rows{treatment.values, frame[design.outcome].values, known_propensities(frame, design)};
  for (const int arm : {0, 1})
    if (std::ranges::count(rows.treatment, arm) == 0)
      throw frame.header.error(
          formatted("column {} has no {} row", treatment.name, arm == 1 ? "treated" : "untreated"));
  refuse_copies(frame, design);
  if (!predicted && !design.predictions.empty())
    predicted = {frame[design.predictions[0]].values, frame[design.predictions[1]].values};
  if (predicted) rows.predicted = std::move(*predicted);
  const bool needs_fitting = !predicted || rows.propensity.empty();
  if (needs_fitting) fit_the_rest(rows, frame, design, budget);

  budget.enter("estimating");
  const bool exact = predicts_exactly(rows);
  Effects effects =
      apply_estimators(std::move(rows), std::holds_alternative<double>(design.propensity) ? 0 : design.clip);
  if (!predicted && design.covariates.empty()) effects.plug_in.reset();
  if (exact) effects.warnings.emplace_back("every outcome is predicted exactly; were the predictions made from it?");
  for (const std::string& name : design.covariates) warn_of_lone_categories(frame, frame[name], effects.warnings);
  if (!needs_fitting && !design.covariates.empty())
    effects.warnings.emplace_back("the covariates are not used, since both propensities and predictions are given");
  return effects;
}

}  // namespace propter::stats

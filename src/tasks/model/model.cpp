// What a model says about itself, and its evaluation on arrays.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/format.hpp"
#include "tasks/model/names.hpp"
#include "tasks/model/row_loader.hpp"

namespace propter {
namespace {

void require_size(const char* array, std::size_t size, std::size_t expected) {
  if (size != expected)
    throw Error(Failure::input, "ModelError", formatted("the {} have {} entries, not {}", array, size, expected));
}

/// `Rows` as a batch for the circuit.
class ArrayRows {
 public:
  ArrayRows(const Model::Data& model, const Rows& rows)
      : compiled_(*model.compiled), rows_(rows), loader_(model, columns_of(rows, compiled_), rows.lenient) {
    require_size("probabilities", rows.probabilities.size(), rows.count * width());
    if (!rows.settings.empty()) require_size("settings", rows.settings.size(), rows.count * compiled_.settings.size());
  }

  [[nodiscard]] std::size_t width() const { return rows_.columns ? rows_.columns->size() : compiled_.columns.size(); }

  [[nodiscard]] circuit::Batch batch() const {
    return {.rows = rows_.count,
            .load = [this](std::size_t row, circuit::Strided<double> weights) { load(row, weights); },
            .logarithms = rows_.logarithms};
  }

  /// With reverse passes that fill `derivatives` [rows, directions, columns].
  [[nodiscard]] circuit::Batch batch(std::size_t directions, std::span<double> derivatives) const {
    require_size("derivatives", derivatives.size(), rows_.count * directions * width());
    circuit::Batch result = batch();
    result.directions = directions;
    result.choice_sizes = compiled_.sizes;
    result.store = [this, directions, derivatives](const circuit::Gradient& gradient) {
      loader_.to_columns(gradient, cells(gradient.row),
                         derivatives.data() + (gradient.row * directions + gradient.direction) * width());
    };
    return result;
  }

 private:
  static std::vector<std::uint32_t> columns_of(const Rows& rows, const tasks::Compiled& compiled) {
    if (rows.columns) return {rows.columns->begin(), rows.columns->end()};
    std::vector<std::uint32_t> all(compiled.columns.size());
    std::iota(all.begin(), all.end(), 0U);
    return all;
  }

  [[nodiscard]] const double* cells(std::size_t row) const { return rows_.probabilities.data() + row * width(); }

  void load(std::size_t row, circuit::Strided<double> weights) const {
    const auto refuse = [&](const std::string& problem, const std::string& help = {}) {
      throw Error(Failure::input, "InvalidValue", formatted("row {}: {}", row, problem), std::nullopt, help);
    };
    if (const auto fault = loader_.load([cell = cells(row)](std::size_t i) { return cell[i]; }, weights))
      refuse(fault->problem, fault->help);
    for (std::size_t index = 0; index < compiled_.settings.size(); ++index) {
      const Setting& setting = compiled_.settings[index];
      const std::int32_t value = rows_.settings.empty() ? -1 : rows_.settings[row * compiled_.settings.size() + index];
      if (value < -1 || std::cmp_greater_equal(value, setting.values.size()))
        refuse(formatted("{} has no value with the index {}", setting.name, value));
      if (value >= 0)
        loader_.select(index, value, weights);
      else if (std::isnan(weights[compiled_.first_input_of_setting(index)]))
        refuse(formatted("{} was compiled with =*, so each row must force it to a value", setting.name));
    }
  }

  const tasks::Compiled& compiled_;
  const Rows& rows_;
  tasks::RowLoader loader_;
};

}  // namespace

const std::vector<std::string>& Model::choices() const { return data_->compiled->columns; }
const std::vector<std::string>& Model::queries() const { return data_->compiled->queries; }
const std::vector<Setting>& Model::settings() const { return data_->compiled->settings; }
const std::vector<LearntColumns>& Model::learnt() const { return data_->compiled->learnt; }

std::vector<NetworkColumns> Model::networks() const {
  std::vector<NetworkColumns> result;
  for (const ground::NeuralCall& call : data_->compiled->calls) {
    const tasks::ChoicePlace& place = data_->compiled->places[raw(call.choice)];
    result.push_back({call.network, call.inputs, place.first_column, place.heads, place.has_rest});
  }
  return result;
}

std::vector<double> Model::probabilities() const {
  std::vector<double> row(choices().size());
  for (std::size_t column = 0; column < row.size(); ++column)
    row[column] = data_->weights[data_->compiled->input_of(column)];
  return row;
}

std::vector<std::optional<std::uint32_t>> Model::find_choices(std::span<const std::string> names) const {
  return tasks::match_columns(*data_->compiled, names);
}

std::size_t Model::require_setting(std::string_view name, bool observed) const {
  if (const auto setting = tasks::find_setting(*data_->compiled, name, observed)) return *setting;
  throw tasks::not_a_setting(name, observed);
}

std::size_t Model::require_value(std::size_t setting, std::string_view value) const {
  const tasks::ValueIndex values(settings().at(setting));
  if (const auto index = values.find(value)) return *index;
  throw Error(Failure::input, "InvalidValue", values.problem_with(value));
}

Model Model::given(const Question& question, const Limits& limits) const {
  return tasks::run_without_program(limits, [&](Budget& budget) {
    return Model(std::make_shared<Data>(tasks::given(*data_, question, {}, budget)));
  });
}

void Model::evaluate(const Rows& rows, std::span<double> answers, std::span<double> log_evidence,
                     const Limits& limits) const {
  tasks::run_without_program(limits, [&](Budget& budget) {
    require_size("answers", answers.size(), rows.count * queries().size());
    if (!log_evidence.empty()) require_size("evidence probabilities", log_evidence.size(), rows.count);
    const ArrayRows source(*data_, rows);
    std::vector<Scaled> evidence(log_evidence.size());
    circuit::Batch batch = source.batch();
    batch.answers = answers;
    batch.evidence = evidence;
    batch.capped = !rows.lenient;
    circuit::evaluate(data_->compiled->circuit, batch, budget);
    std::ranges::transform(evidence, log_evidence.begin(), [](Scaled chance) { return std::min(chance.log(), 0.0); });
  });
}

void Model::gradients(const Rows& rows, std::span<double> derivatives, const Limits& limits) const {
  tasks::run_without_program(limits, [&](Budget& budget) {
    const ArrayRows source(*data_, rows);
    circuit::Batch batch = source.batch(queries().size(), derivatives);
    batch.seed = [](std::size_t, std::size_t query, std::span<double> seeds) { seeds[1 + query] = 1; };
    circuit::evaluate(data_->compiled->circuit, batch, budget);
  });
}

void Model::backward(const Rows& rows, std::span<const double> upstream, std::span<double> derivatives,
                     const Limits& limits) const {
  tasks::run_without_program(limits, [&](Budget& budget) {
    const std::size_t width = queries().size();
    require_size("upstream gradients", upstream.size(), rows.count * width);
    const ArrayRows source(*data_, rows);
    circuit::Batch batch = source.batch(1, derivatives);
    batch.seed = [&](std::size_t row, std::size_t, std::span<double> seeds) {
      std::ranges::copy(upstream.subspan(row * width, width), seeds.begin() + 1);
    };
    circuit::evaluate(data_->compiled->circuit, batch, budget);
  });
}

}  // namespace propter

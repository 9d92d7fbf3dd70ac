// From a row of a model's columns to the inputs of its circuit, and from the circuit's gradient back.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "circuit/evaluate.hpp"
#include "tasks/model/data.hpp"

namespace propter::tasks {

struct RowFault {
  std::string problem;
  std::string help;
};

class RowLoader {
 public:
  using Weights = circuit::Strided<double>;

  /// The rows give these columns, and the model the others. With `calibration`, the columns of a network are read as
  /// its raw outputs. Throws if some probability is given by neither.
  RowLoader(const Model::Data& model, std::span<const std::uint32_t> columns, bool lenient = false,
            const Networks* calibration = nullptr);

  /// `cell(i)` is the row's value for `columns[i]`.
  template <class Cell>
  [[nodiscard]] std::optional<RowFault> load(Cell cell, Weights weights) const {
    for (const std::uint32_t input : own_inputs_) weights[input] = model_.weights[input];
    for (std::size_t i = 0; i < inputs_.size(); ++i) weights[inputs_[i]] = cell(i);
    return complete(weights);
  }
  /// After `load`.
  void select(std::size_t setting, std::size_t value, Weights weights) const;

  /// The derivative for each of the columns, given the row that the gradient is for.
  void to_columns(const circuit::Gradient& gradient, const double* row, double* derivatives) const;

 private:
  struct Touched {
    ChoicePlace place;
    double tolerance;
    const Binding* calibration;
    std::uint32_t first_position, end_position;  // in `positions_`
  };
  /// Checks the choices that the row touches, and gives each a sum of 1.
  [[nodiscard]] std::optional<RowFault> complete(Weights weights) const;
  [[nodiscard]] std::optional<RowFault> as_network_output(const Touched& choice, Weights weights) const;
  [[nodiscard]] RowFault fault_in(const Touched& choice, Weights weights) const;

  const Model::Data& model_;
  double slack_;
  std::vector<std::uint32_t> inputs_, own_inputs_;
  std::vector<std::uint32_t> positions_;  // in the row, grouped by choice
  std::vector<Touched> touched_;
};

/// Every combination of values for the settings that are swept.
class Sweep {
 public:
  /// The settings in `per_row` get their values elsewhere.
  explicit Sweep(const Model::Data& model, std::span<const std::size_t> per_row = {});

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::span<const std::size_t> settings() const { return settings_; }
  /// Calls `visit(setting, value)` for each swept setting. The last one changes fastest.
  template <class Visit>
  void each(std::size_t combination, Visit visit) const {
    std::size_t period = size_;
    for (const std::size_t setting : settings_) {
      const std::size_t values = compiled_.settings[setting].values.size();
      period /= values;
      visit(setting, combination / period % values);
    }
  }

 private:
  const Compiled& compiled_;
  std::vector<std::size_t> settings_;
  std::size_t size_ = 1;
};

}  // namespace propter::tasks

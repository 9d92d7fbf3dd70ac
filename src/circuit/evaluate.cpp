#include "circuit/evaluate.hpp"

#include <algorithm>
#include <boost/align/aligned_allocator.hpp>
#include <cfenv>
#include <cmath>
#include <limits>
#include <optional>

#include "base/parallel.hpp"
#include "circuit/passes.hpp"

namespace propter::circuit {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

Wiring wiring_of(const Circuit& circuit) {
  return {circuit.sums.items().data(), circuit.sums.offsets().data(), circuit.first_sum(), circuit.sums.size()};
}

// The processor notes every result that leaves the range of a double, so the passes need no checks of their own.
constexpr int range_flags = FE_UNDERFLOW | FE_OVERFLOW;
bool left_range() { return std::fetestexcept(range_flags) != 0; }
void watch_range() {
  if (left_range()) std::feclearexcept(range_flags);
}

double plain(double number) { return number; }
double plain(Scaled number) { return number.value(); }
double logarithm(double number) { return std::log(number); }
double logarithm(Scaled number) { return number.log(); }

template <class T>
using Aligned = std::vector<T, boost::alignment::aligned_allocator<T, block_alignment>>;

/// The value and adjoint of every node, for as many rows as the passes take at once.
template <class Number>
class Block {
 public:
  Block(const Circuit& circuit, const Batch& batch, Passes<Number> passes, Budget& budget)
      : circuit_(circuit), batch_(batch), passes_(passes), budget_(budget) {
    const std::size_t cells = circuit.node_count() * passes.width;
    budget.reserve(cells * sizeof(Number) * (batch.directions > 0 ? 2 : 1));
    values_.resize(cells);
    std::fill_n(values_.begin() + raw(one) * passes.width, passes.width, Number(1));
    if constexpr (!is_double) weights_.resize(circuit.input_count);
    if (batch.directions == 0) return;
    adjoints_.resize(cells);
    upstream_.resize(circuit.outputs.size());
    gradient_.resize(circuit.input_count);
  }

  /// Does these rows from reverse pass `direction` on. If doubles do not suffice, returns the pass to resume at.
  std::optional<std::size_t> run(std::size_t part, std::size_t first_row, std::size_t rows, std::size_t direction) {
    // Spare lanes repeat a row, since what an earlier block left in them might underflow.
    for (std::size_t lane = 0; lane < passes_.width; ++lane) load(first_row + std::min(lane, rows - 1), lane);
    watch_range();
    passes_.forward(wiring_of(circuit_), values_.data());
    if (is_double && left_range()) return direction;
    for (std::size_t lane = 0; lane < rows; ++lane) answer(first_row + lane, lane);
    for (; direction < batch_.directions; ++direction) {
      budget_.poll();
      std::fill_n(adjoints_.begin(), circuit_.first_sum() * passes_.width, Number());
      watch_range();
      for (std::size_t lane = 0; lane < rows; ++lane) seed(first_row + lane, direction, lane);
      passes_.reverse(wiring_of(circuit_), values_.data(), adjoints_.data());
      if (is_double && left_range()) return direction;
      for (std::size_t lane = 0; lane < rows; ++lane) {
        centre_gradient(lane);
        const Strided<double> row = weights(lane);
        batch_.store({first_row + lane, direction, part, {row.first, row.stride}, gradient_});
      }
    }
    return std::nullopt;
  }

 private:
  static constexpr bool is_double = std::is_same_v<Number, double>;
  static constexpr auto is_zero = OneRow<Number>::is_zero;

  [[nodiscard]] std::size_t cell(NodeId node, std::size_t lane) const { return raw(node) * passes_.width + lane; }
  [[nodiscard]] Number output(std::size_t index, std::size_t lane) const {
    return values_[cell(circuit_.outputs[index], lane)];
  }
  Strided<double> weights(std::size_t lane) {
    if constexpr (is_double)
      return {values_.data() + cell(Circuit::input(0), lane), passes_.width};
    else
      return {weights_.data(), 1};
  }

  void load(std::size_t row, std::size_t lane) {
    batch_.load(row, weights(lane));
    for (std::size_t input = 0; input < weights_.size(); ++input)
      values_[first_input + input] = Number(weights_[input]);
  }

  void answer(std::size_t row, std::size_t lane) {
    const Number evidence = output(0, lane);
    if (!batch_.evidence.empty()) batch_.evidence[row] = Scaled(evidence);
    if (batch_.answers.empty()) return;
    const std::size_t queries = circuit_.outputs.size() - 1;
    double* answers = batch_.answers.data() + row * queries;
    if (is_zero(evidence)) {
      std::fill_n(answers, queries, not_a_number);
      return;
    }
    const double largest = !batch_.capped ? HUGE_VAL : batch_.logarithms ? 0 : 1;
    for (std::size_t query = 0; query < queries; ++query) {
      const Number quotient = output(1 + query, lane) / evidence;
      answers[query] = std::min(batch_.logarithms ? logarithm(quotient) : plain(quotient), largest);
    }
  }

  void seed(std::size_t row, std::size_t direction, std::size_t lane) {
    const Number evidence = output(0, lane);
    if (is_zero(evidence)) return;
    std::fill(upstream_.begin(), upstream_.end(), 0.0);
    batch_.seed(row, direction, upstream_);
    Number of_log_evidence(upstream_[0]);
    for (std::size_t index = 1; index < upstream_.size(); ++index) {
      if (upstream_[index] == 0) continue;
      const Number joint = output(index, lane);
      if (batch_.logarithms && is_zero(joint)) continue;
      const Number of_joint = Number(upstream_[index]) / (batch_.logarithms ? joint : evidence);
      adjoints_[cell(circuit_.outputs[index], lane)] += of_joint;
      of_log_evidence += -(of_joint * joint);
    }
    adjoints_[cell(circuit_.outputs[0], lane)] += of_log_evidence / evidence;
  }

  /// The adjoints of one choice's inputs are off by a constant that they share. This removes it.
  void centre_gradient(std::size_t lane) {
    if (is_zero(output(0, lane))) {
      std::fill(gradient_.begin(), gradient_.end(), not_a_number);
      return;
    }
    const Strided<const Number> weight{values_.data() + cell(Circuit::input(0), lane), passes_.width};
    const Strided<const Number> adjoint{adjoints_.data() + cell(Circuit::input(0), lane), passes_.width};
    std::size_t first = 0;
    for (const std::uint32_t size : batch_.choice_sizes) {
      Number mean{};
      for (std::size_t input = first; input < first + size; ++input) mean += weight[input] * adjoint[input];
      for (std::size_t input = first; input < first + size; ++input) gradient_[input] = plain(adjoint[input] - mean);
      first += size;
    }
  }

  const Circuit& circuit_;
  const Batch& batch_;
  Passes<Number> passes_;
  Budget& budget_;
  Aligned<Number> values_, adjoints_;
  std::vector<double> weights_, upstream_, gradient_;
};

Passes<double> vector_passes([[maybe_unused]] Instructions instructions) {
#ifdef __x86_64__
  if (instructions == Instructions::best && __builtin_cpu_supports("avx512f")) return avx512_passes;
  if (instructions <= Instructions::avx2 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
    return avx2_passes;
#endif
  return baseline_passes;
}

/// One thread's blocks, from the fastest to the safest. Each is made when first needed.
class Worker {
 public:
  Worker(const Circuit& circuit, const Batch& batch, Budget& budget)
      : circuit_(circuit), batch_(batch), budget_(budget) {}

  void run(std::size_t part, std::size_t first_row, std::size_t end_row) {
    for (std::size_t row = first_row; row < end_row; row += block_rows) {
      const std::size_t rows = std::min(block_rows, end_row - row);
      std::optional<std::size_t> resume = 0;
      budget_.poll();
      if (worth_vectors(rows)) resume = ready(wide_, vector_passes(batch_.instructions)).run(part, row, rows, 0);
      for (std::size_t lane = 0; resume && lane < rows; ++lane) run_alone(part, row + lane, *resume);
    }
  }

 private:
  [[nodiscard]] bool worth_vectors(std::size_t rows) const {
    constexpr std::size_t fewest_rows = 4;
    constexpr std::size_t most_nodes = std::size_t{1} << 21U;  // 512 MiB a thread
    return batch_.instructions < Instructions::scalar && rows >= fewest_rows && circuit_.node_count() <= most_nodes;
  }

  void run_alone(std::size_t part, std::size_t row, std::size_t direction) {
    budget_.poll();
    std::optional<std::size_t> resume = direction;
    if (batch_.instructions != Instructions::scaled)
      resume = ready(narrow_, passes_with<OneRow<double>, double>).run(part, row, 1, direction);
    if (resume) ready(scaled_, passes_with<OneRow<Scaled>, Scaled>).run(part, row, 1, *resume);
  }

  template <class Number>
  Block<Number>& ready(std::optional<Block<Number>>& block, Passes<Number> passes) {
    return block ? *block : block.emplace(circuit_, batch_, passes, budget_);
  }

  const Circuit& circuit_;
  const Batch& batch_;
  Budget& budget_;
  std::optional<Block<double>> wide_, narrow_;
  std::optional<Block<Scaled>> scaled_;
};

std::vector<Scaled> node_values(const Circuit& circuit, std::span<const double> weights) {
  std::vector<Scaled> values(circuit.node_count());
  values[raw(one)] = Scaled(1);
  for (std::size_t input = 0; input < weights.size(); ++input) values[first_input + input] = Scaled(weights[input]);
  forward_pass<OneRow<Scaled>>(wiring_of(circuit), values.data());
  return values;
}

}  // namespace

void evaluate(const Circuit& circuit, const Batch& batch, Budget& budget) {
  // In products, or a tenth of a millisecond: about what it costs to start a thread.
  constexpr std::size_t work_per_part = 400'000;
  constexpr std::size_t work_per_end = 8;
  const std::size_t work_per_row =
      (circuit.sums.items().size() + work_per_end * (circuit.input_count + circuit.outputs.size())) *
      (1 + 2 * batch.directions);
  const std::size_t blocks = (batch.rows + block_rows - 1) / block_rows;
  const std::size_t parts = std::min({max_parts, blocks, batch.rows * work_per_row / work_per_part});
  if (parts < 2 || !batch.threaded) return Worker(circuit, batch, budget).run(0, 0, batch.rows);

  std::vector<Worker> workers(std::min<std::size_t>(parts, budget.threads()), Worker(circuit, batch, budget));
  const auto first_row = [&](std::size_t part) { return std::min(batch.rows, blocks * part / parts * block_rows); };
  parallel_for(parts, budget, [&](std::size_t part, unsigned worker) {
    workers[worker].run(part, first_row(part), first_row(part + 1));
  });
}

std::vector<Scaled> outputs(const Circuit& circuit, std::span<const double> weights) {
  const std::vector<Scaled> values = node_values(circuit, weights);
  std::vector<Scaled> result;
  result.reserve(circuit.outputs.size());
  for (const NodeId output : circuit.outputs) result.push_back(values[raw(output)]);
  return result;
}

std::vector<Scaled> derivatives(const Circuit& circuit, std::span<const double> weights) {
  std::vector<Scaled> adjoints(circuit.node_count());
  adjoints[raw(circuit.outputs.front())] = Scaled(1);
  reverse_pass<OneRow<Scaled>>(wiring_of(circuit), node_values(circuit, weights).data(), adjoints.data());
  return {adjoints.begin() + first_input, adjoints.begin() + circuit.first_sum()};
}

Expectation expected_counts(const Circuit& circuit, std::span<const std::uint32_t> choice_sizes,
                            std::span<const double> multiplicities,
                            std::function<void(std::size_t, Strided<double>)> load, Budget& budget) {
  std::vector<Scaled> evidence(multiplicities.size());
  std::vector<std::vector<double>> of_part(max_parts);
  Batch batch{.rows = multiplicities.size(), .load = std::move(load), .evidence = evidence, .directions = 1};
  batch.choice_sizes = choice_sizes;
  batch.seed = [](std::size_t, std::size_t, std::span<double> upstream) { upstream[0] = 1; };
  // The gradient of log D is D_j / D - 1, and the posterior is p_j D_j / D.
  batch.store = [&](const Gradient& gradient) {
    if (evidence[gradient.row].is_zero()) return;
    constexpr double rounding = 1e-14;
    std::vector<double>& counts = of_part[gradient.part];
    counts.resize(circuit.input_count);
    for (std::size_t input = 0; input < counts.size(); ++input) {
      const double ratio = 1 + gradient.values[input];
      if (ratio > rounding && gradient.weights[input] > 0)
        counts[input] += multiplicities[gradient.row] * std::min(1.0, gradient.weights[input] * ratio);
    }
  };
  evaluate(circuit, batch, budget);

  Expectation result{.counts = std::vector<double>(circuit.input_count)};
  for (const std::vector<double>& counts : of_part)
    for (std::size_t input = 0; input < counts.size(); ++input) result.counts[input] += counts[input];
  for (std::size_t row = 0; row < evidence.size(); ++row) {
    if (evidence[row].is_zero())
      result.impossible_rows.push_back(row);
    else
      result.log_likelihood += multiplicities[row] * evidence[row].log();
  }
  return result;
}

}  // namespace propter::circuit

#include "problog/program/distributions.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "base/diagnostic.hpp"
#include "base/format.hpp"

namespace propter::problog {
namespace {

struct RandomBits {
  using result_type = std::uint64_t;
  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return ~result_type{0}; }
  result_type operator()() const { return next(); }
  double unit() { return std::uniform_real_distribution<>()(*this); }
  const std::function<std::uint64_t()>& next;
};

using Parameters = std::span<const double>;

double draw_normal(RandomBits& random, Parameters p) { return p[0] + p[1] * std::normal_distribution<>()(random); }

double draw_beta(RandomBits& random, Parameters p) {
  // In logarithms, since a gamma variate of small shape underflows.
  const auto log_gamma = [&](double shape) {
    return std::log(std::gamma_distribution<>(shape + 1)(random)) + std::log1p(-random.unit()) / shape;
  };
  const double first = log_gamma(p[0]);
  return 1 / (1 + std::exp(log_gamma(p[1]) - first));
}

double draw_triangular(RandomBits& random, Parameters p) {
  const double width = p[1] - p[0];
  const double mode = p.size() == 3 ? p[2] : p[0] + width / 2;
  const double u = random.unit();
  return u * width < mode - p[0] ? p[0] + std::sqrt(u * width * (mode - p[0]))
                                 : p[1] - std::sqrt((1 - u) * width * (p[1] - mode));
}

// By rejection under a normal curve, since 1 - cos x >= 2 (x / pi)^2 on one turn; under a flat one if that is wider.
double draw_von_mises(RandomBits& random, Parameters p) {
  using std::numbers::pi;
  for (const bool flat = p[1] < 1;;) {
    const double x =
        flat ? (2 * random.unit() - 1) * pi : std::normal_distribution<>()(random) * pi / 2 / std::sqrt(p[1]);
    const double gap = 2 * std::pow(std::sin(x / 2), 2) - (flat ? 0 : 2 * std::pow(x / pi, 2));
    if (std::abs(x) <= pi && random.unit() < std::exp(-p[1] * gap))
      return p[0] + x - 2 * pi * std::floor((p[0] + x) / (2 * pi));
  }
}

bool all_positive(Parameters p) { return std::ranges::min(p) > 0; }
bool spread_not_negative(Parameters p) { return p[1] >= 0; }
bool in_order(Parameters p) { return p[0] <= p.back() && p.back() <= p[1]; }

struct Family {
  std::string_view name;
  std::uint32_t arity;
  bool (*valid)(Parameters);
  double (*draw)(RandomBits&, Parameters);
  bool whole = false;
};

constexpr Family families[] = {
    {"fixed", 1, nullptr, nullptr},
    {"normal", 2, spread_not_negative, draw_normal},
    {"gaussian", 2, spread_not_negative, draw_normal},
    {"beta", 2, all_positive, draw_beta},
    {"triangular", 2, in_order, draw_triangular},
    {"triangular", 3, in_order, draw_triangular},
    {"vonmises", 2, spread_not_negative, draw_von_mises},
    {"uniform", 2, in_order, [](RandomBits& r, Parameters p) { return p[0] + (p[1] - p[0]) * r.unit(); }},
    {"exponential", 1, all_positive, [](RandomBits& r, Parameters p) { return -std::log1p(-r.unit()) / p[0]; }},
    {"gamma", 2, all_positive, [](RandomBits& r, Parameters p) { return std::gamma_distribution<>(p[0], p[1])(r); }},
    {"weibull", 2, all_positive,
     [](RandomBits& r, Parameters p) { return std::weibull_distribution<>(p[1], p[0])(r); }},
    {"poisson", 1, [](Parameters p) { return p[0] >= 0 && p[0] < 1e15; },
     [](RandomBits& r, Parameters p) {
       return p[0] == 0 ? 0 : static_cast<double>(std::poisson_distribution<std::int64_t>(p[0])(r));
     },
     true},
    {"in_range", 2, [](Parameters p) { return std::ceil(p[0]) <= p[1] && p[0] > -1e15 && p[1] < 1e15; },
     [](RandomBits& r, Parameters p) {
       return std::ceil(p[0]) + std::floor(r.unit() * (std::floor(p[1]) - std::ceil(p[0]) + 1));
     },
     true},
};

const Family* family_of(const Store& store, Term weight) {
  if (!store.is_compound(weight)) return nullptr;
  for (const Family& family : families)
    if (family.arity == store.arity(weight) && family.name == store.text(store.name(weight))) return &family;
  return nullptr;
}

}  // namespace

bool is_distribution(const Store& store, Term weight) { return family_of(store, weight) != nullptr; }

Term draw_value(Store& store, Arithmetic& arithmetic, Term distribution, const std::function<std::uint64_t()>& bits) {
  const Family& family = *family_of(store, distribution);
  if (family.draw == nullptr) return store.argument(distribution, 0);
  std::vector<double> parameters;
  for (const Term parameter : store.arguments(distribution)) parameters.push_back(arithmetic.real(parameter));
  if (!std::ranges::all_of(parameters, [](double x) { return std::isfinite(x); }) || !family.valid(parameters))
    throw Diagnostic("InvalidValue", formatted("these are not valid parameters of a {} distribution", family.name));
  RandomBits random{bits};
  const double value = family.draw(random, parameters);
  return family.whole ? store.integer(static_cast<std::int64_t>(value)) : store.real(value);
}

}  // namespace propter::problog

#include "foc/reals.hpp"

#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>
#include <charconv>
#include <cmath>
#include <map>
#include <utility>
#include <vector>

namespace propter::foc {
namespace {

using BigInteger =
    boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;
/// In lowest terms, with a positive denominator.
using Fraction = std::pair<BigInteger, BigInteger>;

constexpr int max_decimal_digits = 400;

BigInteger power_of_ten(int exponent) { return pow(BigInteger(10), static_cast<unsigned>(exponent)); }
std::size_t bit_length(const BigInteger& number) { return number == 0 ? 0 : msb(abs(number)) + 1; }

}  // namespace

struct Reals::Pool {
  std::vector<Fraction> numbers;
  std::map<Fraction, Value> handles;

  Value intern(const BigInteger& numerator, const BigInteger& denominator) {
    const BigInteger divisor = gcd(numerator, denominator) * denominator.sign();
    const auto [entry, added] = handles.try_emplace({numerator / divisor, denominator / divisor}, numbers.size());
    if (added) numbers.push_back(entry->first);
    return entry->second;
  }
};

Reals::Reals() : pool_(std::make_unique<Pool>()) {
  pool_->intern(0, 1);
  pool_->intern(1, 1);
}
Reals::Reals(const Reals& other) : pool_(std::make_unique<Pool>(*other.pool_)) {}
Reals& Reals::operator=(const Reals& other) {
  if (this != &other) *pool_ = *other.pool_;
  return *this;
}
Reals::~Reals() = default;

Value Reals::from_integer(Value integer) { return pool_->intern(integer, 1); }

std::optional<Value> Reals::from_decimal(std::string_view text) {
  int exponent = 0;
  if (const std::size_t mark = text.find_first_of("eE"); mark != std::string_view::npos) {
    std::string_view power = text.substr(mark + 1);
    if (power.starts_with('+')) power.remove_prefix(1);
    const auto [end, error] = std::from_chars(power.begin(), power.end(), exponent);
    if (error != std::errc() || end != power.end()) return std::nullopt;
    text = text.substr(0, mark);
  }
  if (text.size() > max_decimal_digits || exponent > max_decimal_digits || exponent < -max_decimal_digits)
    return std::nullopt;
  const bool negative = text.starts_with('-');
  if (negative) text.remove_prefix(1);
  if (text.empty() || text == ".") return std::nullopt;
  BigInteger digits = 0;
  bool fractional = false;
  for (const char character : text) {
    if (character == '.' && !std::exchange(fractional, true)) continue;
    if (character < '0' || character > '9') return std::nullopt;
    digits = digits * 10 + (character - '0');
    if (fractional) --exponent;
  }
  return pool_->intern((negative ? -digits : digits) * power_of_ten(std::max(exponent, 0)),
                       power_of_ten(std::max(-exponent, 0)));
}

Value Reals::add(Value a, Value b) {
  const Fraction &x = pool_->numbers[a], &y = pool_->numbers[b];
  return pool_->intern(x.first * y.second + y.first * x.second, x.second * y.second);
}

Value Reals::negate(Value a) { return pool_->intern(-pool_->numbers[a].first, pool_->numbers[a].second); }

Value Reals::multiply(Value a, Value b) {
  const Fraction &x = pool_->numbers[a], &y = pool_->numbers[b];
  return pool_->intern(x.first * y.first, x.second * y.second);
}

std::optional<Value> Reals::divide(Value a, Value b) {
  if (b == 0) return std::nullopt;
  const Fraction &x = pool_->numbers[a], &y = pool_->numbers[b];
  return pool_->intern(x.first * y.second, x.second * y.first);
}

int Reals::compare(Value a, Value b) const {
  const Fraction &x = pool_->numbers[a], &y = pool_->numbers[b];
  return (x.first * y.second).compare(y.first * x.second);
}

std::optional<Value> Reals::scale_to_integers(std::span<Value> numbers) const {
  constexpr std::size_t max_bits = 62;
  BigInteger scale = 1;
  for (const Value number : numbers) {
    const BigInteger& denominator = pool_->numbers[number].second;
    scale *= denominator / gcd(scale, denominator);
    if (bit_length(scale) > max_bits) return std::nullopt;
  }
  for (Value& number : numbers) {
    const BigInteger scaled = pool_->numbers[number].first * scale / pool_->numbers[number].second;
    if (bit_length(scaled) > max_bits) return std::nullopt;
    number = scaled.convert_to<Value>();
  }
  return scale.convert_to<Value>();
}

std::size_t Reals::bits(Value a) const {
  return bit_length(pool_->numbers[a].first) + bit_length(pool_->numbers[a].second);
}

double Reals::to_double(Value a) const {
  const auto& [numerator, denominator] = pool_->numbers[a];
  // A quotient of over 64 bits rounds to the nearest double, and neither part can overflow on its own.
  const int shift = 80 + static_cast<int>(bit_length(denominator)) - static_cast<int>(bit_length(numerator));
  const BigInteger quotient = (abs(numerator) << std::max(shift, 0)) / (denominator << std::max(-shift, 0));
  return numerator.sign() * std::ldexp(quotient.convert_to<double>(), -shift);
}

std::string Reals::spell(Value a) const {
  const auto& [numerator, denominator] = pool_->numbers[a];
  if (power_of_ten(static_cast<int>(bit_length(denominator))) % denominator != 0)
    return numerator.str() + "/" + denominator.str();
  std::string text = (numerator < 0 ? "-" : "") + (abs(numerator) / denominator).str() + ".";
  BigInteger rest = abs(numerator) % denominator;
  do {
    text += (rest * 10 / denominator).str();
    rest = rest * 10 % denominator;
  } while (rest != 0);
  return text;
}

}  // namespace propter::foc

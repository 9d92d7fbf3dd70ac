// The operator table, which reading and writing share.
#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "term/store.hpp"

namespace propter::term {

enum class Fixity : std::uint8_t { xfx, xfy, yfx, fx, fy, xf, yf };

struct Operator {
  std::uint16_t priority = 0;  ///< 0 if there is no such operator
  Fixity fixity = Fixity::xfx;
  explicit operator bool() const { return priority != 0; }
};

struct OperatorUses {
  Operator prefix, infix, postfix;
  [[nodiscard]] bool any() const { return prefix || infix || postfix; }
};

/// ProbLog's operators, and those that a program adds with `op/3`.
class Operators {
 public:
  [[nodiscard]] const OperatorUses& find(Term name) const;
  void define(Term name, Operator definition);
  /// The length of the longest operator that a run of symbols starts with, or 0. ProbLog splits `X=-1` that way.
  [[nodiscard]] std::size_t longest_prefix(const Store& store, std::string_view symbols) const;

 private:
  std::vector<std::pair<Term, OperatorUses>> defined_;
};

[[nodiscard]] constexpr bool is_symbol(char c) {
  switch (c) {
    case '+':
    case '-':
    case '*':
    case '/':
    case '\\':
    case '^':
    case '<':
    case '>':
    case '=':
    case '~':
    case ':':
    case '.':
    case '?':
    case '@':
    case '#':
    case '&':
    case '$':
      return true;
    default:
      return false;
  }
}
[[nodiscard]] constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
[[nodiscard]] constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
[[nodiscard]] constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
/// The bytes of letters, digits and underscores, of any script, that `text` starts with.
[[nodiscard]] std::size_t word_length(std::string_view text);

}  // namespace propter::term

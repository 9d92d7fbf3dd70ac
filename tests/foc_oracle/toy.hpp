// Small FO(C) theories as trees of the tests' own, so that the oracle shares not even the parser with the engine.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace toy {

/// New creates elements of A and B. N is {0..2}.
enum Type { A, B, N, Bool };
inline constexpr int most_elements = 4;

struct Variable {
  int id;
  Type type;
};

/// `op` is FO(·)'s spelling, or "const", "var", "apply", "if", "sum", "min", "max" or "#".
struct Expr {
  std::string op;
  Type type = Bool;
  int number = 0;  ///< a constant's value, a variable's id or a symbol's position
  std::vector<Expr> args;
  std::vector<Variable> bound;
};

/// `op` is "atom", "<-", "And", "Or", "All", "Select" or "New".
struct Law {
  std::string op;
  int occurrence = 0;
  Expr formula;
  std::vector<Variable> bound;
  std::vector<Law> parts;
  std::vector<int> tenths;     ///< the chances of an Or's branches
  std::optional<Expr> weight;  ///< of a Select
};

struct Rule {
  std::vector<Variable> bound;
  Expr head;
  std::optional<Expr> value;
  Expr body;
};

using Tuple = std::vector<int>;

struct Symbol {
  std::vector<Type> arguments;
  Type result = Bool;
  bool endogenous = false;
  std::map<Tuple, int> given;
  std::optional<int> otherwise;  ///< set if it is given in full
};

struct Theory {
  std::array<int, 3> listed{};
  std::vector<Symbol> symbols;
  std::vector<Law> laws;
  std::vector<std::vector<Rule>> definitions;
  std::vector<Expr> sentences;
  Expr objective;
};

[[nodiscard]] std::vector<Tuple> tuples(const std::vector<Type>& types, const std::array<int, 3>& sizes);

[[nodiscard]] std::string name(const Theory& theory, Type type, int value);
[[nodiscard]] std::string text(const Theory& theory, const Expr& expression);
[[nodiscard]] std::string text(const Theory& theory);

enum class Flavour { causal, definitions, probabilistic };
[[nodiscard]] Theory random_theory(unsigned seed, Flavour flavour);

}  // namespace toy

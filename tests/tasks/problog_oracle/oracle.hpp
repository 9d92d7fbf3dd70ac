// Random ProbLog programs, and their meaning worked out world by world. It shares no code with the engine.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "ground/random_program.hpp"
#include "propter/program.hpp"

namespace propter::problog_oracle {

/// A set of ground atoms, a bit each.
using Atoms = std::uint64_t;

struct Literal {
  std::string atom;
  bool positive = true;
  [[nodiscard]] std::string text() const { return (positive ? "" : "\\+") + atom; }
};

/// The outcome of each choice.
struct World {
  std::vector<unsigned> outcomes;
  double weight = 1;
};

struct Model {
  Atoms certain = 0;
  Atoms undefined = 0;
};

/// A program's text, and beside it all its ground instances.
struct Sample {
  struct Rule {
    Atoms head = 0, positive = 0, negative = 0;
    std::optional<std::size_t> choice;
    unsigned outcome = 0;
  };
  struct Choice {
    std::vector<double> weights;     ///< the last is for none of the heads
    std::vector<std::string> heads;  ///< only for a coin
  };

  Atoms bit(const std::string& atom);
  [[nodiscard]] bool holds(const Literal& literal, const Model& model) const;
  [[nodiscard]] bool all_hold(const std::vector<Literal>& literals, const Model& model) const;
  [[nodiscard]] std::vector<World> worlds() const;
  /// The well-founded model, with some atoms forced.
  [[nodiscard]] Model model(const World& world, const std::vector<Literal>& forced = {}) const;
  [[nodiscard]] std::string text() const;

  std::string clauses;  ///< all but the coins
  std::vector<Rule> rules;
  std::vector<Choice> choices;
  std::vector<std::string> atoms;  ///< those that a question may name
  std::map<std::string, Atoms> bits;
};

struct Asked {
  Question question;
  std::vector<Literal> queries, evidence, after, forced;
  std::string swept;  ///< a predicate of one argument that is forced with `=*`
};

class Generator {
 public:
  explicit Generator(unsigned seed) : random_(seed) {}

  /// Variables, annotated disjunctions, negated heads, disjunctive bodies, and cycles of every kind.
  Sample program();
  /// All choices are ground facts or disjunctions with heads of their own, and no cycle passes through negation.
  /// In a `wide` one, most atoms depend on ten coins.
  Sample program_of_coins(bool wide = false);
  Asked question(const Sample& sample, bool may_sweep);

  unsigned below(std::size_t end) { return static_cast<unsigned>(random_() % end); }
  bool percent(unsigned chance) { return below(100) < chance; }
  template <class T>
  const T& one_of(const std::vector<T>& items) {
    return items[below(items.size())];
  }
  /// Hundredths for the heads, and what they leave.
  std::vector<double> weights(unsigned heads);

 private:
  std::mt19937 random_;
};

using ground::testing::seed_count;

/// For the message of a failed test.
std::string describe(const std::string& text, const Question& question);

}  // namespace propter::problog_oracle

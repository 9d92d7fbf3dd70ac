#include <algorithm>
#include <set>

#include "oracle.hpp"

namespace propter::problog_oracle {
namespace {

// Atoms are strings such as "r(X,b)": a letter, and arguments of one character each.
const std::vector<std::string> predicates = {"c", "d", "e", "p(_)", "q(_)", "s(_)", "r(_,_)"};

/// Each blank is replaced by both constants.
std::vector<std::string> instances(const std::string& atom) {
  const std::size_t blank = atom.find('_');
  if (blank == std::string::npos) return {atom};
  std::vector<std::string> all;
  for (const char* constant : {"a", "b"})
    for (const std::string& instance : instances(std::string(atom).replace(blank, 1, constant)))
      all.push_back(instance);
  return all;
}

struct Clause {
  std::vector<Literal> heads;
  std::vector<double> weights;  // empty if it is certain
  std::vector<std::string> positive, negative;
  std::vector<std::string> either;  // ground atoms, of which one must hold
  bool distinct = false;            // X \= Y
  std::string variables;
};

class ClauseMaker {
 public:
  explicit ClauseMaker(Generator& dice)
      : dice_(dice), negation_(dice.one_of<unsigned>({0, 25, 50})), stratified_(dice.percent(60)) {}

  Clause make(std::size_t head) {
    Clause clause;
    for (unsigned left = dice_.below(3); left > 0; --left)
      clause.positive.push_back(atom(body_predicate(head, 1), "XXYYab"));
    for (const char variable : {'X', 'Y'})
      if (dice_.percent(25)) clause.positive.push_back(std::string("dom(") + variable + ")");
    for (const char variable : {'X', 'Y'})
      if (std::ranges::any_of(clause.positive, [&](const std::string& a) { return a.contains(variable); }))
        clause.variables += variable;
    const std::string terms = clause.variables + clause.variables + "ab";
    while ((head > 0 || !stratified_) && dice_.percent(negation_))
      clause.negative.push_back(atom(body_predicate(head, 0), terms + "_"));
    if (dice_.percent(10)) clause.either = {atom(body_predicate(head, 1), "ab"), atom(body_predicate(head, 1), "ab")};
    clause.distinct = clause.variables.size() == 2 && dice_.percent(30);

    clause.heads.push_back({atom(head, terms), !dice_.percent(negation_ / 8)});
    if (dice_.percent(clause.positive.empty() ? 90 : 35)) {
      while (clause.heads[0].positive && clause.heads.size() < 3 && dice_.percent(25))
        clause.heads.push_back({atom(std::min(head + dice_.below(2), predicates.size() - 1), terms)});
      clause.weights = dice_.weights(clause.heads.size());
    }
    return clause;
  }

 private:
  std::size_t body_predicate(std::size_t head, unsigned may_be_equal) {
    return dice_.below(stratified_ ? head + may_be_equal : predicates.size());
  }
  std::string atom(std::size_t predicate, const std::string& terms) {
    std::string text = predicates[predicate];
    for (char& character : text)
      if (character == '_') character = terms[dice_.below(terms.size())];
    return text;
  }

  Generator& dice_;
  unsigned negation_;
  bool stratified_;
};

std::string text_of(const Clause& clause) {
  std::string text;
  for (std::size_t i = 0; i < clause.heads.size(); ++i)
    text += (i > 0 ? "; " : "") + (clause.weights.empty() ? "" : std::to_string(clause.weights[i]) + "::") +
            clause.heads[i].text();
  std::vector<std::string> body = clause.positive;
  if (clause.distinct) body.emplace_back("X \\= Y");
  if (!clause.either.empty()) body.push_back("(" + clause.either[0] + " ; " + clause.either[1] + ")");
  for (const std::string& atom : clause.negative) body.push_back("\\+" + atom);
  for (std::size_t i = 0; i < body.size(); ++i) text += (i > 0 ? ", " : " :- ") + body[i];
  return text + ".\n";
}

/// A rule causes "+head" or "-head"; the atom itself holds if the first does and the second does not.
void add_instance(Sample& sample, const Clause& clause, char x, char y) {
  const auto bound = [&](std::string atom) {
    std::ranges::replace(atom, 'X', x);
    std::ranges::replace(atom, 'Y', y);
    return atom;
  };
  Sample::Rule rule;
  for (const std::string& atom : clause.positive)
    if (!atom.starts_with("dom")) rule.positive |= sample.bit(bound(atom));
  for (const std::string& atom : clause.negative)
    for (const std::string& instance : instances(bound(atom))) rule.negative |= sample.bit(instance);
  if (!clause.weights.empty()) {
    rule.choice = sample.choices.size();
    sample.choices.push_back({clause.weights});
  }
  for (const Literal& head : clause.heads) {
    rule.head = sample.bit((head.positive ? "+" : "-") + bound(head.atom));
    if (clause.either.empty()) sample.rules.push_back(rule);
    for (const std::string& atom : clause.either) sample.rules.emplace_back(rule).positive |= sample.bit(atom);
    ++rule.outcome;
  }
}

void add_instances(Sample& sample, const Clause& clause) {
  const auto values = [&](char variable) { return std::string(clause.variables.contains(variable) ? "ab" : "a"); };
  for (const char x : values('X'))
    for (const char y : values('Y'))
      if (!clause.distinct || x != y) add_instance(sample, clause, x, y);
}

std::string option_text(Generator& dice, const Literal& literal) {
  return literal.atom + dice.one_of(literal.positive ? std::vector<std::string>{"=true", ",True"}
                                                     : std::vector<std::string>{"=false", ",False"});
}

}  // namespace

std::vector<double> Generator::weights(unsigned heads) {
  std::vector<double> result;
  unsigned left = 100;
  for (unsigned head = 1; head <= heads; ++head) {
    const unsigned share = head == heads && percent(heads > 1 ? 40 : 3) ? left
                           : percent(2) ? 0
                                        : 1 + below(left * 9 / 10 + 1) % std::max(left, 1U);
    result.push_back(std::min(share, left) / 100.0);
    left -= std::min(share, left);
  }
  result.push_back(left / 100.0);
  return result;
}

Sample Generator::program() {
  constexpr double most_worlds = 600;
  Sample sample{.clauses = "dom(a). dom(b).\n"};
  for (const std::string& predicate : predicates)
    for (const std::string& atom : instances(predicate)) {
      sample.atoms.push_back(atom);
      sample.rules.push_back({sample.bit(atom), sample.bit("+" + atom), sample.bit("-" + atom)});
    }
  ClauseMaker maker(*this);
  std::set<char> defined;
  for (std::size_t count = 6 + below(12), i = 0; i < count; ++i) {
    const Clause clause = maker.make(i < predicates.size() ? i : below(predicates.size()));
    Sample larger = sample;
    add_instances(larger, clause);
    double worlds = 1;
    for (const Sample::Choice& choice : larger.choices) worlds *= static_cast<double>(choice.weights.size());
    if (worlds > most_worlds) continue;
    sample = std::move(larger);
    sample.clauses += text_of(clause);
    for (const Literal& head : clause.heads)
      if (head.positive) defined.insert(head.atom.front());
  }
  for (const std::string& predicate : predicates)
    if (!defined.contains(predicate.front())) sample.clauses += predicate + " :- fail.\n";
  return sample;
}

Sample Generator::program_of_coins(bool wide) {
  const unsigned percent_positive = wide ? one_of<unsigned>({100, 95, 70}) : 70;
  Sample sample;
  for (unsigned coin = 0, coins = wide ? 10 : 2 + below(5); coin < coins; ++coin) {
    Sample::Choice choice{weights(percent(wide ? 95 : 70) ? 1 : 2 + below(2))};
    for (unsigned outcome = 0; outcome + 1 < choice.weights.size(); ++outcome) {
      choice.heads.push_back(sample.atoms.emplace_back("k" + std::to_string(coin) + "_" + std::to_string(outcome)));
      sample.rules.push_back({.head = sample.bit(choice.heads.back()), .choice = coin, .outcome = outcome});
    }
    sample.choices.push_back(choice);
  }
  for (unsigned layer = 0; layer < 3; ++layer) {
    const std::vector<std::string> earlier = sample.atoms;
    for (const char* letter : {"u", "v"}) sample.atoms.push_back(letter + std::to_string(layer));
    for (std::size_t head = earlier.size(); head < sample.atoms.size(); ++head)
      for (unsigned rules = 1 + below(wide ? 6 : 3); rules > 0; --rules) {
        Sample::Rule rule{sample.bit(sample.atoms[head])};
        sample.clauses += sample.atoms[head];
        for (unsigned i = 0, length = (wide ? 2 : 1) + below(3); i < length; ++i) {
          const bool positive = percent(percent_positive);
          const Literal literal{one_of(positive ? sample.atoms : earlier), positive};
          (positive ? rule.positive : rule.negative) |= sample.bit(literal.atom);
          sample.clauses += (i == 0 ? " :- " : ", ") + literal.text();
        }
        sample.clauses += ".\n";
        sample.rules.push_back(rule);
      }
  }
  return sample;
}

Asked Generator::question(const Sample& sample, bool may_sweep) {
  Asked asked;
  std::vector<std::string> unforced = sample.atoms;
  if (may_sweep && percent(30)) {
    const std::string name = one_of<std::string>({"p", "q", "s"}), value = one_of<std::string>({"a", "b", "*"});
    asked.question.interventions.push_back(name + "(_)=" + value);
    if (value == "*") asked.swept = name;
    for (const std::string& atom : instances(name + "(_)")) {
      if (value != "*") asked.forced.push_back({atom, atom[2] == value[0]});
      std::erase(unforced, atom);
    }
  }
  for (unsigned left = below(3); left > 0; --left) {
    asked.question.interventions.push_back(
        option_text(*this, asked.forced.emplace_back(Literal{one_of(unforced), percent(50)})));
    std::erase(unforced, asked.forced.back().atom);
  }
  // Evidence is mostly taken from one world, or it would seldom be possible.
  World world;
  for (const Sample::Choice& choice : sample.choices) world.outcomes.push_back(below(choice.weights.size()));
  const auto observe = [&](const Model& model, std::vector<Literal>& seen, std::vector<std::string>& texts) {
    const std::string& atom = one_of(sample.atoms);
    texts.push_back(option_text(*this, seen.emplace_back(Literal{atom, sample.holds({atom}, model) != percent(5)})));
  };
  for (unsigned left = below(4); left > 0; --left)
    observe(sample.model(world), asked.evidence, asked.question.evidence);
  if (percent(20)) observe(sample.model(world, asked.forced), asked.after, asked.question.after);
  for (const std::string& atom : sample.atoms)
    if (percent(30) || (asked.queries.empty() && atom == sample.atoms.back()))
      asked.question.queries.push_back(asked.queries.emplace_back(Literal{atom, percent(90)}).text());
  return asked;
}

}  // namespace propter::problog_oracle

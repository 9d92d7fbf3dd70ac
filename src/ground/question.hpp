// What is asked of a program: as the user wrote it, and once it is ground.
#pragma once

#include <string>
#include <vector>

#include "base/source.hpp"
#include "ground/program.hpp"

namespace propter::ground {

/// Each span is the text of one option, such as `size(img,_)=large`. It adds to what the files ask.
struct Request {
  std::vector<Span> queries;
  std::vector<Span> evidence;
  std::vector<Span> interventions;
  std::vector<Span> after;
  /// Atoms, or patterns with a blank, that each evaluation may observe or force in its own way.
  std::vector<Span> observable;
  std::vector<Span> forcible;
  /// Fold no atom away, however certain: any of them may be forced, listed or drawn.
  bool keep_all = false;
  /// Unless 0, a ProbLog grounding that takes more steps ends in a diagnostic of the kind `EndlessGrounding`.
  std::size_t max_steps = 0;
  /// For a theory that may create objects for ever: ground only this many generations, and set `Question::cut_off`.
  std::size_t creation_depth = 0;
};

/// A query or an observation. A certain one may be `always` or `never`, so it carries its own name.
struct NamedLiteral {
  Literal literal;
  std::string name;  ///< of the literal: `p(a)` or `\+p(a)`
  Span span;
};

/// One value of a variable, and the literals that hold when it has that value.
struct Value {
  std::string name;  ///< `true`, `false`, `large`
  std::vector<Literal> literals;
};

/// An atom or a many-valued variable, with the values that are asked about.
struct Variable {
  std::string name;  ///< `treated`, `size(img,_)`
  std::vector<Value> values;
  Span span;
  bool swept = false;  ///< asked with `=*`, which may find only one value
};

/// What is gained if the literal holds.
struct Utility {
  NamedLiteral condition;
  double value = 0;
};

/// The literals of a forced value are on derived atoms that the front end has not folded into their users.
struct Question {
  std::vector<NamedLiteral> queries;    ///< about the world after the interventions
  std::vector<NamedLiteral> evidence;   ///< about the actual world, as the program's constraints are
  std::vector<NamedLiteral> after;      ///< conditions on the world after the interventions
  std::vector<Variable> interventions;  ///< one value each, or all for `=*`
  std::vector<Variable> observable;     ///< all values, in the order of the request
  std::vector<Variable> forcible;
  std::vector<Utility> utilities;
  Literal cut_off = never;  ///< holds where more objects would be created than `Request::creation_depth` allows
};

/// Replaces the program's constraints by a condition for each sentence that they come from.
[[nodiscard]] std::vector<NamedLiteral> take_constraints(Program& program);

/// Where a neural choice gets its weights. Calls with equal network and inputs share one output.
struct NeuralCall {
  ChoiceId choice;
  std::string network;
  std::vector<std::string> inputs;    ///< terms, as text
  std::vector<std::string> outcomes;  ///< empty for a fact, whose chance is the network's one output
};

struct LearntHead {
  std::string annotation;  ///< as written: `t(_)`, `t(0.3)`, or a fixed `0.3`
  std::string atom;        ///< with the clause's variables: `smokes(X)`
  bool learnt = true;
  bool has_start = false;  ///< otherwise its weight in the program is just an even share
  double start = 0;        ///< that weight, also where the clause has no instance
};

/// Choices that share their learnt weights: outcome i of each is head i. `t(_,X)` gives one such clause per X.
struct LearntClause {
  Span span;
  std::vector<LearntHead> heads;
  std::string body;  ///< empty for a fact
  std::vector<ChoiceId> choices;
};

/// What a front end returns.
struct Grounding {
  Program program;
  Question question;
  std::vector<NeuralCall> neural_calls;
  std::vector<LearntClause> learnt;
};

}  // namespace propter::ground

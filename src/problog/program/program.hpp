// What `load` returns.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "problog/problog.hpp"
#include "problog/program/database.hpp"

namespace propter::problog {

/// A variable of a Bayesian network. It is a predicate of one argument.
struct NetworkVariable {
  std::string name;  ///< as the file spells it
  Term predicate;
  std::vector<std::string> value_names;
  std::vector<Term> values;
};

struct Program {
  std::shared_ptr<Store> store = std::make_shared<Store>();
  std::shared_ptr<Database> database = std::make_shared<Database>();
  std::vector<Span> texts;  ///< those of ProbLog that were given to `load`
  std::vector<Term> network_clauses;
  std::vector<NetworkVariable> network_variables;
};

}  // namespace propter::problog

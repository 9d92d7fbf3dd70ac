// The text of one option, such as `-e 'colour(ball,_)=red'`, as terms.
#pragma once

#include "problog/engine/engine.hpp"
#include "problog/program/program.hpp"

namespace propter::problog {

struct OptionText {
  Term subject;
  Term value = none<Term>;  ///< what follows `=`, or WhatIf's comma
};

[[nodiscard]] OptionText read_option(Engine& engine, const Program& program, Span text);
/// The same as one goal: `colour(ball,_)=red` is `colour(ball,red)`.
[[nodiscard]] Term read_query_option(Engine& engine, const Program& program, Span text);

[[nodiscard]] std::size_t count_blanks(const Store& store, Term pattern);
[[nodiscard]] Term fill_blank(Store& store, Term pattern, Term value);
/// `true` or `false` for those words in any case, and for 1 and 0. Otherwise `none<Term>`.
[[nodiscard]] Term truth_value(const Store& store, Term value);
[[nodiscard]] Term require_truth(const Engine& engine, Term atom, Term value, Span span);

}  // namespace propter::problog

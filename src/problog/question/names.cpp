#include "problog/question/names.hpp"

#include "base/format.hpp"
#include "problog/question/choices.hpp"
#include "term/writer.hpp"

namespace propter::problog {

std::string TermNames::atom(ground::Label label) const {
  return to_text(*store_, database_->operators, Term{raw(label)});
}

std::string TermNames::predicate(ground::Label label) const {
  const Term term{raw(label)};
  return formatted("{}/{}", to_text(*store_, database_->operators, store_->name(term)), store_->arity(term));
}

std::string TermNames::outcome(ground::Label choice, std::uint32_t index) const {
  return outcome_name(*store_, *database_, choices_[raw(choice)], index);
}

std::string TermNames::instance(ground::Label choice) const {
  const auto [id, key, first_outcome] = choices_[raw(choice)];
  const auto text = [&](Term term, Term names = nil) {
    return to_text(*store_, database_->operators, term, {.names = names});
  };
  if (id == none<ClauseId>) return "@" + text(store_->argument(key, 2));
  const Clause& clause = database_->clauses[id];
  std::vector<std::uint32_t> heads_with(clause.variables, 0);
  for (std::uint32_t number = 0; const Head& head : database_->heads_of(clause)) {
    for_each_variable(*store_, head.atom, [&](Term each) {
      if (heads_with[payload(each)] == number) ++heads_with[payload(each)];
    });
    ++number;
  }
  std::string others;
  for (std::uint32_t i = 0; i < store_->arity(key); ++i) {
    const Term each = store_->argument(clause.key, i);
    if (heads_with[payload(each)] < clause.head_count)
      others +=
          formatted("{}{}={}", others.empty() ? '[' : ',', text(each, clause.names), text(store_->argument(key, i)));
  }
  const auto place = sources_.place(clause.span);
  return formatted("@{}{}{}", place ? place->line : 0, others, others.empty() ? "" : "]");
}

}  // namespace propter::problog

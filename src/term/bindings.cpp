#include "term/bindings.hpp"

#include <algorithm>
#include <functional>

#include "base/diagnostic.hpp"

namespace propter::term {

void Bindings::check_occurs(Term unbound, Term value) {
  for (pending_.assign(1, value); !pending_.empty();) {
    budget_.poll();
    const Term term = look(pending_.back());
    pending_.pop_back();
    if (term == unbound) throw Diagnostic("OccursCheck", "this would make a term that contains itself");
    if (tag(term) == Tag::open_node)
      for (const Term argument : store_.arguments(term))
        if (!is_ground(argument)) pending_.push_back(argument);
  }
}

bool Bindings::unify_deeply(Term one, Term other) {
  for (pairs_.clear();; pairs_.pop_back()) {
    one = look(one);
    other = look(other);
    if (one != other) {
      // Of two variables the older stays unbound, since it is the one with a name in the clause.
      if (is_variable(other) && (!is_variable(one) || other > one)) std::swap(one, other);
      if (is_variable(one)) {
        if (tag(other) == Tag::open_node) check_occurs(one, other);
        bind(one, other);
      } else {
        budget_.poll();
        const auto left = store_.arguments(one);
        const auto right = store_.arguments(other);
        if ((is_ground(one) && is_ground(other)) || left.size() != right.size() ||
            store_.name(one) != store_.name(other))
          return false;
        for (std::size_t i = left.size(); i-- > 0;) pairs_.emplace_back(left[i], right[i]);
      }
    }
    if (pairs_.empty()) return true;
    one = pairs_.back().first;
    other = pairs_.back().second;
  }
}

bool Bindings::unifiable(Term one, Term other) {
  const Mark before = mark();
  const bool result = unify(one, other);
  undo(before);
  return result;
}

Term Bindings::resolve(Term term) {
  return store_.rewrite(
      term,
      [&](Term part) {
        budget_.poll();
        return look(part);
      },
      std::identity{});
}

Term Bindings::canonical(Term term, std::vector<Term>& variables) {
  variables.clear();
  const Term result = store_.rewrite(
      term,
      [&](Term part) {
        budget_.poll();
        return look(part);
      },
      [&](Term unbound) {
        if (renamed_.size() <= payload(unbound)) renamed_.resize(frame().size(), none<Term>);
        Term& renamed = renamed_[payload(unbound)];
        if (renamed == none<Term>) {
          renamed = variable(static_cast<std::uint32_t>(variables.size()));
          variables.push_back(unbound);
        }
        return renamed;
      });
  for (const Term unbound : variables) renamed_[payload(unbound)] = none<Term>;
  return result;
}

Term Bindings::shift(Term term, std::uint32_t offset) {
  return store_.rewrite(term, std::identity{}, [&](Term each) {
    budget_.poll();
    return variable(payload(each) + offset);
  });
}

Term Bindings::import(Term term) {
  const auto offset = static_cast<std::uint32_t>(frame().size());
  return store_.rewrite(term, std::identity{}, [&](Term each) {
    budget_.poll();
    const std::uint32_t number = payload(each) + offset;
    if (frame().size() <= number) slots_.resize(base_ + number + 1, none<Term>);
    return variable(number);
  });
}

}  // namespace propter::term

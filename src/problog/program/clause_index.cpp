#include "problog/program/clause_index.hpp"

#include <memory>

namespace propter::problog {

void ClauseIndex::add(const Store& store, Term head) {
  std::uint64_t key = 0;
  bool all_ground = true;
  for (ArgumentSet rest = arguments_; rest != 0; rest &= rest - 1) {
    const Term argument = store.argument(head, std::countr_zero(rest));
    all_ground = all_ground && is_ground(argument);
    key = extend_key(key, argument);
  }
  Chain& chain = all_ground ? chains_[key] : open_;
  const auto entry = static_cast<std::uint32_t>(next_.size());
  next_.push_back(no_entry);
  (chain.first == no_entry ? chain.first : next_[chain.last]) = entry;
  chain.last = entry;
}

// Two threads may build the same index at once. That wastes a little, and spares every call a lock.
const ClauseIndex& ClauseIndexes::build(ArgumentSet arguments, const Store& store,
                                        std::span<const Entry> entries) const {
  auto index = std::make_unique<ClauseIndex>(arguments);
  index->next_.reserve(entries.size());
  for (const Entry& entry : entries) index->add(store, entry.head);
  while (!newest_.compare_exchange_weak(index->older_, index.get())) {
  }
  return *index.release();
}

void ClauseIndexes::add(const Store& store, Term head) {
  for (ClauseIndex* index = newest_; index != nullptr; index = index->older_) index->add(store, head);
}

void ClauseIndexes::clear() {
  for (ClauseIndex* index = newest_.exchange(nullptr); index != nullptr;) delete std::exchange(index, index->older_);
}

}  // namespace propter::problog

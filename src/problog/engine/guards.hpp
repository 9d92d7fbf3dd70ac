// The atoms that an intervention may force. The engine never folds these away.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <vector>

#include "problog/engine/derivations.hpp"

namespace propter::problog {

/// Those of one predicate.
struct Guard {
  boost::unordered_flat_set<Term> atoms;
  std::vector<Term> patterns;  ///< every instance of these too
  /// The atoms that may be forced true. They answer calls whatever the clauses say.
  boost::unordered_flat_set<Term> asserted;
  std::vector<Term> asserted_in_order;
  /// The one node of each such atom, which all calls share.
  boost::unordered_flat_map<Term, NodeId> nodes;
  std::vector<Term> reached;
  bool called = false;
};

using Guards = boost::unordered_flat_map<PredicateId, Guard>;

}  // namespace propter::problog

#include "compile/prepare/evidence.hpp"

#include <algorithm>
#include <deque>
#include <optional>

namespace propter::compile {
namespace {

class EvidencePropagator {
 public:
  EvidencePropagator(Network& network, Budget& budget)
      : network_(network),
        budget_(budget),
        variables_(network.variables.size()),
        causes_(network.causes.size()),
        passed_(network.tests.items().size(), false),
        support_(network.allowed.items().size(), 0) {
    readers_ = FlatLists<VariableId, Reader>::grouped(variables_.size(), [&](auto emit) {
      for (const CauseId cause : network.causes.ids()) {
        std::uint32_t index = network.tests.offset(cause);
        for (const Test& test : network.tests[cause]) emit(test.variable, {cause, index++});
      }
    });
    writers_ = FlatLists<VariableId, CauseId>::grouped(variables_.size(), [&](auto emit) {
      for (const CauseId cause : network.causes.ids())
        if (network.causes[cause].head != none<VariableId>) emit(network.causes[cause].head, cause);
    });
    for (const VariableId variable : variables_.ids()) variables_[variable].values = network.size(variable);
    for (const CauseId cause : causes_.ids()) {
      causes_[cause].undecided = static_cast<std::uint32_t>(network.tests[cause].size());
      if (network.causes[cause].head != none<VariableId>) ++support(network.causes[cause]);
    }
  }

  void run() {
    for (const VariableId variable : variables_.ids())
      if (!network_.variables[variable].is_choice())
        for (std::uint32_t value = 1; value < network_.size(variable); ++value)
          if (support({variable, value}) == 0) exclude(variable, value, false);
    for (const CauseId cause : causes_.ids()) examine(cause);
    while (!changed_.empty() && !contradiction_) {
      budget_.poll();
      const VariableId variable = changed_.front();
      changed_.pop_front();
      variables_[variable].queued = false;
      for (const Reader& reader : readers_[variable]) update(reader);
      examine_writers(variable);
    }
    rewrite();
  }

 private:
  struct Reader {
    CauseId cause;
    std::uint32_t test;
  };
  struct VariableState {
    std::uint32_t values = 0;
    bool queued = false;
    bool settled = false;  // a cause is known to fire, so nothing is left to check
  };
  struct CauseState {
    std::uint32_t undecided = 0;
    bool dead = false;
  };

  std::uint32_t& support(const Cause& cause) { return support_[network_.allowed.offset(cause.head) + cause.value]; }

  [[nodiscard]] bool forbidden(const Cause& cause) const {
    return cause.head == none<VariableId> || network_.allowed[cause.head][cause.value] == 0;
  }

  [[nodiscard]] std::optional<bool> decided(const Test& test) const {
    if (test.variable == none<VariableId>) return test.equal;
    if (network_.allowed[test.variable][test.value] == 0) return !test.equal;
    if (variables_[test.variable].values == 1) return test.equal;
    return std::nullopt;
  }

  void touch(VariableId variable) {
    if (!std::exchange(variables_[variable].queued, true)) changed_.push_back(variable);
  }

  void exclude(VariableId variable, std::uint32_t value, bool observed) {
    if (std::exchange(network_.allowed[variable][value], 0) == 0) return;
    network_.variables[variable].observed |= observed;
    contradiction_ |= --variables_[variable].values == 0;
    touch(variable);
  }

  void require(const Test& test) {
    if (!test.equal) return exclude(test.variable, test.value, true);
    if (decided(test) == true) return;
    for (std::uint32_t value = 0; value < network_.size(test.variable); ++value)
      if (value != test.value) exclude(test.variable, value, true);
  }

  void update(const Reader& reader) {
    if (causes_[reader.cause].dead || passed_[reader.test]) return;
    const Cause& cause = network_.causes[reader.cause];
    const Test& test = network_.tests.items()[reader.test];
    const std::optional<bool> result = decided(test);
    if (result == false) {
      causes_[reader.cause].dead = true;
      if (cause.head == none<VariableId>) return;
      if (--support(cause) == 0) exclude(cause.head, cause.value, false);
      if (network_.allowed[cause.head][0] == 0) touch(cause.head);
      return;
    }
    // Knowing that an atom on a cycle is true does not say that it has a cause outside the cycle.
    if (!result || (network_.recursive(cause, test) && !variables_[test.variable].settled)) return;
    passed_[reader.test] = true;
    --causes_[reader.cause].undecided;
    examine(reader.cause);
  }

  void examine(CauseId id) {
    const Cause& cause = network_.causes[id];
    if (causes_[id].dead || causes_[id].undecided > 1) return;
    if (forbidden(cause)) {
      contradiction_ |= causes_[id].undecided == 0;
      std::uint32_t index = network_.tests.offset(id);
      for (const Test& test : network_.tests[id])
        if (!passed_[index++]) require(test.negated());
    } else if (causes_[id].undecided == 0 && !std::exchange(variables_[cause.head].settled, true)) {
      require({cause.head, cause.value});
      touch(cause.head);
    }
  }

  void examine_writers(VariableId variable) {
    if (network_.variables[variable].is_choice()) return;
    for (const CauseId cause : writers_[variable]) examine(cause);
    if (network_.allowed[variable][0] != 0 || variables_[variable].settled) return;
    candidates_.clear();
    for (const CauseId cause : writers_[variable])
      if (!causes_[cause].dead && !forbidden(network_.causes[cause])) candidates_.push_back(cause);
    contradiction_ |= candidates_.empty();
    if (candidates_.empty()) return;
    for (const Test& test : network_.tests[candidates_[0]]) {
      if (candidates_.size() == 1)
        require(test);
      else if (variables_[test.variable].values > 1)
        narrow_to_candidates(test.variable);
    }
  }

  /// One of `candidates_` fires. If each asks for a value of the variable, it has one of those.
  void narrow_to_candidates(VariableId variable) {
    asked_.clear();
    for (const CauseId cause : candidates_) {
      const auto tests = network_.tests[cause];
      const auto test = std::ranges::lower_bound(tests, variable, {}, &Test::variable);
      if (test == tests.end() || test->variable != variable || !test->equal) return;
      asked_.push_back(test->value);
    }
    std::ranges::sort(asked_);
    for (std::uint32_t value = 0; value < network_.size(variable); ++value)
      if (!std::ranges::binary_search(asked_, value)) exclude(variable, value, true);
  }

  /// Calls `visit` on the tests that are still open.
  template <class Visit>
  void for_each_open_test(CauseId cause, Visit visit) const {
    std::uint32_t index = network_.tests.offset(cause);
    for (const Test& test : network_.tests[cause])
      if (!passed_[index++]) visit(test);
  }

  [[nodiscard]] IdVector<VariableId, bool> needed_variables() const {
    IdVector<VariableId, bool> needed(variables_.size(), false);
    std::vector<VariableId> pending;
    const auto need = [&](const Test& test) {
      if (test.variable == none<VariableId> || needed[test.variable] || variables_[test.variable].settled) return;
      needed[test.variable] = true;
      pending.push_back(test.variable);
    };
    for (const Test& query : network_.queries) need(query);
    for (const VariableId variable : variables_.ids())
      if (network_.variables[variable].observed) need({variable});
    for (const CauseId cause : causes_.ids())
      if (!causes_[cause].dead && network_.causes[cause].head == none<VariableId>) for_each_open_test(cause, need);
    while (!pending.empty()) {
      const VariableId variable = pending.back();
      pending.pop_back();
      for (const CauseId cause : writers_[variable])
        if (!causes_[cause].dead) for_each_open_test(cause, need);
    }
    return needed;
  }

  void rewrite() {
    for (Test& query : network_.queries)
      if (const auto result = contradiction_ ? false : decided(query)) query = {.equal = *result};
    Network result;
    const auto needed = contradiction_ ? IdVector<VariableId, bool>(variables_.size(), false) : needed_variables();
    for (const VariableId variable : variables_.ids())
      if (!needed[variable]) network_.variables[variable].observed = false;
    if (contradiction_) result.add_cause({}, {});
    for (const CauseId id : IdRange<CauseId>(0, contradiction_ ? 0 : causes_.size())) {
      Cause cause = network_.causes[id];
      if (causes_[id].dead) continue;
      if (cause.head != none<VariableId>) {
        if (!needed[cause.head]) continue;
        // The rules of a false atom are separate constraints, with nothing to tie them together.
        if (variables_[cause.head].values == 1 && network_.allowed[cause.head][0] != 0) cause = {};
      }
      for_each_open_test(id, [&](const Test& test) { result.tests.push(test); });
      result.tests.close();
      result.causes.add(cause);
    }
    network_.causes = std::move(result.causes);
    network_.tests = std::move(result.tests);
  }

  Network& network_;
  Budget& budget_;
  IdVector<VariableId, VariableState> variables_;
  IdVector<CauseId, CauseState> causes_;
  std::vector<bool> passed_;
  std::vector<std::uint32_t> support_;
  FlatLists<VariableId, Reader> readers_;
  FlatLists<VariableId, CauseId> writers_;
  std::deque<VariableId> changed_;
  std::vector<CauseId> candidates_;
  std::vector<std::uint32_t> asked_;
  bool contradiction_ = false;
};

}  // namespace

void propagate_evidence(Network& network, Budget& budget) { EvidencePropagator(network, budget).run(); }

}  // namespace propter::compile

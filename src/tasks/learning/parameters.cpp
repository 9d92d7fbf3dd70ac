#include "tasks/learning/parameters.hpp"

#include <algorithm>
#include <numeric>
#include <random>

namespace propter::tasks {

Parameters::Parameters(const ground::Grounding& grounding, bool normalize) : grounding_(grounding) {
  for (const ground::LearntClause& clause : grounding.learnt) {
    Pool& pool = pools_.emplace_back(Pool{share_count_});
    for (std::uint32_t head = 0; head < clause.heads.size(); ++head)
      if (clause.heads[head].learnt)
        pool.outcomes.push_back(head);
      else
        pool.fixed_weight += clause.heads[head].start;
    if (!normalize || pool.outcomes.size() == 1)
      pool.outcomes.push_back(static_cast<std::uint32_t>(clause.heads.size()));
    share_count_ += pool.outcomes.size();
  }
}

Shares Parameters::start(std::uint64_t seed) const {
  std::mt19937_64 random(seed);
  Shares shares;
  for (std::size_t index = 0; index < pools_.size(); ++index) {
    const ground::LearntClause& clause = grounding_.learnt[index];
    // The outcomes without a start value divide what is left at random, since equal shares can be a saddle point.
    double left = 1 - pools_[index].fixed_weight;
    double drawn = 0;
    std::vector<std::size_t> open;
    for (const std::uint32_t outcome : pools_[index].outcomes) {
      if (outcome < clause.heads.size() && clause.heads[outcome].has_start) {
        left -= shares.emplace_back(clause.heads[outcome].start);
      } else {
        open.push_back(shares.size());
        drawn += shares.emplace_back(clause.choices.empty() ? 1 : 0.2 + static_cast<double>(random() >> 11U) * 0x1p-53);
      }
    }
    for (const std::size_t share : open) shares[share] *= std::max(left, 0.0) / drawn;
  }
  rescale(shares);
  return shares;
}

void Parameters::rescale(Shares& shares) const {
  for (const Pool& pool : pools_) {
    const auto own = std::span(shares).subspan(pool.first_share, pool.outcomes.size());
    const double sum = std::accumulate(own.begin(), own.end(), 0.0);
    for (double& share : own) share = sum > 0 ? share / sum : 1.0 / static_cast<double>(own.size());
  }
}

std::vector<double> Parameters::weights(const Shares& shares) const {
  const auto& given = grounding_.program.weights;
  std::vector<double> result(given.items().begin(), given.items().end());
  for (std::size_t index = 0; index < pools_.size(); ++index) {
    const Pool& pool = pools_[index];
    const ground::LearntClause& clause = grounding_.learnt[index];
    for (const ground::ChoiceId choice : clause.choices) {
      const auto own = std::span(result).subspan(given.offset(choice), given[choice].size());
      double left = 1;  // a fixed head may have a probability of its own in each instance
      for (std::size_t head = 0; head < clause.heads.size(); ++head)
        if (!clause.heads[head].learnt) left -= own[head];
      own.back() = 0;
      for (std::size_t i = 0; i < pool.outcomes.size(); ++i)
        own[pool.outcomes[i]] = std::max(left, 0.0) * shares[pool.first_share + i];
    }
  }
  return result;
}

Shares Parameters::fit(std::span<const double> counts, Shares shares) const {
  for (std::size_t index = 0; index < pools_.size(); ++index) {
    const Pool& pool = pools_[index];
    std::vector<double> sums(pool.outcomes.size());
    for (const ground::ChoiceId choice : grounding_.learnt[index].choices)
      for (std::size_t i = 0; i < sums.size(); ++i)
        sums[i] += counts[grounding_.program.weights.offset(choice) + pool.outcomes[i]];
    if (std::ranges::max(sums) > 0) std::ranges::copy(sums, &shares[pool.first_share]);
  }
  rescale(shares);
  return shares;
}

double Parameters::head_probability(const Shares& shares, std::size_t clause, std::size_t head) const {
  const Pool& pool = pools_[clause];
  const auto position = static_cast<std::size_t>(std::ranges::find(pool.outcomes, head) - pool.outcomes.begin());
  return std::max(1 - pool.fixed_weight, 0.0) * shares[pool.first_share + position];
}

}  // namespace propter::tasks

// The likelihood of many partly observed examples, from few circuits.
#pragma once

#include <deque>
#include <span>
#include <vector>

#include "circuit/evaluate.hpp"
#include "ground/cones.hpp"
#include "problog/problog.hpp"

namespace propter::tasks {

/// Each example is cut into independent pieces, and equal pieces are evaluated once. Pieces share a circuit, in which
/// what they observe is an input, unless that circuit is much larger than their own would be.
class ExampleCircuits {
 public:
  ExampleCircuits(const problog::Examples& examples, Budget& budget);

  /// Leaves out the examples that are impossible under these weights, and returns their positions.
  std::vector<std::size_t> skip_impossible(std::span<const double> weights);

  struct Expectation {
    std::vector<double> counts;  ///< laid out as the program's weights
    double log_likelihood = 0;   ///< minus infinity if an example has become impossible
  };
  [[nodiscard]] Expectation expect(std::span<const double> weights) const;

 private:
  /// Twice the position of the observed query, plus 1 if it is false.
  using Seen = std::uint32_t;
  struct Piece {
    std::vector<Seen> seen;  // ascending
    std::vector<std::uint32_t> examples;
  };
  using Pieces = std::vector<const Piece*>;
  struct Group {
    circuit::Circuit circuit;
    std::vector<std::uint32_t> choice_sizes;
    std::vector<std::uint32_t> sources;              // of the first inputs, among the program's weights
    FlatLists<std::size_t, std::uint32_t> settings;  // per piece, those of the other inputs that are 1
    Pieces pieces;
    std::vector<double> multiplicities;
  };

  [[nodiscard]] std::vector<Pieces> cut_into_pieces(const problog::Examples& examples);
  void cover(const Pieces& pieces);
  [[nodiscard]] Group compile_group(const Pieces& pieces, Budget& budget);
  [[nodiscard]] circuit::Expectation evaluate(const Group& group, std::span<const double> weights) const;

  const ground::Grounding& grounding_;
  Budget& budget_;
  ground::Cones cones_;
  std::deque<Piece> pieces_;
  std::vector<Group> groups_;
  std::vector<bool> skipped_;
};

}  // namespace propter::tasks

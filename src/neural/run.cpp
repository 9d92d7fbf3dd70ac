// Runs each network once per distinct input, and checks what comes back.
#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <map>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "neural/inputs.hpp"
#include "neural/neural.hpp"
#include "neural/outputs.hpp"
#include "neural/terms.hpp"

namespace propter::neural {
namespace {

constexpr std::size_t calls_per_batch = 256;

struct Call {
  std::string network;
  CallTerms inputs;
  Span span;

  [[nodiscard]] Diagnostic error(std::string_view problem, std::string help = {}) const {
    return {"NetworkError", formatted("network {} on input {}: {}", network, join_terms(inputs), problem), span,
            std::move(help)};
  }
  [[nodiscard]] Diagnostic unbound() const {
    return error("the network is not bound",
                 formatted("pass --network {0}=FILE.onnx or --outputs {0}=FILE.csv (in Python, use bind)", network));
  }
};

class Runner {
 public:
  Runner(const Networks& networks, Budget& budget) : networks_(networks), inputs_(networks), budget_(budget) {}

  /// The calls are all of one network.
  void run(std::span<const Call> calls, std::span<const std::string> outcomes, std::size_t depth = 0) {
    std::vector<Call> fresh;
    boost::unordered_flat_set<std::string> seen;
    for (const Call& call : calls)
      if (std::string name = key(call, outcomes); !outputs_.contains(name) && seen.insert(std::move(name)).second)
        fresh.push_back(call);
    for (std::size_t first = 0; first < fresh.size(); first += calls_per_batch) {
      const auto batch = std::span(fresh).subspan(first, std::min(calls_per_batch, fresh.size() - first));
      if (binding(batch[0]).network->reads() == Network::Reads::items) run_embeddings(batch, depth + 1);
      run_batch(batch, outcomes);
    }
  }

  [[nodiscard]] const Tensor& output(const Call& call, std::span<const std::string> outcomes) const {
    return outputs_.at(key(call, outcomes));
  }

  [[nodiscard]] const Binding& binding(const Call& call) const {
    const auto found = networks_.bindings.find(call.network);
    if (found != networks_.bindings.end() && found->second.network) return found->second;
    throw call.unbound();
  }

 private:
  [[nodiscard]] std::string key(const Call& call, std::span<const std::string> outcomes) const {
    const bool by_outcomes = binding(call).network->reads() == Network::Reads::terms_and_outcomes;
    return formatted("{}\n{}\n{}", call.network, join_terms(call.inputs), by_outcomes ? join_terms(outcomes) : "");
  }

  void run_embeddings(std::span<const Call> batch, std::size_t depth) {
    std::map<std::string, std::vector<Call>> by_network;
    for (const Call& call : batch)
      for (const std::string& term : call.inputs)
        if (const auto embedding = as_embedding(term))
          by_network[embedding->name].push_back({embedding->name, embedding->arguments, call.span});
    if (!by_network.empty() && depth > max_embedding_depth)
      throw batch[0].error(formatted("embeddings are nested more than {} deep", max_embedding_depth));
    for (const auto& [network, calls] : by_network) run(calls, {}, depth);
  }

  void run_batch(std::span<const Call> batch, std::span<const std::string> outcomes) {
    budget_.poll();
    std::vector<CallTerms> terms;
    for (const Call& call : batch) terms.push_back(call.inputs);
    const auto item = [&](const std::string& term) {
      const auto embedding = as_embedding(term);
      return embedding ? Item{Item::Kind::plain, {}, output({embedding->name, embedding->arguments}, {})}
                       : inputs_.item(term);
    };
    Tensor result;
    try {
      result = binding(batch[0]).network->run({terms, outcomes, item}, budget_);
    } catch (const CallError& error) {
      throw batch[error.call].error(error.what(), error.help);
    }
    if (result.shape.empty() || result.shape[0] != batch.size())
      throw batch[0].error(formatted("the outputs for a batch of {} have the shape {}, which is not a row per input",
                                     batch.size(), shape_text(result.shape)));
    const std::size_t width = result.values.size() / batch.size();
    for (std::size_t row = 0; row < batch.size(); ++row) {
      const auto first = result.values.begin() + row * width;
      outputs_[key(batch[row], outcomes)] = {{result.shape.begin() + 1, result.shape.end()}, {first, first + width}};
    }
    budget_.count("network inputs", static_cast<double>(batch.size()));
  }

  const Networks& networks_;
  Inputs inputs_;
  Budget& budget_;
  boost::unordered_flat_map<std::string, Tensor> outputs_;
};

std::vector<double> checked_chances(const Call& call, std::size_t outcomes, std::vector<double> row,
                                    const Binding& binding) {
  const bool is_fact = outcomes == 0;
  if (row.size() != std::max<std::size_t>(outcomes, 1))
    throw call.error(formatted(
        "there {} {} output{}, but {}", row.size() == 1 ? "is" : "are", row.size(), row.size() == 1 ? "" : "s",
        is_fact ? "a neural fact takes 1" : formatted("the program lists {} outcomes", outcomes)));
  if (const auto problem = to_probabilities(row, is_fact, binding))
    throw call.error("the outputs " + *problem, logits_help(call.network, binding));
  if (is_fact) row.push_back(1 - row[0]);
  return row;
}

}  // namespace

FlatLists<std::uint32_t, double> run_networks(std::span<const ground::NeuralCall> calls, std::span<const Span> spans,
                                              const Networks& networks, Budget& budget) {
  FlatLists<std::uint32_t, double> chances;
  if (calls.empty()) return chances;
  budget.enter("running networks");
  const auto plain_call = [&](const ground::NeuralCall& call) {
    return Call{call.network, call.inputs, spans.empty() ? Span{} : spans[raw(call.choice)]};
  };
  std::map<std::pair<std::string, std::vector<std::string>>, std::vector<Call>> groups;
  for (const ground::NeuralCall& call : calls) groups[{call.network, call.outcomes}].push_back(plain_call(call));
  Runner runner(networks, budget);
  for (const auto& [declaration, group] : groups) runner.run(group, declaration.second);
  for (const ground::NeuralCall& neural : calls) {
    const Call call = plain_call(neural);
    chances.add(checked_chances(call, neural.outcomes.size(), runner.output(call, neural.outcomes).values,
                                runner.binding(call)));
  }
  return chances;
}

void fill_weights(ground::Grounding& grounding, const Networks& networks, Budget& budget) {
  if (grounding.neural_calls.empty()) return;
  std::vector<Span> spans;
  spans.reserve(grounding.program.choices.size());
  for (const ground::Choice& choice : grounding.program.choices) spans.push_back(choice.span);
  const auto chances = run_networks(grounding.neural_calls, spans, networks, budget);
  for (const std::uint32_t call : chances.ids())
    std::ranges::copy(chances[call], grounding.program.weights[grounding.neural_calls[call].choice].begin());
}

std::vector<CallTerms> known_calls(const Networks& networks, const std::string& network, std::size_t input_count) {
  const auto bound = networks.bindings.find(network);
  if (bound == networks.bindings.end() || !bound->second.network) return {};
  std::optional<std::vector<CallTerms>> calls = bound->second.network->listed_calls();
  if (!calls) {
    calls.emplace();
    for (const auto& [term, input] : networks.inputs) calls->push_back({as_term(term)});
  }
  std::erase_if(*calls, [&](const CallTerms& terms) { return terms.size() != input_count; });
  return *std::move(calls);
}

Diagnostic unbound_network(const ground::NeuralCall& call) { return Call{call.network, call.inputs}.unbound(); }

void require_declared(const Networks& networks, std::span<const std::string> declared) {
  for (const auto& [name, binding] : networks.bindings) {
    if (!std::ranges::contains(declared, name))
      throw input_error(formatted("the program has no network {}", name),
                        declared.empty() ? "" : formatted("its networks are {}", join_terms(declared)));
  }
}

}  // namespace propter::neural

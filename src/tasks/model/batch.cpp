#include "propter/batch.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/spelling.hpp"
#include "data/reader.hpp"
#include "data/writer.hpp"
#include "tasks/model/table_rows.hpp"

namespace propter {
namespace {

/// One thread's share of the result, until it is that thread's turn to write.
struct AnsweredRows {
  data::Writer text;
  std::vector<double> answers;
  std::vector<Scaled> evidence;
  std::size_t rows = 0;
  std::size_t impossible = 0;

  void append(const tasks::TableRows& source, const data::Table& table, std::size_t first, std::size_t count,
              bool threaded, Budget& budget) {
    const tasks::Compiled& compiled = source.compiled();
    const std::size_t queries = compiled.queries.size();
    const std::size_t combinations = source.sweep().size();
    budget.reserve(count * combinations * queries * sizeof(double));
    evidence.resize(count * combinations);
    answers.resize(evidence.size() * queries);
    source.evaluate(table, first, answers, evidence, threaded, budget);
    for (std::size_t row = 0; row < evidence.size(); ++row) {
      for (const std::size_t column : source.other_columns()) text.copy(table, first + row / combinations, column);
      source.sweep().each(row % combinations, [&](std::size_t setting, std::size_t value) {
        text.text(compiled.settings[setting].values[value]);
      });
      for (std::size_t query = 0; query < queries; ++query) text.number(answers[row * queries + query]);
      text.number(std::min(evidence[row].value(), 1.0));
      text.end_row();
      if (evidence[row].is_zero()) ++impossible;
    }
    rows += evidence.size();
  }

  void hand_over(const TextSink& write, BatchSummary& summary) {
    write(text.bytes());
    text.clear();
    summary.rows += std::exchange(rows, 0);
    summary.impossible += std::exchange(impossible, 0);
  }
};

void write_batch_header(const tasks::TableRows& source, const data::Header& header, const TextSink& write) {
  data::Writer text;
  for (const std::size_t column : source.other_columns()) text.text(header.names[column]);
  for (const std::size_t setting : source.sweep().settings())
    text.text("intervene:" + source.compiled().settings[setting].name);
  for (const std::string& query : source.compiled().queries) text.text(query);
  text.text("evidence_probability");
  text.end_row();
  write(text.bytes());
}

bool looks_like_atom(std::string_view name) {
  const std::size_t bracket = name.find('(');
  return bracket != std::string_view::npos && bracket > 0 && name.find(' ') > bracket;
}

/// A column that was meant for the model would otherwise be copied through in silence.
void warn_of_unused_columns(const tasks::TableRows& source, const data::Header& header, Budget& budget) {
  constexpr std::size_t most_checked = 100;
  const std::span<const std::size_t> unused = source.other_columns();
  const std::vector<std::string_view> choices(source.compiled().columns.begin(), source.compiled().columns.end());
  for (const std::size_t column : unused.first(std::min(unused.size(), most_checked))) {
    budget.poll();
    const std::string& name = header.names[column];
    const std::string key = data::folded(name);
    if ((key.starts_with("evidence") && key != "evidenceprobability") || key.starts_with("interven") ||
        key.starts_with("do:"))
      budget.warn(formatted("the column {} is only copied through; write evidence:ATOM or intervene:ATOM", name));
    else if (const std::string_view meant = nearest_name(name, choices);
             !meant.empty() && !looks_like_atom(name) && !header.find(meant))
      budget.warn(formatted("the column {} is only copied through; did you mean {}?", name, meant));
  }
  if (unused.size() == header.names.size())
    budget.warn(formatted(
        "the header of {}, on line {}, names no choice, evidence or intervention, so all rows get the same answers",
        header.file, header.line));
}

BatchSummary stream_answers(const Model::Data& model, const Question& question, data::Reader& reader,
                            const TextSink& write, Budget& budget) {
  const tasks::TableRows source(model, question, reader.header(), budget);
  BatchSummary summary;
  for (const std::size_t column : source.other_columns())
    if (looks_like_atom(reader.header().names[column])) summary.unknown_atoms.push_back(reader.header().names[column]);
  warn_of_unused_columns(source, reader.header(), budget);
  write_batch_header(source, reader.header(), write);
  budget.enter("evaluating");

  // Where a row is cheap, reading and writing text is the work, so each thread takes whole blocks of the file.
  // Otherwise the threads share the circuit's work on a few rows at a time.
  constexpr std::size_t cheap_products = 4096;
  constexpr std::size_t cheap_answers = 64;
  constexpr std::size_t answers_at_once = std::size_t{1} << 20U;
  const circuit::Circuit& circuit = source.compiled().circuit;
  const std::size_t answers_per_row = circuit.outputs.size() * source.sweep().size();
  if (circuit.sums.items().size() <= cheap_products && answers_per_row <= cheap_answers) {
    std::vector<AnsweredRows> shares(budget.threads());
    data::for_each_block(
        reader, budget,
        [&](const data::Table& block, unsigned worker) {
          shares[worker].append(source, block, 0, block.rows(), false, budget);
        },
        [&](unsigned worker) { shares[worker].hand_over(write, summary); });
  } else {
    const std::size_t step = std::max<std::size_t>(answers_at_once / answers_per_row, 1);
    AnsweredRows share;
    for (data::Table block; reader.next(block);)
      for (std::size_t first = 0; first < block.rows(); first += step) {
        share.append(source, block, first, std::min(step, block.rows() - first), true, budget);
        share.hand_over(write, summary);
      }
  }
  budget.count("rows", static_cast<double>(summary.rows));
  return summary;
}

}  // namespace

BatchSummary answer_batch(const Program& program, const Question& question, const std::string& path,
                          const TextSink& write, const Limits& limits) {
  return tasks::run(program, limits, [&](tasks::Call& call) {
    data::Reader reader(path);
    const Model::Data model = tasks::compile_for_table(call, question, reader.header());
    return stream_answers(model, {.networks = question.networks}, reader, write, call.budget);
  });
}

BatchSummary answer_batch(const Model& model, const Question& question, const std::string& path, const TextSink& write,
                          const Limits& limits) {
  return tasks::run_without_program(limits, [&](Budget& budget) {
    data::Reader reader(path);
    return stream_answers(model.data(), question, reader, write, budget);
  });
}

}  // namespace propter

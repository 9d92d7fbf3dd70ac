#include "tasks/model/table_rows.hpp"

#include <algorithm>
#include <cmath>

#include "base/format.hpp"
#include "base/unicode.hpp"

namespace propter::tasks {
namespace {

struct SettingHeader {
  bool observed;
  std::string name;
};

std::optional<SettingHeader> as_setting_header(std::string_view header) {
  const std::size_t colon = header.find(':');
  if (colon == std::string_view::npos) return std::nullopt;
  const std::string prefix = data::folded(header.substr(0, colon));
  if (prefix != "evidence" && prefix != "intervene") return std::nullopt;
  return SettingHeader{prefix == "evidence", std::string(data::trimmed(header.substr(colon + 1)))};
}

}  // namespace

CompileOptions table_settings(const data::Header& header) {
  CompileOptions options;
  for (const std::string& name : header.names)
    if (const auto setting = as_setting_header(name))
      (setting->observed ? options.observable : options.forcible).push_back(setting->name);
  return options;
}

Model::Data compile_for_table(Call& call, const Question& question, const data::Header& header) {
  CompileOptions options = table_settings(header);
  // In ProbLog a capital starts a variable, so there it can only be the header's own style.
  for (auto* names : {&options.observable, &options.forcible})
    for (std::string& name : *names)
      if (call.program.language == Language::problog && !name.empty() &&
          first_character(name).type == CharacterClass::upper)
        name = with_case(name, false);
  return compile_model(call, question, options);
}

TableRows::Columns::Columns(const Compiled& compiled, const data::Header& header) {
  const auto choice_of = match_columns(compiled, header.names);
  for (std::size_t column = 0; column < header.names.size(); ++column) {
    const auto named = as_setting_header(header.names[column]);
    if (!named) {
      (choice_of[column] ? of_choices : other).push_back(column);
      if (choice_of[column]) choices.push_back(*choice_of[column]);
      continue;
    }
    const auto setting = find_setting(compiled, named->name, named->observed);
    if (!setting) {
      const Error error = not_a_setting(named->name, named->observed);
      throw header.error(error.what(), error.help);
    }
    if (std::ranges::count(settings, *setting) > 0)
      throw header.error("two columns are headed " + header.names[column]);
    of_settings.push_back(column);
    settings.push_back(*setting);
  }
}

TableRows::TableRows(const Model::Data& model, const Question& question, const data::Header& header, Budget& budget)
    : columns_(*model.compiled, header),
      model_(given(model, question, columns_.choices, budget)),
      loader_(model_, columns_.choices, false, &question.networks),
      sweep_(model_, columns_.settings) {
  for (const std::size_t index : columns_.settings) {
    const Setting& setting = compiled().settings[index];
    values_.emplace_back(setting);
    const auto own = std::span(model_.weights).subspan(compiled().first_input_of_setting(index), setting.values.size());
    if (setting.role == Setting::Role::observable && std::ranges::count(own, 1.0) > 0)
      throw header.error(formatted("{} is observed both in a column and by --evidence", setting.name));
  }
}

void TableRows::load(const data::Table& table, std::size_t row, circuit::Strided<double> weights) const {
  const auto cell = [&](std::size_t i) { return table.number(row, columns_.of_choices[i]); };
  if (const auto fault = loader_.load(cell, weights)) throw table.row_error(row, fault->problem, fault->help);
  for (std::size_t i = 0; i < values_.size(); ++i) {
    const std::size_t column = columns_.of_settings[i];
    const std::string_view text = table.text(row, column);
    if (const auto value = text.empty() ? std::nullopt : values_[i].find(text))
      loader_.select(columns_.settings[i], *value, weights);
    else if (!data::is_missing(text))
      throw table.error(row, column, values_[i].problem_with(text));
    else if (std::isnan(weights[compiled().first_input_of_setting(columns_.settings[i])]))
      throw table.error(row, column, "this variable was compiled with =*, so each row must force it to a value");
  }
}

void TableRows::evaluate(const data::Table& table, std::size_t first_row, std::span<double> answers,
                         std::span<Scaled> evidence, bool threaded, Budget& budget) const {
  circuit::Batch batch{.rows = evidence.size(), .answers = answers, .evidence = evidence};
  batch.threaded = threaded;
  batch.load = [&](std::size_t row, circuit::Strided<double> weights) {
    load(table, first_row + row / sweep_.size(), weights);
    sweep_.each(row % sweep_.size(),
                [&](std::size_t setting, std::size_t value) { loader_.select(setting, value, weights); });
  };
  circuit::evaluate(compiled().circuit, batch, budget);
}

}  // namespace propter::tasks

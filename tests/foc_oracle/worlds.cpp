#include "foc_oracle/worlds.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <set>

namespace toy {
namespace {

constexpr double most_combinations = 1500;

/// Each dial has some settings, and each setting changes the structure or the selection.
struct Setting {
  std::vector<int> atoms;
  std::vector<Tuple> picks;
  double chance = 1;
};
struct Dial {
  const Law* law;
  Site site;
  std::vector<Setting> settings;
};

bool turn_dials(const std::vector<Dial>& dials,
                const std::function<void(const Atoms&, const Selection&, double)>& visit) {
  double combinations = 1;
  for (const Dial& dial : dials) combinations *= static_cast<double>(dial.settings.size());
  if (combinations > most_combinations) return false;
  Selection selection;
  for (std::size_t index = 0; index < static_cast<std::size_t>(combinations); ++index) {
    Atoms atoms;
    double chance = 1;
    std::size_t rest = index;
    for (const Dial& dial : dials) {
      const Setting& setting = dial.settings[rest % dial.settings.size()];
      rest /= dial.settings.size();
      for (const int atom : setting.atoms) atoms.set(atom);
      if (dial.law != nullptr) selection[dial.site] = setting.picks;
      chance *= setting.chance;
    }
    if (chance > 0) visit(atoms, selection, chance);
  }
  return true;
}

std::optional<int> given_value(const Symbol& symbol, const Tuple& tuple) {
  return symbol.given.contains(tuple) ? symbol.given.at(tuple) : symbol.otherwise;
}

std::vector<Dial> exogenous_dials(const Theory& theory, const std::array<int, 3>& sizes) {
  std::vector<Dial> dials;
  for (int index = 0; index < static_cast<int>(theory.symbols.size()); ++index) {
    const Symbol& symbol = theory.symbols[index];
    for (const Tuple& tuple : symbol.endogenous ? std::vector<Tuple>{} : tuples(symbol.arguments, sizes)) {
      Dial& dial = dials.emplace_back();
      for (int value = 0; value < (symbol.result == Bool ? 2 : sizes[symbol.result]); ++value) {
        Tuple row = tuple;
        if (symbol.result != Bool) row.push_back(value);
        if (given_value(symbol, tuple).value_or(value) != value) continue;
        dial.settings.push_back(
            {symbol.result == Bool && value == 0 ? std::vector<int>{} : std::vector{cell(index, row)}});
      }
    }
  }
  return dials;
}

bool fits_endogenous_tables(const Theory& theory, const std::array<int, 3>& sizes, const Atoms& atoms) {
  for (int index = 0; index < static_cast<int>(theory.symbols.size()); ++index) {
    const Symbol& symbol = theory.symbols[index];
    if (!symbol.endogenous || (symbol.given.empty() && !symbol.otherwise)) continue;
    for (const Tuple& tuple : tuples(symbol.arguments, sizes)) {
      const bool exists = std::ranges::equal(
          symbol.arguments, tuple, [&](Type type, int value) { return type == N || atoms[existence(type, value)]; });
      if (exists && given_value(symbol, tuple) == (atoms[cell(index, tuple)] ? 0 : 1)) return false;
    }
  }
  return true;
}

std::vector<Setting> branches(const Law& law) {
  std::vector<Setting> settings;
  settings.reserve(law.parts.size() + 1);
  for (int i = 0; i < static_cast<int>(law.parts.size()); ++i)
    settings.push_back({{}, {{i}}, law.tenths.empty() ? 1 : law.tenths[i] / 10.0});
  if (!law.tenths.empty())
    settings.push_back({{}, {}, (10 - std::accumulate(law.tenths.begin(), law.tenths.end(), 0)) / 10.0});
  return settings;
}

std::vector<Tuple> picks_of(const Law& law, const std::array<int, 3>& sizes) {
  const auto types = law.bound | std::views::transform(&Variable::type) | std::ranges::to<std::vector>();
  return tuples(types, sizes);
}

void note_names(const Expr& expression, Atoms& named) {
  if (expression.op == "const" && expression.type < N) named.set(existence(expression.type, expression.number));
  for (const Expr& argument : expression.args) note_names(argument, named);
}

void note_names(const Law& law, Atoms& named) {
  note_names(law.formula, named);
  if (law.weight) note_names(*law.weight, named);
  for (const Law& part : law.parts) note_names(part, named);
}

Atoms named_elements(const Theory& theory) {
  Atoms named;
  for (const Law& law : theory.laws) note_names(law, named);
  for (const Expr& sentence : theory.sentences) note_names(sentence, named);
  for (const std::vector<Rule>& definition : theory.definitions)
    for (const Rule& rule : definition)
      for (const Expr& part : {rule.head, rule.body, rule.value.value_or(Expr{})}) note_names(part, named);
  return named;
}

Atoms function_values(const Theory& theory, const Atoms& atoms) {
  Atoms values;
  for (int index = 0; index < static_cast<int>(theory.symbols.size()); ++index)
    for (int offset = 0; theory.symbols[index].result < N && offset < cells_per_symbol; ++offset)
      if (atoms[index * cells_per_symbol + offset])
        values.set(existence(theory.symbols[index].result, offset % most_elements));
  return values;
}

Atoms elements(const std::array<int, 3>& sizes) {
  Atoms all;
  for (const Type type : {A, B})
    for (int element = 0; element < sizes[type]; ++element) all.set(existence(type, element));
  return all;
}

bool add_models(const Theory& theory, const std::array<int, 3>& sizes, bool open, std::vector<Model>& models) {
  Meaning meaning(theory, sizes);
  std::vector<Dial> dials = exogenous_dials(theory, sizes);
  meaning.for_each_site([&](const Law& law, const Site& site) {
    Dial& dial = dials.emplace_back(Dial{&law, site, law.op == "Or" ? branches(law) : std::vector<Setting>{}});
    for (const Tuple& pick : law.op == "Or" ? std::vector<Tuple>{} : picks_of(law, sizes))
      if (law.op != "New" || !open || pick[0] >= theory.listed[law.bound[0].type])
        dial.settings.push_back({{}, {pick}});
    if (law.op == "New" || dial.settings.empty()) dial.settings.emplace_back();
  });
  const Atoms named = named_elements(theory);
  const Atoms all = elements(sizes);
  return turn_dials(dials, [&](const Atoms& exogenous, const Selection& selection, double) {
    Atoms initial = all;
    for (const Dial& dial : dials) {
      if (dial.law == nullptr || dial.law->op != "New" || selection.at(dial.site).empty()) continue;
      const int created = existence(dial.law->bound[0].type, selection.at(dial.site)[0][0]);
      if (!initial[created]) return;
      initial.reset(created);
    }
    if (((named | function_values(theory, exogenous)) & ~initial).any() || (open && initial != elements(theory.listed)))
      return;
    const std::optional<Atoms> atoms = meaning.caused(exogenous | initial, selection);
    if (!atoms || (*atoms & all) != all || !meaning.succeeds(*atoms, selection) ||
        !fits_endogenous_tables(theory, sizes, *atoms))
      return;
    if (std::ranges::count(models, Model{sizes, *atoms}) == 0 && meaning.satisfies_definitions_and_sentences(*atoms))
      models.push_back({sizes, *atoms});
  });
}

std::string json(const Theory& theory, const Model& model, const std::array<Tuple, 3>& renamed) {
  const auto spell = [&](Type type, int value) {
    return type == N ? name(theory, type, value) : '"' + name(theory, type, value) + '"';
  };
  std::string text;
  for (const Type type : {A, B, N}) {
    text += type == A ? "{\"A\": [" : type == B ? "], \"B\": [" : "], \"N\": [";
    for (int value = 0; value < model.sizes[type]; ++value) text += (value == 0 ? "" : ", ") + spell(type, value);
  }
  text += "]";
  for (int index = 0; index < static_cast<int>(theory.symbols.size()); ++index) {
    const Symbol& symbol = theory.symbols[index];
    std::vector<Type> types = symbol.arguments;
    if (symbol.result != Bool) types.push_back(symbol.result);
    std::string rows;
    for (const Tuple& row : tuples(types, model.sizes)) {
      Tuple original;
      std::string values;
      for (std::size_t i = 0; i < row.size(); ++i) {
        original.push_back(renamed[types[i]][row[i]]);
        values += (i == 0 ? "" : ", ") + spell(types[i], row[i]);
      }
      if (types.empty()) rows = model.atoms[cell(index, {})] ? "true" : "false";
      if (model.atoms[cell(index, original)])
        rows += symbol.arguments.empty() ? values : (rows.empty() ? "[" : ", [") + values + "]";
    }
    text += ", \"s" + std::to_string(index) + "\": " + (symbol.arguments.empty() ? rows : "[" + rows + "]");
  }
  return text + "}";
}

}  // namespace

std::optional<std::vector<Model>> all_models(const Theory& theory, std::optional<int> most_new) {
  std::vector<Model> models;
  Atoms creatable;
  Meaning(theory, {1, 1, 1}).for_each_site([&](const Law& law, const Site&) {
    if (law.op == "New") creatable.set(law.bound[0].type);
  });
  for (int a = 0; a <= (creatable[A] ? most_new.value_or(0) : 0); ++a)
    for (int b = 0; b <= (creatable[B] ? most_new.value_or(0) - a : 0); ++b) {
      const std::array sizes{theory.listed[A] + a, theory.listed[B] + b, theory.listed[N]};
      if (std::ranges::max(sizes) > most_elements || !add_models(theory, sizes, most_new.has_value(), models))
        return std::nullopt;
    }
  return models;
}

std::vector<std::string> spellings(const Theory& theory, const Model& model) {
  std::array<Tuple, 3> renamed;
  for (const Type type : {A, B, N})
    for (int value = 0; value < model.sizes[type]; ++value) renamed[type].push_back(value);
  const auto next = [&](Type type) {
    return std::next_permutation(renamed[type].begin() + theory.listed[type], renamed[type].end());
  };
  std::vector<std::string> all;
  do all.push_back(json(theory, model, renamed));
  while (next(A) || next(B));
  return all;
}

bool for_each_ranking(const Theory& theory,
                      const std::function<void(Meaning&, const Atoms&, const Selection&, double)>& visit) {
  // Each instance of a New has an element of its own.
  std::array<int, 3> sizes = theory.listed;
  Meaning(theory, theory.listed).for_each_site([&](const Law& law, const Site&) {
    sizes[A] += law.op == "New" ? 1 : 0;
  });
  if (sizes[A] > most_elements) return false;
  Meaning meaning(theory, sizes);
  std::vector<Dial> dials = exogenous_dials(theory, sizes);
  int next_fresh = theory.listed[A];
  bool small = true;
  meaning.for_each_site([&](const Law& law, const Site& site) {
    if (law.op == "Or") return dials.push_back({&law, site, branches(law)});
    if (law.op == "New") return dials.push_back({&law, site, {{{}, {{next_fresh++}}}}});
    std::vector<Tuple> ranking = picks_of(law, sizes);
    std::erase_if(ranking, [&](const Tuple& pick) { return meaning.weight(law, pick) == 0; });
    small &= ranking.size() <= 5;
    Dial& dial = dials.emplace_back(Dial{&law, site});
    do {
      double chance = 1;
      double behind = 0;
      for (auto pick = ranking.rbegin(); pick != ranking.rend(); ++pick) {
        behind += meaning.weight(law, *pick);
        chance *= meaning.weight(law, *pick) / behind;
      }
      dial.settings.push_back({{}, ranking, chance});
    } while (small && std::ranges::next_permutation(ranking).found);
  });
  return small && turn_dials(dials, [&](const Atoms& exogenous, const Selection& selection, double chance) {
           visit(meaning, exogenous | elements(theory.listed), selection, chance);
         });
}

bool is_possible(const Theory& theory, Meaning& meaning, const Atoms& actual, const Selection& selection) {
  return meaning.succeeds(actual, selection) &&
         fits_endogenous_tables(theory, {most_elements, theory.listed[B], theory.listed[N]}, actual) &&
         meaning.satisfies_definitions_and_sentences(actual);
}

}  // namespace toy

#include "propter/program.hpp"

#include <algorithm>
#include <cctype>

#include "base/format.hpp"
#include "propter/model.hpp"
#include "tasks/call.hpp"

namespace propter {
namespace {

const char* language_name(Language language) { return language == Language::problog ? "ProbLog" : "FO(C)"; }

Language common_language(const std::vector<std::string>& paths) {
  const std::string* decisive = nullptr;
  Language common = Language::problog;
  for (const std::string& path : paths) {
    const std::optional<Language> language = language_of(path);
    if (!language) continue;
    if (decisive != nullptr && *language != common)
      throw Error(Failure::usage, "UsageError",
                  formatted("{} is {} and {} is {}, so they cannot be one program", *decisive, language_name(common),
                            path, language_name(*language)));
    decisive = &path;
    common = *language;
  }
  return common;
}

std::shared_ptr<const Program::Data> load_texts(Language language, Sources sources, std::span<const Span> texts,
                                                const LoadOptions& options, const Limits& limits) {
  Budget budget(limits);
  budget.enter("parsing");
  const auto load = language == Language::problog ? tasks::load_problog : tasks::load_foc;
  const std::shared_ptr<Program::Data> data =
      with_places(sources, [&] { return load(sources, texts, options, budget); });
  data->sources = std::move(sources);
  return data;
}

}  // namespace

std::optional<Language> language_of(std::string_view path) {
  std::string ending(path.substr(std::min(path.rfind('.'), path.size())));
  std::ranges::transform(ending, ending.begin(), [](unsigned char letter) { return std::tolower(letter); });
  for (const char* known : {".pl", ".plp", ".lp", ".problog", ".bif"})
    if (ending == known) return Language::problog;
  for (const char* known : {".foc", ".idp", ".fodot"})
    if (ending == known) return Language::foc;
  return std::nullopt;
}

Program Program::load(const std::vector<std::string>& paths, const LoadOptions& options, const Limits& limits) {
  const Language language = options.language ? *options.language : common_language(paths);
  Sources sources;
  std::vector<Span> texts;
  texts.reserve(paths.size());
  for (Budget reading(limits); const std::string& path : paths) {
    if (Model::is_model_file(path))
      throw Error(Failure::usage, "UsageError", path + " is a compiled model, and this needs the program itself",
                  std::nullopt, "`propter prob` reads a model, and so does load_model in Python");
    texts.push_back(sources.add_file(path, reading));
  }
  return Program(load_texts(language, std::move(sources), texts, options, limits));
}

Program Program::parse(std::string text, const LoadOptions& options, const Limits& limits, std::string name) {
  const Language language = options.language.value_or(language_of(name).value_or(Language::problog));
  Sources sources;
  const Span whole = sources.add(std::move(name), std::move(text));
  return Program(load_texts(language, std::move(sources), {&whole, 1}, options, limits));
}

Language Program::language() const { return data_->language; }

std::vector<Span> tasks::Call::add_texts(const char* option, const std::vector<std::string>& texts) {
  std::vector<Span> spans;
  spans.reserve(texts.size());
  for (const std::string& text : texts) spans.push_back(sources.add(option, text));
  return spans;
}

void tasks::Call::require(Language language, const char* question) const {
  if (program.language != language)
    throw Error(Failure::usage, "UsageError",
                formatted("{} is for {} programs, and this one is read as {}", question, language_name(language),
                          language_name(program.language)),
                std::nullopt, "where a file's name does not tell its language, use --language");
}

}  // namespace propter

#include <filesystem>
#include <map>

#include "base/format.hpp"
#include "base/spelling.hpp"
#include "problog/bif/network.hpp"
#include "problog/engine/engine.hpp"
#include "problog/library/library.hpp"
#include "problog/problog.hpp"
#include "problog/program/clause_builder.hpp"
#include "problog/program/imports.hpp"
#include "problog/program/program.hpp"
#include "term/writer.hpp"

namespace propter::problog {
namespace {

constexpr unsigned max_load_depth = 64;
constexpr std::size_t max_modules = 10'000;

class Loader {
 public:
  Loader(Program& program, Sources& sources, const Environment& environment, Budget& budget)
      : program_(program),
        store_(*program.store),
        database_(*program.database),
        sources_(sources),
        environment_(environment),
        budget_(budget),
        builder_(store_, database_, budget) {}

  void load(std::span<const Span> texts) {
    for (const Span text : texts) files_.emplace(identity(sources_.name(text)), LoadedFile{});
    for (const Span text : texts) {
      if (is_network_file(sources_.name(text))) {
        read_network(program_, sources_, text, budget_);
        continue;
      }
      program_.texts.push_back(text);
      LoadedFile file;
      read(text, file, ModuleId::user, Origin::given);
    }
    link();
    // As in ProbLog, a directive sees all the clauses, wherever it stands.
    for (std::size_t next = 0; next < directives_.size(); ++next) {
      run(directives_[next]);
      link();
    }
    for (const auto& [name, arity] : {std::pair{"value"_atom, 2}, {"sample"_atom, 2}, {"previous"_atom, 2}})
      if (uses_builtin(name, arity)) database_.needs_sampler = true;
  }

 private:
  enum class Origin : std::uint8_t { given, file, library };
  struct Directive {
    Term goal;
    Span span;
    ModuleId module;
  };

  static std::string identity(const std::string& path) {
    std::error_code ignored;
    return std::filesystem::absolute(path, ignored).lexically_normal().string();
  }
  [[nodiscard]] std::string shown(Term term) const {
    return to_text(store_, database_.operators, term, {.brief = true});
  }

  [[nodiscard]] bool uses_builtin(Term name, std::uint32_t arity) const {
    if (const PredicateId id = database_.find(ModuleId::user, name, arity); id != none<PredicateId>)
      return !database_.predicates[id].defined;
    const PredicateId queries = database_.find(ModuleId::user, "query"_atom, 1);
    return queries != none<PredicateId> &&
           std::ranges::any_of(database_.written_entries(queries), [&](const Entry& entry) {
             return store_.is(store_.argument(entry.head, 0), name, arity);
           });
  }

  /// Directives that change how the rest is read or resolved cannot wait.
  [[nodiscard]] bool runs_at_once(Term goal) const {
    std::vector<Term> goals;
    flatten(store_, goal, ","_atom, goals);
    return std::ranges::all_of(goals, [&](Term each) {
      const Term name = store_.name(each);
      return name == "use_module"_atom || name == "consult"_atom || name == "."_atom || name == "op"_atom ||
             name == "dynamic"_atom || name == "unknown"_atom;
    });
  }

  void read(Span text, LoadedFile& file, ModuleId module, Origin origin) {
    Reader reader(store_, database_.operators, sources_, text, budget_);
    if (origin == Origin::library) reader.ignore_spelling();
    while (const auto statement = reader.next()) {
      if (!is_directive(store_, statement->term)) {
        builder_.add(*statement, module);
        continue;
      }
      const Directive directive{store_.argument(statement->term, 0), statement->span, module};
      if (!store_.is_callable(directive.goal))
        throw Diagnostic("GroundingError", "a directive must be a goal", directive.span);
      if (!store_.is(directive.goal, "module"_atom, 2))
        runs_at_once(directive.goal) ? run(directive) : directives_.push_back(directive);
      else if (origin != Origin::given)
        module = start_module(directive, file, origin);
    }
  }

  ModuleId start_module(const Directive& directive, LoadedFile& file, Origin origin) {
    if (database_.modules.size() == max_modules)
      throw Diagnostic("InputTooLarge", formatted("there are more than {} modules", max_modules), directive.span);
    const Term name = store_.argument(directive.goal, 0);
    if (!store_.is_atom(name)) throw Diagnostic("GroundingError", "a module's name must be an atom", directive.span);
    file = {database_.modules.add({std::string(store_.text(name)), origin == Origin::library}),
            store_.argument(directive.goal, 1)};
    return file.module;
  }

  void run(Directive directive) {
    Engine engine(program_.store, program_.database, sources_, environment_, budget_);
    engine.loading = &database_;
    engine.sequence = sequence_;
    engine.solve(directive.goal, directive.span, directive.module);
    sequence_ = engine.sequence;
    for (const Term request : engine.load_requests) {
      if (++depth_ > max_load_depth)
        throw Diagnostic("InputTooLarge", formatted("files load each other more than {} deep", max_load_depth),
                         directive.span);
      const LoadedFile& file = open(store_.argument(request, 0), directive);
      --depth_;
      const Term selection = store_.argument(request, 1);
      imports_.push_back({&file, directive.module, selection, directive.span});
      // ProbLog's libraries pass on what they load, and programs rely on it.
      if (database_.modules[directive.module].library)
        imports_.push_back({&file, ModuleId::user, selection, directive.span});
    }
  }

  const LoadedFile& open(Term what, const Directive& directive) {
    const bool is_library = store_.is(what, "library"_atom, 1);
    const Term name_term = is_library ? store_.argument(what, 0) : what;
    const bool is_text = store_.is_atom(name_term) || store_.kind(name_term) == Kind::string;
    const std::string name = is_text ? std::string(store_.text(name_term)) : shown(name_term);
    const bool from_library = database_.modules[directive.module].library;
    std::vector<std::filesystem::path> folders;
    if (!is_library) folders.push_back(std::filesystem::path(sources_.name(directive.span)).parent_path());
    if (is_library && !from_library)
      folders.assign(environment_.library_paths.begin(), environment_.library_paths.end());

    std::error_code ignored;
    bool is_python = name.ends_with(".py");
    for (const auto& folder : folders) {
      for (const std::string& path : {(folder / name).string(), (folder / name).string() + ".pl"})
        if (!is_python && std::filesystem::is_regular_file(path, ignored))
          return read_once(identity(path), directive.module, Origin::file,
                           [&] { return sources_.add_file(path, budget_); });
      is_python = is_python || std::filesystem::exists((folder / name).string() + ".py", ignored);
    }
    const std::string_view stem = name.ends_with(".pl") ? std::string_view(name).substr(0, name.size() - 3) : name;
    if (const Library* library = is_library ? find_library(stem) : nullptr) {
      const std::string title = formatted("library({})", stem);
      return read_once(title, ModuleId::user, Origin::library,
                       [&] { return sources_.add(title, std::string(library->text)); });
    }
    if (is_python || (is_library && (stem == "aproblog" || stem == "nlp4plp" || stem == "gecode")))
      throw Diagnostic("ProbLogError",
                       formatted("{} needs Python code or Gecode, which Propter does not load", shown(what)),
                       directive.span, "write its predicates as clauses, or compute its facts beforehand");
    std::vector<std::string_view> names;
    for (const Library& library : libraries()) names.push_back(library.name);
    const std::string_view nearest = is_library ? nearest_name(stem, names) : "";
    throw Diagnostic("ProbLogError",
                     formatted("cannot find {}", is_library ? shown(what) : (folders.front() / name).string()),
                     directive.span,
                     !nearest.empty() ? formatted("did you mean library({})?", nearest)
                     : is_library     ? "name its folder with -L"
                                      : "a path starts at the folder of the file that names it");
  }

  template <class Add>
  const LoadedFile& read_once(const std::string& key, ModuleId module, Origin origin, Add add_text) {
    const auto [entry, is_new] = files_.try_emplace(key);
    if (is_new) read(add_text(), entry->second, module, origin);
    return entry->second;
  }

  /// Waits until the files are read, since a module may load one that loads it.
  void link() {
    for (const Import& import : std::exchange(imports_, {})) link_import(store_, database_, import);
  }

  Program& program_;
  Store& store_;
  Database& database_;
  Sources& sources_;
  const Environment& environment_;
  Budget& budget_;
  ClauseBuilder builder_;
  std::map<std::string, LoadedFile> files_;
  std::vector<Directive> directives_;
  std::vector<Import> imports_;
  unsigned depth_ = 0;
  std::int64_t sequence_ = 0;
};

}  // namespace

std::shared_ptr<const Program> load(Sources& sources, std::span<const Span> texts, const Environment& environment,
                                    Budget& budget) {
  auto program = std::make_shared<Program>();
  Loader(*program, sources, environment, budget).load(texts);
  return program;
}

}  // namespace propter::problog

// library(db): the rows of a CSV file or of an SQLite database as facts.
#include <dlfcn.h>

#include <filesystem>
#include <memory>

#include "base/format.hpp"
#include "base/unicode.hpp"
#include "data/reader.hpp"
#include "problog/builtins/builtin.hpp"
#include "problog/engine/engine.hpp"
#include "problog/program/clause_builder.hpp"
#include "problog/syntax/lexer.hpp"

namespace propter::problog {
namespace {

std::string path_beside_caller(const Call& c) {
  const Span caller = c.engine.current_span();
  const std::filesystem::path file = caller.known() ? c.engine.sources.name(caller) : "";
  return (file.parent_path() / c.text(0)).string();
}

class FactWriter {
 public:
  FactWriter(const Call& c, Term name, std::size_t arity)
      : c_(c), name_(name), span_(c.engine.current_span()), builder_(c.store, c.engine.writable_database(), c.budget) {
    if (arity > max_arity) throw Diagnostic("InputTooLarge", formatted("a table has more than {} columns", max_arity));
    Database& database = c.engine.writable_database();
    Predicate& predicate =
        database.predicates[database.mention(c.store, ModuleId::user, name, static_cast<std::uint32_t>(arity))];
    if (predicate.builtin == nullptr) predicate.defined = true;  // the table may be empty
    c.engine.clauses_changed();
  }
  void add(std::span<const Term> row) {
    c_.budget.poll();
    builder_.add({.term = c_.store.compound(name_, row), .span = span_}, ModuleId::user);
  }

 private:
  const Call& c_;
  Term name_;
  Span span_;
  ClauseBuilder builder_;
};

// A column of numbers with any fraction in it is all floats, as in ProbLog. One with any other text is all atoms.
Kind column_kind(Store& store, const data::Table& table, std::size_t column, std::vector<Term>& numbers) {
  Kind kind = Kind::integer;
  numbers.assign(table.rows(), none<Term>);
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (data::is_missing(table.text(row, column))) continue;
    const auto text = table.plain_number(row, column);
    numbers[row] = text ? parse_number(store, *text) : none<Term>;
    if (numbers[row] == none<Term>) return Kind::atom;
    if (!store.is_integer(numbers[row])) kind = Kind::real;
  }
  return kind;
}

bool load_csv(const Call& c) {
  const data::Table table = data::read_table(path_beside_caller(c), c.budget);
  std::vector<std::vector<Term>> columns(table.columns());
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const Kind kind = column_kind(c.store, table, i, columns[i]);
    for (std::size_t row = 0; Term& cell : columns[i]) {
      c.budget.poll();
      if (kind == Kind::atom || cell == none<Term>)
        cell = c.store.atom(table.text(row, i));
      else if (kind == Kind::real)
        cell = c.store.real(c.arithmetic.real(cell));
      ++row;
    }
  }
  FactWriter facts(c, c.store.atom(c.text(1)), columns.size());
  std::vector<Term> cells(columns.size());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    for (std::size_t i = 0; i < columns.size(); ++i) cells[i] = columns[i][row];
    facts.add(cells);
  }
  return true;
}

/// SQLite is loaded on first use, since linking it would slow the start of every run. Its handles are opaque.
class Sqlite {
 public:
  explicit Sqlite(const std::string& path) : path_(path) {
    constexpr int read_only = 1;
    void* handle = nullptr;
    const int status = api<int>("sqlite3_open_v2", path.c_str(), &handle, read_only, static_cast<const char*>(nullptr));
    database_ = {handle, [](void* each) { api<int>("sqlite3_close", each); }};
    if (status != 0) fail();
  }

  /// Calls `start(columns)`, and then `visit(cells)` for each row.
  template <class Start, class Visit>
  void query(Store& store, const std::string& sql, Start start, Visit visit) {
    constexpr int has_row = 100;
    constexpr int done = 101;
    void* handle = nullptr;
    if (api<int>("sqlite3_prepare_v2", database_.get(), sql.c_str(), -1, &handle, static_cast<const char**>(nullptr)) !=
        0)
      fail();
    const std::shared_ptr<void> statement(handle, [](void* each) { api<int>("sqlite3_finalize", each); });
    std::vector<Term> cells(api<int>("sqlite3_column_count", handle));
    start(cells.size());
    static const auto step = symbol<int(void*)>("sqlite3_step");
    for (int status = step(handle); status != done; status = step(handle)) {
      if (status != has_row) fail();
      for (int i = 0; Term& cell : cells) cell = value(store, handle, i++);
      visit(cells);
    }
  }

 private:
  template <class Function>
  static Function* symbol(const char* name) {
    static void* const library = dlopen("libsqlite3.so.0", RTLD_NOW);
    void* address = library == nullptr ? nullptr : dlsym(library, name);
    if (address == nullptr)
      throw Diagnostic("ProbLogError", "sqlite_load needs SQLite's library, libsqlite3.so.0", {},
                       "on Debian, install libsqlite3-0");
    return reinterpret_cast<Function*>(address);
  }
  template <class Result, class... Arguments>
  static Result api(const char* name, Arguments... arguments) {
    return symbol<Result(Arguments...)>(name)(arguments...);
  }

  Term value(Store& store, void* statement, int column) const {
    constexpr int integer_type = 1;
    constexpr int float_type = 2;
    static const auto type = symbol<int(void*, int)>("sqlite3_column_type");
    static const auto integer = symbol<long long(void*, int)>("sqlite3_column_int64");
    static const auto real = symbol<double(void*, int)>("sqlite3_column_double");
    static const auto text = symbol<const unsigned char*(void*, int)>("sqlite3_column_text");
    if (type(statement, column) == integer_type) return store.integer(integer(statement, column));
    if (type(statement, column) == float_type) return store.real(real(statement, column));
    const char* content = reinterpret_cast<const char*>(text(statement, column));
    if (content != nullptr && find_invalid_utf8(content) != std::string_view::npos)
      throw Diagnostic("EncodingError", formatted("{} holds a value that is not UTF-8 text", path_));
    return content == nullptr ? "none"_atom : store.atom(content);
  }
  [[noreturn]] void fail() const {
    throw Diagnostic("ProbLogError",
                     formatted("cannot read {}: {}", path_, api<const char*>("sqlite3_errmsg", database_.get())));
  }

  std::string path_;
  std::shared_ptr<void> database_;
};

bool load_sqlite(const Call& c) {
  Sqlite database(std::filesystem::absolute(path_beside_caller(c)).string());
  std::vector<std::pair<Term, Term>> tables;
  database.query(
      c.store,
      "SELECT CAST(name AS TEXT), printf('SELECT * FROM \"%w\"', name) FROM sqlite_master WHERE type = 'table'",
      [](std::size_t) {}, [&](std::span<const Term> row) { tables.emplace_back(row[0], row[1]); });
  for (const auto& table : tables) {
    std::optional<FactWriter> facts;
    database.query(
        c.store, std::string(c.store.text(table.second)),
        [&](std::size_t columns) { facts.emplace(c, table.first, columns); },
        [&](std::span<const Term> row) { facts->add(row); });
  }
  return true;
}

}  // namespace

std::span<const Builtin> table_builtins() {
  static constexpr Builtin table[] = {
      {"csv_load", 2, 2, Builtin::single, load_csv, "db"},
      {"sqlite_load", 1, 1, Builtin::single, load_sqlite, "db"},
  };
  return table;
}

}  // namespace propter::problog

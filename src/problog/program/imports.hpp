// Makes a module's predicates known by their names in another.
#pragma once

#include "problog/program/database.hpp"

namespace propter::problog {

struct LoadedFile {
  ModuleId module = ModuleId::user;  ///< `user` if the file is no module
  Term exports = nil;
};

struct Import {
  const LoadedFile* file;
  ModuleId into;
  Term selection;  ///< `all`, a list of `name/arity` and `name/arity as other`, or `except(List)`
  Span span;
};

/// A predicate that the importing module defines itself stays its own.
void link_import(const Store& store, Database& database, const Import& import);

}  // namespace propter::problog

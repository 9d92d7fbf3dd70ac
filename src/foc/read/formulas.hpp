// Parses formulas and terms, and resolves their names. Types are left to `check_types`.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "foc/read/lexer.hpp"
#include "foc/read/lexicon.hpp"

namespace propter::foc {

/// `x, y in T, (u, v) in edge`. A range that is not a type becomes a guard.
struct Binder {
  std::vector<VariableId> variables;
  std::vector<Expression> guards;

  /// The guards and then `formula`.
  [[nodiscard]] Expression guarding(Expression formula) const;
};

class FormulaParser {
 public:
  FormulaParser(Lexer& lexer, Lexicon& lexicon) : lexer_(lexer), lexicon_(lexicon), theory_(lexicon.theory()) {}

  Expression formula();
  /// Stops before a comparison or a connective.
  Expression term();
  /// A symbol with its arguments.
  Expression application();

  /// The variables stay in scope until `unbind`.
  Binder bind();
  void unbind(const Binder& binder) { scope_.resize(scope_.size() - binder.variables.size()); }

  /// Counts towards `max_nesting` while it lives.
  class Level {
   public:
    explicit Level(FormulaParser& parser) : parser_(parser), outer_(parser.depth_) { deepen(); }
    ~Level() { parser_.depth_ = outer_; }
    void deepen();

   private:
    FormulaParser& parser_;
    std::size_t outer_;
  };

 private:
  Expression equivalence();
  Expression implication();
  Expression junction(Op op);
  Expression comparison();
  Expression product();
  Expression power();
  Expression unary();
  Expression primary();
  Expression named();
  Expression quantified();
  Expression aggregate(Op op, Span start);
  void braced_aggregate(Expression& result);
  Expression applied(const Token& name);
  Expression member_of(std::vector<Expression> tuple);
  void bind_range(Binder& binder, std::span<const std::vector<VariableId>> tuples);
  Expression in_type(Expression element, TypeId type, Span start);
  Expression in_set(std::span<const Expression> tuple);
  Expression copy_of(const Expression& expression);
  std::optional<Op> accept_comparison();
  VariableId new_variable(const Token& name);
  Expression node(Op op, Span start, Expression first);
  Expression node(Op op, Span start, Expression first, Expression second);

  Lexer& lexer_;
  Lexicon& lexicon_;
  Theory& theory_;
  std::vector<VariableId> scope_;
  std::size_t depth_ = 0;
  std::size_t copied_nodes_ = 0;
};

}  // namespace propter::foc

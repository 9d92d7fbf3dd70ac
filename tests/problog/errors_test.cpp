#include <gtest/gtest.h>

#include "problog/ask.hpp"

namespace propter::problog::testing {
namespace {

TEST(Errors, NameTheirKindPlaceAndCause) {
  const struct {
    std::string_view program, options, start, words;
  } cases[] = {
      {"0.3::a\n0.1::b.", "", "ParseError 1:7", "0.3::a has no period"},
      {"a :- b(c.", "", "ParseError 1:9", "a comma or )"},
      {"a :- b = c = d.", "", "ParseError 1:12", "without brackets"},
      {"a(‘x’).", "", "ParseError 1:3", "straight quotes"},
      {"a. /* b.", "", "ParseError 1:4", "never ends"},
      {"a :- 1 @= 2.", "", "ParseError 1:8", "not an operator"},
      {"p(1e999).", "", "ParseError 1:3", "range"},
      {"a.", "-q a(", "ParseError 1:3", "expected a term"},
      {"a, b.", "", "GroundingError 1:1", "cannot be the head"},
      {"0.5::a; b.", "", "GroundingError 1:1", "b has no probability"},
      {"a. b. query((a,b)).", "", "GroundingError 1:7", "an atom is needed"},
      {"nn(n,[X],Y,Z) :: p(X,Y,Z).", "", "GroundingError 1:1", "list of values"},
      {"length(a,b).", "", "AccessError 1:1", "length/2"},
      {"congested.\nslow :- true, congsted.", "-q slow", "UnknownClause 2:15", "did you mean congested?"},
      {"p(1). a :- \\+p.", "-q a", "UnknownClause 1:14", "there is p/1"},
      {"a :- member(_,[]).", "-q a", "UnknownClause 1:6", "library(lists)"},
      {"a :- !.", "-q a", "UnknownClause 1:6", "no cut"},
      {"treated.", "-i treatd", "UnknownClause 1:1", "treated"},
      {"a :- \\+Item.", "-q a", "CallModeError 1:1", "Item is unbound"},
      {"a :- X=1, _ is X+Y.", "-q a", "CallModeError 1:11", "1+Y"},
      {":- use_module(library(lists)).\na :- true, sum_list([x],_).", "-q a", "ArithmeticError 2:12",
       "x is not a number"},
      {"a :- _ is 1/0.", "-q a", "ArithmeticError 1:6", "division by zero"},
      {"a :- _ is log(0).", "-q a", "ArithmeticError 1:6", "log(0)"},
      {"a :- _ is 9^9^9.", "-q a", "ArithmeticError 1:6", "bits"},
      {"d(X) :- between(1,20,X). d(x). a :- d(B), 3 is B+1.", "-q a", "ArithmeticError 1:43", "x is not"},
      {"a :- X = f(X).", "-q a", "OccursCheck 1:6", "X=f(X)"},
      {"a :- error(bad, 1).", "-q a", "UserError 1:6", "bad1"},
      {"35::a.", "-q a", "InvalidValue 1:1", "write 0.35"},
      {"0.7::v(y); 0.5::v(n).", "-q v(y)", "InvalidValue 1:1", "sum to 1.2"},
      {"t(_)::a.", "-q a", "InvalidValue 1:1", "lfi"},
      {"?::a.", "-q a", "InvalidValue 1:1", "dt"},
      {"normal(0,1)::a.", "-q a", "InvalidValue 1:1", "sample"},
      {"a.", "-e a=maybe", "InvalidValue 1:1", "true or false"},
      {"m(_). 0.3::a :- m(Buyer).", "-q a", "NonGroundProbabilisticClause 1:7", "Buyer"},
      {"0.3::a. p(_) :- a.", "-q p(_)", "NonGroundQuery 1:1", "p(X2)"},
      {"p(_). q :- p(X), X=1.", "-i p(1)=false -q q", "NonGroundQuery 1:1", "cannot be forced"},
      {"a(1). a(L) :- findall(X,a(X),L).", "-q a(_)", "IndirectCallCycleError 1:15", "findall"},
      {"a(P) :- subquery(a(_),P).", "-q a(_)", "IndirectCallCycleError 1:9", "itself"},
      {"0.5::c(X,red); 0.5::c(X,blue).", "-i c(ball,red)", "AmbiguousIntervention 1:1", "-i 'c(ball,_)=red'"},
      {":- consult(nowhere).", "", "ProbLogError 1:1", "nowhere"},
      {":- use_module('x.py').", "", "ProbLogError 1:1", "Python"},
      {"n(0). n(Y) :- n(X), Y is X+1.", "--max-steps 1000 -q n(_)", "EndlessGrounding 1:7", "n/1 grows"},
  };
  for (const auto& each : cases) {
    SCOPED_TRACE(each.program);
    const std::string message = failure(each.program, each.options);
    EXPECT_PRED2(mentions, message, std::string(each.start) + " ");
    EXPECT_PRED2(mentions, message, each.words);
  }
}

TEST(Errors, TooManyListsAreBlamedOnFindall) {
  const auto* program = "0.5::p(X) :- between(1,60,X). q(L) :- findall(X,p(X),L).";
  EXPECT_PRED2(mentions, failure(program, "-q q(_)", "test.pl", {.timeout_seconds = 0.2}), "each subset of 60 answers");
}

TEST(Errors, AnEndlessGroundingStopsAtALimitAndIsNamed) {
  const auto message =
      failure("a :- deeper(z). deeper(X) :- deeper(s(X)).", "-q a", "test.pl", {.timeout_seconds = 0.05});
  EXPECT_PRED2(mentions, message, "Timeout 1:17");
  EXPECT_PRED2(mentions, message, "deeper/1");
}

}  // namespace
}  // namespace propter::problog::testing

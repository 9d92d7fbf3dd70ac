#include <gtest/gtest.h>

#include "problog/ask.hpp"

namespace propter::problog::testing {
namespace {

struct Meaning {
  std::string_view why, program, options, expected;
};

void expect_meanings(std::span<const Meaning> cases) {
  for (const Meaning& each : cases) {
    SCOPED_TRACE(each.why);
    EXPECT_NO_THROW(EXPECT_EQ(answers(each.program, each.options), each.expected))
        << failure(each.program, each.options);
  }
}

TEST(Semantics, Choices) {
  static constexpr Meaning cases[] = {
      {"duplicates are independent", "0.5::a. 0.5::a.", "-q a", "a:0.75"},
      {"heads exclude each other", "0.5::a; 0.5::a.", "-q a", "a:1"},
      {"a choice per binding", "b(1). b(2). 0.5::a :- b(_).", "-q a", "a:0.75"},
      {"not per proof", "b. c. 0.5::a :- b; c.", "-q a", "a:0.5"},
      {"negated variables do not count", "0.5::b(1). 0.5::b(2). 0.4::a :- \\+b(_).", "-q a", "a:0.1"},
      {"a coin per ground call", "0.5::c(_). a :- c(1), c(2), c(1).", "-q a", "a:0.25"},
      {"the call gives the probability", "P::a(P).", "-q a(1/4)", "a(1/4):0.25"},
      {"the body gives it", "P::a :- P is exp(-1).", "-q a", "a:0.367879"},
      {"negated heads inhibit", "a. 0.5::b. 0.8::c :- a. 0.5::\\+c :- b.", "-q c", "c:0.6"},
      {"also before the first cause", "0.5::b. not c(X) :- b, X=1. c(1). c(2).", "-q c(_)", "c(1):0.5 c(2):1"},
      {"other spellings", "0.3 ~ a. b <- not a.", "-q b", "b:0.7"},
      {"a start value is a probability", "t(0.3)::a.", "-q a", "a:0.3"},
      {"networks start even", "nn(n,[X],Y,[a,b]) :: p(X,Y). nn(m,[X]) :: q(X).", "-q p(i,_) -q q(i)",
       "p(i,a):0.5 p(i,b):0.5 q(i):0.5"},
      {"an embedding is no choice", "nn(n,[X],Y) :: e(X,Y).", "-q e(i,_)", "e(i,tensor(nn(n,[i]))):1"},
  };
  expect_meanings(cases);
}

TEST(Semantics, Tabling) {
  static constexpr Meaning cases[] = {
      {"a cycle adds no cause", "0.3::c. a :- c. a :- b. b :- a.", "-q b", "b:0.3"},
      {"left recursion", "0.5::e(1,2). 0.5::e(2,3). e(3,1). p(X,Y) :- p(X,Z), e(Z,Y). p(X,Y) :- e(X,Y).", "-q p(1,_)",
       "p(1,1):0.25 p(1,2):0.5 p(1,3):0.25"},
      {"two recursive goals", "0.5::j(1,2). 0.5::j(3,2). j(A,B) :- j(B,A). j(A,C) :- j(A,B), j(B,C).", "-q j(1,3)",
       "j(1,3):0.25"},
      {"a cycle through negation", "0.4::c. a :- c, \\+b. b :- \\+c, \\+a.", "-q a -q b", "a:0.4 b:0.6"},
      {"certain after all", "0.5::c. a :- b. a :- c. a. b :- \\+a.", "-q a -q b", "a:1 b:0"},
      {"negation binds nothing", "b(2). p(X) :- \\+b(X), X=1. q :- p(_). r :- p(1).", "-q q -q r", "q:0 r:1"},
      {"calls that disagree share no atom", "0.5::a. 0.2::b. p(X) :- nonvar(X), a. p(1) :- b. q :- p(_). r :- p(1).",
       "-q q -q r", "q:0.2 r:0.6"},
      {"nor do their callers", "0.5::a. 0.2::b. p(X) :- nonvar(X), a. p(1) :- b. s(X) :- p(X). q :- s(_). r :- s(1).",
       "-q q -q r", "q:0.2 r:0.6"},
      {"answers with variables", "0.4::a. p(X,X) :- a. q(Y) :- p(X,Y), X=3.", "-q q(_)", "q(3):0.4"},
      {"a contradiction is no proof", "0.5::a. p(1) :- a, \\+a. p(2) :- a.", "-q p(_)", "p(2):0.5"},
      {"no instance", "p(_) :- fail. c(f(_)).", "-q p(_) -q c(_)", "c(f(X2)):1 p(X2):0"},
      {"one name is one answer", "0.5::p(0.3). 0.5::p(X) :- X is 0.1+0.2.", "-q p(_)", "p(0.3):0.75"},
      {"directives with bodies",
       "0.5::p(X) :- n(X). n(1). n(2). query(p(X)) :- n(X). evidence(p(X),false) :- n(X), X>1.", "", "p(1):0.5 p(2):0"},
      {"every instance is observed", "0.5::a(1). 0.5::a(2). evidence(a(_)). evidence(a(1),none).", "-q a(2)", "a(2):1"},
      {"an equation joins", "0.5::d(X) :- between(1,12,X). s(Z) :- d(A), A<3, d(B), Z is A+2*B.", "-q s(25) -q s(27)",
       "s(25):0.25 s(27):0"},
      {"but not with a float", "d(X) :- between(1,20,X). d(30.0). s :- d(B), 31 =:= B+1.", "-q s", "s:1"},
  };
  expect_meanings(cases);
}

TEST(Semantics, Interventions) {
  constexpr std::string_view colours = "0.5::c(b,red); 0.5::c(b,blue). any :- c(b,_). blue :- c(b,blue).";
  static constexpr Meaning cases[] = {
      {"forcing precedes folding", "a. b :- a.", "-i a=false -q b", "b:0"},
      {"under negation too", "a. b :- \\+a.", "-i a=false -q b", "b:1"},
      {"an atom with no rule", "b :- a.", "-i a -q b", "b:1"},
      {"it answers open calls", "p(1). q(X) :- p(X).", "-i p(2) -q q(_)", "q(1):1 q(2):1"},
      {"but is not observed", "0.5::p(1). evidence(p(_)).", "-i p(2) -q p(1)", "p(1):1"},
      {"evidence is about the actual world", "0.5::t. 0.4::r. 0.2::h. ok :- t, r. ok :- h.",
       "-e t,True -e ok -i t,False -q ok", "ok:0.384615"},
      {"one atom", colours, "-i c(b,red)=true -q blue", "blue:0.5"},
      {"a variable", colours, "-i c(b,_)=red -q blue", "blue:0"},
      {"a new value", colours, "-i c(b,_)=green -q c(b,_)", "c(b,blue):0 c(b,green):1 c(b,red):0"},
      {"no renormalising", colours, "-i c(b,red)=false -q any", "any:0.5"},
      {"a value as evidence", colours, "-e c(b,_)=red -q blue", "blue:0"},
      {"a network is one variable", "nn(n,[X],Y,[a,b]) :: p(X,Y).", "-i p(i,a) -q p(i,b) -q p(j,b)",
       "p(i,b):0 p(j,b):0.5"},
      {"directives",
       "0.5::p(X) :- n(X). n(1). n(2). q :- p(1), p(2). intervene(p(X),true) :- n(X), X>1. evidence_after(p(1)).",
       "-q q", "q:1"},
      {"findall sees it", "r(a). r(b). r(a). s(L) :- findall(X,r(X),L).", "-i r(b)=false -i r(c) -q s([a,a,c])",
       "s([a, a, c]):1"},
      {"negated heads go too", "a. \\+a.", "-i a -q a", "a:1"},
      {"keeping all changes no answer",
       "n(1). n(2). x(2). 0.5::p(1). p(2). q(L) :- findall(X,(n(X),p(X)),L). query(p(X)) :- n(X), \\+x(X).",
       "--keep-all -q q(_)", "p(1):0.5 q([1, 2]):0.5 q([2]):0.5"},
  };
  expect_meanings(cases);
}

TEST(Semantics, Collecting) {
  static constexpr Meaning cases[] = {
      {"duplicates, in clause order", "0.5::p(a). p(b). 0.5::p(a). q(L) :- findall(X,p(X),L).", "-q q(_)",
       "q([a, b, a]):0.25 q([a, b]):0.25 q([b, a]):0.25 q([b]):0.25"},
      {"through recursion", "m(X,[X|_]). m(X,[_|T]) :- m(X,T). q(L) :- findall(X,m(X,[b,a,b,c,a]),L).", "-q q(_)",
       "q([b, a, b, c, a]):1"},
      {"a cycle gives each answer once",
       "e(1,2). e(2,1). p(X,Y) :- e(X,Y). p(X,Y) :- e(X,Z), p(Z,Y). q(L) :- findall(Y,p(1,Y),L).", "-q q(_)",
       "q([2, 1]):1"},
      {"one cause of two items", "0.3::a. p(1) :- a. p(2) :- a. q(L) :- findall(X,p(X),L).", "-q q(_)",
       "q([1, 2]):0.3 q([]):0.7"},
      {"counting", "0.5::p(X) :- between(1,10,X). n(N) :- findall(_,p(_),L), length(L,N).", "-q n(5)", "n(5):0.246094"},
      {"all has an item per solution, and needs one",
       "0.5::p(a,1). 0.5::p(a,2). p(a,2) :- p(a,1). q(L) :- all(X,p(X,_),L).", "-q q(_)", "q([a, a]):0.5 q([a]):0.25"},
      {"setof groups and sorts", "p(k,2). 0.5::p(k,1). p(j,3). q(K,L) :- setof(X,p(K,X),L).", "-q q(_,_)",
       "q(j,[3]):1 q(k,[1, 2]):0.5 q(k,[2]):0.5"},
      {"bagof with ^", "p(k,2). p(j,1). p(j,1). q(L) :- bagof(X,K^p(K,X),L).", "-q q(_)", "q([2, 1, 1]):1"},
      {"the first proof of each world", "0.5::p(1). 0.5::p(2). q(Y) :- ( p(X) -> Y=X ; Y=none ).", "-q q(_)",
       "q(1):0.5 q(2):0.25 q(none):0.25"},
      {"a ground condition holds once", "a. a. q(L) :- findall(x,(a -> true),L).", "-q q(_)", "q([x]):1"},
      {"forall", "0.5::p(1). 0.5::p(2). 0.5::r(1). a :- forall(p(X),r(X)).", "-q a", "a:0.375"},
      {"possible", "0.1::p(1). q(X) :- possible(p(X)).", "-q q(_)", "q(1):1"},
      {"subquery ignores evidence", "0.5::a. 0.5::b. c :- a; b. evidence(a). q(P) :- subquery(a,P,[c]).", "-q q(_)",
       "q(0.666666666666667):1"},
      {"aggregating heads", ":- use_module(library(aggregate)). s(d,a,1). 0.5::s(d,b,1). t(D,sum<S>) :- s(D,_,S).",
       "-q t(_,_)", "t(d,1):0.5 t(d,2):0.5"},
      {"one draw per key",
       ":- use_module(library(lists)). q(X,Y) :- select_weighted(k,[1,3],[a,b],X,_), "
       "select_weighted(k,[(1,a),(3,b)],Y,_).",
       "-q q(b,b)", "q(b,b):0.75"},
      {"cut per world", ":- use_module(library(cut)). r(10,late). 0.3::r(9,early). q(X) :- cut(r(X)).", "-q q(_)",
       "q(early):0.3 q(late):0.7"},
      {"a scope of clauses",
       "0.5::p(1). 0.5::p(2). q :- find_scope(*,All), find_scope(p(2),Two), create_scope(All-Two,S), "
       "call_in_scope(S,r). r :- p(_).",
       "-q q -q r", "q:0.5 r:0.75"},
      {"a subquery in one", "0.5::p(1). 0.5::p(2). r :- p(_). q(P) :- subquery_in_scope([r,p(1)],r,P).", "-q q(_)",
       "q(0.5):1"},
      {"scopes", ":- use_module(library(scope)). 0.5::s:a. t:b. c. q :- [s,t]:(a,b,c).", "-q q", "q:0.5"},
  };
  expect_meanings(cases);
}

}  // namespace
}  // namespace propter::problog::testing

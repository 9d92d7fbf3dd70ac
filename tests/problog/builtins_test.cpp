#include <gtest/gtest.h>

#include "base/format.hpp"
#include "problog/ask.hpp"

namespace propter::problog::testing {
namespace {

/// The values of X, once per proof.
struct Solved {
  std::string_view goal, values;
};

void expect_solutions(std::string_view setup, std::span<const Solved> cases) {
  for (const auto& [goal, values] : cases) {
    SCOPED_TRACE(goal);
    const std::string program = formatted("{}\nq(All) :- findall(X, ({}), All).", setup, goal);
    EXPECT_NO_THROW(EXPECT_EQ(answers(program, "-q q(_)"), formatted("q([{}]):1", values)))
        << failure(program, "-q q(_)");
  }
}

TEST(Builtins, Arithmetic) {
  static constexpr Solved cases[] = {
      {"X is 4/2 ; X is -7//2 ; X is -7 mod 2 ; X is 7 rem -2 ; X is 7 // -2", "2.0, -4, 1, -1, -4"},
      {"X is 2^3*2 ; X is 2*3^2 ; X is 2** -1 ; X is -2**2 ; X is 2^3^2", "16, 18, 0.5, -4, 512"},
      {"X is round(2.5) ; X is integer(-2.7) ; X is ceiling(0.1) ; X is sign(-2.0)", "2, -2, 1, -1"},
      {"X is 0.1+0.2 ; X is 1/3 ; X is 1.0e-20 ; X is 1.0e10 ; X is 1.5e-7",
       "0.3, 0.333333333333333, 1e-20, 10000000000.0, 1.5e-07"},
      {"X is 2^100 ; X is 2^100 - (2^100-1) ; X is -(2^64) // 3 ; X is 1 << 64 >> 63",
       "1267650600228229401496703205376, 1, -6148914691236517206, 2"},
      {"X is 9223372036854775807 + 1 ; X is 10^400 / 10^399 ; X is truncate(1.0e20)",
       "9223372036854775808, 10.0, 100000000000000000000"},
      {"2^64 + 1 > 2.0^64, X is 2^64 - 18446744073709551616", "0"},
      {"X is 6 /\\ 3 ; X is 6 xor 3 ; X is \\ 5 ; X is gcd(12,18) ; X is max(1,2.0)", "2, 5, -6, 6, 2.0"},
      {"X = 0x1F ; X = 0b11 ; X = 0'a ; X = .5", "31, 3, 97, 0.5"},
      {"2 is 4/2 ; 1 = 1.0", ""},
      {"between(-1,1,X) ; succ(X,4) ; plus(2,X,7)", "-1, 0, 1, 3, 5"},
  };
  expect_solutions("", cases);
}

TEST(Builtins, Terms) {
  static constexpr Solved cases[] = {
      {"sort([b,10,9,f(x),\"s\",9.0,b],X)", "[9.0, 9, 10, \"s\", b, f(x)]"},
      {"msort([b,a,b],X) ; keysort([2-a,1-c,2-0],X)", "[a, b, b], [1-c, 2-a, 2-0]"},
      {"compare(X,1,2) ; 'a' == a, X = same", "'<', same"},
      {"f(a,b) =.. X ; X =.. [g,1] ; functor(X,h,2) ; arg(X,f(a,b,a),a)", "[f, a, b], g(1), h(X2,X3), 1, 3"},
      {"length(X,2), X = [a,b] ; length([a|T],2), T = [X], X = c", "[a, b], c"},
      {"copy_term(f(A,A,_),C), C = f(1,X,_), var(A)", "1"},
      {"numbervars(f(A,_,A),3,X) ; varnumbers(g('$Var'(0),'$Var'(0)),g(1,X))", "f('$Var'(3),'$Var'(4),'$Var'(3)), 1"},
      {"subsumes_term(f(_),f(a)), \\+subsumes_term(f(A,A),f(_,_)), f(A) =@= f(_), X = yes", "yes"},
      {"call(call, call(plus(1), 2, X)) ; try_call((true, missing))", "3"},
      {"clause(r(X), _)", "1"},
      {"cmd_args(X)", "[first, '2']"},
  };
  expect_solutions("r(1) :- fail.", cases);
}

TEST(Builtins, Text) {
  static constexpr Solved cases[] = {
      {"atom_length('été',X) ; atom_chars(X,[a,b]) ; atom_codes(ab,X) ; char_code(X,233)", "3, ab, [97, 98], é"},
      {"atom_concat(X,_,ab) ; atom_concat(a,1,X)", "'', a, ab, a1"},
      {"sub_atom(banana,X,_,_,an) ; sub_atom(banana,1,2,_,X) ; sub_atom(banana,_,2,0,X)", "1, 3, an, na"},
      {"atomic_list_concat(X,',','a,,b') ; atomic_list_concat([a,1],-,X) ; upcase_atom(é,X)", "[a, '', b], 'a-1', 'É'"},
      {"atom_number('-12',X) ; atom_number(a,X) ; number_codes(X,[52,50])", "-12, 42"},
      {"concat([a,'B',1],X) ; join('_',[a,b],X) ; sub_string(abc,a,1,_,X)", "aB1, a_b, b"},
  };
  expect_solutions(":- use_module(library(string)).", cases);
}

TEST(Builtins, Lists) {
  static constexpr Solved cases[] = {
      {"append(X,_,[a]) ; append([[a],[b,c]],X) ; reverse([a,b],X) ; last([a,b],X)", "[], [a], [a, b, c], [b, a], b"},
      {"member(X,[a,b,a]) ; memberchk(f(X),[g,f(1),f(2)])", "a, b, a, 1"},
      {"nth0(1,[a,b],X) ; nth1(X,[a,b,a],a) ; nth1(2,[a,b,c],_,X) ; nth0(1,X,new,[a,b])",
       "b, 1, 3, [a, c], [a, new, b]"},
      {"select(b,[a,b],z,X) ; selectchk(a,[a,b,a],X) ; selectchk(a,[b,a,a],z,X) ; delete([a,b,a],a,X)",
       "[a, z], [b, a], [b, z, a], [b]"},
      {"flatten([a,[b,[]],[[c]]],X) ; permutation([1,2],X) ; numlist(1,3,X)", "[a, b, c], [1, 2], [2, 1], [1, 2, 3]"},
      {"sum_list([1,2.5],X) ; max_list([9,10],X) ; min_member([b,a],X)", "3.5, 10, a"},
      {"union([a,b],[b,c],X) ; intersection([a,b],[b,c],X) ; subtract([a,b],[b],X) ; list_to_set([b,a,b],X)",
       "[a, b, c], [b], [a], [b, a]"},
      {"maplist(plus(1),[1,2],X) ; foldl(plus,[1,2],10,X) ; scanl(plus,[1,2],0,X) ; exclude(atom,[a,1],X)",
       "[2, 3], 13, [1, 3], [1]"},
      {"prefix(X,[]) ; maplist(prefix,[X],[[]])", "mine, mine"},
  };
  expect_solutions(":- use_module(library(lists)). :- use_module(library(apply)). prefix(mine,_).", cases);
}

TEST(Builtins, ChangingTheDatabase) {
  static constexpr Solved cases[] = {
      {"n(X)", "1, 2"},
      {"next(X) ; next(X) ; count(X)", "1, 2, 2"},
      {"retractall(n(_)), assertz((n(Y) :- Y = rule)), n(X)", "rule"},
      {"recordz(k,a,R), recorda(k,b), recordz(k,c), erase(R), recorded(k,X)", "b, c"},
  };
  expect_solutions(R"(:- use_module(library(assert)). :- use_module(library(record)).
      :- between(1,2,X), assertz(n(X)).
      count(0). next(M) :- retract(count(N)), M is N+1, assertz(count(M)).)",
                   cases);
}

TEST(Builtins, AssertLastsForOneQuestion) {
  Loaded loaded(":- use_module(library(assert)). :- dynamic b/0. a :- assertz(b), b.");
  EXPECT_EQ(loaded.ground("-q a").question.queries[0].literal, ground::always);
  EXPECT_EQ(loaded.ground("-q b").question.queries[0].literal, ground::never);
}

TEST(Builtins, Output) {
  Loaded loaded(":- write('A b', f('C'), 1), nl. a :- writeln(\"s\").");
  static_cast<void>(loaded.ground("-q a"));
  EXPECT_EQ(loaded.written, "A b f('C') 1\ns\n");
}

}  // namespace
}  // namespace propter::problog::testing

% cut(r(X)) tries the clauses r(Index, X) by rising index. In each world it keeps the first that holds.
:- module(cut, [cut/1, cut/2]).

cut(Goal) :- cut(Goal, _).

cut(Goal, Index) :-
    Goal =.. [Name|Arguments],
    Clause =.. [Name, Any|Arguments],
    all(Any, clause(Clause, _), Found),
    sort(Found, Indices),
    first_holding(Indices, Name, Arguments, Index).

first_holding([Next|Later], Name, Arguments, Index) :-
    Clause =.. [Name, Next|Arguments],
    ( call(Clause), Index = Next ; \+ call(Clause), first_holding(Later, Name, Arguments, Index) ).

:- module(control, [on_fail/2, cut/2, cut/3]).

on_fail(Goal, Otherwise) :- call(Goal) ; \+ call(Goal), call(Otherwise).

% cut(r(X), Indices) tries r(Index, X) for these indices in turn. In each world it keeps the first that holds.
cut(Goal, Indices) :- cut(Goal, Indices, _).

cut(Goal, [Next|Later], Index) :-
    Goal =.. [Name|Arguments],
    Clause =.. [Name, Next|Arguments],
    ( call(Clause), Index = Next ; \+ call(Clause), cut(Goal, Later, Index) ).

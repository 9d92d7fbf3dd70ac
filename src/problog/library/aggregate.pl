:- module(aggregate, [aggregate/5, sum/2, avg/2, min/2, max/2]).
:- use_module(library(lists)).
:- use_module(library(apply)).

% Each distinct solution of Goal counts once, even if it repeats a value.
aggregate(Function, Value, Group, Goal, (Group, Result)) :-
    all(Group-Value, call(Goal), Pairs),
    enum_groups(Pairs, Group, Members),
    call(Function, Members, Result).

sum(List, Sum) :- sum_list(List, Sum).
avg(List, Mean) :- sum_list(List, Sum), length(List, Count), Mean is Sum / Count.
min(List, Min) :- min_list(List, Min).
max(List, Max) :- max_list(List, Max).

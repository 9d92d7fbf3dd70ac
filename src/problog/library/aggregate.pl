:- module(aggregate, [aggregate/5, sum/2, avg/2, min/2, max/2]).
:- use_module(library(lists)).
:- use_module(library(apply)).

% Each distinct solution of Goal counts once, even if it repeats a value.
aggregate(Function, Value, Group, Goal, (Group, Result)) :-
    all(row(Group, Value, Goal), call(Goal), Rows),
    columns(Rows, Groups, Values),
    enum_groups(Groups, Values, Group, Members),
    call(Function, Members, Result).

columns([], [], []).
columns([row(Group, Value, _)|Rows], [Group|Groups], [Value|Values]) :- columns(Rows, Groups, Values).

sum(List, Sum) :- sum_list(List, Sum).
avg(List, Mean) :- sum_list(List, Sum), length(List, Count), Mean is Sum / Count.
min(List, Min) :- min_list(List, Min).
max(List, Max) :- max_list(List, Max).

% Goal => Group/name(Arguments) calls collect_name(Goal, Group, Arguments). With no group, Group is none.
:- module(collect, ['=>'/2, collect_list/3, collect_list/4, collectgroup/4]).
:- use_module(library(lists)).
:- use_module(library(apply)).
:- use_module(library(string)).

Goal => How :-
    ( How = Group/Collector -> true ; Group = none, Collector = How ),
    Collector =.. [Name|Arguments],
    concat([collect_, Name], FullName),
    Call =.. [FullName, Goal, Group|Arguments],
    call(Call).

collect_list(Goal, Value, Values) :- collectgroup(Goal, Value, none, Values).
collect_list(Goal, Group, Value, Values) :- collectgroup(Goal, Value, Group, Values).

collectgroup(Goal, Value, Group, Values) :-
    all_or_none((Group, Value), call(Goal), Pairs),
    enum_groups(Pairs, Group, Values).

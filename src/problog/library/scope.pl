% This is no module, since it adds clauses to the program's own :/2.
:- use_module(library(lists)).

Scope:Goal :- nonvar(Goal), Goal = (First, Second), Scope:First, Scope:Second.

% A list of scopes has what any of them has. What is said of a list holds of it in any order.
Scopes:Goal :- nonvar(Scopes), Scopes = [Scope|_], Scope:Goal.
Scopes:Goal :- is_list(Scopes), select(Scope, Scopes, Others), [Scope|Others]:Goal.
Scope:Goal :- nonvar(Scope), \+ is_list(Scope), [Scope]:Goal.

% What has no scope is in all of them.
_:Goal :- nonvar(Goal), try_call(Goal).

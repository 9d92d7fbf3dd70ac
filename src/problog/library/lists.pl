% member, memberchk, nth0/3, nth1/3, list_to_set, enum_groups and select_weighted/5 are built in.
:- module(lists, [member/2, memberchk/2, append/2, append/3, prefix/2, select/3, select/4, selectchk/3, selectchk/4,
                  nextto/3, delete/3, nth0/3, nth0/4, nth1/3, nth1/4, head/2, last/2, proper_length/2, same_length/2,
                  reverse/2, permutation/2, flatten/2, sum_list/2, max_list/2, min_list/2, max_member/2, min_member/2,
                  numlist/3, make_list/3, zip/3, unzip/3, groupby/2, sub_list/5, is_set/1, list_to_set/2,
                  intersection/3, union/3, subset/2, subtract/3, enum_groups/3, enum_groups/4,
                  select_uniform/4, select_weighted/4, select_weighted/5]).

append([], Back, Back).
append([X|Front], Back, [X|Whole]) :- append(Front, Back, Whole).

append([], []).
append([List|Lists], Whole) :- append(List, Rest, Whole), append(Lists, Rest).

prefix(Front, Whole) :- append(Front, _, Whole).

select(X, [X|Rest], Rest).
select(X, [Y|List], [Y|Rest]) :- select(X, List, Rest).

select(X, [X|Rest], Y, [Y|Rest]).
select(X, [Z|Xs], Y, [Z|Ys]) :- select(X, Xs, Y, Ys).

selectchk(X, [Y|List], Rest) :- ( X = Y -> Rest = List ; Rest = [Y|More], selectchk(X, List, More) ).

selectchk(X, [Z|Xs], Y, Ys) :- ( X = Z -> Ys = [Y|Xs] ; Ys = [Z|More], selectchk(X, Xs, Y, More) ).

nextto(X, Y, [X, Y|_]).
nextto(X, Y, [_|List]) :- nextto(X, Y, List).

delete([], _, []).
delete([X|Xs], Unwanted, Kept) :- ( X \= Unwanted -> Kept = [X|More] ; Kept = More ), delete(Xs, Unwanted, More).

nth0(Index, List, X, Rest) :- nth_from(0, Index, List, X, Rest).
nth1(Index, List, X, Rest) :- nth_from(1, Index, List, X, Rest).

nth_from(Index, Index, [X|Rest], X, Rest).
nth_from(At, Index, [Y|List], X, [Y|Rest]) :-
    ( var(Index) -> true ; At < Index ),
    Next is At + 1,
    nth_from(Next, Index, List, X, Rest).

head([X|_], X).

last([X], X).
last([_|List], X) :- last(List, X).

proper_length(List, Length) :- is_list(List), length(List, Length).

same_length([], []).
same_length([_|Xs], [_|Ys]) :- same_length(Xs, Ys).

reverse(List, Reversed) :- reverse_onto(List, [], Reversed).

reverse_onto([], Reversed, Reversed).
reverse_onto([X|Xs], Done, Reversed) :- reverse_onto(Xs, [X|Done], Reversed).

permutation([], []).
permutation([X|Xs], [Y|Ys]) :- select(Y, [X|Xs], Rest), permutation(Rest, Ys).

flatten(Nested, Flat) :- flatten_onto(Nested, [], Result), Flat = Result.

flatten_onto(X, Back, [X|Back]) :- \+ is_list(X).
flatten_onto(X, Back, Back) :- X == [].
flatten_onto(List, Back, Flat) :-
    is_list(List), List = [X|Xs],
    flatten_onto(Xs, Back, Rest),
    flatten_onto(X, Rest, Flat).

sum_list(List, Sum) :- sum_onto(List, 0, Sum).

sum_onto([], Sum, Sum).
sum_onto([X|Xs], SoFar, Sum) :- Next is SoFar + X, sum_onto(Xs, Next, Sum).

max_list([X|Xs], Max) :- best(Xs, >, X, Max).
min_list([X|Xs], Min) :- best(Xs, <, X, Min).
max_member([X|Xs], Max) :- best(Xs, @>, X, Max).
min_member([X|Xs], Min) :- best(Xs, @<, X, Min).

best([], _, Best, Best).
best([X|Xs], Beats, SoFar, Best) :- ( call(Beats, SoFar, X) -> Next = SoFar ; Next = X ), best(Xs, Beats, Next, Best).

numlist(Low, High, List) :- Low =< High, findall(X, between(Low, High, X), List).

make_list(0, _, []).
make_list(Length, X, [X|Xs]) :- Length > 0, Fewer is Length - 1, make_list(Fewer, X, Xs).

zip([], [], []).
zip([X|Xs], [Y|Ys], [(X, Y)|Pairs]) :- zip(Xs, Ys, Pairs).

unzip(Pairs, Xs, Ys) :- zip(Xs, Ys, Pairs).

% Runs of rows with one first item. Each run is gathered last row first.
groupby([], []).
groupby([[Key|Row]|Rows], Groups) :- gather(Rows, Key, [Row], Groups).

gather([], Key, Run, [[Key, Run]]).
gather([[Key|Row]|Rows], Key, Run, Groups) :- gather(Rows, Key, [Row|Run], Groups).
gather([[Other|Row]|Rows], Key, Run, [[Key, Run]|Groups]) :- Other \= Key, gather(Rows, Other, [Row], Groups).

sub_list(List, Before, Length, After, Part) :-
    append(Before, Rest, List), append(Part, After, Rest), length(Part, Length).

is_set(List) :- sort(List, Sorted), same_length(List, Sorted).

intersection([], _, []).
intersection([X|Xs], Ys, Both) :- ( memberchk(X, Ys) -> Both = [X|More] ; Both = More ), intersection(Xs, Ys, More).

subtract([], _, []).
subtract([X|Xs], Ys, Left) :- ( memberchk(X, Ys) -> Left = More ; Left = [X|More] ), subtract(Xs, Ys, More).

union(Xs, Ys, Either) :- subtract(Xs, Ys, Left), append(Left, Ys, Either).

subset([], _).
subset([X|Xs], Ys) :- memberchk(X, Ys), subset(Xs, Ys).

select_uniform(Id, List, X, Rest) :-
    length(List, Length), make_list(Length, 1, Weights), select_weighted(Id, Weights, List, X, Rest).

select_weighted(Id, Pairs, X, Rest) :- unzip(Pairs, Weights, List), select_weighted(Id, Weights, List, X, Rest).

:- module(apply, [maplist/2, maplist/3, maplist/4, maplist/5, include/3, exclude/3, partition/4, partition/5,
                  convlist/3, foldl/4, foldl/5, foldl/6, foldl/7, foldl_noinit/3, scanl/4, scanl/5, scanl/6, scanl/7]).

maplist(_, []).
maplist(Goal, [A|As]) :- call(Goal, A), maplist(Goal, As).

maplist(_, [], []).
maplist(Goal, [A|As], [B|Bs]) :- call(Goal, A, B), maplist(Goal, As, Bs).

maplist(_, [], [], []).
maplist(Goal, [A|As], [B|Bs], [C|Cs]) :- call(Goal, A, B, C), maplist(Goal, As, Bs, Cs).

maplist(_, [], [], [], []).
maplist(Goal, [A|As], [B|Bs], [C|Cs], [D|Ds]) :- call(Goal, A, B, C, D), maplist(Goal, As, Bs, Cs, Ds).

foldl(_, [], Last, Last).
foldl(Goal, [A|As], Old, Last) :- call(Goal, A, Old, New), foldl(Goal, As, New, Last).

foldl(_, [], [], Last, Last).
foldl(Goal, [A|As], [B|Bs], Old, Last) :- call(Goal, A, B, Old, New), foldl(Goal, As, Bs, New, Last).

foldl(_, [], [], [], Last, Last).
foldl(Goal, [A|As], [B|Bs], [C|Cs], Old, Last) :- call(Goal, A, B, C, Old, New), foldl(Goal, As, Bs, Cs, New, Last).

foldl(_, [], [], [], [], Last, Last).
foldl(Goal, [A|As], [B|Bs], [C|Cs], [D|Ds], Old, Last) :-
    call(Goal, A, B, C, D, Old, New), foldl(Goal, As, Bs, Cs, Ds, New, Last).

scanl(_, [], _, []).
scanl(Goal, [A|As], Old, [New|Later]) :- call(Goal, A, Old, New), scanl(Goal, As, New, Later).

scanl(_, [], [], _, []).
scanl(Goal, [A|As], [B|Bs], Old, [New|Later]) :- call(Goal, A, B, Old, New), scanl(Goal, As, Bs, New, Later).

scanl(_, [], [], [], _, []).
scanl(Goal, [A|As], [B|Bs], [C|Cs], Old, [New|Later]) :-
    call(Goal, A, B, C, Old, New), scanl(Goal, As, Bs, Cs, New, Later).

scanl(_, [], [], [], [], _, []).
scanl(Goal, [A|As], [B|Bs], [C|Cs], [D|Ds], Old, [New|Later]) :-
    call(Goal, A, B, C, D, Old, New), scanl(Goal, As, Bs, Cs, Ds, New, Later).

foldl_noinit(_, [], []).
foldl_noinit(Goal, [First|Rest], Last) :- foldl(Goal, Rest, First, Last).

include(Test, List, Passed) :- partition(Test, List, Passed, _).
exclude(Test, List, Failed) :- partition(Test, List, _, Failed).

partition(_, [], [], []).
partition(Test, [X|Xs], [X|Passed], Failed) :- call(Test, X), partition(Test, Xs, Passed, Failed).
partition(Test, [X|Xs], Passed, [X|Failed]) :- \+ call(Test, X), partition(Test, Xs, Passed, Failed).

partition(_, [], [], [], []).
partition(Rank, [X|Xs], [X|Less], Equal, More) :- call(Rank, X, <), partition(Rank, Xs, Less, Equal, More).
partition(Rank, [X|Xs], Less, [X|Equal], More) :- call(Rank, X, =), partition(Rank, Xs, Less, Equal, More).
partition(Rank, [X|Xs], Less, Equal, [X|More]) :- call(Rank, X, >), partition(Rank, Xs, Less, Equal, More).

convlist(_, [], []).
convlist(Goal, [X|Xs], [Y|Ys]) :- call(Goal, X, Y), convlist(Goal, Xs, Ys).
convlist(Goal, [X|Xs], Ys) :- \+ call(Goal, X, _), convlist(Goal, Xs, Ys).

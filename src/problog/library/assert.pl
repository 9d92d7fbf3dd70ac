% These are built in.
:- module(assert, [assertz/1, retract/1, retractall/1]).

% All but sub_string are built in.
:- module(string, [concat/2, join/3, str2lst/2, lst2str/2, str2int/2, sub_string/5]).
:- use_module(library(lists)).

% Unlike in Prolog, Before and After are the text on either side.
sub_string(Whole, Before, Length, After, Part) :-
    atom_concat(Before, Rest, Whole), atom_concat(Part, After, Rest), atom_length(Part, Length).

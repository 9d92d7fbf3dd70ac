% Addition of numbers whose digits are pictures.

nn(digit_net, [X], D, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]) :: digit(X, D).

addition(A, B, Sum) :- digit(A, X), digit(B, Y), Sum is X + Y.

% Long numbers are lists, with the most significant digit first; the sum has one digit more. Only the carry passes from
% one place to the next, so the circuit grows linearly with the length.
long_addition(As, Bs, [Carry|Digits]) :- places(As, Bs, Digits, Carry).

places([], [], [], 0).
places([A|As], [B|Bs], [Digit|Digits], Carry) :-
    places(As, Bs, Digits, In), addition(A, B, Sum), Digit is (Sum + In) mod 10, Carry is (Sum + In) // 10.

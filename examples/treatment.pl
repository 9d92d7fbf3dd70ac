% Some patients respond to the treatment, and some would recover anyway.
0.5::treated.
0.4::responds.
0.2::hardy.

recovers :- treated, responds.
recovers :- hardy.

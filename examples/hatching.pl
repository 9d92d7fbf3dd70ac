% How many of three eggs hatch?
0.9::hatched(e1).
0.6::hatched(e2).
0.25::hatched(e3).

brood(N) :- findall(Egg, hatched(Egg), Chicks), length(Chicks, N).

query(brood(_)).

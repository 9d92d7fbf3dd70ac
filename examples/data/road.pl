% A network reads the state of a road. Keeping a lane for shared cars (hov) hurts when the road is busy.
nn(traffic_net, [X], S, [free, busy]) :: state(X, S).

0.5::hov.
0.10::delayed :- state(road, free), \+ hov.
0.15::delayed :- state(road, free), hov.
0.30::delayed :- state(road, busy), \+ hov.
0.90::delayed :- state(road, busy), hov.

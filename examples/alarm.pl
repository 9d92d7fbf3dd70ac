% How common are burglaries, and how reliable is the alarm? alarm.ev has synthetic records.
t(_)::burglary.
0.2::earthquake.

t(_)::alarm :- burglary.
0.3::alarm :- earthquake.

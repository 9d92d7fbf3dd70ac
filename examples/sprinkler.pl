% Pearl's sprinkler: the season decides whether the sprinkler is on and whether it rains.
0.5::dry_season.
0.7::sprinkler :- dry_season.
0.1::rain :- dry_season.
0.6::rain :- \+dry_season.

wet :- sprinkler.
wet :- rain.
slippery :- wet.

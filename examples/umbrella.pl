% What to take on a walk. Wind may break an umbrella; a raincoat is warm.
0.3::rain.
0.4::wind.

?::umbrella.
?::raincoat.

0.8::broken :- umbrella, wind.
dry :- \+rain.
dry :- umbrella, \+broken.
dry :- raincoat.

utility(dry, 60).
utility(broken, -15).
utility(umbrella, -2).
utility(raincoat, -12).

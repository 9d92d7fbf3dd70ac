% A synthetic model of a web shop. The probabilities are for one five-minute window.

% What can go wrong by itself.
0.004::bad_deploy(_Service).
0.01::crashed(_Host).
0.002::power_cut(_Zone).
0.03::traffic_spike.
0.85::failover_works(_Service).

calls(checkout, payments). calls(checkout, stock).
calls(payments, database). calls(stock, database).

runs_on(checkout, primary, web1). runs_on(checkout, standby, web2).
runs_on(payments, primary, pay1).
runs_on(stock, primary, app1).    runs_on(stock, standby, app2).
runs_on(database, primary, db1).  runs_on(database, standby, db2).

zone(web1, east). zone(app1, east). zone(db1, east).
zone(web2, west). zone(app2, west). zone(db2, west). zone(pay1, west).

offline(Host) :- crashed(Host).
offline(Host) :- zone(Host, Zone), power_cut(Zone).

% Failover: a service survives the loss of its primary if the switch works and the standby is there.
fails_over(S) :- runs_on(S, standby, Host), failover_works(S), \+offline(Host).
down(S) :- runs_on(S, primary, Host), offline(Host), \+fails_over(S).
0.7::down(S) :- bad_deploy(S).

% Retries: a call is tried three times. Each try times out with a chance that rises under load.
0.02::timeout(S, T, Try) :- calls(S, T), between(1, 3, Try).
0.35::timeout(S, T, Try) :- calls(S, T), between(1, 3, Try), traffic_spike.
gives_up(S, T) :- timeout(S, T, 1), timeout(S, T, 2), timeout(S, T, 3).

down(S) :- calls(S, T), gives_up(S, T).
down(S) :- calls(S, T), down(T).

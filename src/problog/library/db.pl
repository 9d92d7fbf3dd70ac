% These are built in.
:- module(db, [csv_load/2, sqlite_load/1]).

% These are built in.
:- module(record, [recorda/2, recorda/3, recordz/2, recordz/3, recorded/2, recorded/3, erase/1, instance/2,
                   current_key/1]).

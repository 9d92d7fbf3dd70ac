"""sqlite_load, on a database that SQLite itself has written."""

import json
import sqlite3
import tempfile
import unittest
from contextlib import closing
from pathlib import Path

from program import propter

PROGRAM = """:- use_module(library(db)). :- sqlite_load('people.db').
P::ok(Name, Age) :- 'a "table"'(Name, Age, P). query(ok(_, _))."""


class Sqlite(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def ask(self):
        return json.loads(propter("--json", text=PROGRAM, cwd=self.folder).stdout)

    def test_rows_become_facts(self):
        with closing(sqlite3.connect(self.folder / "people.db")) as database:
            database.executescript('''CREATE TABLE "a ""table""" (name TEXT, age INTEGER, p REAL);
                INSERT INTO "a ""table""" VALUES ('Zoë B', 31, 0.5), ('bob', NULL, 0.25);''')
        self.assertEqual(self.ask()["probabilities"], {"ok('Zoë B',31)": 0.5, "ok(bob,none)": 0.25})

    def test_another_kind_of_file_is_refused(self):
        (self.folder / "people.db").write_text("name,age\n" * 100)
        self.assertIn("not a database", self.ask()["error"]["message"])

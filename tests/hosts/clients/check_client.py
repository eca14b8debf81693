"""Checks the installed Python client on sqlite3 and APSW: check_client.py OUTCOME_HEADER."""

import re
import sqlite3
import sys
import unittest
from pathlib import Path
from typing import Any

import apsw
import client_checks
import sqlite_enroll
from sqlite_enroll import Client

OUTCOME_HEADER = Path(sys.argv.pop()).read_text()
INTERNAL = Path(__file__).with_name("internal.txt").read_text().splitlines()
NAMES = "SELECT name FROM pragma_function_list UNION SELECT name FROM pragma_module_list"


class OnSqlite3(client_checks.ClientChecks):
    def connect(self, path: Path) -> Client:
        self.db = sqlite3.connect(path, timeout=0)
        self.addCleanup(self.db.close)
        self.db.row_factory = lambda cursor, row: {"row": row}
        self.db.execute("PRAGMA foreign_keys = ON")
        sqlite_enroll.load(self.db)
        return Client(self.db)

    def execute(self, sql: str) -> None:
        self.db.execute(sql)


class OnApsw(client_checks.ClientChecks):
    def connect(self, path: Path) -> Client:
        self.db = apsw.Connection(str(path))
        self.addCleanup(self.db.close)
        self.db.execute("PRAGMA foreign_keys = ON")
        self.db.enableloadextension(True)
        self.db.loadextension(sqlite_enroll.loadable_path())
        return Client(self.db)

    def execute(self, sql: str) -> None:
        self.db.execute(sql)


class Surface(unittest.TestCase):
    def setUp(self) -> None:
        self.db = sqlite3.connect(":memory:")
        self.builtin = set(self.db.execute(NAMES))
        sqlite_enroll.load(self.db)
        self.client = Client(self.db)

    def test_has_one_tested_method_for_each_public_function_and_table(self) -> None:
        public = {name for name, in set(self.db.execute(NAMES)) - self.builtin} - set(INTERNAL)
        public = {name for name in public if not name.startswith("pragma_")}
        methods = {name for name in dir(self.client) if not name.startswith("_")}
        self.assertEqual(methods, public | {"transaction"})
        told = {step[0] for step in client_checks.STORY} - {"sql"}
        self.assertEqual(told, public - {"enroll_version"})
        self.assertEqual(self.client.enroll_version(), sqlite_enroll.__version__)

    def test_has_the_words_of_the_library(self) -> None:
        declared = {word.lower() for word in re.findall(r"(?m)^  OUTCOME_(\w+),", OUTCOME_HEADER)}
        self.assertEqual(set(sqlite_enroll.OUTCOMES), declared - {"none", "count"})
        for word in sqlite_enroll.OUTCOMES:
            self.assertTrue(self.client.enroll_message(word, "en"))

    def test_refuses_what_is_no_id_or_no_list(self) -> None:
        wrong: Any
        for wrong in None, True, 1.5, b"A", ["A"]:
            self.assertRaisesRegex(TypeError, "an id is", self.client.enroll, "A", wrong)
        for wrong in "AB", {"A", "B"}, None:
            self.assertRaisesRegex(TypeError, "a list", self.client.enroll_all, wrong, "SV01")

    def test_an_answer_is_neither_true_nor_false(self) -> None:
        self.client.enroll_init()
        self.assertRaisesRegex(TypeError, "outcome", bool, self.client.enroll("A", "SV01"))

    def test_imports_no_framework(self) -> None:
        self.assertFalse({"django", "sqlalchemy"} & set(sys.modules))


unittest.main()

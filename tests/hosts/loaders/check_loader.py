"""Checks the installed Python package: check_loader.py VERSION."""

import sqlite3
import sys
import unittest
from pathlib import Path
from unittest.mock import patch

import sqlite_enroll

VERSION = sys.argv.pop()


class ConnectionWithoutLoading(sqlite3.Connection):
    """As in a Python built without --enable-loadable-sqlite-extensions."""

    def __getattribute__(self, name: str) -> object:
        if name.endswith("load_extension"):
            raise AttributeError(name)
        return super().__getattribute__(name)


class LoaderTest(unittest.TestCase):
    def assert_loading_is_off(self, db: sqlite3.Connection) -> None:
        with self.assertRaisesRegex(sqlite3.OperationalError, "not authorized"):
            db.execute("SELECT load_extension(?)", [sqlite_enroll.loadable_path()])
        with self.assertRaisesRegex(sqlite3.OperationalError, "not authorized"):
            db.load_extension(sqlite_enroll.loadable_path())

    def test_loads_the_release_and_switches_loading_off(self) -> None:
        db = sqlite3.connect(":memory:")
        sqlite_enroll.load(db)
        self.assertEqual(db.execute("SELECT enroll_version()").fetchone(), (VERSION,))
        self.assertEqual(sqlite_enroll.__version__, VERSION)
        self.assert_loading_is_off(db)

    def test_switches_loading_off_after_a_failure(self) -> None:
        db = sqlite3.connect(":memory:")
        with patch("sqlite_enroll.loadable_path", return_value="./missing"):
            self.assertRaises(sqlite3.OperationalError, sqlite_enroll.load, db)
        self.assert_loading_is_off(db)

    def test_explains_a_python_that_cannot_load(self) -> None:
        with self.assertRaisesRegex(sqlite3.NotSupportedError, "--enable-loadable-sqlite-ext"):
            sqlite_enroll.load(ConnectionWithoutLoading(":memory:"))

    def test_is_marked_as_typed(self) -> None:
        self.assertTrue(Path(sqlite_enroll.__file__).with_name("py.typed").is_file())


unittest.main()

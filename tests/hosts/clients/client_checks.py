"""What every Python client must do, whichever driver or framework is under it."""

import json
import sqlite3
import unittest
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import sqlite_enroll
from sqlite_enroll.functions import Functions

# Steps of [method, arguments, result]. An object as the last argument holds keywords.
STORY = json.loads(Path(__file__).with_name("story.json").read_text(encoding="utf-8"))


def as_json(value: Any) -> Any:
    """A result as the story writes it, where an answer is its detail."""
    if isinstance(value, sqlite_enroll.Answer):
        assert value.outcome == value.detail["outcome"]
        return value.detail
    if isinstance(value, list):
        return [row._asdict() for row in value]
    return value


class ClientChecks(unittest.TestCase):
    """A subclass supplies connect() and execute()."""

    def connect(self, path: Path) -> Functions:
        """A client that does not wait for locks, and is in no transaction."""
        raise NotImplementedError

    def execute(self, sql: str) -> None:
        """Runs a statement of the application's own, on the client's connection."""
        raise NotImplementedError

    def setUp(self) -> None:
        self.path = Path(self.enterContext(TemporaryDirectory()), "school.db")
        self.other = self.enterContext(closing(sqlite3.connect(self.path, timeout=0)))
        sqlite_enroll.load(self.other)
        self.other.executescript("""
            PRAGMA journal_mode = WAL;
            SELECT enroll_init();
            INSERT INTO seats(lop, capacity) VALUES ('A', 5);
            CREATE TABLE invoice(
              id INTEGER PRIMARY KEY, parent REFERENCES invoice DEFERRABLE INITIALLY DEFERRED);
        """)
        self.client = self.connect(self.path)

    def assert_committed(self, *students: str) -> None:
        """Exactly these students have seats, and the client holds no lock."""
        with self.write_lock():
            rows = self.other.execute("SELECT sinh_vien FROM dangky ORDER BY 1").fetchall()
        self.assertEqual(rows, [(student,) for student in students])

    @contextmanager
    def write_lock(self) -> Iterator[None]:
        with self.other:
            self.other.execute("BEGIN IMMEDIATE")
            yield

    def test_tells_the_story(self) -> None:
        for name, arguments, *result in STORY:
            if name == "sql":
                self.execute(*arguments)
                continue
            keywords = arguments[-1] if arguments and isinstance(arguments[-1], dict) else {}
            actual = getattr(self.client, name)(*arguments[:-1 if keywords else None], **keywords)
            self.assertEqual([as_json(actual)], result, f"{name}{arguments}")

    def test_transaction_commits_and_holds_the_lock_from_its_start(self) -> None:
        with self.client.transaction():
            with self.assertRaisesRegex(sqlite3.OperationalError, "locked"):
                self.other.execute("BEGIN IMMEDIATE")
            self.client.enroll("A", "SV01")
        self.assert_committed("SV01")

    def test_transaction_undoes_a_seat(self) -> None:
        with self.assertRaises(KeyboardInterrupt), self.client.transaction():
            self.assertEqual(self.client.enroll("A", "SV01").outcome, "enrolled")
            raise KeyboardInterrupt
        self.assert_committed()

    def test_inner_transaction_is_undone_alone(self) -> None:
        with self.client.transaction():
            self.client.enroll("A", "SV01")
            with self.assertRaises(ZeroDivisionError), self.client.transaction():
                self.client.enroll("A", "SV02")
                raise ZeroDivisionError
            with self.client.transaction():
                self.client.enroll("A", "SV03")
        self.assert_committed("SV01", "SV03")

    def test_failed_commit_undoes_a_seat(self) -> None:
        with self.assertRaisesRegex(Exception, "FOREIGN KEY"), self.client.transaction():
            self.client.enroll("A", "SV01")
            self.execute("INSERT INTO invoice VALUES (1, 2)")
        self.assert_committed()
        with self.client.transaction():
            self.client.enroll("A", "SV02")
        self.assert_committed("SV02")

    def test_error_that_ends_the_transaction_undoes_a_seat(self) -> None:
        with self.assertRaisesRegex(Exception, "UNIQUE"), self.client.transaction():
            self.client.enroll("A", "SV01")
            self.execute("INSERT OR ROLLBACK INTO invoice(id) VALUES (1), (1)")
        self.assert_committed()

    def test_busy_is_one_error_and_a_retry_is_still_a_transaction(self) -> None:
        with self.write_lock():
            with self.assertRaises(sqlite_enroll.BusyError), self.client.transaction():
                self.fail("the block ran without the lock")
        self.test_transaction_undoes_a_seat()
        with self.write_lock():
            self.assertRaises(sqlite_enroll.BusyError, self.client.enroll, "A", "SV01")

    def test_other_faults_are_not_busy(self) -> None:
        with self.assertRaisesRegex(Exception, "enroll: .*empty") as caught:
            self.client.enroll("A", "")
        self.assertNotIsInstance(caught.exception, sqlite_enroll.BusyError)

"""Checks the installed package's fit to SQLAlchemy."""

import sqlite3
import sys
import unittest
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import client_checks
from sqlalchemy import Column, Integer, String, create_engine, event, exc, pool, text
from sqlalchemy.orm import Session, declarative_base
from sqlite_enroll import BusyError
from sqlite_enroll.sqlalchemy import Client, attach

ENROLL = text("SELECT enroll('A', :student)")
Base: Any = declarative_base()


class Lop(Base):
    __tablename__ = "lop"
    ma = Column(String, primary_key=True)
    con_lai = Column(Integer)


class InSession(client_checks.ClientChecks):
    driver_options: dict[str, object] = {}

    def new_engine(self, **driver_options: object) -> Any:
        engine = create_engine(
            f"sqlite:///{self.path}", connect_args=driver_options, poolclass=pool.QueuePool,
            future=True,
        )
        self.addCleanup(engine.dispose)
        return engine

    def open(self) -> Any:
        return Session(self.engine)

    def connect(self, path: Path) -> Client:
        self.engine = self.new_engine(timeout=0, **self.driver_options)
        event.listen(self.engine, "connect", self.enforce_foreign_keys)
        attach(self.engine)
        self.bind = self.enterContext(self.open())
        return Client(self.bind)

    def enforce_foreign_keys(self, driver: Any, record: object) -> None:
        driver.execute("PRAGMA foreign_keys = ON")

    def execute(self, sql: str) -> None:
        self.bind.execute(text(sql))

    def test_rollback_undoes_a_seat_taken_in_plain_sql(self) -> None:
        with self.assertRaises(exc.IntegrityError), self.bind.begin():
            self.assertEqual(self.bind.execute(ENROLL, {"student": "SV01"}).scalar(), "enrolled")
            self.execute("INSERT INTO invoice(id) VALUES (1), (1)")
        self.assert_committed()

    def test_a_transaction_that_has_only_read_holds_the_lock(self) -> None:
        with self.bind.begin():
            self.execute("SELECT count(*) FROM lop")
            self.assertRaises(sqlite3.OperationalError, self.other.execute, "BEGIN IMMEDIATE")

    def test_a_call_repeated_after_busy_is_in_a_transaction(self) -> None:
        with self.write_lock():
            self.assertRaises(BusyError, self.client.enroll, "A", "SV01")
        self.assertEqual(self.client.enroll("A", "SV01").outcome, "enrolled")
        self.bind.rollback()
        self.assert_committed()

    def test_transaction_refuses_to_leave_the_commit_to_one_begun_by_a_query(self) -> None:
        self.execute("SELECT count(*) FROM lop")
        with self.assertRaises(exc.InvalidRequestError), self.client.transaction():
            self.fail("the block ran, and would not have been committed")


class OnConnection(InSession):
    def open(self) -> Any:
        return self.engine.connect()


class WithTheApplicationsOwnBegin(InSession):
    """The workaround for savepoints that SQLAlchemy's manual has long given."""

    driver_options = {"isolation_level": None}

    def open(self) -> Any:
        event.listen(self.engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN"))
        return super().open()


@unittest.skipIf(sys.version_info < (3, 12), "sqlite3 has `autocommit` from Python 3.12")
class WithTheDriversOwnBegin(InSession):
    driver_options = {"autocommit": False}

    def enforce_foreign_keys(self, driver: Any, record: object) -> None:
        driver.executescript("COMMIT; PRAGMA foreign_keys = ON; BEGIN")

    def test_error_that_ends_the_transaction_undoes_a_seat(self) -> None:
        """In this mode sqlite3's own rollback() then fails, and that is the error raised."""
        with self.assertRaises(exc.DBAPIError), self.client.transaction():
            self.client.enroll("A", "SV01")
            self.execute("INSERT OR ROLLBACK INTO invoice(id) VALUES (1), (1)")
        self.assert_committed()


class Attaching(InSession):
    def test_sets_a_busy_timeout_unless_the_application_has(self) -> None:
        for engine, milliseconds in (self.new_engine(), 20000), (self.new_engine(timeout=1), 1000):
            attach(engine)
            with engine.connect() as connection:
                timeout = connection.exec_driver_sql("PRAGMA busy_timeout").scalar()
            self.assertEqual(timeout, milliseconds)

    def test_reaches_a_connection_that_is_already_in_the_pool(self) -> None:
        engine = self.new_engine()
        engine.connect().close()
        attach(engine)
        attach(engine)
        with engine.begin() as connection:
            Client(connection).enroll("A", "SV01")
        self.assert_committed("SV01")

    def test_autocommit_takes_no_lock_and_offers_no_transaction(self) -> None:
        with self.engine.execution_options(isolation_level="AUTOCOMMIT").connect() as connection:
            with self.assertRaisesRegex(ValueError, "AUTOCOMMIT"), Client(connection).transaction():
                self.fail("the block ran outside a transaction")
            with self.write_lock():
                self.assertEqual(Client(connection).enroll("B", "SV01").outcome, "no_such_class")
            Client(connection).enroll("A", "SV01")
            self.assert_committed("SV01")
        with self.assertRaises(ZeroDivisionError), self.client.transaction():
            self.client.enroll("A", "SV02")  # on the same connection, back from the pool
            raise ZeroDivisionError
        self.assert_committed("SV01")

    def test_a_call_sees_an_object_that_was_only_added(self) -> None:
        self.bind.add(Lop(ma="NEW", con_lai=1))
        self.assertEqual(self.client.enroll("NEW", "SV01").outcome, "enrolled")

    def test_a_pooled_connection_forgets_its_actor(self) -> None:
        with self.client.transaction():
            self.client.enroll_actor("dean")
            self.client.enroll("A", "SV01")
        with self.client.transaction():
            self.client.enroll("A", "SV02")
        log = self.other.execute("SELECT actor FROM enroll_log WHERE sinh_vien NOTNULL ORDER BY id")
        self.assertEqual(log.fetchall(), [("dean",), (None,)])

    def test_refuses_another_driver(self) -> None:
        self.assertRaisesRegex(ValueError, "aiosqlite", attach, SimpleNamespace(driver="aiosqlite"))


unittest.main()

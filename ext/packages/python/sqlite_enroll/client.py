"""The client for a connection of sqlite3 or APSW."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any, Protocol

from .functions import Functions, Rows, Value


class Driver(Protocol):
    """What the client needs of a connection."""

    @property
    def in_transaction(self) -> bool:
        """Whether a transaction is open."""

    def cursor(self) -> Any:
        """A new cursor."""


class Client(Functions):
    """Calls the extension on a connection that has loaded it."""

    def __init__(self, connection: Driver) -> None:
        self._connection = connection

    def _fetch(self, sql: str, values: tuple[Value, ...]) -> Rows:
        with closing(self._connection.cursor()) as cursor:
            if isinstance(cursor, sqlite3.Cursor):
                cursor.row_factory = None  # the connection's might make dicts
            return list(cursor.execute(sql, values))

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        if self._connection.in_transaction:
            begin, end = "SAVEPOINT enroll_client", "RELEASE enroll_client"
            undo = ["ROLLBACK TO enroll_client", end]
        else:
            begin, end, undo = "BEGIN IMMEDIATE", "COMMIT", ["ROLLBACK"]
        self._rows(begin)
        try:
            yield
            self._rows(end)
        except BaseException:
            if self._connection.in_transaction:  # some errors end it themselves
                for statement in undo:
                    self._rows(statement)
            raise

"""Fits the extension to SQLAlchemy 1.4 and 2: attach(engine), and a client for its sessions."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Union

from sqlalchemy import event
from sqlalchemy.engine import Connection, Engine
from sqlalchemy.orm import Session

from . import BUSY_TIMEOUT, load
from .functions import Functions, Rows, Value

__all__ = ["Client", "attach"]


def attach(engine: Engine) -> None:
    """Loads the extension on every connection, and makes transactions begin with the write lock."""
    if engine.driver != "pysqlite":
        raise ValueError(f"attach() needs an engine on Python's sqlite3, not on {engine.driver}")
    event.listen(engine, "do_connect", _set_timeout)
    event.listen(engine, "connect", _load_once, insert=True)
    event.listen(engine, "checkout", _check_out)
    # Not the "begin" event: after a busy error in it, a Connection never begins by itself again.
    setattr(engine.dialect, "do_begin", _begin)
    setattr(engine.dialect, "do_commit", _commit)


def _set_timeout(dialect: object, record: object, arguments: object, options: Any) -> None:
    options.setdefault("timeout", BUSY_TIMEOUT)


def _load_once(driver: Any, record: Any) -> None:
    if __name__ not in record.info:
        load(driver)
        record.info[__name__] = True


def _check_out(driver: Any, record: Any, proxy: object) -> None:
    _load_once(driver, record)  # the pool may have opened it before attach()
    driver.execute("SELECT enroll_actor(NULL)").close()  # or the log would name its last user


def _begin(driver: Any) -> None:
    """sqlite3 begins no transaction for a SELECT, so without this a call would commit by itself."""
    if driver.in_transaction:
        # The application or autocommit=False has begun a deferred one. This takes the write lock,
        # needs no table and changes no row.
        driver.execute("PRAGMA main.incremental_vacuum(1)").fetchall()
    elif driver.isolation_level is not None and getattr(driver, "autocommit", None) is not True:
        driver.execute("BEGIN IMMEDIATE")


def _commit(driver: Any) -> None:
    """SQLAlchemy takes a failed COMMIT for a rollback, but SQLite keeps the seat and the lock."""
    try:
        driver.commit()
    except BaseException:
        driver.rollback()
        raise


class Client(Functions):
    """Calls the extension in a Session or Connection of an attached engine."""

    def __init__(self, bind: Union[Session, Connection]) -> None:
        self._bind = bind
        self._depth = 0

    def _connection(self) -> Connection:
        if isinstance(self._bind, Connection):
            return self._bind
        if self._bind.autoflush:
            self._bind.flush()  # as before a query, so that the call sees objects just added
        return self._bind.connection()

    def _fetch(self, sql: str, values: tuple[Value, ...]) -> Rows:
        return list(self._connection().exec_driver_sql(sql, values))

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        """Nests only in itself. Any query opens a transaction, which nobody may mean to commit."""
        with self._bind.begin_nested() if self._depth else self._bind.begin():
            if not self._connection().connection.in_transaction:
                raise ValueError(
                    "this connection could not undo a seat: it is in AUTOCOMMIT, or its engine was"
                    " not given to attach()"
                )
            self._depth += 1
            try:
                yield
            finally:
                self._depth -= 1

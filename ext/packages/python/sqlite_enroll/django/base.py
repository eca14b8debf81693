"""Django's SQLite backend, with the extension loaded and transactions that take the write lock."""

from collections.abc import Callable
from typing import Any

from django.db.backends.sqlite3 import base

from .. import BUSY_TIMEOUT, load


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.execute_wrappers.append(self._begin_if_manual)

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        connection = super().get_new_connection({"timeout": BUSY_TIMEOUT, **conn_params})
        load(connection)
        return connection

    def _start_transaction_under_autocommit(self) -> None:
        """What atomic() runs. After a plain BEGIN and a read, SQLite cannot wait for the lock."""
        exclusive = getattr(self, "transaction_mode", None) == "EXCLUSIVE"
        self.cursor().execute("BEGIN EXCLUSIVE" if exclusive else "BEGIN IMMEDIATE")

    def _begin_if_manual(self, execute: Callable[..., Any], sql: str, *rest: object) -> Any:
        """With autocommit off, sqlite3 still begins nothing for a SELECT: a call would commit."""
        manual = not self.autocommit and not self.connection.in_transaction
        # Migrations switch foreign keys off with a PRAGMA, which does nothing in a transaction.
        if manual and not sql.lstrip().upper().startswith(("PRAGMA", "BEGIN")):
            with self.wrap_database_errors:
                self.connection.execute("BEGIN IMMEDIATE")
        return execute(sql, *rest)

    def close_if_unusable_or_obsolete(self) -> None:
        """Django calls this between requests. A kept connection must not act for its last user."""
        super().close_if_unusable_or_obsolete()
        if self.connection is not None and not self.closed_in_transaction:
            self.connection.execute("SELECT enroll_actor(NULL)").close()

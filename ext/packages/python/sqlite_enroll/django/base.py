"""Django's SQLite backend, with the extension loaded and transactions that take the write lock."""

from collections.abc import Callable
from typing import Any

from django.db.backends.sqlite3 import base, operations, schema

from .. import BUSY_TIMEOUT, load


def _is_named(connection: Any, table: str) -> bool:
    """Whether enroll_init() was given this table, which then has the extension's triggers."""
    sql = "SELECT 1 FROM sqlite_master WHERE tbl_name = %s COLLATE NOCASE AND name IN (%s, %s)"
    with connection.cursor() as cursor:
        cursor.execute(sql, [table, "enroll_class_added", "enroll_seat_added"])
        return bool(cursor.fetchall())


class SchemaEditor(schema.DatabaseSchemaEditor):
    def _remake_table(self, model: Any, *arguments: Any, **options: Any) -> None:
        """Django alters a table by copying it, which loses its triggers. Restores ours at once."""
        named = _is_named(self.connection, model._meta.db_table)
        super()._remake_table(model, *arguments, **options)
        if named:
            self.execute("SELECT enroll_init()")


class Operations(operations.DatabaseOperations):
    def sql_flush(self, style: Any, tables: list[str], **options: Any) -> list[str]:
        """Or one TransactionTestCase would leave its waiters and request ids to the next."""
        if any(_is_named(self.connection, table) for table in tables):
            tables = ["enroll_claim", *tables, "enroll_request", "enroll_log"]
        return list(super().sql_flush(style, tables, **options))


class DatabaseWrapper(base.DatabaseWrapper):
    SchemaEditorClass = SchemaEditor
    ops_class = Operations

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

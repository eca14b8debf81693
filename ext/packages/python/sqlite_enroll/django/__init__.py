"""Fits the extension to Django 3.2 and later. This package's name is the database's ENGINE."""

from contextlib import AbstractContextManager
from typing import Any, cast

from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.db.models import F, Model, PositiveIntegerField

from ..functions import Functions, Rows, Value

__all__ = ["Client", "SeatsLeftField"]


class SeatsLeftField(PositiveIntegerField):
    """A class's seats left. A new object's value is its capacity; after that, only calls change it.

    save() writes every field, and this one is stale as soon as anyone else takes a seat.
    """

    def pre_save(self, model_instance: Model, add: bool) -> Any:
        return super().pre_save(model_instance, add) if add else F(self.attname)

    def formfield(self, **options: Any) -> Any:
        """A form only shows the value, since an edit of it would not be saved."""
        shown = {"disabled": True, "initial": self.get_default() or 0}
        return super().formfield(**{**shown, **options})


class Client(Functions):
    """Calls the extension on the current thread's connection to a database."""

    def __init__(self, using: str = DEFAULT_DB_ALIAS) -> None:
        self._using = using

    def _fetch(self, sql: str, values: tuple[Value, ...]) -> Rows:
        with connections[self._using].cursor() as cursor:
            cursor.execute(sql.replace("?", "%s"), values)
            return list(cursor.fetchall())

    def _transaction(self) -> AbstractContextManager[object]:
        return cast(AbstractContextManager[object], transaction.atomic(self._using))

"""Models of `seats`, the waitlist and the log. The extension makes their tables."""

from typing import Any

from django.db import models
from django.db.models.expressions import Col


class Seats(models.Model):
    """A class and its counts. Creating one adds the class, and saving one sets its capacity."""

    lop = models.TextField("class", primary_key=True)
    capacity = models.PositiveIntegerField()
    enrolled = models.IntegerField(editable=False)
    held = models.IntegerField(editable=False)
    waiting = models.IntegerField(editable=False)
    remaining = models.IntegerField(editable=False)

    class Meta:
        app_label = "sqlite_enroll"
        db_table = "seats"
        managed = False
        verbose_name_plural = "seats"

    def __str__(self) -> str:
        return str(self.lop)

    def save(self, **options: Any) -> None:
        """Leaves out the counts, which cannot be set."""
        stored = Seats.objects.using(options.get("using") or self._state.db).filter(pk=self.pk)
        if not (options.get("force_insert") or options.get("update_fields")) and stored.exists():
            options["update_fields"] = ["capacity"]
        super().save(**options)


class _PlaceColumn(Col):
    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[()]]:
        table = connection.ops.quote_name(self.alias)
        return f"json_array({table}.lop, {table}.sinh_vien)", ()


class _PlaceKey(models.TextField):
    """A model needs a key of one column, and the view has none, so this joins class and student."""

    def get_col(self, alias: str, output_field: object = None) -> Col:
        return _PlaceColumn(alias, self)


class _Place(models.Model):
    """A student's place in a class's queue, from 1. It is read-only."""

    key = _PlaceKey(primary_key=True, editable=False)
    lop = models.TextField("class", editable=False)
    sinh_vien = models.TextField("student", editable=False)
    position = models.IntegerField(editable=False)

    class Meta:
        abstract = True
        app_label = "sqlite_enroll"
        managed = False
        ordering = ["lop", "position"]

    def __str__(self) -> str:
        return f"{self.sinh_vien} waits for {self.lop}"


class Waitlist(_Place):
    """The places, through the view that is quick for one class."""

    class Meta(_Place.Meta):
        db_table = "enroll_waitlist"
        verbose_name_plural = "waitlist"


class Waiting(_Place):
    """The same places, through the view that is quick for one student."""

    class Meta(_Place.Meta):
        db_table = "enroll_waiting"
        verbose_name_plural = "waiting"


class Log(models.Model):
    """A change that the extension made. `at` is in Unix seconds."""

    id = models.BigAutoField(primary_key=True)
    at = models.BigIntegerField(editable=False)
    event = models.TextField(editable=False)
    lop = models.TextField("class", editable=False)
    sinh_vien = models.TextField("student", null=True, editable=False)
    request_id = models.TextField(null=True, editable=False)
    actor = models.TextField(null=True, editable=False)
    note = models.TextField(null=True, editable=False)

    class Meta:
        app_label = "sqlite_enroll"
        db_table = "enroll_log"
        managed = False
        ordering = ["id"]
        verbose_name_plural = "log"

    def __str__(self) -> str:
        return f"{self.event} {self.lop} {self.sinh_vien or ''}".rstrip()

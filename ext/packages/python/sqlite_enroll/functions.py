"""A method for each SQL function and table, under the same name. The manual says what each does."""

import json
import sqlite3
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any, Literal, Optional, Union, cast

from .answers import Answer, Detail, Option, Plan, Result, Seats
from .arguments import Id, Wishes, json_list, json_wishes, optional_text, text, to_json
from .outcomes import Outcome

Value = Union[str, int, float, None]
Rows = Sequence[Sequence[Any]]


class BusyError(sqlite3.OperationalError):
    """Another connection kept the lock past the busy timeout. Send the same request again."""


def _is_busy(error: Optional[BaseException]) -> bool:
    """Reads sqlite3's or APSW's error code. Frameworks keep the driver's error as the cause."""
    if error is None:
        return False
    code: int = getattr(error, "sqlite_errorcode", 0) or getattr(error, "extendedresult", 0)
    busy = code & 0xFF == sqlite3.SQLITE_BUSY or code == sqlite3.SQLITE_LOCKED_SHAREDCACHE
    return busy or _is_busy(error.__cause__)


@contextmanager
def _one_busy_error() -> Iterator[None]:
    if sys.version_info < (3, 11):
        raise RuntimeError("the client needs Python 3.11, whose sqlite3 reports error codes")
    try:
        yield
    except Exception as error:
        if isinstance(error, BusyError) or not _is_busy(error):
            raise
        raise BusyError(str(error)) from error


def _if_given(value: Value) -> list[Value]:
    return [] if value is None else [value]


class Functions(ABC):
    """What the clients share. Each adds how its driver runs a query and a transaction."""

    @abstractmethod
    def _fetch(self, sql: str, values: tuple[Value, ...]) -> Rows:
        """Every row of a query whose parameters are written `?`."""

    @abstractmethod
    def _transaction(self) -> AbstractContextManager[object]:
        """A transaction that holds the write lock, or a savepoint if one is open."""

    def _rows(self, sql: str, *values: Value) -> Rows:
        with _one_busy_error():
            return self._fetch(sql, values)

    def _call(self, name: str, values: tuple[Value, ...], also: str = "") -> Sequence[Any]:
        return self._rows(f"SELECT {name}({', '.join('?' * len(values))}){also}", *values)[0]

    def _value(self, name: str, *values: Value) -> Any:
        return self._call(name, values)[0]

    def _answer(self, name: str, *values: Value) -> Answer:
        """One statement, so that no other call can come between the answer and its detail."""
        outcome, detail = self._call(name, values, ", enroll_detail()")
        return Answer(outcome, json.loads(detail))

    def _table(self, columns: Sequence[str], table: str, *ids: Id, **equal: Optional[Id]) -> Rows:
        """The rows in which each column of `equal` has its value. None matches every row."""
        wanted = {column: value for column, value in equal.items() if value is not None}
        where = "".join(f" AND {column} = ?" for column in wanted)
        sql = f"SELECT {', '.join(columns)} FROM {table} WHERE 1{where}"
        return self._rows(sql, *map(text, (*ids, *wanted.values())))

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Commits the block, seats included, or undoes all of it if it raises.

        Inside an open transaction it is a savepoint, and the outer one still has to commit.
        """
        with _one_busy_error(), self._transaction():
            yield

    # Changing one student's seats

    def enroll(self, lop: Id, student: Id, request_id: Optional[Id] = None) -> Answer:
        return self._answer("enroll", text(lop), text(student), optional_text(request_id))

    def unenroll(self, lop: Id, student: Id, request_id: Optional[Id] = None) -> Answer:
        return self._answer("unenroll", text(lop), text(student), optional_text(request_id))

    def enroll_wait(self, lop: Id, student: Id, request_id: Optional[Id] = None) -> Answer:
        return self._answer("enroll_wait", text(lop), text(student), optional_text(request_id))

    def enroll_hold(
        self, lop: Id, student: Id, seconds: int, request_id: Optional[Id] = None
    ) -> Answer:
        return self._answer(
            "enroll_hold", text(lop), text(student), seconds, optional_text(request_id)
        )

    def enroll_swap(self, old: Id, new: Id, student: Id, request_id: Optional[Id] = None) -> Answer:
        return self._answer(
            "enroll_swap", text(old), text(new), text(student), optional_text(request_id)
        )

    def enroll_all(self, add: Sequence[Id], student: Id, request_id: Optional[Id] = None) -> Answer:
        return self._answer("enroll_all", json_list(add), text(student), optional_text(request_id))

    def enroll_change(
        self, drop: Sequence[Id], add: Sequence[Id], student: Id, request_id: Optional[Id] = None
    ) -> Answer:
        return self._answer(
            "enroll_change", json_list(drop), json_list(add), text(student),
            optional_text(request_id),
        )

    def enroll_override(
        self, drop: Sequence[Id], add: Sequence[Id], student: Id, rules: Sequence[Outcome],
        reason: str, request_id: Optional[Id] = None,
    ) -> Answer:
        return self._answer(
            "enroll_override", json_list(drop), json_list(add), text(student), json_list(rules),
            reason, optional_text(request_id),
        )

    def enroll_courses(
        self, wishes: Wishes, student: Id, request_id: Optional[Id] = None
    ) -> Answer:
        return self._answer(
            "enroll_courses", json_wishes(wishes), text(student), optional_text(request_id)
        )

    # Asking without changing anything

    def enroll_can(self, lop: Id, student: Id) -> Answer:
        return self._answer("enroll_can", text(lop), text(student))

    def enroll_can_change(self, drop: Sequence[Id], add: Sequence[Id], student: Id) -> Answer:
        return self._answer("enroll_can_change", json_list(drop), json_list(add), text(student))

    def enroll_plan(self, wishes: Wishes, student: Id) -> Plan:
        plan = self._value("enroll_plan", json_wishes(wishes), text(student))
        return cast(Plan, json.loads(plan))

    def enroll_options(
        self, student: Id, *, lop: Optional[Id] = None, course: Optional[Id] = None
    ) -> list[Option]:
        rows = self._table(Option._fields, "enroll_options(?)", student, lop=lop, course=course)
        return [Option(*row)._replace(reasons=json.loads(row[4])) for row in rows]

    def seats(self, *, lop: Optional[Id] = None) -> list[Seats]:
        return [Seats(*row) for row in self._table(Seats._fields, "seats", lop=lop)]

    def enroll_detail(self) -> Optional[Detail]:
        return cast(Optional[Detail], json.loads(self._value("enroll_detail") or "null"))

    def enroll_message(
        self, word: str, lang: Literal["vi", "en"], mood: Optional[Literal["preview"]] = None
    ) -> str:
        return cast(str, self._value("enroll_message", word, lang, *_if_given(mood)))

    # Changing many students' seats

    def enroll_batch(self, select_sql: str, function: Optional[str] = None) -> dict[Outcome, int]:
        counts = self._value("enroll_batch", select_sql, *_if_given(function))
        return cast(dict[Outcome, int], json.loads(counts))

    def enroll_allocate(self, select_sql: str) -> dict[Outcome, int]:
        return cast(dict[Outcome, int], json.loads(self._value("enroll_allocate", select_sql)))

    def enroll_merge(self, old: Id, new: Id) -> Answer:
        return self._answer("enroll_merge", text(old), text(new))

    def enroll_results(self) -> list[Result]:
        return [Result(*row) for row in self._table(Result._fields, "enroll_results")]

    def enroll_cancel(self, lop: Id) -> int:
        return cast(int, self._value("enroll_cancel", text(lop)))

    # Setting up and upkeep. Where a value may be left out, the call then only reads the setting.

    def enroll_init(self, **names: str) -> str:
        return cast(str, self._value("enroll_init", *([to_json(names)] if names else [])))

    def enroll_config(self, key: str, *value: Value) -> Value:
        return cast(Value, self._value("enroll_config", key, *value))

    def enroll_actor(self, *name: Optional[Id]) -> Optional[str]:
        return cast(Optional[str], self._value("enroll_actor", *map(optional_text, name)))

    def enroll_clock(self, *time: Union[int, str, None]) -> Optional[int]:
        return cast(Optional[int], self._value("enroll_clock", *time))

    def enroll_sweep(self) -> int:
        return cast(int, self._value("enroll_sweep"))

    def enroll_check(self) -> str:
        return cast(str, self._value("enroll_check"))

    def enroll_repair(self) -> int:
        return cast(int, self._value("enroll_repair"))

    def enroll_version(self) -> str:
        return cast(str, self._value("enroll_version"))

    # Reading values as the rule tables do

    def enroll_parse(self, what: str, value: Value) -> Value:
        return cast(Value, self._value("enroll_parse", what, value))

    def enroll_problem(self, table: str, *row: Value) -> Optional[str]:
        return cast(Optional[str], self._value("enroll_problem", table, *row))

    def enroll_trim(self, value: Value) -> Value:
        return cast(Value, self._value("enroll_trim", value))

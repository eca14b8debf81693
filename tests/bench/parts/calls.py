"""enroll() from one client, beside the same work by hand: from C, Python and the sqlite3 shell."""

from functools import cache, partial
from pathlib import Path

import databases
import setting
from clients import Run
from databases import ENROLL, INITIALISE, Caller
from tables import Row, Table, speed
from workload import Workload, scattered

MANY = 1000
OURS, BARE, SAVEPOINT = "`enroll()`", "By hand", "By hand, savepoints"


@cache
def workload(count: int, refused: bool) -> Workload:
    return scattered(count, classes=1000, seats_each=0 if refused else count)


@cache
def database(work: Workload, initialised: bool, by_hand: bool) -> Path:
    steps = [INITIALISE] * initialised + [databases.drop_triggers] * by_hand
    return databases.build(work.before, *steps)


def run_side(side: str, language: str, many: bool, refused: bool, initialised: bool) -> Run:
    synced = not (many or refused)
    work = workload(1000 if synced else 3000 if language == "shell" else 15_000, refused)
    per_transaction = MANY if many else int(side != OURS)
    by_hand = databases.by_hand(logged=initialised)
    if language == "shell":
        by_hand = setting.peer("shell.sql").split("\n", 1)[1]
    caller = Caller(
        ENROLL if side == OURS else by_hand,
        extension=side == OURS,
        per_transaction=per_transaction,
        savepoint=side == SAVEPOINT,
        language=language,
    )
    return caller.serve(database(work, initialised, side != OURS), work)


def row(language: str, many: bool, refused: bool, initialised: bool) -> Row:
    target = 0.9 if many or not initialised else None
    names = [OURS, BARE, SAVEPOINT] if many else [OURS, BARE]
    columns = [speed("Against by hand", OURS, BARE, at_least=None if many else target)]
    if many:
        columns.append(speed("Against savepoints", OURS, SAVEPOINT, at_least=target))
    work = "refused" if refused else "seated"
    commits = f"{MANY:,} a transaction" if many else "a commit each"
    sides = {name: partial(run_side, name, language, many, refused, initialised) for name in names}
    return Row(f"{language}, {work}, {commits}", sides, columns, cpu_time=many or refused)


def rows(languages: list[str], initialised: bool) -> list[Row]:
    return [
        row(language, many, refused, initialised)
        for language in languages
        for refused in (False, True)
        for many in (False, True)
    ]


def tables() -> list[Table]:
    base = """Calls a second over 1,000 classes; by the wall clock where each call syncs, else
        by CPU time. By hand is `BEGIN IMMEDIATE`, one look-up, a decrement and an insert, prepared
        except in the shell. Inside a longer transaction it needs a savepoint for each call to be
        all or nothing as `enroll()` is, so that side carries the target."""
    initialised = """The same after `enroll_init()`. The hand-written sides keep the timetable index
        and write the log, but have none of the extension's triggers and keep no tallies."""
    return [
        Table("calls", "One call, base tables", base, rows(["C", "Python", "shell"], False)),
        Table("calls-initialised", "One call, initialised", initialised, rows(["C"], True)),
    ]

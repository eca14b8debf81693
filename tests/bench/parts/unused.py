"""What a feature costs a call that does not use it."""

import sqlite3
from functools import cache, partial
from pathlib import Path

import clients
import databases
import setting
from clients import Run
from databases import ENROLL, INITIALISE, Caller
from tables import Column, Figures, Row, Table, cost
from workload import Workload, scattered

CALLS = 5000
FEATURES = {
    "holds": "enroll_hold('OPEN', n, 86400)",
    "waitlists": "enroll_wait('FULL', n)",
    "request ids": "enroll('FULL', n, n)",
}
USE_ELSEWHERE = """
    INSERT INTO lop VALUES ('OPEN', 5000), ('FULL', 0);
    BEGIN IMMEDIATE;
    WITH RECURSIVE counter(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counter LIMIT 5000)
      SELECT count({}) FROM counter;
    DELETE FROM enroll_log;
    COMMIT"""


@cache
def workload() -> Workload:
    return scattered(CALLS, classes=1000, seats_each=1000)


@cache
def database(feature: str | None) -> Path:
    use = USE_ELSEWHERE.format(FEATURES[feature] if feature else "NULL")
    return databases.build(workload().before, INITIALISE, use)


@cache
def instructions(caller: Caller, feature: str | None) -> int:
    with databases.scratch(database(feature)) as path:
        return clients.count_instructions(caller.arguments(path), workload().requests)


def check(db: sqlite3.Connection, run: Run) -> None:
    after = databases.read_state(db)
    del after.left["OPEN"], after.left["FULL"]
    workload().check(run, after)


def run_side(feature: str | None, library: Path | None) -> Run:
    caller = Caller(ENROLL, extension=True, per_transaction=CALLS, library=library)
    run = caller.run(database(feature), workload().requests, check)
    run.instructions = instructions(caller, feature)
    return run


def extra_instructions(sides: dict[str, Figures]) -> float:
    return sides["With"].instructions / sides["Baseline"].instructions


def row(name: str, feature: str | None, baseline_library: Path | None) -> Row:
    sides = {
        "With": partial(run_side, feature, None),
        "Baseline": partial(run_side, None, baseline_library),
    }
    columns = [cost("Time", *sides), Column("Instructions", extra_instructions, at_most=1.05)]
    return Row(name, sides, columns, rounds=9)


def tables() -> list[Table]:
    method = """`enroll()` calls a CPU second, in one transaction on initialised tables. A feature
        in use has 5,000 rows for other classes and students, and its baseline none. The baseline
        for empty rule tables is the extension built with a stand-in for the rules, which reads no
        rule table and looks only for a free seat. Time varies by more than 5% between equal sides,
        so the target is on instructions, counted by Callgrind."""
    rows = [row(f"{feature} in use elsewhere", feature, None) for feature in FEATURES]
    rows.append(row("rule tables empty", None, setting.library_without_rules))
    return [Table("unused", "Features that a call does not use", method, rows)]

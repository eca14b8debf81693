"""What a feature costs a call that does not use it."""

import sqlite3
from functools import cache, partial
from pathlib import Path
from typing import Callable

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
# A block is a rule in use, so the baseline has it too, and the same waiters with no seat to take.
BLOCK = "INSERT INTO enroll_block(lop, reason) VALUES ('FULL', 'closed for now')"
FREE_SEATS = "UPDATE seats SET capacity = 10 WHERE lop = 'FULL'; DELETE FROM enroll_log"


@cache
def workload() -> Workload:
    return scattered(CALLS, classes=1000, seats_each=1000)


@cache
def database(use: tuple[str, ...]) -> Path:
    return databases.build(workload().before, INITIALISE, *use)


@cache
def instructions(caller: Caller, use: tuple[str, ...]) -> int:
    with databases.scratch(database(use)) as path:
        return clients.count_instructions(caller.arguments(path), workload().requests)


def check(db: sqlite3.Connection, run: Run) -> None:
    after = databases.read_state(db)
    del after.left["OPEN"], after.left["FULL"]
    workload().check(run, after)


def run_side(use: tuple[str, ...], library: Path | None = None) -> Run:
    caller = Caller(ENROLL, extension=True, per_transaction=CALLS, library=library)
    run = caller.run(database(use), workload().requests, check)
    run.instructions = instructions(caller, use)
    return run


def extra_instructions(sides: dict[str, Figures]) -> float:
    return sides["With"].instructions / sides["Baseline"].instructions


def row(name: str, used: Callable[[], Run], baseline: Callable[[], Run]) -> Row:
    sides = {"With": used, "Baseline": baseline}
    columns = [cost("Time", *sides), Column("Instructions", extra_instructions, at_most=1.05)]
    return Row(name, sides, columns)


def side(call: str, *steps: str, library: Path | None = None) -> Callable[[], Run]:
    return partial(run_side, (USE_ELSEWHERE.format(call), *steps), library)


def tables() -> list[Table]:
    method = """`enroll()` calls a CPU second, in one transaction on initialised tables. A feature
        in use has 5,000 rows for other classes and students, and its baseline none. Blocked waiters
        head a queue with free seats, and in their baseline the class is full. The baseline
        for empty rule tables is the extension built with a stand-in for the rules, which reads no
        rule table and looks only for a free seat. Time varies by more than 5% between equal sides,
        so the target is on instructions, counted by Callgrind."""
    idle, waiting = side("NULL"), FEATURES["waitlists"]
    rows = [row(f"{name} in use elsewhere", side(call), idle) for name, call in FEATURES.items()]
    rows += [
        row("blocked waiters elsewhere", side(waiting, BLOCK, FREE_SEATS), side(waiting, BLOCK)),
        row("rule tables empty", idle, side("NULL", library=setting.library_without_rules)),
    ]
    return [Table("unused", "Features that a call does not use", method, rows)]

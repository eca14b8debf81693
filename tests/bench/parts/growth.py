"""Work whose cost must not grow with the rest of the file, or only as fast as the job does."""

import sqlite3
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import Callable

import databases
from clients import Requests, Run, expect
from databases import INITIALISE, Caller, counter
from tables import Row, Table, cost
from workload import State

CALLS = 200
SMALL, LARGE = "1x", "10x"

Scene = Callable[[int], str]  # the SQL that fills an initialised file, at a size


def classes(prefix: str, count: int, seats: int) -> str:
    rows = f"SELECT '{prefix}' || n, {seats} FROM {counter(count)}"
    return f"INSERT INTO seats(lop, capacity) {rows};"


def each(function: str, code: str, student: str, count: int) -> str:
    """A call for each n below count. The class and the student are expressions."""
    query = f"SELECT {code}, {student} FROM {counter(count)}".replace("'", "''")
    return f"SELECT enroll_batch('{query}', '{function}');"


def waiters_elsewhere(size: int) -> str:
    queues = size // 100
    return classes("Q", queues, 0) + each("enroll_wait", f"'Q' || (n % {queues})", "'W' || n", size)


def windows_and_reserves(size: int) -> str:
    """Every class has both. Q0 is full, and has a waiter for each student who will drop it."""
    return f"""{classes("L", size, 9)}{classes("Q", 1, CALLS)}
        INSERT INTO enroll_window(lop, opens_at) SELECT ma, 1000000000 FROM lop;
        INSERT INTO enroll_reserve SELECT ma, 'K68', 1, NULL FROM lop WHERE ma <> 'Q0';
        {each("enroll", "'Q0'", "'S' || n", CALLS)}
        {each("enroll_wait", "'Q0'", "'W' || n", CALLS)}"""


def reserved_class(_: int) -> str:
    """All its seats are kept for a cohort, so that anyone else who asks must wait."""
    return classes("Q", 1, 9) + "INSERT INTO enroll_reserve VALUES ('Q0', 'K68', 9, NULL);"


def ineligible_waiters(size: int) -> str:
    """Q0 has free seats, and a requisite that none of its waiters has. The first row in a rule
    table switches a rule on, which is a reason to walk the queue, so it is there already."""
    return f"""{classes("Q", 1, 0)}{each("enroll_wait", "'Q0'", "'W' || n", size)}
        INSERT INTO enroll_section(lop, course) VALUES ('Q0', 'HARD');
        INSERT INTO enroll_requisite(course, needs) VALUES ('HARD', 'EASY');
        INSERT INTO enroll_record SELECT 'S' || n, 'EASY', 1 FROM {counter(CALLS)};
        INSERT INTO enroll_student VALUES ('FIRST', 'K68', NULL);
        INSERT INTO enroll_permit VALUES ('FIRST', 'Q0', 'closed', NULL, NULL);
        UPDATE seats SET capacity = 1000;"""


def short_queues(size: int) -> str:
    return classes("Q", size, 0) + each("enroll_wait", "'Q' || n", "'W' || n", size)


def one_pool(size: int) -> str:
    return f"""{classes("Q", size, 1000)}
        INSERT INTO enroll_pool VALUES ('ROOM', 1000000);
        INSERT INTO enroll_pooled SELECT ma, 'ROOM' FROM lop;
        {each("enroll", "'Q' || n", "'W' || n", size)}"""


def many_blocks(size: int) -> str:
    """Half are on other students, and half on other classes."""
    return f"""{classes("Q", 1, 1000)}
        INSERT INTO enroll_block(sinh_vien, lop, reason)
          SELECT iif(n % 2, 'W' || n, NULL), iif(n % 2, NULL, 'L' || n), 'no'
          FROM {counter(size)};"""


def other_terms(size: int) -> str:
    """Each has 100 classes of 20 students, and teaches the course of Q0 at the same hour."""
    return f"""{classes("L", size * 100, 20)}{classes("Q", 1, 1000)}
        {each("enroll", "'L' || (n / 20)", "'W' || n", size * 2000)}
        INSERT INTO enroll_term SELECT ma, iif(ma = 'Q0', 'now', substr(ma, 2) / 100) FROM lop;
        INSERT INTO enroll_section(lop, course) SELECT ma, 'C' || (substr(ma, 2) % 100) FROM lop;
        INSERT INTO enroll_meeting SELECT ma, 'Mon', '09:00', '10:00', NULL FROM lop;"""


@dataclass(frozen=True)
class Work:
    scene: Scene
    size: int  # at 1x
    steps: dict[str, str]  # the statements of one turn, and the answer of each. ?1 counts turns
    turns: int | None = CALLS  # None for as many as the size
    linear: bool = False  # a turn may cost as much as the size
    options: dict[str, object] = field(default_factory=dict)  # for the Caller
    outcome: tuple[str, Callable[[int], int]] | None = None  # a count, and its value by size


TAKE = {"SELECT enroll('Q0', 'S' || ?1)": "enrolled"}
DROP = {"SELECT unenroll('Q0', 'S' || ?1)": "dropped"}
PROMOTED = "SELECT count(*) FROM enroll_log WHERE event = 'promoted'"
NEW_RULE = {"INSERT INTO enroll_course VALUES ('C' || ?1, 3)": "1"}
NEW_STUDENT = {"INSERT INTO enroll_student VALUES ('S' || ?1, 'K69', NULL)": "1"}
NEW_PERMIT = {"INSERT INTO enroll_permit VALUES ('W' || ?1, 'Q0', 'closed', NULL, NULL)": "1"}
REPLACE = """INSERT OR REPLACE INTO seats(lop, capacity)
    SELECT prefix || substr(lop, 2), 1 + ?1
    FROM enroll_claim CROSS JOIN (SELECT 'N' AS prefix UNION ALL SELECT 'Q')"""
PROMOTING = partial(Work, windows_and_reserves, 6000, outcome=(PROMOTED, lambda _: CALLS))
SMALL_HEAP = databases.UNSYNCED + "PRAGMA cache_size = -2000; PRAGMA hard_heap_limit = 8000000;"

WORKS = {
    "`enroll_waitlist` of one class, by waiters elsewhere (10,000)": Work(
        waiters_elsewhere,
        10_000,
        {"SELECT sum(position) FROM enroll_waitlist WHERE lop = 'Q' || (?1 % 100)": "5050"},
    ),
    "`enroll_waiting` of one student, by waiters elsewhere (10,000)": Work(
        waiters_elsewhere,
        10_000,
        {"SELECT position FROM enroll_waiting WHERE sinh_vien = 'W' || (?1 % 100)": "1"},
    ),
    "a drop that promotes on a new connection, by classes (6,000)": PROMOTING(
        DROP, options={"reconnect": True}
    ),
    "a new rule row, then a drop that promotes, by classes (6,000)": PROMOTING(NEW_RULE | DROP),
    "a new student row, then `enroll_wait`, by such pairs (1,000)": Work(
        reserved_class,
        1000,
        NEW_STUDENT | {"SELECT enroll_wait('Q0', 'S' || ?1)": "waitlisted"},
        turns=None,
        options={"per_transaction": 1000},
    ),
    "a new student row, then `enroll`, by ineligible waiters (10,000)": Work(
        ineligible_waiters, 10_000, NEW_STUDENT | TAKE
    ),
    "a new permit, then `enroll`, by ineligible waiters (10,000)": Work(
        ineligible_waiters, 10_000, NEW_PERMIT | TAKE
    ),
    "a walk of ineligible waiters (10,000) in an 8 MB heap, for each": Work(
        ineligible_waiters, 10_000, NEW_RULE | TAKE, 2, True, {"settings": SMALL_HEAP}
    ),
    "`INSERT OR REPLACE INTO seats`, new and queued classes (1,000), for each": Work(
        short_queues, 1000, {REPLACE: "{twice}"}, 1, True, outcome=(PROMOTED, lambda size: size)
    ),
    "`enroll`, by classes in its pool (100)": Work(one_pool, 100, TAKE),
    "`enroll`, by rows of `enroll_block` (10,000)": Work(many_blocks, 10_000, TAKE),
    "`enroll`, by other terms (4)": Work(other_terms, 4, TAKE),
}


@cache
def database(scene: Scene, size: int) -> Path:
    return databases.build(State({}), INITIALISE, f"BEGIN IMMEDIATE; {scene(size)} COMMIT")


def run_side(work: Work, size: int) -> Run:
    answers, turns = list(work.steps.values()), work.turns or size
    steps = range(len(answers))
    requests = Requests((str(step), str(turn)) for turn in range(turns) for step in steps)

    def check(db: sqlite3.Connection, run: Run) -> None:
        wanted = [answer.format(twice=2 * size) for answer in answers] * turns
        expect("answers", list(run.answers.values()), wanted)
        if work.outcome:
            query, count = work.outcome
            expect(query, db.execute(query).fetchone(), (count(size),))

    caller = Caller(";".join(work.steps), extension=True, menu=True, settings=databases.UNSYNCED)
    run = replace(caller, **work.options).run(database(work.scene, size), requests, check)
    run.items = turns * (size if work.linear else 1)
    return run


def row(name: str, work: Work) -> Row:
    sizes = {SMALL: work.size, LARGE: 10 * work.size}
    sides = {side: partial(run_side, work, size) for side, size in sizes.items()}
    return Row(name, sides, [cost("Cost at 10x", LARGE, SMALL, at_most=2)], rounds=3)


def tables() -> list[Table]:
    method = """Turns a CPU second, at the size in brackets and at ten times that. Commits are not
        synced, since a sync would hide what grows."""
    rows = [row(name, work) for name, work in WORKS.items()]
    return [Table("growth", "Costs that must not grow", method, rows)]

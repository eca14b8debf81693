"""Each function at a small and a large size: of the term, of a class and of a queue."""

import random
import sqlite3
from dataclasses import dataclass
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Callable

import databases
import terms
from clients import Requests, Run, expect
from databases import ENROLL, INITIALISE, Caller
from tables import Column, Row, Table, cost
from workload import State, class_id, student_id

CALLS = 300
TERM_SIZES = {"10 thousand": 10_000, "1 million": 1_000_000}
HOST_SIZES = {"10 thousand": 10_000, "100 thousand": 100_000}
CLASS_SIZES = {"1,000": 1000, "100,000": 100_000}

Pick = dict[str, str]  # the ids that one call may use
Scene = tuple[Path, list[Pick]]
Scenes = Callable[[int], Scene]  # by size


@dataclass(frozen=True)
class Function:
    sql: str
    arguments: str  # with {names} from a Pick
    answer: str
    gain: tuple[int, int, int] = (0, 0, 0)  # in seats, holds and waiters, for each call
    before: str = ""  # run untimed with each call's Pick
    calls: int = CALLS
    bounded: bool = True  # its cost at the large size has a target


HOLD = "SELECT enroll_hold(:class, :new, 3600)"
RAISE = "UPDATE seats SET capacity = capacity + 1 WHERE lop = ?1"
BOTH = '["{class}","{other}"]'
WITH_ID = "SELECT enroll(?1, ?2, ?3)"
SWAP = partial(Function, "SELECT enroll_swap(?1, ?2, ?3)", "{class} {other} {seated}", "changed")
DROP = partial(Function, "SELECT unenroll(?1, ?2)", answer="dropped")
NEWCOMER = partial(Function, arguments="{class} {new}")
TAKE = partial(NEWCOMER, answer="enrolled", gain=(1, 0, 0))
CAN = partial(NEWCOMER, "SELECT enroll_can(?1, ?2)", bounded=False)
LOOK = Function("SELECT capacity > 0 FROM seats WHERE lop = ?1", "{class}", "1", bounded=False)

WITH_ROOM = {
    "`enroll`": TAKE(ENROLL),
    "`enroll` with a request id": TAKE(WITH_ID, arguments="{class} {new} {id}"),
    "`enroll`, replayed": Function(
        WITH_ID, "{class} {new} {id}", "enrolled", before="SELECT enroll(:class, :new, :id)"
    ),
    "`enroll`, confirming a hold": TAKE(ENROLL, gain=(1, -1, 0), before=HOLD),
    "`enroll` after a hold expired": TAKE(
        ENROLL, gain=(1, -1, 0), before="SELECT enroll_clock(1e9), enroll_hold(:class, :id, 1)"
    ),
    "`unenroll`": DROP("{class} {seated}", gain=(-1, 0, 0)),
    "`enroll_swap`": SWAP(),
    "`enroll_all` of two": Function(
        "SELECT enroll_all(?1, ?2)", BOTH + " {new}", "enrolled", (2, 0, 0)
    ),
    "`enroll_change`": Function(
        "SELECT enroll_change(?1, ?2, ?3)", '["{class}"] ["{other}"] {seated}', "changed"
    ),
    "`enroll_hold`": NEWCOMER("SELECT enroll_hold(?1, ?2, 3600)", answer="held", gain=(0, 1, 0)),
    "`enroll_wait`, a seat free": TAKE("SELECT enroll_wait(?1, ?2)"),
    "`UPDATE seats`": Function(RAISE, "{class}", "1"),
    "`enroll_can`": CAN(answer="enrolled"),
    "a row of `seats`": LOOK,
}

ON_A_TERM = {
    "`INSERT INTO seats`": Function("INSERT INTO seats(lop, capacity) VALUES (?1, 9)", "{id}", "1"),
    "`DELETE FROM seats`": Function(
        "DELETE FROM seats WHERE lop = ?1", "{id}", "1", before="INSERT INTO lop VALUES (:id, 9)"
    ),
    "`enroll_cancel` of 100": Function(
        "SELECT enroll_cancel(?1)", "{nth}", "100", (-terms.ROSTER, 0, 0), calls=20, bounded=False
    ),
    "`enroll_sweep`, nothing due": Function("SELECT enroll_sweep()", "", "0", calls=50),
    "`enroll_config`, setting": Function("SELECT enroll_config('max_credits', 24)", "", "24"),
    "`enroll_detail`, `_message`, `_clock`, `_version`": Function(
        "SELECT enroll_can(?1, ?2) = json_extract(enroll_detail(), '$.outcome')"
        " AND enroll_message('full', 'en') <> enroll_version() AND enroll_clock(NULL) IS NULL",
        "{class} {new}",
        "1",
        bounded=False,
    ),
}

FROM_EVERY_HOST = {
    "`enroll_actor`": Function("SELECT enroll_actor(?1) = ?1", "{new}", "1"),
    "`enroll_override`": TAKE(
        """SELECT enroll_override('[]', ?1, ?2, '["full"]', 'dean')""",
        arguments='["{class}"] {new}',
        answer="changed",
    ),
    "`enroll_merge` of one student": Function(
        "SELECT enroll_merge(?1, ?2)",
        "{id} {class}",
        "changed",
        before="INSERT INTO lop VALUES (:id, 9); SELECT enroll(:id, :new)",
    ),
    "`enroll_batch` of one drop": Function(
        """SELECT enroll_batch(printf('SELECT %Q, %Q', ?1, ?2), 'unenroll')""",
        "{class} {seated}",
        '{"dropped":1}',
        (-1, 0, 0),
    ),
    "renaming a class of one student": Function(
        "UPDATE seats SET lop = lop || 'b' WHERE lop = ?1",
        "{id}",
        "1",
        before="INSERT INTO lop VALUES (:id, 9); SELECT enroll(:id, :new)",
    ),
    "`enroll_can_change`": Function(
        "SELECT enroll_can_change(?1, ?2, ?3)", '["{class}"] ["{other}"] {seated}', "changed"
    ),
    "`enroll_options` of one class": NEWCOMER(
        "SELECT outcome FROM enroll_options(?2) WHERE lop = ?1", answer="enrolled"
    ),
    "`enroll_plan`": Function(
        "SELECT json_array_length(enroll_plan(?1, ?2), '$.classes')", BOTH + " {new}", "2"
    ),
    "`enroll_courses`": Function(
        "SELECT enroll_courses(?1, ?2)", BOTH + " {new}", "enrolled", (2, 0, 0)
    ),
    "`enroll_allocate` of one wish": TAKE(
        "SELECT enroll_allocate(printf('SELECT %Q, %Q', ?2, ?1))", answer='{"enrolled":1}'
    ),
    "a student's rows of `enroll_roster`": Function(
        "SELECT count(*) FROM enroll_roster WHERE sinh_vien = ?1", "{seated}", str(terms.TIMETABLE)
    ),
}

WITH_A_QUEUE = {
    "`enroll_wait`, joining": NEWCOMER(
        "SELECT enroll_wait(?1, ?2)", answer="waitlisted", gain=(0, 0, 1)
    ),
    "`enroll_wait`, repeated": Function(
        "SELECT enroll_wait(?1, ?2)", "{class} {waiter}", "already_waitlisted"
    ),
    "`enroll`, refused": NEWCOMER(ENROLL, answer="full"),
    "`enroll_hold`, refused": NEWCOMER("SELECT enroll_hold(?1, ?2, 60)", answer="full"),
    "`unenroll`, leaving the queue": DROP("{class} {waiter}", gain=(0, 0, -1)),
    "`unenroll`, promoting": DROP("{class} {seated}", gain=(0, 0, -1)),
    "`unenroll`, making an offer": DROP(
        "{class} {seated}", gain=(-1, 1, -1), before="SELECT enroll_config('offer_seconds', 3600)"
    ),
    "`enroll_swap`, promoting": SWAP((1, 0, -1)),
    "`UPDATE seats`, promoting": Function(RAISE, "{class}", "1", (1, 0, -1)),
    "`enroll_can`": CAN(answer="full"),
    "a row of `seats`": LOOK,
}

PAST_A_QUEUE = {
    "`enroll`, every waiter ineligible": TAKE(ENROLL),
    "`enroll_can`, every waiter ineligible": CAN(answer="enrolled"),
    "a row of `seats`, every waiter ineligible": LOOK,
}

CENSUS = """SELECT (SELECT count(*) FROM dangky), (SELECT count(*) FROM enroll_holds),
    (SELECT count(ticket) FROM enroll_claim)"""
MISCOUNTED = """SELECT ma FROM lop LEFT JOIN enroll_class c ON c.lop = ma
    WHERE con_lai IS NOT max(0, capacity - (SELECT count(*) FROM dangky WHERE lop = ma)
      - (SELECT count(*) FROM enroll_holds WHERE lop = ma))"""


def pick(number: int, code: str, other: str, seated: str, near: int) -> Pick:
    """Seated students have even numbers, so a newcomer lands among them in the indexes."""
    ids = {"class": code, "other": other, "seated": seated, "new": student_id(2 * near + 1)}
    return ids | {"id": f"R{near:08}", "nth": class_id(number)}


@cache
def term_scene(enrolments: int) -> Scene:
    draw, picks = random.Random(enrolments), []
    for number, student in enumerate(draw.sample(range(enrolments // terms.TIMETABLE), CALLS)):
        code, seated = terms.seat(student * terms.TIMETABLE + number % terms.TIMETABLE, enrolments)
        other = class_id((int(code[1:]) + 1) % (enrolments // terms.ROSTER))
        picks.append(pick(number, code, other, seated, student))
    return terms.initialised(enrolments), picks


@cache
def class_scene(size: int) -> Scene:
    code, students = class_id(0), random.Random(size).sample(range(size), CALLS)
    seats = [(code, student_id(2 * student)) for student in range(size)]
    state = State({code: terms.SPARE, class_id(1): terms.SPARE}, seats)
    picks = [pick(n, code, class_id(1), seats[each][1], each) for n, each in enumerate(students)]
    return databases.build(state, INITIALISE), picks


def for_each(sql: str, picks: list[Pick], db: sqlite3.Connection) -> None:
    db.execute("BEGIN IMMEDIATE")
    for each, statement in product(picks, sql.split(";")):
        db.execute(statement, each).fetchall()
    db.execute("COMMIT")


@cache
def queue_scene(size: int) -> Scene:
    database, picks = class_scene(1000)
    waiters = [{"class": class_id(0), "waiter": f"W{number:08}"} for number in range(size)]
    chosen = random.Random(size).sample(waiters, CALLS)
    database = databases.derive(
        database,
        "UPDATE seats SET capacity = enrolled WHERE enrolled > 0",
        partial(for_each, "SELECT enroll_wait(:class, :waiter)", waiters),
    )
    return database, [each | waiter for each, waiter in zip(picks, chosen)]


@cache
def skipped_scene(size: int) -> Scene:
    """The class gains a requisite that only the newcomers have, and then more seats."""
    database, picks = queue_scene(size)
    database = databases.derive(
        database,
        "INSERT INTO enroll_section(lop, course) SELECT ma, ma FROM lop",
        "INSERT INTO enroll_requisite(course, needs) SELECT min(ma), max(ma) FROM lop",
        partial(for_each, "INSERT INTO enroll_record VALUES (:new, :other, 1)", picks),
        "UPDATE seats SET capacity = capacity + 1000",
    )
    return database, picks


def run_function(function: Function, scene: Scenes, size: int, language: str) -> Run:
    database, picks = scene(size)
    picks = picks[: function.calls]
    census: list[int] = []

    def prepare(db: sqlite3.Connection) -> None:
        for_each(function.before, picks, db)
        census.extend(db.execute(CENSUS).fetchone())

    def check(db: sqlite3.Connection, run: Run) -> None:
        expect("answers", set(run.answers.values()), {function.answer})
        expected = tuple(count + gain * run.items for count, gain in zip(census, function.gain))
        expect("seats, holds and waiters", db.execute(CENSUS).fetchone(), expected)
        expect("classes whose con_lai is wrong", db.execute(MISCOUNTED).fetchall(), [])

    requests = Requests(tuple(function.arguments.format(**each).split()) for each in picks)
    caller = Caller(function.sql, extension=True, language=language)
    return caller.run(database, requests, check, prepare=prepare)


def size_rows(
    functions: dict[str, Function],
    scene: Scenes,
    sizes: dict[str, int],
    languages: tuple[str, ...] = ("C",),
) -> list[Row]:
    small, large = sizes
    return [
        Row(
            f"{name}, {language}" if len(languages) > 1 else name,
            {side: partial(run_function, function, scene, sizes[side], language) for side in sizes},
            [cost("Cost at the large size", large, small, at_most=2 if function.bounded else None)],
            rounds=3 if len(languages) == 1 else 2,
        )
        for name, function in functions.items()
        for language in languages
    ]


def run_whole(function: str, answer: str, enrolments: int) -> Run:
    def check(db: sqlite3.Connection, run: Run) -> None:
        expect("the answer", run.answers[0], answer)
        expect("seats, holds and waiters", db.execute(CENSUS).fetchone(), (enrolments, 0, 0))
        expect("classes whose con_lai is wrong", db.execute(MISCOUNTED).fetchall(), [])

    database = (terms.base if function == "enroll_init" else terms.initialised)(enrolments)
    run = Caller(f"SELECT {function}()", extension=True).run(database, Requests([()]), check)
    run.items = enrolments
    return run


def whole_row(function: str, answer: str, at_most: float | None) -> Row:
    small, large = TERM_SIZES
    sides = {side: partial(run_whole, function, answer, size) for side, size in TERM_SIZES.items()}
    columns = [
        Column("CPU time at 1 million", lambda figures: figures[large].seconds, unit=" s"),
        cost("Cost of a row at the large size", large, small, at_most),
    ]
    return Row(f"`{function}`", sides, columns, rounds=3)


def tables() -> list[Table]:
    rate = "Calls a CPU second from a new connection, each committed by itself,"
    term = size_rows(WITH_ROOM | ON_A_TERM, term_scene, TERM_SIZES)
    roster = size_rows(WITH_ROOM, class_scene, CLASS_SIZES)
    queue = size_rows(WITH_A_QUEUE, queue_scene, CLASS_SIZES)
    queue += size_rows(PAST_A_QUEUE, skipped_scene, CLASS_SIZES)
    staff = size_rows(FROM_EVERY_HOST, term_scene, HOST_SIZES, ("shell", "C", "Python"))
    whole = [
        whole_row("enroll_check", "ok", at_most=2),
        whole_row("enroll_repair", "0", at_most=None),
        whole_row("enroll_init", "ok", at_most=None),
    ]
    return [
        Table("term", "The size of the term", f"{rate} by enrolments in classes of 100.", term),
        Table("roster", "The size of a class", f"{rate} by students seated in the class.", roster),
        Table("queue", "The length of a queue", f"{rate} by waiters for the class.", queue),
        Table("hosts", "From the shell, C and Python", f"{rate} by enrolments.", staff),
        Table("whole", "Whole-file work", "Enrolments a CPU second, by their number.", whole),
    ]

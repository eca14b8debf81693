"""The seats table beside the plain view that gives the same rows."""

import random
import sqlite3
from functools import partial

import terms
from clients import Requests, Run, expect
from databases import Caller
from tables import Row, Table, speed
from workload import class_id

ENROLMENTS = 100_000
CLASSES = ENROLMENTS // terms.ROSTER
OURS, VIEW = "`seats`", "Plain view"

BASE_VIEW = """
    CREATE VIEW plain(lop, capacity, enrolled, held, waiting, remaining) AS
    SELECT ma, con_lai + (SELECT count(*) FROM dangky WHERE lop = ma),
      (SELECT count(*) FROM dangky WHERE lop = ma), 0, 0, con_lai FROM lop"""
# The OFFSET keeps SQLite from copying the count into both columns, and from using lop's index.
COUNT_ONCE_VIEW = """
    CREATE VIEW plain(lop, capacity, enrolled, held, waiting, remaining) AS
    SELECT ma, con_lai + taken, taken, 0, 0, con_lai FROM (
      SELECT *, (SELECT count(*) FROM dangky WHERE lop = ma) AS taken FROM lop LIMIT -1 OFFSET 0)"""
INITIALISED_VIEW = """
    CREATE VIEW plain(lop, capacity, enrolled, held, waiting, remaining) AS
    SELECT ma, capacity, capacity - held - con_lai - drift,
      held - {expired}, waiting, con_lai + {expired}
    FROM lop LEFT JOIN enroll_class ON enroll_class.lop = ma""".format(
    expired="""CASE held WHEN 0 THEN 0 ELSE
      (SELECT count(*) FROM enroll_claim WHERE lop = ma AND expires_at <= strftime('%s') + 0) END"""
)

CODE = len(class_id(0))
WHOLE_ROW = CODE + 2 * (terms.ROSTER + terms.SPARE)

# The query, how often it is run, the classes it names, and the checksum that the client must find.
QUERIES = {
    "every class": ("SELECT * FROM {}", 15, 0, CLASSES * WHOLE_ROW),
    "one class": ("SELECT * FROM {} WHERE lop = ?1", 5000, 1, WHOLE_ROW),
    "`IN` four classes": ("SELECT * FROM {} WHERE lop IN (?1, ?2, ?3, ?4)", 1500, 4, 4 * WHOLE_ROW),
    "`lop, remaining` of every class": (
        "SELECT lop, remaining FROM {}",
        100,
        0,
        CLASSES * (CODE + terms.SPARE),
    ),
    "`lop, remaining` of one class": (
        "SELECT lop, remaining FROM {} WHERE lop = ?1",
        10_000,
        1,
        CODE + terms.SPARE,
    ),
}


def run_side(query: str, initialised: bool, view: str) -> Run:
    sql, count, named, checksum = QUERIES[query]
    draw = random.Random(count)
    picks = (draw.sample(range(CLASSES), named) for _ in range(count))
    requests = Requests(tuple(map(class_id, pick)) for pick in picks)

    def check(_: sqlite3.Connection, run: Run) -> None:
        expect("checksums", set(run.answers.values()), {str(checksum)})

    database = (terms.initialised if initialised else terms.base)(ENROLMENTS)
    caller = Caller(sql.format("plain" if view else "seats"), extension=not view)
    return caller.run(database, requests, check, prepare=view)


def row(query: str, initialised: bool) -> Row:
    views = {VIEW: INITIALISED_VIEW if initialised else BASE_VIEW}
    if not initialised and query == "every class":
        views["View that counts once"] = COUNT_ONCE_VIEW
    sides = {
        name: partial(run_side, query, initialised, view)
        for name, view in {OURS: "", **views}.items()
    }
    name = f"{'initialised' if initialised else 'base tables'}, {query}"
    return Row(name, sides, [speed("Against the faster view", OURS, *views, at_least=0.7)])


def tables() -> list[Table]:
    method = """Queries a CPU second on 1,000 classes of 100 students, reading every value. On the
        base tables the view counts rosters in a subquery. On initialised ones it
        reads the extension's own tallies, and leaves out the seats that waiters are due."""
    rows = [row(query, initialised) for initialised in (False, True) for query in QUERIES]
    return [Table("seats", "Reading `seats`", method, rows)]

"""Courses instead of classes, on real requests, beside the figures of UniTime's CPSolver."""

import csv
import sqlite3
import time
from functools import cache, partial
from hashlib import sha3_256
from pathlib import Path

import databases
import setting
from clients import Run, expect
from databases import INITIALISE
from tables import Column, Row, Table, cost, speed
from workload import State

TESTS = setting.HERE.parent

# Requests met by CPSolver (commit 2a3f636): one student at a time, and in a batch of 30 seconds.
CPSOLVER = {
    "pu-d5-spr17": (19_495, 19_498),
    "mary-fal18": (20_051, 20_088),
    "muni-fi-spr17": (8_106, 8_152),
}

HUST = """
    CREATE TABLE sheet AS SELECT Mã_lớp AS lop, Mã_HP AS course, Loại_lớp AS kind, SL_Max AS seats,
      nullif(nullif(Mã_lớp_kèm, 'NULL'), Mã_lớp) AS parent, nullif(Cần_TN, 'NULL') AS needs,
      Thứ AS day, substr(Thời_gian, 1, 4) AS starts, substr(Thời_gian, 6) AS ends, Tuần AS weeks,
      CAST(Khối_lượng AS INTEGER) AS credits FROM hust;
    INSERT INTO seats(lop, capacity) SELECT lop, seats FROM sheet GROUP BY lop;
    INSERT INTO enroll_course SELECT course, credits FROM sheet GROUP BY course;
    INSERT INTO enroll_section
      SELECT lop, course, kind, parent, nullif(nullif(needs, kind), '') FROM sheet GROUP BY lop;
    INSERT INTO enroll_meeting SELECT DISTINCT lop, day, starts, ends, nullif(weeks, 'NULL')
      FROM sheet WHERE day <> 'NULL' AND starts < ends;
    SELECT enroll_config('max_credits', 24);
    SELECT enroll_courses(json_group_array(course), 'SV01') FROM (
      SELECT course FROM sheet GROUP BY course ORDER BY count(*) DESC, course LIMIT 5)"""

# What the last run of each side achieved, by row and measure.
achieved: dict[tuple[str, str], int] = {}


def import_csv(table: str, name: str, db: sqlite3.Connection, title_rows: int = 0) -> None:
    with (setting.data / name).open(encoding="utf-8-sig", newline="") as file:
        header, *rows = list(csv.reader(file))[title_rows:]
    db.execute(f"CREATE TABLE {table}({', '.join(f'[{column}] TEXT' for column in header)})")
    databases.insert(db, table, [tuple(row) for row in rows])


@cache
def instance(name: str) -> Path:
    classes = partial(import_csv, "class_file", f"sectioning/{name}-classes.csv")
    requests = partial(import_csv, "request_file", f"sectioning/{name}-requests.csv")
    load = (TESTS / "courses/load.sql").read_text()
    return databases.build(State({}, []), INITIALISE, classes, requests, load)


def timed(db: sqlite3.Connection, sql: str, items: int) -> Run:
    wall, cpu = time.monotonic(), time.process_time()
    db.execute("BEGIN IMMEDIATE")
    db.execute(sql).fetchall()
    db.execute("COMMIT")
    return Run(time.monotonic() - wall, time.process_time() - cpu, items=items)


@cache
def audit(name: str, seats: tuple[tuple[str, str], ...]) -> int:
    """The requests met, as counted by SQL that reads only the source files and dangky."""
    with databases.scratch(instance(name)) as path, databases.connect(path) as db:
        databases.insert(db, "dangky", list(seats))
        db.executescript((TESTS / "courses/audit.sql").read_text())
        expect(f"faults in {name}", db.execute("SELECT * FROM fault LIMIT 3").fetchall(), [])
        return db.execute("SELECT count(*) FROM met").fetchone()[0]


def run_instance(name: str, side: str, sql: str, *steps: databases.Step) -> Run:
    with databases.scratch(instance(name), *steps) as path, databases.connect(path) as db:
        run = timed(db, sql, db.execute("SELECT count(*) FROM wish_list").fetchone()[0])
        achieved[name, side] = audit(name, tuple(db.execute("SELECT * FROM dangky ORDER BY 1, 2")))
    return run


COURSES = "SELECT enroll_courses(wishes, student) FROM wish_list"


@cache
def carts(name: str) -> list[tuple[object, ...]]:
    """The classes that enroll_courses() chose for each student."""
    with databases.scratch(instance(name), COURSES) as path, databases.connect(path) as db:
        chosen = """SELECT student, json_group_array(lop) FROM wish_list
                    JOIN dangky ON sinh_vien = student GROUP BY wish_list.rowid"""
        return db.execute(chosen).fetchall()


def run_carts(name: str) -> Run:
    fill = partial(databases.insert_all, {"cart": carts(name)})
    sql = "SELECT enroll_all(classes, student) FROM cart"
    run = run_instance(name, "all", sql, "CREATE TABLE cart(student, classes)", fill)
    expect("requests met by enroll_all()", achieved[name, "all"], achieved[name, "courses"])
    return run


def count(title: str, key: tuple[str, str], **target: float) -> Column:
    return Column(title, lambda _: achieved[key], unit="", **target)


def seconds(side: str, at_most: float | None = None) -> Column:
    return Column("CPU", lambda sides: sides[side].seconds, at_most=at_most, unit=" s")


def courses_row(name: str) -> Row:
    sides = {
        "`enroll_courses`": partial(run_instance, name, "courses", COURSES),
        "`enroll_all`": partial(run_carts, name),
    }
    met = count("Requests met", (name, "courses"), at_least=CPSOLVER[name][0])
    return Row(name, sides, [met, cost("Cost", *sides, at_most=3)], rounds=3)


def allocation_row(name: str) -> Row:
    sql = "SELECT enroll_allocate('SELECT student, course FROM request_file')"
    sides = {"`enroll_allocate`": partial(run_instance, name, "draft", sql)}
    batch = CPSOLVER[name][1]
    share = Column("Of CPSolver's", lambda _: 100 * achieved[name, "draft"] / batch, 99, unit="%")
    columns = [count("Requests met", (name, "draft")), share, seconds(*sides, at_most=3)]
    return Row(name, sides, columns, rounds=1)


def run_purdue() -> Run:
    def draw(db: sqlite3.Connection) -> None:
        db.create_function("ticket", 1, lambda id: sha3_256(f"2027{id}".encode()).digest())
        db.executescript(
            """INSERT INTO seats(lop, capacity) SELECT * FROM class_file;
            CREATE TABLE draw AS SELECT sinh_vien, lop FROM request_file
              ORDER BY ticket(sinh_vien), rowid"""
        )

    classes = partial(import_csv, "class_file", "purdue-classes.csv")
    requests = partial(import_csv, "request_file", "purdue-requests.csv")
    term = databases.build(State({}, []), INITIALISE, classes, requests, draw)
    with databases.connect(term) as db:
        students = db.execute("SELECT count(DISTINCT sinh_vien) FROM draw").fetchone()[0]
        run = timed(db, "SELECT enroll_allocate('SELECT * FROM draw')", students)
        unasked = "SELECT sinh_vien, lop FROM dangky EXCEPT SELECT * FROM draw"
        expect("seats that nobody asked for", db.execute(unasked).fetchall(), [])
        expect("the audit", db.execute("SELECT enroll_check()").fetchone(), ("ok",))
        given = "SELECT count(*), count(DISTINCT sinh_vien) FROM dangky"
        seats, lucky = db.execute(given).fetchone()
    achieved["Purdue", "seats"], achieved["Purdue", "nothing"] = seats, students - lucky
    return run


def purdue_row() -> Row:
    columns = [
        count("Seats given", ("Purdue", "seats"), at_least=97_516),
        count("Students with nothing", ("Purdue", "nothing"), at_most=50),
        seconds("`enroll_allocate`"),
    ]
    return Row("Purdue, 1993", {"`enroll_allocate`": run_purdue}, columns, rounds=1)


@cache
def hust() -> Path:
    sheet = partial(import_csv, "hust", "hust-timetable.csv", title_rows=2)
    return databases.build(State({}, []), INITIALISE, sheet, HUST)


def run_listing(sql: str) -> Run:
    with databases.connect(hust()) as db:
        (classes,) = db.execute(sql).fetchone()
        expect("classes listed", classes, 6421)
        return min((timed(db, sql, classes) for _ in range(7)), key=lambda run: run.cpu_seconds)


def options_row() -> Row:
    table = "SELECT count(outcome) FROM enroll_options('SV01')"
    sides = {
        "`enroll_options`": partial(run_listing, table),
        "`enroll_can`": partial(run_listing, "SELECT count(enroll_can(ma, 'SV01')) FROM lop"),
    }
    return Row("HUST, 6,421 classes", sides, [speed("Speed", *sides, at_least=5)], rounds=3)


def tables() -> list[Table]:
    if not setting.data:
        print("\nThe tables of courses are skipped: they need DATA=.")
        return []
    courses = """Students a CPU second, in file order and one transaction, on three instances of
        the International Timetabling Competition 2019. enroll_all() takes the classes that
        enroll_courses() chose. The target for requests met is what UniTime's CPSolver met, one
        student at a time. SQL that reads only the source files and dangky counts them."""
    draft = """The same requests as one draft, beside what CPSolver met in a batch of 30 seconds."""
    lottery = """120,681 requests for 97,516 seats, with the students in the order of a hash."""
    options = """Classes a CPU second for a student who has five courses, on a connection that has
        read the rules before. The loop of enroll_can() is one SELECT."""
    return [
        Table("courses", "Courses instead of classes", courses, list(map(courses_row, CPSOLVER))),
        Table("draft", "A draft", draft, list(map(allocation_row, CPSOLVER))),
        Table("lottery", "A lottery", lottery, [purdue_row()]),
        Table("options", "Every class for one student", options, [options_row()]),
    ]

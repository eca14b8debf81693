"""Terms built to make a search run for ever. Work is counted in SQL steps and in answers."""

import json
import sqlite3

COURSES, CLASSES = 30, 50
WISHES = [f"C{course}" for course in range(COURSES)] + ["EASY"]


def add_class(db: sqlite3.Connection, code: str, course: str, kind: str, minute: int) -> None:
    start = f"{8 + minute // 60}:{minute % 60:02}"
    db.execute("INSERT INTO seats(lop, capacity) VALUES (?, 9)", (code,))
    db.execute("INSERT INTO enroll_section VALUES (?, ?, ?, NULL, NULL)", (code, course, kind))
    end = f"{8 + (minute + 1) // 60}:{(minute + 1) % 60:02}"
    db.execute("INSERT INTO enroll_meeting VALUES (?, 2, ?, ?, NULL)", (code, start, end))


def pigeonholes(db: sqlite3.Connection, kinds: int = 1) -> None:
    """There is one time too few, which only trying every order of the courses can show."""
    times = COURSES * kinds - 1
    for course in range(COURSES):
        for kind in range(kinds):
            for number in range(CLASSES):
                minute = (course * 7 + kind + number) % times
                add_class(db, f"C{course}-{kind}-{number}", f"C{course}", f"K{kind}", minute)
    add_class(db, "E", "EASY", "K", 600)


def expect_limited_plan(db: sqlite3.Connection) -> None:
    call = "SELECT enroll_plan(?, 'S')", (json.dumps(WISHES),)
    plan = json.loads(db.execute(*call).fetchone()[0])
    assert plan["limited"] and plan == json.loads(db.execute(*call).fetchone()[0]), plan
    assert len(plan["unmet"]) <= 2 and "E" in plan["classes"], plan["unmet"]
    taken = db.execute("SELECT enroll_courses(?, 'S'), enroll_detail()", call[1]).fetchone()
    assert taken[0] == "partial" and json.loads(taken[1]).items() >= plan.items(), taken


def check_one_time_too_few(db: sqlite3.Connection) -> None:
    pigeonholes(db)
    expect_limited_plan(db)


def check_three_kinds(db: sqlite3.Connection) -> None:
    pigeonholes(db, kinds=3)
    expect_limited_plan(db)


def check_view_is_asked_within_budget(db: sqlite3.Connection) -> None:
    """The view refuses a sixth class, whichever the other five are."""
    pigeonholes(db)
    asked: list[None] = []
    db.create_function("asked", 0, lambda: asked.append(None))
    db.execute(
        """CREATE TEMP VIEW enroll_block_six(sinh_vien, lop, action, reason) AS
           SELECT 'S', NULL, 'add', 'six' WHERE asked() IS NULL
             AND (SELECT count(*) FROM enroll_roster WHERE sinh_vien = 'S') >= 5"""
    )
    plan = json.loads(db.execute("SELECT enroll_plan(?, 'S')", (json.dumps(WISHES),)).fetchone()[0])
    assert len(plan["classes"]) == 5, plan
    assert {each["why"] for each in plan["unmet"]} == {"blocked"}, plan
    assert 1000 < len(asked) < 25_000, len(asked)


def check_draft_is_limited(db: sqlite3.Connection) -> None:
    pigeonholes(db)
    query = f"SELECT 'S', value FROM json_each('{json.dumps(WISHES)}')"
    counts = json.loads(db.execute("SELECT enroll_allocate(?)", (query,)).fetchone()[0])
    assert counts == {"enrolled": 30, "time_clash": 1, "limited": True}, counts

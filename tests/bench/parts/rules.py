"""enroll() with rules on, beside the same rules as hand-written SQL, in terms of two sizes."""

import random
import re
from collections import defaultdict
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import databases
import setting
from clients import PATIENCE_SECONDS, Requests, Run, expect
from databases import ENROLL, INITIALISE, Caller
from tables import Row, Table, cost, speed
from workload import Seat, State, Workload, class_id, student_id

COURSES, STUDENTS = 500, 4000  # at 1x
SECTIONS = 4  # of each course: two lectures, then two labs
COHORTS = ("K66", "K67", "K68", "K69")
WEEKS = ("2-9,11-18", "2-9,11-18", "2-9", "11-18", None)
DAWN, DUSK = 1_000_000_000, 4_000_000_000  # the real clock lies between them
RULE_WORDS = frozenset(
    "closed missing_requisite same_course incomplete time_clash credit_limit reserved".split()
)

Rows = defaultdict[str, list[tuple[object, ...]]]


def course_id(number: int) -> str:
    return f"C{number:04}"


def add_course(number: int, draw: random.Random, rows: Rows) -> None:
    """Every fourth course needs the one before it. One lab has a parent, the other needs a kind."""
    course, first = course_id(number), number * SECTIONS
    rows["enroll_course"].append((course, draw.choice((2, 3, 3, 4))))
    if number % 4 == 3:
        kind = draw.choice(("passed", "taken", "concurrent"))
        rows["enroll_requisite"].append((course, course_id(number - 1), kind))
    links = [("LT", None, None)] * 2 + [("TN", class_id(first), None), ("TN", None, "LT")]
    for place, link in enumerate(links):
        code = class_id(first + place)
        rows["enroll_section"].append((code, course, *link))
        for day in draw.sample(range(2, 8), draw.choice((1, 2))):
            hour = draw.randrange(7, 20)
            times = (f"{hour:02}:00", f"{hour:02}:50")
            rows["enroll_meeting"].append((code, day, *times, draw.choice(WEEKS)))
        if draw.random() < 0.1:
            rows["enroll_reserve"].append((code, draw.choice(COHORTS), draw.choice((20, 90)), DUSK))
        if draw.random() < 0.05:
            rows["enroll_window"].append((code, None, "add", DAWN, DUSK))


def add_student(student: str, courses: int, draw: random.Random, rows: Rows) -> list[Seat]:
    """Seats the student in three lectures, and returns what they would ask for next."""
    cohort = "K70" if draw.random() < 0.03 else draw.choice(COHORTS)  # K70's window is not open
    rows["enroll_student"].append((student, cohort, draw.choice((14, 24, 24, 24))))
    *seated, first, second, harder = (4 * each for each in draw.sample(range(courses // 4), 6))
    seated = [course + draw.randrange(3) for course in seated]
    rows["dangky"] += [(class_id(course * SECTIONS), student) for course in seated]
    past = {harder + 2} if draw.random() < 0.8 else set()
    for course in past | set(draw.sample(range(courses), 5)):
        rows["enroll_record"].append((student, course_id(course), int(draw.random() < 0.9)))
    wanted = [course * SECTIONS + draw.randrange(2) for course in (first, second + 1, harder + 3)]
    wanted.append(seated[0] * SECTIONS + draw.choice((0, 1, 2, 2, 2, 3, 3, 3)))
    wanted.append(first * SECTIONS + draw.choice((2, 3, 3)))
    if draw.random() < 0.1:
        word = draw.choice(sorted(RULE_WORDS))
        rows["enroll_permit"].append((student, class_id(draw.choice(wanted)), word, None, None))
    return [(class_id(number), student) for number in wanted]


@cache
def term(scale: int) -> tuple[Workload, Rows]:
    draw, rows = random.Random(scale), defaultdict(list)
    rows["enroll_window"] += [(None, cohort, "add", DAWN, DUSK) for cohort in COHORTS]
    rows["enroll_window"].append((None, "K70", "add", DUSK, None))
    courses = COURSES * scale
    for number in range(courses):
        add_course(number, draw, rows)
    wishes = [add_student(student_id(n), courses, draw, rows) for n in range(STUDENTS * scale)]
    draw.shuffle(wishes)
    requests = Requests(request for turn in zip(*wishes) for request in turn)
    left = {class_id(n): 0 if draw.random() < 0.05 else 40 for n in range(courses * SECTIONS)}
    return Workload(State(left, rows.pop("dangky")), requests, RULE_WORDS), rows


@cache
def database(scale: int, by_hand: bool) -> Path:
    if by_hand:
        schema = setting.peer("rules-schema.sql")
        return databases.derive(database(scale, False), schema, databases.drop_triggers)
    work, rows = term(scale)
    return databases.build(work.before, INITIALISE, partial(databases.insert_all, rows))


def decision() -> str:
    timetable = "FROM dangky CROSS JOIN section USING (lop) WHERE sinh_vien = ?2"
    permit = r"SELECT 1 FROM enroll_permit WHERE sinh_vien = ?2 AND lop = ?1 AND rule = '\1'"
    sql = setting.peer("rules-decide.sql").replace("{timetable}", timetable)
    sql = sql.replace("{now}", "strftime('%s') + 0")
    return re.sub(r"\{permit:(\w+)\}", f"EXISTS ({permit})", sql)


@cache
def sample(scale: int, calls: int | None) -> Workload:
    work = term(scale)[0]
    requests = Requests(work.requests[:: len(work.requests) // calls if calls else 1])
    requests.seconds = PATIENCE_SECONDS
    return replace(work, requests=requests)


def run_side(scale: int, by_hand: bool, many: bool, calls: int | None) -> Run:
    caller = Caller(
        databases.by_hand(True, decision()) if by_hand else ENROLL,
        extension=not by_hand,
        per_transaction=1000 if many else int(by_hand),
    )
    run = caller.serve(database(scale, by_hand), sample(scale, calls))
    if not calls:
        expect("rules that refused nobody", RULE_WORDS - run.counts.keys(), set())
    return run


def row(name: str, many: bool, calls: int | None) -> Row:
    sides, columns, pairs = {}, [], []
    target = None if calls else 0.9
    for scale in (1, 10):
        ours, theirs = f"`enroll()`, {scale}x", f"By hand, {scale}x"
        sides[ours] = partial(run_side, scale, False, many, calls)
        sides[theirs] = partial(run_side, scale, True, many, calls)
        columns.append(speed(f"Against by hand, {scale}x", ours, theirs, at_least=target))
        pairs.append((ours, theirs))
    columns.append(cost("Cost at 10x", pairs[1][0], pairs[0][0], at_most=2))
    return Row(name, sides, columns, rounds=3 if calls else 2, agree=pairs)


# A pool and a term for each class, and two indexed views that block other students.
NEW_RULES = """
    INSERT INTO enroll_term SELECT ma, 'autumn' FROM lop;
    INSERT INTO enroll_pool SELECT course, 100000 FROM enroll_course;
    INSERT INTO enroll_pooled SELECT lop, course FROM enroll_section;
    CREATE TABLE debt(sinh_vien TEXT COLLATE NOCASE PRIMARY KEY, owed INTEGER) WITHOUT ROWID;
    CREATE TABLE barred(
      sinh_vien TEXT COLLATE NOCASE, lop TEXT COLLATE NOCASE, PRIMARY KEY(sinh_vien, lop)
    ) WITHOUT ROWID;
    INSERT INTO debt SELECT sinh_vien, 0 FROM enroll_student;
    INSERT INTO barred SELECT sinh_vien, 'OTHER' FROM enroll_student;
    CREATE VIEW enroll_block_debt(sinh_vien, lop, action, reason) AS
      SELECT sinh_vien, NULL, 'add', 'unpaid fees' FROM debt WHERE owed > 0;
    CREATE VIEW enroll_block_barred(sinh_vien, lop, action, reason) AS
      SELECT sinh_vien, lop, 'add', 'barred' FROM barred;
    SELECT enroll_sweep()"""


@cache
def with_new_rules() -> Path:
    return databases.derive(database(1, False), NEW_RULES)


def run_with_new_rules(many: bool, calls: int | None) -> Run:
    return Caller(ENROLL, True, 1000 * many).serve(with_new_rules(), sample(1, calls))


def new_rules_row(name: str, many: bool, calls: int | None) -> Row:
    sides = {
        "With": partial(run_with_new_rules, many, calls),
        "Without": partial(run_side, 1, False, many, calls),
    }
    return Row(name, sides, [cost("Cost", *sides, at_most=1.5)], agree=[tuple(sides)])


def tables() -> list[Table]:
    method = """Calls a CPU second from a new connection, with windows, requisites, linked
        classes, meetings, credit limits, reserves and permits. The term
        has 2,000 classes and 4,000 students at 1x, and ten times both at 10x. Each student has
        three seats and asks for five more, 1,000 calls to a transaction. By hand is one prepared
        statement over indexed tables of parsed meetings, then the writes and the log row, with no
        savepoint and no triggers. The two sides must give every request the same answer. A
        connection reads each class's rules when it first meets the class, which the rows with
        fewer calls show."""
    rows = [
        row("the whole term", many=True, calls=None),
        row("20,000 calls", many=True, calls=20_000),
        row("2,000 calls, a commit each", many=False, calls=2000),
    ]
    new = """Calls a CPU second in the 1x term, with and without a pool and a term for each class
        and two indexed block views. They refuse nobody, so the answers must be the same."""
    new_rows = [
        new_rules_row("the whole term", many=True, calls=None),
        new_rules_row("2,000 calls, a commit each", many=False, calls=2000),
    ]
    return [
        Table("rules", "Rules beside hand-written SQL", method, rows),
        Table("views", "A pool, a term and two block views", new, new_rows),
    ]

"""The opening minute with every rule on and every kind of request, beside PL/pgSQL."""

import json
import random
import sqlite3
from collections import Counter, defaultdict
from contextlib import closing
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Callable, Iterator

import databases
import servers
import setting
from clients import Requests, Run, expect
from databases import INITIALISE, RUSH_ON, Caller
from parts import rules
from parts.rush import CROWD, POSTGRES, RUSH, no_busy_errors
from tables import Row, Table, speed
from workload import State, class_id

MIN_CREDITS = 6
AGREED_REQUESTS = 4000  # sent by one client, so that both sides must answer alike

# By a request's first field: the call on each side, and its answer when it succeeds.
CART, SWAP, DROP, WAIT = "0123"
OURS = """SELECT enroll_all(?1, ?2, ?3);SELECT enroll_swap(?1, ?2, ?3, ?4);\
SELECT unenroll(?1, ?2, ?3);SELECT enroll_wait(?1, ?2, ?3)"""
THEIRS = """SELECT change(NULL, translate($1, '[]', '{}')::text[], $2, $3, 'enrolled');
    SELECT change($1, ARRAY[$2], $3, $4, 'changed');
    SELECT change($1, '{}', $2, $3, 'dropped');
    SELECT change(NULL, ARRAY[$1], $2, $3, 'waitlisted')"""

# The other permits have finer meanings, which the peer is spared.
PERMITS = ("closed", "missing_requisite", "reserved")

# The peer's tables, filled from ours.
COPIES = {
    "lop": "SELECT * FROM lop",
    "dangky": "SELECT * FROM dangky",
    "section": """
        SELECT s.lop, term, course, s.kind, parent, s.needs, credits, minutes(s.lop), q.needs,
          q.kind, (SELECT '{' || group_concat('"' || kinds || '"') || '}' FROM enroll_pattern p
                   WHERE p.course = s.course),
          pool, s.lop IN (SELECT lop FROM enroll_reserve), coalesce(pool, s.lop)
        FROM enroll_section s JOIN enroll_term USING (lop) JOIN enroll_course USING (course)
          LEFT JOIN enroll_requisite q USING (course) LEFT JOIN enroll_pooled USING (lop)""",
    "pool": """SELECT pool, p.capacity - sum(enrolled)
        FROM enroll_pool p JOIN enroll_pooled USING (pool) JOIN seats USING (lop) GROUP BY pool""",
    "student": """SELECT s.*, '{' || coalesce((SELECT group_concat('"' || rule || ' ' || lop || '"')
        FROM enroll_permit WHERE sinh_vien = s.sinh_vien), '') || '}' FROM enroll_student s""",
    "record": "SELECT * FROM enroll_record",
    "reserve": "SELECT * FROM enroll_reserve",
    "opening": "SELECT lop, cohort, action, opens_at, closes_at FROM enroll_window",
    "block": "SELECT sinh_vien, lop, action, starts_at, ends_at FROM enroll_block",
}
BLANK_FOR_NULL = """
    UPDATE opening SET lop = coalesce(lop, ''), cohort = coalesce(cohort, '');
    UPDATE block SET sinh_vien = coalesce(sinh_vien, ''), lop = coalesce(lop, '')"""


@cache
def term() -> tuple[State, rules.Rows, Requests]:
    """The term of parts/rules.py, fuller, with the remaining rules and five requests a student."""
    work, given = rules.term(1)
    draw, rows = random.Random(0), defaultdict(list, {name: [*given[name]] for name in given})
    rows["enroll_permit"] = [row for row in rows["enroll_permit"] if row[2] in PERMITS]
    left = {code: 0 if draw.random() < 0.2 else 40 for code in work.before.left}
    enrolled = Counter(code for code, _ in work.before.seats)
    for number in range(rules.COURSES):
        course = rules.course_id(number)
        codes = [class_id(number * rules.SECTIONS + place) for place in range(rules.SECTIONS)]
        rows["enroll_term"] += [(code, "summer" if number % 40 < 4 else "autumn") for code in codes]
        if number % 8 == 0:
            rows["enroll_pattern"] += [(course, kinds) for kinds in ("LT", "LT,TN")]
        if number % 10 == 1:
            rows["enroll_pool"].append((course, enrolled[codes[0]] + enrolled[codes[1]] + 20))
            rows["enroll_pooled"] += [(code, course) for code in codes[:2]]
    pooled = dict(rows["enroll_pooled"])  # the peer is spared keeping reserves across a pool too
    rows["enroll_reserve"] = [row for row in rows["enroll_reserve"] if row[0] not in pooled]
    classes = defaultdict(list)
    for code, student in [*work.before.seats, *work.requests]:
        classes[student].append(code)
    calls = []
    for student, (swapped, dropped, _, lecture, waited, harder, _, lab) in classes.items():
        if draw.random() < 0.02:
            rows["enroll_block"].append((student, None, "add", "unpaid fees", None, None))
        calls += [
            (CART, json.dumps([lecture, lab], separators=",:"), student),
            (CART, json.dumps([harder]), student),
            (SWAP, swapped, class_id(int(swapped[1:]) + 1), student),
            (DROP, dropped, student),
            (WAIT, waited, student),
        ]
    draw.shuffle(calls)
    ids = draw.sample(range(1 << 48), len(calls))
    requests = Requests((*call, f"{number:012x}") for call, number in zip(calls, ids))
    requests.seconds = 4
    return replace(work.before, left=left), rows, requests


@cache
def database() -> Path:
    state, rows, _ = term()
    floor = f"SELECT enroll_config('min_credits', {MIN_CREDITS})"
    return databases.build(state, INITIALISE, partial(databases.insert_all, rows), floor, RUSH_ON)


def minutes(meetings: list[tuple[int, int, int, int]]) -> Iterator[str]:
    for day, starts, ends, weeks in meetings:
        for week in (week for week in range(1, 19) if weeks >> week & 1):
            midnight = (week * 7 + day) * 24 * 60
            yield f"[{midnight + starts},{midnight + ends})"


@cache
def peer_rows() -> dict[str, list[tuple]]:
    with databases.connect(database()) as db:
        meetings = defaultdict(list)
        for code, *meeting in db.execute(
            """SELECT lop, enroll_parse('day', day), enroll_parse('time', starts),
              enroll_parse('time', ends), enroll_parse('weeks', weeks) FROM enroll_meeting"""
        ):
            meetings[code].append(meeting)
        db.create_function("minutes", 1, lambda code: "{%s}" % ",".join(minutes(meetings[code])))
        return {table: db.execute(query).fetchall() for table, query in COPIES.items()}


def asked_for(request: tuple[str, ...], answer: str) -> set[tuple[str, str]]:
    """The events and classes that the log must show for this answer."""
    verb, first, second, *_ = request
    if answer == "changed":
        return {("dropped", first), ("enrolled", second)}
    codes = json.loads(first) if verb == CART else [first]
    return {(answer, code) for code in codes if answer in ("enrolled", "dropped", "waitlisted")}


def check(query: Callable[[str], list[tuple]], run: Run) -> None:
    """In any order of service, the answers give the log, and the log gives the two tables."""
    state, _, requests = term()
    answers = {requests[number][-1]: answer for number, answer in run.answers.items()}
    kept = dict(query("SELECT request_id, outcome FROM enroll_request"))
    expect("answers that were not kept", answers.items() ^ kept.items(), set())
    seats, left, logged = set(state.seats), dict(state.left), defaultdict(set)
    log = query("SELECT event, lop, sinh_vien, request_id FROM enroll_log ORDER BY id")
    for event, code, student, request_id in log:
        logged[request_id].add((event, code))
        if event != "waitlisted":
            seats ^= {(code, student)}
            left[code] += 1 if event == "dropped" else -1
    for number, answer in run.answers.items():
        request = requests[number]
        expect(f"the log of {request}", logged[request[-1]], asked_for(request, answer))
    expect("seats that the log does not give", seats ^ set(query("SELECT * FROM dangky")), set())
    expect("wrong counts of seats left", left.items() ^ set(query("SELECT * FROM lop")), set())
    expect("events of no request", {event for event, _ in logged[None]}, {"promoted"})


@cache
def requests_for(clients: int) -> Requests:
    return term()[2] if clients > 1 else Requests(term()[2][:AGREED_REQUESTS])


def run_ours(clients: int) -> Run:
    def check_file(db: sqlite3.Connection, run: Run) -> None:
        check(lambda sql: db.execute(sql).fetchall(), run)

    caller = Caller(OURS, extension=True, menu=True)
    return caller.run(database(), requests_for(clients), check_file, clients)


def run_theirs(clients: int) -> Run:
    with closing(servers.Postgres()) as db:
        db.execute(setting.peer("postgres-rules.sql").replace("{min_credits}", str(MIN_CREDITS)))
        for table, rows in peer_rows().items():
            db.load(table, rows)
        db.execute(BLANK_FOR_NULL)
        db.execute(f"VACUUM ANALYZE {', '.join(COPIES)}")
        run = db.drive(THEIRS, requests_for(clients), clients, "-m")
        check(db.execute, run)
    return run


def row(clients: int) -> Row:
    sides = {RUSH: partial(run_ours, clients), POSTGRES: partial(run_theirs, clients)}
    against = partial(speed, "Against PostgreSQL", RUSH, POSTGRES)
    if clients == 1:
        return Row("1 client", sides, [against()], rounds=1, cpu_time=False, agree=[tuple(sides)])
    columns = [against(at_least=2), no_busy_errors(RUSH)]
    return Row(f"{clients} clients", sides, columns, rounds=3, cpu_time=False)


def tables() -> list[Table]:
    method = """Requests a second by the wall clock, each synced, with rows in every rule table.
        In 2,000 classes, a fifth of them full, 4,000 students each send two carts, a swap, a drop
        and a wait, all with request ids. PostgreSQL has the same rules in PL/pgSQL, and must give a
        lone client the same answer to every request."""
    return [Table("mix", "Opening minute, every rule on", method, [row(1), row(CROWD)], True)]

"""enroll_batch beside plain SQL at a million requests, and its time and memory at ten million."""

import json
import sqlite3
from collections import Counter
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import databases
import setting
from clients import PATIENCE_SECONDS, Requests, Run, expect
from databases import Caller
from tables import Column, Row, Table, speed
from workload import State, class_id

MILLION = 1_000_000
OURS = "`enroll_batch`"
QUERY = "SELECT lop, sinh_vien FROM requests ORDER BY received"
BATCH = f"SELECT enroll_batch('{QUERY}')"
ROOMY = databases.SETTINGS + "PRAGMA cache_size = -262144; PRAGMA temp_store = MEMORY;"
FRUGAL = databases.SETTINGS + "PRAGMA cache_size = -2000;"

# Students arrive in no order and ask for five classes each. One request in 50 repeats an earlier
# one, and one class code in 100 does not exist.
GENERATE = """
    INSERT INTO requests(lop, sinh_vien)
    WITH RECURSIVE counter(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM counter LIMIT :count)
    SELECT printf('L%05d', (n * n % 1000000007 * 48271 % 2147483647) % (:classes * 101 / 100)),
      printf('SV%08d', n / 5 * 7919 % 99999989)
    FROM (SELECT CASE n % 50 WHEN 49 THEN n / 2 ELSE n END AS n FROM counter)"""


@dataclass
class Batch:
    """A database with a table of requests, and what serving them in order must give."""

    database: Path
    counts: Counter[str]
    left: dict[str, int]
    fingerprint: int  # of the seats


@cache
def batch(count: int) -> Batch:
    left = {class_id(number): 80 for number in range(count // 100)}
    database = databases.build(
        State(left),
        "CREATE TABLE requests(received INTEGER PRIMARY KEY, lop TEXT, sinh_vien TEXT)",
        lambda db: db.execute(GENERATE, {"count": count, "classes": len(left)}),
    )
    counts: Counter[str] = Counter()
    seats: set[int] = set()
    with databases.connect(database) as db:
        for request in db.execute(QUERY):
            code, seat = request[0], hash(request)
            if code not in left:
                counts["no_such_class"] += 1
            elif seat in seats:
                counts["already_enrolled"] += 1
            elif left[code] == 0:
                counts["full"] += 1
            else:
                counts["enrolled"] += 1
                left[code] -= 1
                seats.add(seat)
    return Batch(database, counts, left, sum(seats))


@cache
def one_by_one(count: int) -> Requests:
    with databases.connect(batch(count).database) as db:
        requests = Requests(db.execute(QUERY))
    requests.seconds = PATIENCE_SECONDS  # the loop must finish for its state to be compared
    return requests


def run_side(caller: Caller, count: int) -> Run:
    expected = batch(count)
    looping = caller.peer == "sqlite"

    def check(db: sqlite3.Connection, run: Run) -> None:
        counts = run.counts if looping else Counter(json.loads(run.answers[0]))
        expect("outcomes", counts, expected.counts)
        expect("seats left", dict(db.execute("SELECT * FROM lop")), expected.left)
        expect("seats", sum(map(hash, db.execute("SELECT * FROM dangky"))), expected.fingerprint)

    run = caller.run(expected.database, one_by_one(count) if looping else Requests([()]), check)
    run.items = count
    return run


def speed_row() -> Row:
    script = partial(Caller, peer="script", settings=ROOMY)
    plain = {
        "Loop in C": Caller(databases.by_hand(False), per_transaction=MILLION, settings=ROOMY),
        "Trigger": script(setting.peer("batch-trigger.sql")),
        "Window functions": script(setting.peer("batch-window.sql")),
    }
    callers = {OURS: script(BATCH, extension=True), **plain}
    sides = {name: partial(run_side, caller, MILLION) for name, caller in callers.items()}
    columns = [speed("Against the fastest", OURS, *plain, at_least=3)]
    return Row("1 million requests", sides, columns, rounds=3)


def memory_row(millions: int) -> Row:
    caller = Caller(BATCH, extension=True, peer="script", settings=FRUGAL)
    columns = [
        Column("CPU time", lambda sides: sides[OURS].seconds, unit=" s"),
        Column("Bytes a request", lambda sides: sides[OURS].bytes_each, at_most=200, unit=""),
    ]
    sides = {OURS: partial(run_side, caller, millions * MILLION)}
    return Row(f"{millions} million requests", sides, columns, rounds=1)


def tables() -> list[Table]:
    method = """Requests a CPU second in one transaction on the base tables, with a 256 MB cache and
        temporary tables in memory. There is a class of 80 seats for each 100 requests; 2% repeat an
        earlier request and 1% name no class."""
    memory = """One run each, with SQLite's default 2 MB cache. Memory is the rise in the process's
        peak resident size, which includes the answers kept for `enroll_results`."""
    return [
        Table("batch", "A batch", method, [speed_row()]),
        Table("batch-memory", "A batch's memory", memory, [memory_row(1), memory_row(10)]),
    ]

"""enroll_batch beside plain SQL at a million requests, and its time and memory at ten million."""

import json
import sqlite3
from collections import Counter
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import databases
import setting
from clients import Requests, Run, expect
from databases import INITIALISE, Caller
from tables import Column, Row, Table, speed
from workload import State

MILLION = 1_000_000
OURS = "`enroll_batch`"
QUERY = "SELECT lop, sinh_vien FROM requests ORDER BY received"
BATCH = f"SELECT enroll_batch('{QUERY}')"
PEER = "Window functions"
# The peer is given the settings that suit it best, and we are left with SQLite's defaults.
TUNED = databases.SETTINGS + "PRAGMA cache_size = -262144; PRAGMA temp_store = MEMORY;"
DEFAULT = databases.SETTINGS + "PRAGMA cache_size = -2000;"

# Students arrive in no order and ask for five classes each. One request in 50 repeats an earlier
# one, and one class code in 100 does not exist. The square of a draw favours the first classes.
GENERATE = """
    INSERT INTO requests(lop, sinh_vien)
    SELECT printf('HP%04d.L%d', class / 4, class % 4 + 1), printf('SV%08d', n / 5 * 7919 % 99999989)
    FROM (SELECT n, CAST(draw * draw * :classes AS INTEGER) + (n % 100 = 7) * :classes AS class
      FROM (SELECT n, (n * n % 1000000007 * 48271 % 2147483647) / 2147483647.0 AS draw
        FROM (SELECT CASE n % 50 WHEN 49 THEN n / 2 ELSE n END AS n FROM {counter})
        LIMIT -1 OFFSET 0) LIMIT -1 OFFSET 0)"""
SEATS_EACH = 100


@dataclass
class Batch:
    """A database with a table of requests, and what serving them in order must give."""

    database: Path
    counts: Counter[str]
    left: dict[str, int]
    fingerprint: int  # of the seats
    log_fingerprint: int  # of their order too


@cache
def batch(count: int) -> Batch:
    left = {f"HP{n // 4:04}.L{n % 4 + 1}": SEATS_EACH for n in range(count // 100)}
    generate = GENERATE.format(counter=databases.counter(count))
    database = databases.build(
        State(left),
        "CREATE TABLE requests(received INTEGER PRIMARY KEY, lop TEXT, sinh_vien TEXT)",
        lambda db: db.execute(generate, {"classes": len(left)}),
    )
    counts: Counter[str] = Counter()
    seats: dict[int, None] = {}  # in order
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
                seats[seat] = None
    return Batch(database, counts, left, sum(seats), hash(tuple(seats)))


@cache
def database(count: int, initialised: bool, ours: bool) -> Path:
    steps = [INITIALISE] + [databases.drop_triggers] * (not ours)
    return databases.derive(batch(count).database, *steps) if initialised else batch(count).database


def run_side(ours: bool, count: int, initialised: bool) -> Run:
    expected = batch(count)

    def check(db: sqlite3.Connection, run: Run) -> None:
        expect("outcomes", Counter(json.loads(run.answers[0])), expected.counts)
        expect("seats left", dict(db.execute("SELECT * FROM lop")), expected.left)
        expect("seats", sum(map(hash, db.execute("SELECT * FROM dangky"))), expected.fingerprint)
        if initialised:
            log = db.execute("SELECT lop, sinh_vien FROM enroll_log ORDER BY id")
            expect("the log, in order", hash(tuple(map(hash, log))), expected.log_fingerprint)

    if ours:
        caller = Caller(BATCH, extension=True, peer="script", settings=DEFAULT)
    else:
        log = setting.peer("batch-log.sql") * initialised
        program = setting.peer("batch-window.sql").replace("COMMIT;", log + "COMMIT;")
        caller = Caller(program, peer="script", settings=TUNED)
    run = caller.run(database(count, initialised, ours), Requests([()]), check)
    run.items = count
    return run


MEMORY = Column("Bytes a request", lambda sides: sides[OURS].bytes_each, at_most=200, unit="")


def speed_row(name: str, initialised: bool, at_least: float) -> Row:
    sides = {side: partial(run_side, side == OURS, MILLION, initialised) for side in (OURS, PEER)}
    columns = [speed("Against window functions", OURS, PEER, at_least=at_least), MEMORY]
    return Row(name, sides, columns, rounds=2)


def tables() -> list[Table]:
    method = """Requests a CPU second in one transaction. There is a class of 100 seats for each 100
        requests, with a code like `HP0042.L1`, and a tenth of the classes draw a third of the
        requests; 2% repeat an earlier request and 1% name no class. `enroll_batch` starts from
        SQLite's default 2 MB cache. The peer has a 256 MB cache and temporary tables in memory;
        after `enroll_init()` it writes the same index and log, and has none of the triggers.
        Memory is the rise in the process's peak resident size."""
    largest = {OURS: partial(run_side, True, 10 * MILLION, False)}
    rows = [
        speed_row("1 million, initialised", True, at_least=2),
        speed_row("1 million, base tables", False, at_least=3),
        Row("10 million, base tables", largest, [MEMORY], rounds=1),
    ]
    return [Table("batch", "A batch", method, rows)]

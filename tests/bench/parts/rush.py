"""The opening minute: many processes, each request durable, on four kinds of database."""

from functools import cache, partial
from pathlib import Path

import databases
import servers
from clients import Run
from databases import ENROLL, INITIALISE, Caller
from tables import Column, Row, Table, speed
from workload import Workload, scattered

RUSH, PLAIN, HAND, READ_FIRST = "Rush mode", "Rush off", "SQLite by hand", "By hand, read first"
POSTGRES, REDIS = "PostgreSQL", "Redis"
HOT, SPREAD, SELL_OUT = "one hot class", "1,000 classes", "sell-out"

# The requests, and the seconds after which a slow side is sent no more of them.
SIZES = {
    ("C", 1): (1500, 1),
    ("C", 2): (1500, 1),
    ("C", 8): (2000, 1),
    ("C", 32): (20_000, 3),
    ("C", 256): (5000, 1),
    ("Python", 1): (1000, 1),
    ("Python", 32): (5000, 1),
}


@cache
def workload(shape: str, count: int, seconds: int) -> Workload:
    if shape == SELL_OUT:  # served to its end, since the refusals come last
        count *= seconds
        return scattered(count, classes=50, seats_each=count // 10 // 50)
    work = scattered(count, classes=1 if shape == HOT else 1000, seats_each=count)
    work.requests.seconds = seconds
    return work


@cache
def database(work: Workload, side: str) -> Path:
    step = {RUSH: "SELECT enroll_config('rush', 1)", PLAIN: ""}.get(side, databases.drop_triggers)
    return databases.build(work.before, INITIALISE, step)


def run_side(side: str, shape: str, language: str, clients: int) -> Run:
    work = workload(shape, *SIZES[language, clients])
    if side == POSTGRES:
        return servers.serve_postgres(work, language, clients)
    if side == REDIS:
        return servers.serve_redis(work, language, clients)
    if side in (RUSH, PLAIN):
        caller = Caller(ENROLL, extension=True, language=language)
    else:
        program = databases.by_hand(logged=True)
        caller = Caller(program, per_transaction=1, read_first=side != HAND, language=language)
    return caller.serve(database(work, side), work, clients)


def columns(shape: str, language: str, clients: int) -> list[Column]:
    """The targets are for C callers: with Python the interpreter, not the database, is measured."""
    crowd = language == "C" and clients == 32
    alone = language == "C" and clients == 1
    busy_hour, sell_out = crowd and shape != SELL_OUT, crowd and shape == SELL_OUT
    against_hand = 3 if busy_hour else 2 if sell_out else 0.9 if alone else None
    found = [
        speed("Against by hand", RUSH, HAND, at_least=against_hand),
        speed("Against PostgreSQL", RUSH, POSTGRES, at_least=2 if crowd else None),
        speed("Against Redis", RUSH, REDIS, at_least=2 if sell_out else None),
    ]
    if busy_hour:
        found += [
            Column(
                "p99.9 shorter than by hand",
                lambda sides: sides[HAND].milliseconds["p99.9"] / sides[RUSH].milliseconds["p99.9"],
                at_least=20,
            ),
            Column("Busy errors", lambda sides: sides[RUSH].busy, at_most=0, unit=""),
        ]
    return found


def row(shape: str, language: str, clients: int) -> Row:
    names = [RUSH, HAND, POSTGRES, REDIS]
    if (language, clients, shape) == ("C", 32, SPREAD):
        names.append(PLAIN)
    if shape == SELL_OUT and clients == 32:
        names.append(READ_FIRST)
    sides = {name: partial(run_side, name, shape, language, clients) for name in names}
    name = f"{shape}, {clients} client{'s' * (clients > 1)}"
    return Row(name, sides, columns(shape, language, clients), rounds=3, cpu_time=False)


def tables() -> list[Table]:
    method = """Requests a second by the wall clock. Each client is a process that takes the next
        request from one list as soon as it has its last answer. Every side keeps seats left,
        rosters, timetables and a log, and syncs before it answers: PostgreSQL runs a PL/pgSQL
        function, and Redis a Lua script with `appendfsync always`. SQLite by hand has the same file
        less the extension's triggers, and uses `BEGIN IMMEDIATE`; read first looks for a refusal
        before that. In a sell-out 90% are refused. Elsewhere a side is sent no more requests after
        3 s with 32 C clients, or 1 s with others, so a starved client's wait ends soon after."""
    python = "The same through `sqlite3`, `psycopg2` and `redis` with `hiredis`."
    shapes = (HOT, SPREAD, SELL_OUT)
    from_c = [row(shape, "C", clients) for shape in shapes for clients in (1, 2, 8, 32, 256)]
    from_python = [row(SPREAD, "Python", 1), row(SPREAD, "Python", 32), row(SELL_OUT, "Python", 32)]
    return [
        Table("rush", "Opening minute, C callers", method, from_c, latencies=True),
        Table("rush-python", "Opening minute, Python callers", python, from_python, latencies=True),
    ]

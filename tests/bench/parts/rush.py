"""The opening minute: many processes, each request durable, on four kinds of database."""

from functools import cache, partial
from pathlib import Path

import databases
import servers
from clients import Run
from databases import ENROLL, INITIALISE, Caller
from tables import Column, Row, Table, speed
from workload import Workload, scattered

RUSH, HAND, POSTGRES, REDIS = "Rush mode", "SQLite by hand", "PostgreSQL", "Redis"
PLAIN = "Rush off"
HOT, SPREAD, SELL_OUT = "one hot class", "1,000 classes", "sell-out"
CROWD, MULTITUDE = 32, 2000

# By clients: the requests, and the seconds after which a slow side is sent no more of them.
SIZES = {1: (3000, 1), CROWD: (30_000, 2), MULTITUDE: (200_000, 25)}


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
    step = {RUSH: databases.RUSH_ON, PLAIN: ""}.get(side, databases.drop_triggers)
    return databases.build(work.before, INITIALISE, step)


def run_side(side: str, shape: str, clients: int, size: int, reconnect: bool = False) -> Run:
    work = workload(shape, *SIZES[size])
    if side == POSTGRES:
        return servers.serve_postgres(work, clients, reconnect)
    if side == REDIS:
        return servers.serve_redis(work, clients)
    if side in (RUSH, PLAIN):
        caller = Caller(ENROLL, extension=True, reconnect=reconnect)
    else:
        caller = Caller(databases.by_hand(logged=True), per_transaction=1)
    return caller.serve(database(work, side), work, clients)


def no_busy_errors(side: str) -> Column:
    return Column("Busy errors", lambda sides: sides[side].busy, at_most=0, unit="")


def columns(shape: str, clients: int) -> list[Column]:
    crowd = clients == CROWD
    against_hand = 0.9 if not crowd else 2 if shape == SELL_OUT else 3
    against_redis = {SPREAD: 1, SELL_OUT: 2}.get(shape) if crowd else None
    found = [speed("Against by hand", RUSH, HAND, at_least=against_hand)]
    if crowd or shape == SPREAD:
        found += [
            speed("Against PostgreSQL", RUSH, POSTGRES, at_least=2 if crowd else None),
            speed("Against Redis", RUSH, REDIS, at_least=against_redis),
        ]
    if crowd and shape != SELL_OUT:
        tail = Column(
            "p99.9 shorter than by hand",
            lambda sides: sides[HAND].milliseconds["p99.9"] / sides[RUSH].milliseconds["p99.9"],
            at_least=20,
        )
        found += [tail, no_busy_errors(RUSH)]
    return found


def row(shape: str, clients: int) -> Row:
    names = [RUSH, HAND] + [POSTGRES, REDIS] * (clients == CROWD or shape == SPREAD)
    sides = {name: partial(run_side, name, shape, clients, clients) for name in names}
    name = f"{shape}, {clients} client{'s' * (clients > 1)}"
    return Row(name, sides, columns(shape, clients), rounds=3, cpu_time=False)


def multitude_row() -> Row:
    few, many = f"{CROWD} clients", f"{MULTITUDE:,} clients"
    sides = {
        few: partial(run_side, RUSH, SPREAD, CROWD, MULTITUDE),
        many: partial(run_side, RUSH, SPREAD, MULTITUDE, MULTITUDE),
    }
    cpu = Column("CPU a call", lambda sides: sides[many].cpu_each / sides[few].cpu_each, at_most=2)
    return Row(SPREAD, sides, [cpu, no_busy_errors(many)], rounds=1, cpu_time=False)


def reconnecting_row(clients: int) -> Row:
    names = [RUSH, PLAIN, POSTGRES]
    sides = {name: partial(run_side, name, SPREAD, clients, 1, True) for name in names}
    columns = [speed("Against PostgreSQL", RUSH, POSTGRES)]
    name = f"{SPREAD}, {clients} client{'s' * (clients > 1)}"
    return Row(name, sides, columns, rounds=1, cpu_time=False)


def tables() -> list[Table]:
    method = """Requests a second by the wall clock, after `enroll_init()`. Each client is a C
        process that takes the next request from one list as soon as it has its last answer. Every
        side keeps seats left, rosters, timetables and a log, and syncs before it answers:
        PostgreSQL runs a PL/pgSQL function, and Redis a Lua script with `appendfsync always`.
        SQLite by hand has the same file less the extension's triggers, and uses `BEGIN IMMEDIATE`.
        In a sell-out 90% are refused. Elsewhere a side is sent no more requests after 2 s (1 s for
        a lone client), so a starved client's wait ends soon after."""
    multitude = """200,000 requests in rush mode. CPU time is that of all clients, and includes each
        one's first call."""
    reconnecting = """Each request opens a connection, makes one call and closes it, as PHP does.
        For SQLite that includes loading the extension."""
    rows = [row(shape, clients) for shape in (HOT, SPREAD, SELL_OUT) for clients in (1, CROWD)]
    each = [reconnecting_row(1), reconnecting_row(CROWD)]
    return [
        Table("rush", "Opening minute", method, rows, latencies=True),
        Table("multitude", "Thousands of clients", multitude, [multitude_row()], latencies=True),
        Table("reconnecting", "A connection for each request", reconnecting, each),
    ]

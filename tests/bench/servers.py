"""Runs PostgreSQL and Redis for the benchmark: on Unix sockets alone, and never as root."""

import csv
import io
import os
import pwd
import shutil
import signal
import subprocess
import time
from contextlib import ExitStack, closing
from functools import cache
from pathlib import Path
from typing import Callable, Iterable

import psycopg2
import redis

import clients
import setting
from clients import Requests, Run, Wrong, expect
from workload import State, Workload

START_SECONDS = 60

running = ExitStack()  # closing it stops the servers


def _account() -> dict[str, object]:
    if os.geteuid() != 0:
        return {}
    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def _home(name: str) -> Path:
    home = setting.folder / name
    home.mkdir(mode=0o700)
    if account := _account():
        setting.folder.chmod(0o711)
        os.chown(home, account["user"], account["group"])
    return home


def _start(line: list[str], home: Path, ping: Callable[[], object]) -> None:
    with (home / "server.log").open("w") as log:
        server = subprocess.Popen(line, cwd=home, stdout=log, stderr=log, **_account())
    running.enter_context(server)
    running.callback(server.send_signal, signal.SIGINT)
    deadline = time.monotonic() + START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        try:
            ping()
            return
        except (psycopg2.OperationalError, redis.ConnectionError):
            time.sleep(0.05)
    raise Wrong(f"{line[0]} did not start:\n{(home / 'server.log').read_text()}")


def _postgres_programs() -> Path:
    found = Path("/usr/lib/postgresql").glob("*/bin/postgres")
    return max(found, key=lambda path: float(path.parts[-3])).parent


@cache
def _postgres() -> str:
    """Starts the server, and returns how to connect to it."""
    home, programs = _home("postgres"), _postgres_programs()
    create = [programs / "initdb", "--no-sync", "--no-locale", "-A", "trust", "-U", "bench", "data"]
    subprocess.run(create, cwd=home, check=True, stdout=subprocess.DEVNULL, **_account())
    options = {
        "listen_addresses": "",
        "unix_socket_directories": home,
        "port": 5432,
        "max_connections": 200,  # one run's backends may still be leaving when the next begins
        "shared_buffers": "256MB",
        "max_wal_size": "4GB",  # no checkpoint falls inside a run
        "plan_cache_mode": "force_generic_plan",
        "enable_seqscan": "off",  # tables that start empty would keep a plan that scans them
        "jit": "off",
        "deadlock_timeout": "10ms",
        "fsync": "on",
        "synchronous_commit": "on",
    }
    address = psycopg2.extensions.make_dsn(host=home, port=5432, user="bench", dbname="postgres")
    line = [str(programs / "postgres"), "-D", "data", *(f"--{k}={v}" for k, v in options.items())]
    _start(line, home, lambda: psycopg2.connect(address).close())
    return address


class Postgres:
    """A connection for setting up and checking a run, whose tables it drops at the end."""

    def __init__(self) -> None:
        self.connection = psycopg2.connect(_postgres())
        self.connection.autocommit = True
        self.cursor = self.connection.cursor()

    def execute(self, sql: str) -> list[tuple]:
        self.cursor.execute(sql)
        return self.cursor.fetchall() if self.cursor.description else []

    def load(self, table: str, rows: Iterable[tuple]) -> None:
        text = io.StringIO()
        csv.writer(text).writerows(rows)
        text.seek(0)
        self.cursor.copy_expert(f"COPY {table} FROM STDIN (FORMAT csv)", text)

    def drive(self, program: str, requests: Requests, count: int, *options: str) -> Run:
        self.execute("CHECKPOINT")
        return clients.drive("C", [*options, "postgres", _postgres(), program], requests, count)

    def close(self) -> None:
        self.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")  # or autovacuum disturbs
        self.connection.close()


def serve_postgres(workload: Workload, count: int, reconnect: bool) -> Run:
    with closing(Postgres()) as db:
        db.execute(setting.peer("postgres.sql"))
        db.load("lop", workload.before.left.items())
        run = db.drive("SELECT enroll($1, $2)", workload.requests, count, *["-c"] * reconnect)
        [(logged,)] = db.execute("SELECT count(*) FROM enroll_log")
        left, seats = db.execute("SELECT * FROM lop"), db.execute("SELECT * FROM dangky")
    workload.check(run, State(dict(left), seats, logged))
    return run


@cache
def _redis() -> str:
    """Starts the server, and returns its socket."""
    home = _home("redis")
    socket = str(home / "socket")
    # Debian's redis-server package is a system service and this same link into redis-tools.
    (home / "redis-server").symlink_to(shutil.which("redis-check-rdb"))
    line = [str(home / "redis-server"), "--port", "0", "--unixsocket", socket, "--save", ""]
    line += ["--appendonly", "yes", "--appendfsync", "always", "--auto-aof-rewrite-percentage", "0"]
    _start(line, home, redis.Redis(unix_socket_path=socket).ping)
    return socket


def _members(server: redis.Redis, prefix: str) -> list[tuple[str, str]]:
    keys = server.keys(prefix + "*")
    pipeline = server.pipeline(transaction=False)
    for key in keys:
        pipeline.smembers(key)
    sets = zip(keys, pipeline.execute())
    return [(key.removeprefix(prefix), member) for key, members in sets for member in members]


def serve_redis(workload: Workload, count: int) -> Run:
    with redis.Redis(unix_socket_path=_redis(), decode_responses=True) as server:
        server.flushall()
        server.hset("lop", mapping=workload.before.left)
        arguments = ["--", "redis", _redis(), setting.peer("redis.lua")]
        run = clients.drive("C", arguments, workload.requests, count)
        left = {code: int(seats) for code, seats in server.hgetall("lop").items()}
        after = State(left, _members(server, "roster:"), server.xlen("log"))
        students = {student for _, student in after.seats}
        expect("timetables", len(server.keys("timetable:*")), len(students))
    workload.check(run, after)
    return run


def versions() -> str:
    def ask(*line: object) -> list[str]:
        return subprocess.run(line, check=True, capture_output=True, text=True).stdout.split()

    postgres = ask(_postgres_programs() / "postgres", "--version")[2]
    return f"PostgreSQL {postgres} and Redis {ask('redis-cli', '--version')[1]}"

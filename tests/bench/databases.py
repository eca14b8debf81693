"""Builds SQLite databases, and gives each run a fresh copy of one."""

import os
import re
import shlex
import shutil
import sqlite3
import tempfile
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Iterator

import clients
import setting
from clients import Requests, Run, expect
from workload import State, Workload

SETTINGS = "PRAGMA synchronous = FULL; PRAGMA cache_size = -65536; SELECT * FROM lop LIMIT 0;"
UNSYNCED = SETTINGS + "PRAGMA synchronous = OFF;"

Step = Callable[[sqlite3.Connection], object] | str
Check = Callable[[sqlite3.Connection, Run], None]

INITIALISE = "SELECT enroll_init()"
RUSH_ON = "SELECT enroll_config('rush', 1)"


@contextmanager
def connect(path: Path) -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.enable_load_extension(True)
        db.load_extension(str(setting.library))
        db.executescript("PRAGMA synchronous = OFF; PRAGMA cache_size = -262144")
        yield db


def insert(db: sqlite3.Connection, table: str, rows: list[tuple[object, ...]]) -> None:
    if rows:
        db.execute("BEGIN")
        db.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)
        db.execute("COMMIT")


def insert_all(tables: dict[str, list[tuple[object, ...]]], db: sqlite3.Connection) -> None:
    for table, rows in tables.items():
        insert(db, table, rows)


def counter(count: int) -> str:
    """SQL for a table of the numbers n from 0 to count - 1."""
    rows = f"SELECT 0 UNION ALL SELECT n + 1 FROM counter LIMIT {count}"
    return f"(WITH RECURSIVE counter(n) AS ({rows}) SELECT n FROM counter)"


def _apply(path: Path, steps: tuple[Step, ...]) -> None:
    with connect(path) as db:
        for step in steps:
            db.executescript(step) if isinstance(step, str) else step(db)


def build(state: State, *steps: Step) -> Path:
    """A WAL database with the two base tables in this state, and then these steps done to it."""
    path = Path(tempfile.mkdtemp(dir=setting.folder)) / "term.db"

    def fill(db: sqlite3.Connection) -> None:
        insert(db, "lop", list(state.left.items()))
        insert(db, "dangky", state.seats)

    _apply(path, ("PRAGMA journal_mode = WAL", setting.BASE_SCHEMA.read_text(), fill, *steps))
    return path


def derive(original: Path, *steps: Step) -> Path:
    """A copy with these steps done to it, on the disk already so that no run pays for it."""
    path = Path(shutil.copy(original, tempfile.mkdtemp(dir=setting.folder)))
    if steps:
        _apply(path, steps)
    with path.open("rb") as file:
        os.fsync(file.fileno())
    return path


@contextmanager
def scratch(original: Path, *steps: Step) -> Iterator[Path]:
    path = derive(original, *steps)
    try:
        yield path
    finally:
        shutil.rmtree(path.parent)


def drop_triggers(db: sqlite3.Connection) -> None:
    """A hand-written system has no use for the extension's tallies, so it does not pay for them."""
    for (name,) in db.execute("SELECT name FROM sqlite_schema WHERE type = 'trigger'").fetchall():
        db.execute(f"DROP TRIGGER {name}")


def read_state(db: sqlite3.Connection) -> State:
    state = State(dict(db.execute("SELECT * FROM lop")), list(db.execute("SELECT * FROM dangky")))
    if db.execute("SELECT 1 FROM sqlite_schema WHERE name = 'enroll_log'").fetchone():
        (state.logged,) = db.execute("SELECT count(*) FROM enroll_log").fetchone()
    return state


@dataclass(frozen=True)
class Caller:
    """A way to call SQLite; client/client.h says what each option does."""

    program: str
    extension: bool = False
    per_transaction: int = 0
    savepoint: bool = False
    menu: bool = False
    reconnect: bool = False
    language: str = "C"  # or Python, or shell
    peer: str = "sqlite"
    settings: str = SETTINGS
    library: Path | None = None  # another build of the extension

    def arguments(self, database: Path) -> list[str]:
        options = ["-s", self.settings, "-t", str(self.per_transaction)]
        options += ["-l", str(self.library or setting.library)] * self.extension
        options += ["-p"] * self.savepoint + ["-m"] * self.menu + ["-c"] * self.reconnect
        return [*options, "--", self.peer, str(database), self.program]

    def run(
        self, database: Path, requests: Requests, check: Check, count: int = 1, prepare: Step = ""
    ) -> Run:
        """Sends the requests from `count` clients to a copy of the database, and checks it."""
        with scratch(database, *[prepare] * bool(prepare)) as path:
            if setting.keep and self.language != "shell":
                self._keep(path, requests)
            if self.language == "shell":
                run = clients.drive_shell(path, self._script(requests))
                expect("answers", run.items, len(requests))
            else:
                run = clients.drive(self.language, self.arguments(path), requests, count)
            with connect(path) as db:
                check(db, run)
        return run

    def serve(self, database: Path, workload: Workload, count: int = 1) -> Run:
        def check(db: sqlite3.Connection, run: Run) -> None:
            workload.check(run, read_state(db))

        return self.run(database, workload.requests, check, count)

    def _script(self, requests: Requests) -> str:
        """The shell has no prepared statements, so the ids, all made here, go into the text."""
        call = self.program.rstrip(";\n") + ";\n"
        if call.startswith("UPDATE"):
            call += "SELECT changes();\n"
        if self.savepoint:
            call = f"SAVEPOINT request;\n{call}RELEASE request;\n"
        lines = [f".load ./{setting.library.name}\n" * self.extension, self.settings + "\n"]
        for number, arguments in enumerate(requests):
            if self.per_transaction and number % self.per_transaction == 0:
                lines.append("COMMIT; BEGIN IMMEDIATE;\n" if number else "BEGIN IMMEDIATE;\n")
            lines.append(re.sub(r"\?(\d)", lambda mark: f"'{arguments[int(mark[1]) - 1]}'", call))
        return "".join(lines) + "COMMIT;\n" * bool(self.per_transaction)

    def _keep(self, database: Path, requests: Requests) -> None:
        setting.keep.mkdir(parents=True, exist_ok=True)
        shutil.copy(database, setting.keep / "start.db")
        shutil.copy(requests.file, setting.keep / "requests")
        line = clients.command(self.language, self.arguments(Path("run.db")), requests.seconds)
        (setting.keep / "run.sh").write_text(
            "# Repeats one client's run. Arguments go before it: sh run.sh perf record -g\n"
            'cd "$(dirname "$0")" && rm -f run.db* && cp start.db run.db &&\n'
            f'"$@" {shlex.join(line)} < requests > answers\n'
        )


ENROLL = "SELECT enroll(?1, ?2)"


def by_hand(logged: bool, decide: str | None = None) -> str:
    writes = setting.peer("take-seat.sql", *["log-seat.sql"] * logged)
    return (decide or setting.peer("decide.sql")) + writes

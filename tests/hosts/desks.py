"""Runs example programs as registration desks: one process each, asked line by line."""

import subprocess
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

MAX_TRIES = 20
SCHEMA = """
PRAGMA journal_mode = WAL;
SELECT enroll_init();
CREATE TABLE invoice(request_id TEXT PRIMARY KEY, fee INTEGER NOT NULL CHECK(fee > 0));
"""


def expect(actual: object, expected: object) -> None:
    if actual != expected:
        raise AssertionError(f"expected {expected!r}, got {actual!r}")


class Database:
    """A new registration database, managed through the sqlite3 shell."""

    schema = SCHEMA
    roster_sql = "SELECT sinh_vien FROM dangky WHERE lop ="

    def __init__(self, path: Path, library: str) -> None:
        self.path = path
        self.library = library
        self.query(self.schema)

    def query(self, sql: str) -> list[str]:
        shell = ["sqlite3", "-bail", "-cmd", f".load '{self.library}'", str(self.path), sql]
        return subprocess.check_output(shell, encoding="utf-8").splitlines()

    def add_class(self, lop: str, capacity: int) -> None:
        self.query(f"INSERT INTO seats(lop, capacity) VALUES ('{lop}', {capacity})")

    def roster(self, lop: str) -> set[str]:
        return set(self.query(f"{self.roster_sql} '{lop}'"))


class Desk:
    """A running example."""

    def __init__(self, process: "subprocess.Popen[str]") -> None:
        assert process.stdin and process.stdout
        self.process, self.requests, self.answers = process, process.stdin, process.stdout

    def send(self, request: str) -> None:
        print(request, file=self.requests, flush=True)

    def receive(self) -> str:
        return self.answers.readline().strip()

    def ask(self, request: str) -> str:
        self.send(request)
        return self.receive()

    def has_joined_the_queue(self) -> bool:
        """Rush mode's queue is the only System V segment that a desk attaches."""
        return "/SYSV" in Path(f"/proc/{self.process.pid}/maps").read_text()


@contextmanager
def open_desks(commands: Sequence[Sequence[str]], database: Database) -> Iterator[list[Desk]]:
    """Starts a desk for each command and waits until it answers. Each must end cleanly."""
    with ExitStack() as stack:
        desks = []
        for command in commands:
            process = subprocess.Popen(
                [*command, str(database.path)],
                stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8",
            )
            desks.append(Desk(stack.enter_context(process)))
            expect(desks[-1].ask("NOWHERE SV00 ready"), "no_such_class")
        yield desks
    expect([desk.process.returncode for desk in desks], [0] * len(desks))


def ask_together(queue: Sequence[tuple[Desk, str]]) -> list[str]:
    """Sends every request before reading any answer, then repeats those that met a busy lock."""
    for desk, request in queue:
        desk.send(request)
    answers = [desk.receive() for desk, _ in queue]
    for index, (desk, request) in enumerate(queue):
        for _ in range(MAX_TRIES):
            if answers[index] == "busy":
                answers[index] = desk.ask(request)
    return answers


def race(database: Database, desks: Sequence[Desk], lop: str, seats: int, fee: str = "") -> None:
    """Every desk asks for all of a new class's seats. With a fee, every other desk also bills."""
    database.add_class(lop, seats)
    students = [f"SV{number:03}" for number in range(seats * len(desks))]
    billed = set(students[::2] if fee else [])
    answers = ask_together([
        (desks[number % len(desks)], f"{lop} {sv} {lop}/{sv}" + (f" {fee}" if sv in billed else ""))
        for number, sv in enumerate(students)
    ])
    expect(Counter(answers), {"enrolled": seats, "full": len(students) - seats})
    winners = {sv for sv, answer in zip(students, answers) if answer == "enrolled"}
    expect(database.roster(lop), winners)
    invoices = database.query(f"SELECT request_id FROM invoice WHERE request_id GLOB '{lop}/*'")
    expect(set(invoices), {f"{lop}/{sv}" for sv in winners & billed})
    expect(database.query("SELECT enroll_check()"), ["ok"])

"""One benchmark client in Python. It is main.c for SQLite alone, less -m and -c."""

import getopt
import os
import sqlite3
import sys
import time
from typing import Callable

RECORD_BYTES = 64
BUSY_SECONDS = 5

Call = Callable[[list[str]], str]
Options = dict[str, str]


def open_sqlite(target: str, program: str, options: Options) -> tuple[Call, Callable[[], None]]:
    db = sqlite3.connect(target, timeout=BUSY_SECONDS, isolation_level=None)
    if "-l" in options:
        db.enable_load_extension(True)
        db.load_extension(options["-l"])
    db.executescript(options.get("-s", ""))
    execute = db.cursor().execute
    question, *writes = [
        (sql.strip(), 2 if "?2" in sql else 1) for sql in program.split(";\n") if sql.strip()
    ]
    per_transaction = int(options.get("-t", 0))
    savepoint = "-p" in options
    uncommitted = 0

    def end_transaction() -> None:
        nonlocal uncommitted
        if uncommitted:
            execute("COMMIT")
        uncommitted = 0

    def call(arguments: list[str]) -> str:
        nonlocal uncommitted
        if per_transaction and not uncommitted:
            execute("BEGIN IMMEDIATE")
        if savepoint:
            execute("SAVEPOINT request")
        cursor = execute(question[0], arguments)
        answer = cursor.fetchone()[0] if cursor.description else str(cursor.rowcount)
        if answer == "enrolled":
            for sql, count in writes:
                execute(sql, arguments[:count])
        if savepoint:
            execute("RELEASE request")
        if per_transaction:
            uncommitted += 1
            if uncommitted == per_transaction:
                end_transaction()
        return answer

    return call, end_transaction


def send_all(call: Call, take: int, deadline: int) -> list[tuple[str, int, str]]:
    answers = []
    now = time.monotonic_ns
    while now() < deadline and (records := os.read(0, take * RECORD_BYTES).decode()):
        for at in range(0, len(records), RECORD_BYTES):
            end = at + RECORD_BYTES
            number, *arguments = records[at:end].rstrip("\0").split("\0")
            sent = now()
            try:
                answer = call(arguments)
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                    raise
                answer = "busy"
            answers.append((number, now() - sent, answer))
    return answers


def wait_at(gate: str | None, word: str) -> None:
    print(word, flush=True)
    if gate:
        os.read(int(gate), 1)


def main() -> None:
    pairs, (_, target, program) = getopt.getopt(sys.argv[1:], "l:s:t:pn:d:g:G:")
    options = dict(pairs)
    call, finish = open_sqlite(target, program, options)
    wait_at(options.get("-g"), "ready")
    cpu, started = time.process_time_ns(), time.monotonic_ns()
    answers = send_all(call, int(options["-n"]), started + int(options["-d"]) * 10**9)
    finish()
    ended, cpu = time.monotonic_ns(), time.process_time_ns() - cpu
    wait_at(options.get("-G"), "done")
    print(started, ended, cpu)
    sys.stdout.writelines(f"{number} {took} {answer}\n" for number, took, answer in answers)


if __name__ == "__main__":
    main()

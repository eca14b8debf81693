"""Starts client processes together on one file of requests, and gathers what they measured."""

import os
import re
import resource
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import IO, Sequence

import setting

RECORD_BYTES = 64
ALONE_TAKE = 100  # requests that a lone client reads at a time; one of many reads one
PATIENCE_SECONDS = 120  # clients still running after this long are killed


class Wrong(Exception):
    """A side failed, or gave answers or left a state that it should not have."""


def expect(what: str, actual: object, expected: object) -> None:
    if actual != expected:
        raise Wrong(f"{what}: {actual!r:.300} where {expected!r:.300} was expected")


class Requests(list[tuple[str, ...]]):
    """The arguments of each call."""

    seconds = 20  # none is sent after this long, so a slow disk cannot prolong a run

    @cached_property
    def file(self) -> Path:
        with tempfile.NamedTemporaryFile(dir=setting.folder, delete=False) as file:
            for number, arguments in enumerate(self):
                record = "\0".join((str(number), *arguments)).encode()
                if len(record) > RECORD_BYTES - 2:
                    raise ValueError(f"{arguments} does not fit a record")
                file.write(record.ljust(RECORD_BYTES, b"\0"))
            file.flush()
            os.fsync(file.fileno())
        return Path(file.name)


@dataclass
class Run:
    """One side's turn at one piece of work."""

    wall_seconds: float = 0
    cpu_seconds: float = 0
    grown_bytes: int = 0  # how far the work raised the client's peak memory
    instructions: int = 0  # where they were counted
    answers: dict[int, str] = field(default_factory=dict)  # by request number
    nanoseconds: list[int] = field(default_factory=list)
    items: int = 0  # what the rate counts: answers, unless one call covers many rows

    @property
    def counts(self) -> Counter[str]:
        return Counter(self.answers.values())


def command(
    language: str, arguments: Sequence[str], seconds: int, take: int = ALONE_TAKE
) -> list[str]:
    program = {
        "C": [str(setting.client)],
        "Python": [sys.executable, str(setting.HERE / "client/client.py")],
    }[language]
    return [*program, "-n", str(take), "-d", str(seconds), *arguments]


def _gather(outputs: list[str]) -> Run:
    run, starts, ends = Run(), [], []
    for output in outputs:
        totals, *lines = output.splitlines()
        started, ended, cpu, *kilobytes = map(int, totals.split())
        starts.append(started)
        ends.append(ended)
        run.cpu_seconds += cpu / 1e9
        run.grown_bytes += sum(kilobytes) * 1024
        for line in lines:
            number, nanoseconds, answer = line.split(" ", 2)
            run.answers[int(number)] = answer
            run.nanoseconds.append(int(nanoseconds))
    run.wall_seconds = (max(ends) - min(starts)) / 1e9
    run.items = len(run.answers)
    expect("answers, against requests taken", len(run.nanoseconds), max(run.answers) + 1)
    return run


def _pipe(stack: ExitStack) -> tuple[int, IO[bytes]]:
    reader, writer = os.pipe()
    stack.callback(os.close, reader)
    return reader, stack.enter_context(open(writer, "wb"))


def drive(language: str, arguments: Sequence[str], requests: Requests, clients: int = 1) -> Run:
    """Connecting and reporting fall outside the timed part: two gates hold the clients together."""
    with ExitStack() as stack:
        source = stack.enter_context(requests.file.open("rb"))
        (start, start_key), (finish, finish_key) = _pipe(stack), _pipe(stack)
        gates = ["-g", str(start), "-G", str(finish)]
        take = ALONE_TAKE if clients == 1 else 1
        line = command(language, [*gates, *arguments], requests.seconds, take)
        processes: list[subprocess.Popen[str]] = []
        for _ in range(clients):
            process = subprocess.Popen(
                line, stdin=source, stdout=subprocess.PIPE, pass_fds=(start, finish), text=True
            )
            processes.append(stack.enter_context(process))
            stack.callback(process.kill)
        watchdog = threading.Timer(PATIENCE_SECONDS, lambda: [each.kill() for each in processes])
        watchdog.start()
        stack.callback(watchdog.cancel)
        for word, key in (("ready\n", start_key), ("done\n", finish_key)):
            for process in processes:
                expect("a client's report", process.stdout.readline(), word)
            key.close()
        outputs = [process.stdout.read() for process in processes]
        expect("the clients' exit codes", {process.wait() for process in processes}, {0})
    return _gather(outputs)


def _children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def drive_shell(database: Path, script: str) -> Run:
    """Each line that the sqlite3 shell prints is an answer. Starting it is part of the time."""
    cpu, started = _children_cpu_seconds(), time.monotonic()
    shell = subprocess.run(
        ["sqlite3", "-init", "/dev/null", "-bail", "-cmd", ".timeout 5000", database],
        input=script,
        cwd=setting.library.parent,
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
    )
    run = Run(time.monotonic() - started, _children_cpu_seconds() - cpu)
    expect("the shell's errors", shell.stderr, "")
    run.answers = dict(enumerate(shell.stdout.splitlines()))
    run.items = len(run.answers)
    return run


def count_instructions(arguments: Sequence[str], requests: Requests) -> int:
    """What the C client executes in its calls to SQLite. Unlike a time, it does not vary."""
    profile = setting.folder / "callgrind.out"
    counter = ["valgrind", "-q", "--tool=callgrind", "--toggle-collect=call_prepared"]
    client = command("C", arguments, PATIENCE_SECONDS)
    line = [*counter, f"--callgrind-out-file={profile}", *client]
    with requests.file.open("rb") as source:
        subprocess.run(
            line, stdin=source, stdout=subprocess.DEVNULL, check=True, timeout=PATIENCE_SECONDS
        )
    return int(re.search(r"^totals: (\d+)", profile.read_text(), re.MULTILINE)[1])

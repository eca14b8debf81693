"""enroll() from one client, beside the same work by hand: from C, Python and the sqlite3 shell."""

import resource
import subprocess
import time
from functools import cache, partial
from pathlib import Path

import databases
import setting
from clients import PATIENCE_SECONDS, Run, expect
from databases import ENROLL, INITIALISE, Caller
from tables import Row, Table, speed
from workload import Workload, scattered

MANY = 1000
OURS, BARE, SAVEPOINT = "`enroll()`", "By hand", "By hand, savepoints"


@cache
def workload(count: int, refused: bool) -> Workload:
    return scattered(count, classes=1000, seats_each=0 if refused else count)


@cache
def database(work: Workload, initialised: bool, by_hand: bool) -> Path:
    steps = [INITIALISE] * initialised + [databases.drop_triggers] * by_hand
    return databases.build(work.before, *steps)


def shell_script(side: str, work: Workload, per_transaction: int) -> str:
    """The shell has no prepared statements, so the ids, all made here, go into the text."""
    call = ENROLL + ";\n" if side == OURS else setting.peer("shell.sql").split("\n", 1)[1]
    if side == SAVEPOINT:
        call = f"SAVEPOINT request;\n{call}RELEASE request;\n"
    lines = [databases.SETTINGS + "\n"]
    for number, (code, student) in enumerate(work.requests):
        if per_transaction and number % per_transaction == 0:
            lines.append("COMMIT; BEGIN IMMEDIATE;\n" if number else "BEGIN IMMEDIATE;\n")
        lines.append(call.replace("?1", f"'{code}'").replace("?2", f"'{student}'"))
    return "".join(lines) + "COMMIT;\n" * bool(per_transaction)


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_shell(side: str, work: Workload, per_transaction: int) -> Run:
    script = shell_script(side, work, per_transaction)
    load = ["-cmd", f".load ./{setting.library.name}"] * (side == OURS)
    with databases.scratch(database(work, False, side != OURS)) as path:
        cpu, started = children_cpu_seconds(), time.monotonic()
        shell = subprocess.run(
            ["sqlite3", "-init", "/dev/null", "-bail", "-cmd", ".timeout 5000", *load, path],
            input=script,
            cwd=setting.library.parent,
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
        )
        run = Run(time.monotonic() - started, children_cpu_seconds() - cpu)
        expect("the shell's errors", shell.stderr, "")
        run.answers = dict(enumerate(shell.stdout.split()))
        run.items = len(run.answers)
        expect("answers", run.items, len(work.requests))
        with databases.connect(path) as db:
            work.check(run, databases.read_state(db))
    return run


def run_side(side: str, language: str, many: bool, refused: bool, initialised: bool) -> Run:
    synced = not (many or refused)
    work = workload(1000 if synced else 3000 if language == "shell" else 15_000, refused)
    per_transaction = MANY if many else int(side != OURS)
    if language == "shell":
        return run_shell(side, work, per_transaction)
    caller = Caller(
        ENROLL if side == OURS else databases.by_hand(logged=initialised),
        extension=side == OURS,
        per_transaction=per_transaction,
        savepoint=side == SAVEPOINT,
        language=language,
    )
    return caller.serve(database(work, initialised, side != OURS), work)


def row(language: str, many: bool, refused: bool, initialised: bool) -> Row:
    target = None if initialised else 1.5 if refused else 0.9
    names = [OURS, BARE, SAVEPOINT] if many else [OURS, BARE]
    columns = [speed("Against by hand", OURS, BARE, at_least=None if many else target)]
    if many:
        columns.append(speed("Against savepoints", OURS, SAVEPOINT, at_least=target))
    work = "refused" if refused else "seated"
    commits = f"{MANY:,} a transaction" if many else "a commit each"
    sides = {name: partial(run_side, name, language, many, refused, initialised) for name in names}
    return Row(f"{language}, {work}, {commits}", sides, columns, cpu_time=many or refused)


def rows(languages: list[str], initialised: bool) -> list[Row]:
    return [
        row(language, many, refused, initialised)
        for language in languages
        for refused in (False, True)
        for many in (False, True)
    ]


def tables() -> list[Table]:
    base = """Calls a second over 1,000 classes; by the wall clock where each call syncs, else
        by CPU time. By hand is `BEGIN IMMEDIATE`, one look-up, a decrement and an insert, prepared
        except in the shell. Inside a longer transaction it needs a savepoint for each call to be
        all or nothing as `enroll()` is, so that side carries the target."""
    initialised = """The same after `enroll_init()`. The hand-written sides keep the timetable index
        and write the log, but have none of the extension's triggers and keep no tallies."""
    return [
        Table("calls", "One call, base tables", base, rows(["C", "Python", "shell"], False)),
        Table("calls-initialised", "One call, initialised", initialised, rows(["C"], True)),
    ]

"""Tests each language's example, then races them all on one file: test_examples.py BUILD."""

import os
import re
import sqlite3
import subprocess
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from desks import Database, Desk, expect, open_desks, race

BUILD = Path(sys.argv[1]).resolve()
BUILT = BUILD / "hosts"
EXAMPLES = Path(__file__).resolve().with_name("examples")
COMMANDS = {
    "C": [f"{BUILT}/register-c"],
    "Python sqlite3": [sys.executable, f"{EXAMPLES}/register.py"],
    "Python APSW": [sys.executable, f"{EXAMPLES}/register_apsw.py"],
    "Node": ["node", f"{BUILT}/node/register.mjs"],
    "Go": [f"{BUILT}/register-go"],
    "Java": ["java", "-cp", f"{BUILT}:/usr/share/java/sqlite-jdbc.jar", "Register"],
    "PHP": ["php", "-d", f"sqlite3.extension_dir={BUILD}", f"{EXAMPLES}/register.php"],
    "Ruby": ["ruby", f"{EXAMPLES}/register.rb"],
}
FEE = " 100"
SYNCED_SEATS = 20


@contextmanager
def write_lock(database: Database) -> Iterator[None]:
    with closing(sqlite3.connect(database.path)) as holder:
        holder.execute("BEGIN IMMEDIATE")
        yield


def answers_and_replays(command: list[str], database: Database) -> None:
    database.add_class("Giải-tích", 2)
    with open_desks([command], database) as [desk]:
        expect(desk.ask("Giải-tích SV01 first"), "enrolled")
        expect(desk.ask("Giải-tích 0042 second" + FEE), "enrolled")
        expect(desk.ask("Giải-tích SV03 third" + FEE), "full")
        expect(desk.ask("Giải-tích SV01 fourth"), "already_enrolled")
        expect(desk.ask("Giải-tích SV01 first"), "enrolled")
        expect(desk.ask("Giải-tích 0042 second" + FEE), "enrolled")
        expect(database.roster("Giải-tích"), {"SV01", "0042"})
        expect(database.query("SELECT * FROM invoice"), ["second|100"])


def fault_undoes_the_seat(command: list[str], database: Database) -> None:
    database.add_class("CTDL", 2)
    desk = subprocess.run(
        [*command, str(database.path)], input="CTDL SV01 first 100\nCTDL SV02 second -1\n",
        capture_output=True, encoding="utf-8",
    )
    expect(desk.returncode != 0 and "constraint failed" in desk.stderr + desk.stdout, True)
    expect(database.roster("CTDL"), {"SV01"})


def php_needs_no_request_id(database: Database) -> None:
    database.add_class("CTDL", 1)
    with open_desks([COMMANDS["PHP"]], database) as [desk]:
        expect(desk.ask("CTDL SV01"), "enrolled")
        expect(desk.ask("CTDL SV01"), "already_enrolled")
        expect(desk.ask("CTDL SV02"), "full")
    expect(database.roster("CTDL"), {"SV01"})


def syncs_of_each_seat(command: list[str], database: Database) -> list[int]:
    """For each `enrolled` that a desk prints, how often it synced the WAL since last writing it."""
    database.add_class("CTDL", SYNCED_SEATS)
    trace = database.path.with_name("trace")
    strace = ["strace", "-f", "--seccomp-bpf", "-y", "-o", str(trace),
              "-e", "trace=write,writev,pwrite64,fsync,fdatasync"]
    with open_desks([strace + command], database) as [desk]:
        for number in range(SYNCED_SEATS):
            expect(desk.ask(f"CTDL SV{number} request{number}" + FEE * (number % 2)), "enrolled")
    counts, syncs = [], 0
    for call in trace.read_text().splitlines():
        if re.search(r"sync\(\d+<.*-wal>", call):
            syncs += 1
        elif re.search(r"write\w*\(\d+<.*-wal>", call):
            syncs = 0
        elif re.search(r'writev?\(1<.*"enrolled', call):
            counts.append(syncs)
            syncs = 0
    return counts


def syncs_once_for_each_seat(command: list[str], database: Database) -> None:
    expect(syncs_of_each_seat(command, database), [1] * SYNCED_SEATS)


def opting_out_leaves_the_sync_to_the_driver(database: Database) -> None:
    """better-sqlite3 defaults to synchronous=NORMAL, so the syncs counted above are ours."""
    database.query("SELECT enroll_config('sync', 0)")
    expect(syncs_of_each_seat(COMMANDS["Node"], database), [0] * SYNCED_SEATS)


def send_to_all(desks: list[Desk], fee: str) -> None:
    for number, desk in enumerate(desks):
        desk.send(f"CTDL SV{number} request{number}{fee}")


def busy_is_not_full(fee: str, database: Database) -> None:
    database.add_class("CTDL", len(COMMANDS))
    with open_desks(list(COMMANDS.values()), database) as desks:
        with write_lock(database):
            send_to_all(desks, fee)
            expect([desk.receive() for desk in desks], ["busy"] * len(desks))
        expect(database.roster("CTDL"), set())
        # The same requests again. This lock ends well within the busy timeout, so all wait for it.
        with write_lock(database):
            send_to_all(desks, fee)
            time.sleep(0.3)
        expect([desk.receive() for desk in desks], ["enrolled"] * len(desks))


def all_race(rush: bool, database: Database) -> None:
    with open_desks(list(COMMANDS.values()), database) as desks:
        for number in range(2 * len(desks)):
            desks.append(desks.pop(0))  # each language takes its turn to be asked first
            race(database, desks, f"LAST{number}", seats=1, fee="100" if number % 2 else "")
        race(database, desks, "HALL", seats=100)
        race(database, desks, "BILLED", seats=100, fee="100")
        expect([desk.has_joined_the_queue() for desk in desks], [rush] * len(desks))


def check(name: str, test: Callable[[Database], None], rush: bool = False) -> bool:
    """Runs one test on a new database and prints its TAP line."""
    try:
        with tempfile.TemporaryDirectory() as folder:
            database = Database(Path(folder, "school.db"), f"{BUILD}/enroll")
            database.query(f"SELECT enroll_config('rush', {rush:d})")
            test(database)
    except Exception:
        traceback.print_exc()
        print(f"not ok - {name}", flush=True)
        return False
    print(f"ok - {name}", flush=True)
    return True


def run_all() -> Iterator[bool]:
    for language, command in COMMANDS.items():
        yield check(f"{language}: answers and replays", partial(answers_and_replays, command))
        yield check(f"{language}: a fault undoes the seat", partial(fault_undoes_the_seat, command))
    yield check("PHP: true answers without a request id", php_needs_no_request_id)
    yield check("Node: no sync after opting out", opting_out_leaves_the_sync_to_the_driver)
    for mode, rush in ("rush off", False), ("rush on", True):
        for language, command in COMMANDS.items():
            yield check(f"{mode}: {language} syncs each seat once before it answers",
                        partial(syncs_once_for_each_seat, command), rush)
        yield check(f"{mode}: a busy call is not full", partial(busy_is_not_full, ""), rush)
        yield check(f"{mode}: a busy transaction is not full", partial(busy_is_not_full, FEE), rush)
        yield check(f"{mode}: all languages race on one file", partial(all_race, rush), rush)


os.environ.update(LD_LIBRARY_PATH=str(BUILD), PYTHONPATH=f"{BUILT}/python", PYTHONUTF8="1")
sys.exit(not all(list(run_all())))

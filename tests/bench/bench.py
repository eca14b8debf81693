"""The benchmark: measures the rows asked for, prints them, and fails on a miss or a wrong state."""

import argparse
import importlib
import os
import platform
import re
import resource
import signal
import sqlite3
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from statistics import median

import servers
import setting
import tables
from tables import Row, Table


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder that make built into")
    parser.add_argument("--only", default="", help="a regular expression for 'table: row'")
    parser.add_argument("--side", default="", help="one for the sides to run; nothing is judged")
    parser.add_argument("--rounds", type=int, help="in place of each row's own number")
    parser.add_argument("--folder", default="/var/tmp", help="on the disk to be measured")
    parser.add_argument("--data", type=Path, help="the folder of real data, for rows that need it")
    parser.add_argument("--keep", type=Path, help="leave the last SQLite run here, with a run.sh")
    parser.add_argument("--list", action="store_true", help="name the rows and their sides")
    return parser.parse_args()


def narrow(row: Row, options: argparse.Namespace) -> Row:
    sides = {name: run for name, run in row.sides.items() if re.search(options.side, name)}
    columns = row.columns if sides == row.sides else []
    return replace(row, sides=sides, columns=columns, rounds=options.rounds or row.rounds)


def all_tables() -> list[Table]:
    """Every file in parts/ gives its tables."""
    names = sorted(path.stem for path in (setting.HERE / "parts").glob("*.py"))
    return [table for name in names for table in importlib.import_module(f"parts.{name}").tables()]


def select(options: argparse.Namespace) -> list[Table]:
    chosen = []
    for table in all_tables():
        named = [row for row in table.rows if re.search(options.only, f"{table.name}: {row.name}")]
        if rows := [row for row in (narrow(row, options) for row in named) if row.sides]:
            chosen.append(replace(table, rows=rows))
    return chosen


def sync_microseconds() -> float:
    times = []
    with tempfile.TemporaryFile(dir=setting.folder) as file:
        for _ in range(101):
            os.pwrite(file.fileno(), bytes(4096), 0)
            started = time.perf_counter()
            os.fdatasync(file.fileno())
            times.append(time.perf_counter() - started)
    return median(times) * 1e6


def print_machine() -> None:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else platform.machine()},")
    print(f"load {os.getloadavg()[0]:.2f}; syncing a page takes {sync_microseconds():.0f} µs.")
    print(f"SQLite {sqlite3.sqlite_version}, Python {platform.python_version()},")
    print(f"{servers.versions()}. SQLite runs in WAL mode with `synchronous=FULL`,")
    print("a 64 MB cache and a 5 s busy timeout. Figures are medians of interleaved rounds, each")
    print("on a fresh database whose answers and final state are checked.")


def run_table(table: Table, met: list[str], failed: list[str]) -> None:
    sides = list(dict.fromkeys(name for row in table.rows for name in row.sides))
    titles = list(dict.fromkeys(column.title for row in table.rows for column in row.columns))
    tables.print_heading(table)
    tables.print_header(["Work"], sides + titles)
    measured, started = {}, time.monotonic()
    for row in table.rows:
        try:
            figures = measured[row.name] = tables.measure(row)
            verdicts = {column.title: tables.judge(column, figures) for column in row.columns}
        except Exception as error:  # one broken row must not cost the others their figures
            failed.append(f"Wrong: {table.name}: {row.name}: {type(error).__name__}: {error}")
            tables.print_line([row.name, "**wrong**"])
            continue
        cells = {name: tables.number(side.rate) for name, side in figures.items()}
        for title, (cell, verdict) in verdicts.items():
            cells[title] = cell
            note = f"{table.name}: {row.name}: {title} {cell}"
            if verdict is not None:
                (met if verdict else failed).append(note)
        tables.print_line([row.name, *(cells.get(name, "") for name in sides + titles)])
    if table.latencies:
        tables.print_latencies(measured)
    print(f"\nMeasured in {time.monotonic() - started:.0f} s.")


def run_all(chosen: list[Table]) -> bool:
    met: list[str] = []
    failed: list[str] = []
    started = time.monotonic()
    print_machine()
    for table in chosen:
        run_table(table, met, failed)
    print(f"\n{len(met)} targets met, {len(failed)} missed or wrong,", end=" ")
    print(f"in {time.monotonic() - started:.0f} s.\n")
    for note in failed:
        print("-", note)
    return not failed


def main() -> None:
    options = parse_arguments()
    setting.use_build(options.build)
    setting.keep, setting.data = options.keep, options.data
    chosen = select(options)
    if not chosen:
        sys.exit("No row matches; make bench LIST=1 names them.")
    if options.list:
        for table in chosen:
            for row in table.rows:
                print(f"{table.name}: {row.name}  [{' | '.join(row.sides)}]")
        return
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))  # a pipe for each client
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped
    with tempfile.TemporaryDirectory(prefix="enroll-bench-", dir=options.folder) as folder:
        setting.folder = Path(folder).resolve()
        with servers.running:
            sys.exit(0 if run_all(chosen) else 1)


if __name__ == "__main__":
    main()

"""Shows that the benchmark's checks can fail: a side that cuts a corner gets no figure."""

import sys
import tempfile
from pathlib import Path

import databases
import setting
import tables
from clients import Run, Wrong
from databases import INITIALISE, Caller
from tables import Row
from workload import scattered

HONEST = databases.by_hand(logged=True)

# What each faulty side leaves out or gets wrong, and the complaint that it must draw.
FAULTS = {
    "skips the decrement": ("con_lai - 1", "con_lai", "wrong counts of seats left"),
    "skips the seat": ("VALUES (?1, ?2)", "SELECT ?1, ?2 WHERE 0", "seats, against answers"),
    "seats another student": ("VALUES (?1, ?2)", "VALUES (?1, ?2 || 0)", "seats not both"),
    "skips the log": (setting.peer("log-seat.sql"), "", "log rows"),
    "refuses with a seat left": ("con_lai = 0", "con_lai = 1", "was answered 'full'"),
    "gives the wrong word": ("'full'", "'no_such_class'", "was answered 'no_such_class'"),
}


def complaint(program: str, language: str = "C") -> str:
    work = scattered(100, classes=5, seats_each=4)
    work.requests += [work.requests[0], ("NONE", "SV01")]
    database = databases.build(work.before, INITIALISE)
    try:
        Caller(program, per_transaction=10, language=language).serve(database, work)
    except Wrong as error:
        return str(error)
    return ""


def catches_disagreement() -> bool:
    def side(answer: str) -> Run:
        return Run(1, 1, answers={0: answer}, items=1)

    sides = {"a": lambda: side("closed"), "b": lambda: side("reserved")}
    try:
        tables.measure(Row("two answers", sides, [], agree=[("a", "b")]))
    except Wrong:
        return True
    return False


def judges_targets() -> bool:
    columns = [tables.Column("", lambda _: 2, *bounds) for bounds in ((1,), (3,), (None, 1), ())]
    return [tables.judge(column, {})[1] for column in columns] == [True, False, False, None]


def main() -> None:
    setting.use_build(Path(sys.argv[1]))
    with tempfile.TemporaryDirectory() as folder:
        setting.folder = Path(folder)
        results = {
            f"accepts an honest side in {language}": not complaint(HONEST, language=language)
            for language in ("C", "Python")
        }
        for name, (right, wrong, expected) in FAULTS.items():
            found = complaint(HONEST.replace(right, wrong))
            results[f"catches a side that {name}"] = expected in found
    results["catches sides that disagree"] = catches_disagreement()
    results["tells a met target from a missed one"] = judges_targets()
    for name, passed in results.items():
        print("ok" if passed else "not ok", "- the benchmark", name)
    sys.exit(not all(results.values()))


if __name__ == "__main__":
    main()

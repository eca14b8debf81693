"""Where things are for this run. bench.py fills this in from its command line."""

from pathlib import Path

HERE = Path(__file__).resolve().parent
BASE_SCHEMA = HERE.parent.parent / "sql/schema/base.sql"

library: Path  # the extension
library_without_rules: Path  # the same, linked with a stand-in for ext/rules
client: Path  # the C client
folder: Path  # databases, request files and sockets; removed at the end
data: Path | None = None  # the folder of real data; without it, rows that need it are skipped
keep: Path | None = None  # where to leave SQLite runs, ready to be repeated under a profiler


def use_build(build: Path) -> None:
    global library, library_without_rules, client
    library = build.resolve() / "enroll.so"
    library_without_rules = build.resolve() / "bench/without-rules/enroll.so"
    client = build.resolve() / "bench/client"


def peer(*names: str) -> str:
    """The text of files in peers/, one after the other."""
    return "".join((HERE / "peers" / name).read_text() for name in names)

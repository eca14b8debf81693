"""Loads the enroll extension, which lies beside this file, and calls it with types.

The modules `sqlalchemy` and `django` fit it to those frameworks, and only they import them.
"""

import sqlite3
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Protocol, get_args

from .answers import Answer, Detail, Option, Plan, Result, Seats, Unmet
from .client import Client
from .functions import BusyError
from .outcomes import Outcome

__all__ = [
    "Answer", "BusyError", "Client", "Connection", "Detail", "OUTCOMES", "Option", "Outcome",
    "Plan", "Result", "Seats", "Unmet", "load", "loadable_path",
]
__version__: str = version("sqlite-enroll")

OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
# In seconds, for the frameworks. It is longer than sqlite3's 5, since there every transaction waits
# for the write lock.
BUSY_TIMEOUT = 20


class Connection(Protocol):
    """A connection that can load an extension, such as sqlite3's."""

    def enable_load_extension(self, enable: bool, /) -> None:
        """Switches extension loading on or off."""

    def load_extension(self, path: str, /) -> None:
        """Loads the library at `path`."""


def loadable_path() -> str:
    """The full path of the extension's library, less the suffix, which SQLite adds."""
    return str(Path(__file__).resolve().with_name("enroll"))


def load(conn: Connection) -> None:
    """Loads the extension into `conn`, and leaves extension loading switched off."""
    if isinstance(conn, sqlite3.Connection) and not hasattr(conn, "enable_load_extension"):
        raise sqlite3.NotSupportedError(
            f"{sys.executable} was built without SQLite extension loading. Use a Python that has"
            " it (Debian's /usr/bin/python3, Homebrew's or conda's), use APSW, or rebuild this one:"
            " PYTHON_CONFIGURE_OPTS=--enable-loadable-sqlite-extensions pyenv install VERSION"
        )
    conn.enable_load_extension(True)
    try:
        conn.load_extension(loadable_path())
    finally:
        conn.enable_load_extension(False)

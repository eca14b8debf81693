"""The build backend that pip calls. It runs `make wheel`, so it downloads nothing."""

from __future__ import annotations

import shutil
import subprocess
import sys
from pathlib import Path

BUILD = Path("build/pip")


class UnsupportedOperation(Exception):
    """What a backend raises when it makes no source distribution."""


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None
) -> str:
    """Compiles the extension afresh, leaves its wheel in `wheel_directory` and returns its name."""
    shutil.rmtree(BUILD, ignore_errors=True)
    subprocess.run(["make", "wheel", f"BUILD={BUILD}", f"PYTHON={sys.executable}"], check=True)
    (wheel,) = BUILD.glob("dist/*.whl")
    shutil.copy(wheel, wheel_directory)
    return wheel.name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    """Refuses, because the project's own source tarball serves."""
    raise UnsupportedOperation("pip installs the source tarball that `make tarball` builds")

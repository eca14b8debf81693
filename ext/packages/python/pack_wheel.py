"""Packs the package's folder as a wheel: pack_wheel.py VERSION PACKAGE NOTICE FOLDER."""

import base64
import hashlib
import re
import sys
import sysconfig
import zipfile
from pathlib import Path

# The library never calls Python, so one wheel serves every Python on the platform.
TAG = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
WHEEL = f"Wheel-Version: 1.0\nGenerator: enroll\nRoot-Is-Purelib: false\nTag: {TAG}\n"
METADATA = """\
Metadata-Version: 2.1
Name: sqlite-enroll
Version: {version}
Summary: Loads enroll, the SQLite extension that gives out seats in classes atomically
Requires-Python: >=3.9
Classifier: Topic :: Database
Classifier: Typing :: Typed
"""


def record_line(name: str, content: bytes) -> str:
    """The line of RECORD by which an installer verifies one file."""
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
    return f"{name},sha256={digest.decode()},{len(content)}\n"


def pack(version: str, package: Path, notice: Path, folder: Path) -> None:
    """Writes the wheel into `folder`."""
    info = f"sqlite_enroll-{version}.dist-info"
    files = {
        path.relative_to(package.parent).as_posix(): path.read_bytes()
        for path in sorted(package.rglob("*")) if path.is_file() and path.suffix != ".pyc"
    }
    files[f"{info}/NOTICE"] = notice.read_bytes()
    files[f"{info}/METADATA"] = METADATA.format(version=version).encode()
    files[f"{info}/WHEEL"] = WHEEL.encode()
    record = "".join(record_line(name, content) for name, content in files.items())
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()
    with zipfile.ZipFile(folder / f"sqlite_enroll-{version}-{TAG}.whl", "w") as wheel:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16  # a plain file that everyone may read
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)


if __name__ == "__main__":
    pack(sys.argv[1], *map(Path, sys.argv[2:]))

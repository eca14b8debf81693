"""A registration desk on Python's sqlite3: python3 register.py DATABASE.

Answers each line of input, "CLASS STUDENT REQUEST_ID [FEE]", with the outcome or "busy".
"""

import sqlite3
import sys

import sqlite_enroll

db = sqlite3.connect(sys.argv[1], timeout=5, isolation_level=None)
sqlite_enroll.load(db)


def enroll(lop: str, student: str, request_id: str) -> str:
    """Commits by itself unless a transaction is open. A repeated request id changes nothing."""
    return str(db.execute("SELECT enroll(?, ?, ?)", (lop, student, request_id)).fetchone()[0])


def enroll_and_bill(lop: str, student: str, request_id: str, fee: str) -> str:
    """The seat and its invoice are committed together or not at all."""
    with db:
        db.execute("BEGIN IMMEDIATE")  # sqlite3 begins no transaction for a SELECT
        outcome = enroll(lop, student, request_id)
        if outcome == "enrolled":
            db.execute(
                "INSERT INTO invoice VALUES (?, ?) ON CONFLICT DO NOTHING", (request_id, fee)
            )
        return outcome


for line in sys.stdin:
    words = line.split()
    try:
        print(enroll(*words) if len(words) == 3 else enroll_and_bill(*words), flush=True)
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
            raise
        print("busy", flush=True)  # not "full": send the same request again
db.close()

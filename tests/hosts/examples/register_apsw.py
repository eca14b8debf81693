"""A registration desk on APSW: python3 register_apsw.py DATABASE.

Answers each line of input, "CLASS STUDENT REQUEST_ID [FEE]", with the outcome or "busy".
"""

import sys

import apsw
import sqlite_enroll

db = apsw.Connection(sys.argv[1])
db.setbusytimeout(5000)
db.enableloadextension(True)
db.loadextension(sqlite_enroll.loadable_path())
db.enableloadextension(False)


def enroll(*request: str) -> str:
    """Commits by itself unless a transaction is open. A repeated request id changes nothing."""
    [(outcome,)] = db.execute("SELECT enroll(?, ?, ?)", request)
    return str(outcome)


def enroll_and_bill(lop: str, student: str, request_id: str, fee: str) -> str:
    """The seat and its invoice are committed together or not at all."""
    db.execute("BEGIN IMMEDIATE")  # `with db:` would not take the write lock first
    try:
        outcome = enroll(lop, student, request_id)
        if outcome == "enrolled":
            invoice = (request_id, fee)
            db.execute("INSERT INTO invoice VALUES (?, ?) ON CONFLICT DO NOTHING", invoice)
        db.execute("COMMIT")
        return outcome
    finally:
        if db.in_transaction:
            db.execute("ROLLBACK")


for request in map(str.split, sys.stdin):
    try:
        answer = enroll(*request) if len(request) == 3 else enroll_and_bill(*request)
    except apsw.BusyError:
        answer = "busy"  # not "full": send the same request again
    print(answer, flush=True)
db.close()

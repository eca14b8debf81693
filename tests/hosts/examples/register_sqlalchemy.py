"""A registration desk on SQLAlchemy: python3 register_sqlalchemy.py DATABASE.

Answers each line of input, "CLASS STUDENT REQUEST_ID [FEE]", with the outcome or "busy".
"""

import sys
from typing import Any

from sqlalchemy import CheckConstraint, Column, ForeignKey, Integer, String, create_engine
from sqlalchemy.orm import Session, declarative_base
from sqlite_enroll import BusyError
from sqlite_enroll.sqlalchemy import Client, attach

Base: Any = declarative_base()


class Section(Base):
    __tablename__ = "section"
    code = Column(String, primary_key=True)
    seats_left = Column(Integer, nullable=False)


class Enrollment(Base):
    __tablename__ = "enrollment"
    section_code = Column(ForeignKey("section.code"), primary_key=True)
    student_id = Column(String, primary_key=True)


class Invoice(Base):
    __tablename__ = "invoice"
    request_id = Column(String, primary_key=True)
    fee = Column(Integer, CheckConstraint("fee > 0"), nullable=False)


engine = create_engine(f"sqlite:///{sys.argv[1]}")
attach(engine)
# SQLAlchemy begins a transaction for every statement, except on these connections.
autocommit = engine.execution_options(isolation_level="AUTOCOMMIT").connect()


def set_up() -> None:
    """Safe to repeat."""
    autocommit.exec_driver_sql("PRAGMA journal_mode = WAL").close()
    with engine.begin() as connection:
        Base.metadata.create_all(connection)
        Client(connection).enroll_init(
            classes="section", class_code="code", seats_left="seats_left", enrollments="enrollment",
            enrollment_class="section_code", enrollment_student="student_id",
        )


def enroll(code: str, student: str, request_id: str) -> str:
    """Commits by itself, so rush mode can serve it. A repeated request id changes nothing."""
    return Client(autocommit).enroll(code, student, request_id).outcome


def enroll_and_bill(code: str, student: str, request_id: str, fee: str) -> str:
    """The seat and its invoice are committed together or not at all."""
    with Session(engine) as session, session.begin():
        outcome = Client(session).enroll(code, student, request_id).outcome
        if outcome == "enrolled":
            session.merge(Invoice(request_id=request_id, fee=int(fee)))
        return outcome


set_up()
for words in map(str.split, sys.stdin):
    try:
        print(enroll(*words) if len(words) == 3 else enroll_and_bill(*words), flush=True)
    except BusyError:
        print("busy", flush=True)  # not "full": send the same request again
autocommit.close()

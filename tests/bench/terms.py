"""Terms that are already well filled, shared by the parts that measure at a given size."""

from functools import cache
from pathlib import Path

import databases
from workload import State, class_id, student_id

ROSTER = 100
SPARE = 1000  # seats left in each class
TIMETABLE = 5


def seat(number: int, enrolments: int) -> tuple[str, str]:
    """The term's nth enrolment. Students come one after another, each with a whole timetable."""
    return class_id(number * 7 % (enrolments // ROSTER)), student_id(number // TIMETABLE * 2)


@cache
def base(enrolments: int) -> Path:
    left = {class_id(number): SPARE for number in range(enrolments // ROSTER)}
    return databases.build(State(left, [seat(n, enrolments) for n in range(enrolments)]))


@cache
def initialised(enrolments: int) -> Path:
    return databases.derive(base(enrolments), databases.INITIALISE)

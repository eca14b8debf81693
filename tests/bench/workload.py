"""Classes and requests for seats, and the check that a database served them rightly."""

import random
from collections import Counter
from dataclasses import dataclass, field

from clients import Requests, Run, Wrong, expect

Seat = tuple[str, str]


def class_id(number: int) -> str:
    return f"L{number:05}"


def student_id(number: int) -> str:
    return f"SV{number:08}"


@dataclass
class State:
    """What a database holds, whichever kind it is."""

    left: dict[str, int]
    seats: list[Seat] = field(default_factory=list)
    logged: int | None = None  # None where there is no log


@dataclass(eq=False)
class Workload:
    before: State
    requests: Requests
    rule_words: frozenset[str] = frozenset()  # refusals that the two tables cannot confirm

    def check(self, run: Run, after: State) -> None:
        """Holds for any order of service: each answer must agree with the state left behind."""
        won = [self.requests[n] for n, answer in run.answers.items() if answer == "enrolled"]
        seats = {*self.before.seats, *won}
        expect("seats, against answers", len(after.seats), len(self.before.seats) + len(won))
        expect("seats not both answered and stored", seats.symmetric_difference(after.seats), set())
        taken = Counter(code for code, _ in won)
        left = {code: count - taken[code] for code, count in self.before.left.items()}
        expect("wrong counts of seats left", left.items() ^ after.left.items(), set())
        expect("oversold classes", [code for code in left if left[code] < 0], [])
        if after.logged is not None:
            expect("log rows", after.logged, len(won))
        for number, answer in run.answers.items():
            request = self.requests[number]
            if not (answer in self.rule_words or _borne_out(answer, request, left, seats)):
                raise Wrong(f"{request} was answered {answer!r}")


def _borne_out(answer: str, request: Seat, left: dict[str, int], seats: set[Seat]) -> bool:
    if answer in ("enrolled", "already_enrolled"):
        return request in seats
    if answer == "full":
        return left.get(request[0]) == 0 and request not in seats
    if answer == "no_such_class":
        return request[0] not in left
    return answer == "busy"


def scattered(count: int, classes: int, seats_each: int) -> Workload:
    """Each request is another student's, in no order, for a class drawn at random."""
    draw = random.Random(count)
    students = draw.sample(range(10 * count), count)
    requests = Requests((class_id(draw.randrange(classes)), student_id(each)) for each in students)
    return Workload(State({class_id(n): seats_each for n in range(classes)}), requests)

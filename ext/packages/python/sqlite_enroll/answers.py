"""The shapes of what the client returns. The keys are those of the SQL interface."""

from typing import NamedTuple, Optional, TypedDict, Union

from .outcomes import Outcome


class Unmet(TypedDict):
    """A wish that no class could meet, and the refusal that stood in its way."""

    wish: Union[str, list[str]]
    why: Outcome


class _Limited(TypedDict, total=False):
    limited: bool


class Plan(_Limited):
    """What enroll_plan() chose. `limited` is there if the search ran out of steps."""

    classes: list[str]
    unmet: list[Unmet]


# What enroll_detail() returned. It is not a class statement because `with` is a keyword.
Detail = TypedDict(
    "Detail",
    {
        "outcome": Outcome,
        "lop": str,
        "with": str,
        "position": int,
        "expires_at": int,
        "replayed": bool,
        "classes": list[str],
        "unmet": list[Unmet],
        "limited": bool,
    },
    total=False,
)


class Answer(NamedTuple):
    """The word that a call answered, and the facts behind it."""

    outcome: Outcome
    detail: Detail

    def __bool__(self) -> bool:
        raise TypeError("a refusal is an answer too; compare its .outcome with a word")


class Seats(NamedTuple):
    """A row of `seats`. `lop` has the type of the class table's key."""

    lop: Union[str, int]
    capacity: int
    enrolled: int
    held: int
    waiting: int
    remaining: int


class Option(NamedTuple):
    """A row of `enroll_options`."""

    lop: Union[str, int]
    course: Optional[str]
    kind: Optional[str]
    outcome: Outcome
    reasons: list[Outcome]
    remaining: int


class Result(NamedTuple):
    """A row of `enroll_results`."""

    n: int
    lop: Optional[str]
    sinh_vien: Optional[str]
    outcome: Outcome

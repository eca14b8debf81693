"""Turns Python values into the text that the SQL functions take."""

import json
from collections.abc import Sequence
from typing import Optional, TypedDict, Union

Id = Union[str, int]
Wish = Union[Id, Sequence[Id]]  # a course, or alternatives in order


class TermWishes(TypedDict):
    term: Id
    wishes: Sequence[Wish]


Wishes = Union[Sequence[Wish], TermWishes]


def text(value: Id) -> str:
    """An id as text. Other types are refused, or None would become a student called "None"."""
    if isinstance(value, str):
        return value
    if isinstance(value, int) and not isinstance(value, bool):
        return str(int(value))
    raise TypeError(f"an id is a str or an int, not {type(value).__name__}")


def optional_text(value: Optional[Id]) -> Optional[str]:
    return None if value is None else text(value)


def to_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def texts(ids: Sequence[Wish]) -> list[object]:
    """A str is refused, since it would be read letter by letter, and a set, which has no order."""
    if not isinstance(ids, (list, tuple)):
        raise TypeError(f"expected a list or a tuple, not {type(ids).__name__}")
    return [texts(item) if isinstance(item, (list, tuple)) else text(item) for item in ids]


def json_list(ids: Sequence[Wish]) -> str:
    return to_json(texts(ids))


def json_wishes(wishes: Wishes) -> str:
    if isinstance(wishes, dict):
        return to_json({"term": text(wishes["term"]), "wishes": texts(wishes["wishes"])})
    return json_list(wishes)

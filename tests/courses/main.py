"""usage: main.py LIBRARY SEED TERMS. Prints TAP."""

import sys
import traceback
from contextlib import closing
from functools import partial
from random import Random
from typing import Callable

import exhaustive
import explosive
from term import Term, connect


def report(name: str, test: Callable[[], None]) -> bool:
    try:
        test()
    except AssertionError:
        print(f"not ok - courses: {name}\n# " + traceback.format_exc().replace("\n", "\n# "))
        return False
    print(f"ok - courses: {name}")
    return True


def on_random_terms(library: str, seeds: range, check: Callable[[Term], None]) -> None:
    for seed in seeds:
        with closing(connect(library)) as db:
            try:
                check(Term(db, Random(seed)))
            except AssertionError as error:
                raise AssertionError(f"repeat it with SEED={seed} TERMS=1") from error


def main(library: str, seed: str, terms: str) -> bool:
    seeds = range(int(seed), int(seed) + int(terms))
    results = []
    for check in exhaustive.check_plans, exhaustive.check_options, exhaustive.check_draft:
        name = f"{check.__name__}, on {terms} random terms"
        results.append(report(name, partial(on_random_terms, library, seeds, check)))
    for name, test in vars(explosive).items():
        if name.startswith("check_"):
            with closing(connect(library)) as db:
                results.append(report(name, partial(test, db)))
    return all(results)


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))

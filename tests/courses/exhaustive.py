"""Compares plans, options and drafts with a search that tries everything and asks the engine."""

import json
from itertools import product

from term import STUDENTS, Classes, Term, Wish


def alternatives(wish: Wish) -> list[str]:
    return [wish] if isinstance(wish, str) else wish


def choice_met(term: Term, wish: Wish, seats: Classes) -> int:
    """Which alternative these seats meet, or their number for none."""
    codes = alternatives(wish)
    met = (any(way <= seats for way in term.ways_to_meet(code)) for code in codes)
    return [*met, True].index(True)


def best_choices(term: Term, wishes: list[Wish], student: str) -> tuple[int, ...]:
    """product() counts in the order of preference, so the first that the engine accepts is best."""
    seats = term.seats(student)
    ranges = []
    for wish in wishes:
        had, count = choice_met(term, wish, seats), len(alternatives(wish))
        ranges.append([had] if had < count else list(range(count + 1)))
    for choices in product(*ranges):
        codes = [[*alternatives(wish), None][at] for wish, at in zip(wishes, choices)]
        for ways in product(*(list(term.ways_to_meet(code)) for code in codes if code)):
            if term.accepts(student, frozenset().union(*ways) - seats):
                return choices
    raise AssertionError("taking nothing is always allowed")


def check_plans(term: Term) -> None:
    for student in STUDENTS + STUDENTS[:1]:
        wishes, before = term.wishes(), term.seats(student)
        text, best = json.dumps(wishes), best_choices(term, wishes, student)
        plan = json.loads(term.ask("SELECT enroll_plan(?, ?)", text, student))
        outcome = term.ask("SELECT enroll_courses(?, ?)", text, student)
        after, case = term.seats(student), (student, wishes, best, plan)
        unmet = [wish for wish, at in zip(wishes, best) if at == len(alternatives(wish))]
        assert after == before | set(plan["classes"]) and "limited" not in plan, case
        assert tuple(choice_met(term, wish, after) for wish in wishes) == best, case
        assert [each["wish"] for each in plan["unmet"]] == unmet, case
        refusal = plan["unmet"][0]["why"] if unmet == wishes else "partial"
        assert outcome == (refusal if unmet else "enrolled"), case


def check_options(term: Term) -> None:
    for student in STUDENTS:
        term.ask("SELECT enroll_courses(?, ?)", json.dumps(term.wishes()[:1]), student)
        seats = term.seats(student)
        rows = term.db.execute("SELECT * FROM enroll_options(?)", (student,)).fetchall()
        assert sorted(row[0] for row in rows) == sorted(term.sections)
        for row in rows:
            code, _, _, outcome, reasons, _ = row
            alone = term.ask("SELECT enroll_can(?, ?)", code, student)
            fits = any(term.accepts(student, way - seats) for way in term.ways_to_meet(code))
            assert (outcome == "enrolled") == (fits and code not in seats), (student, row)
            assert outcome == [*json.loads(reasons), "enrolled"][0], (student, row)
            assert alone in ("incomplete", "enrolled", *json.loads(reasons)), (student, row, alone)
            lookup = "SELECT * FROM enroll_options(?) WHERE lop = ?"
            assert term.db.execute(lookup, (student, code)).fetchall() == [row]


def check_draft(term: Term) -> None:
    """What it reports is what it gave, all of it is logged once, and no unmet wish still fits."""
    rows = [(student, wish) for student in STUDENTS for wish in term.wishes()]
    term.db.execute("CREATE TABLE wish(sinh_vien, wish)")
    for student, wish in rows:
        term.insert("wish", student, wish if isinstance(wish, str) else json.dumps(wish))
    term.ask("SELECT enroll_allocate('SELECT * FROM wish')")
    outcomes = term.db.execute("SELECT outcome FROM enroll_results").fetchall()
    assert len(outcomes) == len(rows)
    for (student, wish), (outcome,) in zip(rows, outcomes):
        best = best_choices(term, [wish], student)[0] < len(alternatives(wish))
        met = choice_met(term, wish, term.seats(student)) < len(alternatives(wish))
        assert (outcome == "enrolled") == met == best, (student, wish, outcome, met, best)
    logged = "SELECT lop, sinh_vien FROM enroll_log WHERE event IN ('enrolled', 'dropped')"
    assert sorted(term.db.execute(logged)) == sorted(term.db.execute("SELECT * FROM dangky"))
    findings = term.ask("SELECT enroll_check()").splitlines()
    assert not [line for line in findings if "S1" in line or "S2" in line], findings

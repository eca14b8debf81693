"""A small random term, and every way to meet a wish in it, worked out from its rows alone."""

import json
import sqlite3
from dataclasses import dataclass
from itertools import product
from random import Random
from typing import Iterator

STUDENTS = ("S1", "S2", "S3", "S4")
WAIVABLE = ("time_clash", "full", "credit_limit", "missing_requisite", "blocked", "reserved")

Classes = frozenset[str]
Wish = str | list[str]

# Rules about a whole timetable, which the planner knows nothing of.
VIEWS = (
    """SELECT sinh_vien, NULL, 'add', 'four classes at most' FROM enroll_roster
       GROUP BY sinh_vien HAVING count(*) >= 4""",
    """SELECT s.sinh_vien, c.lop, 'add', 'C0 comes with C1' FROM enroll_student s, enroll_section c
       WHERE course = 'C0' AND NOT EXISTS (SELECT 1 FROM enroll_roster r JOIN enroll_section o
         ON o.lop = r.lop WHERE r.sinh_vien = s.sinh_vien AND o.course = 'C1')""",
)


def connect(library: str) -> sqlite3.Connection:
    db = sqlite3.connect(":memory:", isolation_level=None)
    db.enable_load_extension(True)
    db.load_extension(library)
    db.execute("SELECT enroll_init()")
    return db


@dataclass
class Section:
    course: str
    kind: str
    parent: str | None
    needs: str | None


class Term:
    def __init__(self, db: sqlite3.Connection, draw: Random):
        self.db, self.draw = db, draw
        self.sections: dict[str, Section] = {}
        self.patterns: dict[str, list[list[str]]] = {}
        self.courses = [f"C{number}" for number in range(draw.randint(2, 4))]
        for course in self.courses:
            self.add_course(course)
        self.add_rules()

    def ask(self, sql: str, *values: object) -> str:
        return self.db.execute(sql, values).fetchone()[0]

    def insert(self, table: str, *row: object) -> None:
        self.db.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)

    def add_course(self, course: str) -> None:
        draw = self.draw
        kinds = ["LT", "BT", "TN"][: draw.choice((1, 1, 2, 2, 3))]
        ways = draw.choice(([], [], [kinds], [kinds[:1], kinds[1:]], [kinds, kinds[:1]]))
        self.patterns[course] = [way for way in ways if way]
        for way in self.patterns[course]:
            self.insert("enroll_pattern", course, ",".join(way))
        above: list[str] = []
        for kind in kinds:
            codes = [f"{course}-{kind}{number}" for number in range(draw.randint(1, 3))]
            for code in codes:
                parent = draw.choice(above) if above and draw.random() < 0.4 else None
                needs = "TN" if kind == "LT" and draw.random() < 0.15 else None
                self.sections[code] = Section(course, kind, parent, needs)
                self.insert("seats(lop, capacity)", code, draw.choice((0, 1, 1, 2, 2, 3, 9, 9)))
                self.insert("enroll_section", code, course, kind, parent, needs)
                hour = draw.randint(10, 13)
                ends = f"{hour + draw.choice((0, 0, 1))}:50"
                self.insert("enroll_meeting", code, draw.choice((2, 3)), f"{hour}:00", ends, None)
            above = codes
        self.insert("enroll_course", course, draw.randint(1, 3))

    def add_rules(self) -> None:
        draw, codes = self.draw, list(self.sections)

        def times(most: int) -> range:
            return range(draw.randint(1, most) if draw.random() < 0.3 else 0)

        for student in STUDENTS:
            self.insert("enroll_student", student, draw.choice("AB"), draw.choice((None, 4, 6)))
        for course, needs in sorted({tuple(draw.sample(self.courses, 2)) for _ in times(3)}):
            kind = draw.choice(("concurrent",) * 4 + (None,))
            self.insert("enroll_requisite", course, needs, kind)
        for code in sorted({draw.choice(codes) for _ in times(3)}):
            self.insert("enroll_reserve", code, "A", 1, None)
        for code in sorted({draw.choice(codes) for _ in times(4)}):
            self.insert("enroll_pooled", code, "room")
        self.insert("enroll_pool", "room", 2)
        for _ in times(2):
            self.insert("enroll_block(lop, reason)", draw.choice(codes), "no")
        for _ in times(12):
            permit = draw.choice(STUDENTS), draw.choice(codes), draw.choice(WAIVABLE)
            self.insert("enroll_permit(sinh_vien, lop, rule)", *permit)
        for _ in times(3):
            self.ask("SELECT enroll_hold(?, ?, 999)", draw.choice(codes), draw.choice(STUDENTS))
        for _ in times(1):
            view = draw.choice(VIEWS)
            self.db.execute(f"CREATE VIEW enroll_block_x(sinh_vien, lop, action, reason) AS {view}")

    def wishes(self) -> list[Wish]:
        """No course comes twice, as itself or as one of its classes."""
        draw = self.draw
        codes = [
            draw.choice([code for code in self.sections if code.startswith(course)])
            if draw.random() < 0.15
            else course
            for course in draw.sample(self.courses, draw.randint(1, len(self.courses)))
        ]
        if len(codes) > 1 and draw.random() < 0.3:
            at = draw.randrange(len(codes) - 1)
            return [*codes[:at], [codes[at], codes[at + 1]], *codes[at + 2:]]
        return list(codes)

    def seats(self, student: str) -> Classes:
        rows = self.db.execute("SELECT lop FROM dangky WHERE sinh_vien = ?", (student,))
        return frozenset(code for (code,) in rows)

    def accepts(self, student: str, classes: Classes) -> bool:
        call = "SELECT enroll_can_change('[]', ?, ?)"
        return not classes or self.ask(call, json.dumps(sorted(classes)), student) == "changed"

    def ways_to_meet(self, code: str) -> Iterator[Classes]:
        """At most one class of each kind: a whole course, or the class with linked ones."""
        course = self.sections[code].course if code in self.sections else code
        by_kind: dict[str, list[str | None]] = {}
        for each, section in self.sections.items():
            if section.course == course:
                by_kind.setdefault(section.kind, [None]).append(each)
        patterns = [set(way) for way in self.patterns[course] or [list(by_kind)]]
        for chosen in product(*by_kind.values()):
            classes = frozenset(each for each in chosen if each)
            kinds = {self.sections[each].kind for each in classes}
            if code not in self.sections:
                if kinds in patterns:
                    yield classes
            elif code in classes:
                if self.patterns[course] or self.linked(code, classes) == classes:
                    yield classes

    def linked(self, code: str, classes: Classes) -> Classes:
        """Those of the classes that this one leads to, by parents and needs."""
        section, rest = self.sections[code], classes - {code}
        needed = [e for e in rest if e == section.parent or self.sections[e].kind == section.needs]
        return frozenset([code]).union(*(self.linked(each, rest) for each in needed))

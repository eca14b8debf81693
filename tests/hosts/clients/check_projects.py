"""Runs the Django project and the SQLAlchemy program, whose copies lie in the current folder."""

import os
import subprocess
import sys
import unittest
from pathlib import Path

import sqlite_enroll
from desks import Database, open_desks, race

LIBRARY = sqlite_enroll.loadable_path()


class DjangoDatabase(Database):
    schema = "SELECT 1"
    roster_sql = "SELECT student_id FROM school_enrollment WHERE section_id ="


class SqlalchemyDatabase(Database):
    schema = "SELECT 1"
    roster_sql = "SELECT student_id FROM enrollment WHERE section_code ="


def django(*arguments: str) -> str:
    return subprocess.check_output([sys.executable, "-m", "django", *arguments], encoding="utf-8")


class Projects(unittest.TestCase):
    def race_in_both_modes(self, command: list[str], database: Database) -> None:
        with open_desks([command] * 8, database) as desks:
            for rush in False, True:
                database.query(f"SELECT enroll_config('rush', {rush:d})")
                for number, fee in enumerate(["", "100"] * 3):
                    race(database, desks, f"LAST{rush:d}{number}", seats=1, fee=fee)
                race(database, desks, f"HALL{rush:d}", seats=20)
                self.assertEqual([desk.has_joined_the_queue() for desk in desks], [rush] * 8)

    def fail_an_invoice(self, command: list[str], database: Database) -> None:
        database.add_class("BILLED", 2)
        desk = subprocess.run(
            [*command, str(database.path)], input="BILLED SV01 paid 100\nBILLED SV02 unpaid -1\n",
            capture_output=True, encoding="utf-8",
        )
        self.assertEqual(desk.stdout, "enrolled\n")
        self.assertIn("CHECK constraint failed", desk.stderr)
        self.assertEqual(database.roster("BILLED"), {"SV01"})
        self.assertEqual(database.query("SELECT remaining FROM seats WHERE lop = 'BILLED'"), ["1"])

    def test_sqlalchemy(self) -> None:
        command = [sys.executable, "register_sqlalchemy.py"]
        subprocess.run([*command, "program.db"], stdin=subprocess.DEVNULL, check=True)
        database = SqlalchemyDatabase(Path("program.db"), LIBRARY)
        self.race_in_both_modes(command, database)
        self.fail_an_invoice(command, database)

    def test_django(self) -> None:
        self.addCleanup(os.chdir, Path.cwd())
        os.chdir("django_site")
        os.environ["DJANGO_SETTINGS_MODULE"] = "settings"
        command = [sys.executable, "desk.py"]
        django("migrate")
        database = DjangoDatabase(Path("school.db"), LIBRARY)
        self.race_in_both_modes(command, database)
        self.fail_an_invoice(command, database)
        self.migrate_under_running_desks(command, database)
        self.flush_and_start_again(database)

    def migrate_under_running_desks(self, command: list[str], database: Database) -> None:
        root_page = "SELECT rootpage FROM sqlite_master WHERE name = 'school_section'"
        seats = "SELECT * FROM seats ORDER BY lop"
        database.add_class("FULL", 1)
        database.query("SELECT enroll('FULL', 'SV01'); SELECT enroll_wait('FULL', 'SV02')")
        before, old_page = database.query(seats), database.query(root_page)
        with open_desks([command] * 8, database) as desks:
            with open("school/models.py", "a") as models:  # Section is its last class
                models.write("    room = models.CharField(max_length=9, null=True, default='B1')\n")
            self.assertIn("Add field room to section", django("makemigrations", "school"))
            django("migrate")
            self.assertNotEqual(database.query(root_page), old_page, "Django rebuilt the table")
            self.assertEqual(database.query(seats), before)
            self.assertEqual(database.query("SELECT enroll_check()"), ["ok"])
            race(database, desks, "AFTER", seats=1, fee="100")
            self.assertEqual(desks[0].ask("FULL SV03 late"), "full")
        django("shell", "-c", "from school.models import Enrollment as E;"
               "from sqlite_enroll.django import Client;"
               "E.objects.get(section='FULL').delete(); Client().enroll_sweep()")
        self.assertEqual(database.roster("FULL"), {"SV02"})
        self.assertEqual(database.query("SELECT enroll_check()"), ["ok"])

    def flush_and_start_again(self, database: Database) -> None:
        database.query("SELECT enroll_wait('FULL', 'SV03', 'reused')")
        django("flush", "--no-input")
        for table in "seats", "enroll_waitlist", "enroll_request", "enroll_log":
            self.assertEqual(database.query(f"SELECT * FROM {table}"), [])
        django("migrate", "school", "zero")
        django("migrate")
        database.add_class("FULL", 1)
        answers = database.query("SELECT enroll('FULL', 'SV04', 'reused'); SELECT enroll_check()")
        self.assertEqual(answers, ["enrolled", "ok"])


unittest.main()

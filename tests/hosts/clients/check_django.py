"""Checks the installed package's fit to Django."""

import sqlite3
import unittest
from pathlib import Path

import client_checks
import django
from django.conf import settings
from django.core import checks
from django.core.signals import request_finished
from django.db import DatabaseError, IntegrityError, connection, models, transaction
from django.forms import modelform_factory
from sqlite_enroll.django import Client, SeatsLeftField

settings.configure(
    DATABASES={"default": {"ENGINE": "sqlite_enroll.django"}},
    INSTALLED_APPS=["sqlite_enroll.django"],
)
django.setup()

from sqlite_enroll.django.models import Log, Seats, Waiting, Waitlist  # noqa: E402


class Lop(models.Model):
    ma = models.TextField(primary_key=True)
    con_lai = SeatsLeftField()

    class Meta:
        app_label = "school"
        db_table = "lop"


class OnDjango(client_checks.ClientChecks):
    def connect(self, path: Path) -> Client:
        connection.settings_dict.update(NAME=str(path), OPTIONS={"timeout": 0})
        self.addCleanup(connection.close)
        return Client()

    def execute(self, sql: str) -> None:
        with connection.cursor() as cursor:
            cursor.execute(sql)

    def test_sets_a_busy_timeout(self) -> None:
        connection.settings_dict["OPTIONS"] = {}
        with connection.cursor() as cursor:
            self.assertEqual(cursor.execute("PRAGMA busy_timeout").fetchall(), [(20000,)])

    def test_atomic_holds_the_lock_from_its_start_and_undoes_a_seat(self) -> None:
        with self.assertRaises(IntegrityError), transaction.atomic():
            self.assertRaises(sqlite3.OperationalError, self.other.execute, "BEGIN IMMEDIATE")
            self.execute("SELECT enroll('A', 'SV01')")
            self.execute("INSERT INTO invoice(id) VALUES (1), (1)")
        self.assert_committed()

    def test_with_autocommit_off_a_seat_waits_for_the_commit(self) -> None:
        transaction.set_autocommit(False)
        for student, end in ("SV01", transaction.rollback), ("SV02", transaction.commit):
            self.client.enroll("A", student)
            end()
        self.assert_committed("SV02")
        with connection.schema_editor() as editor:
            editor.execute("CREATE TABLE room(name)")

    def test_save_never_writes_back_seats_left(self) -> None:
        stale = Lop.objects.create(ma="B", con_lai=2)
        self.client.enroll("B", "SV01")
        stale.save()
        Lop(ma="B", con_lai=9).save()
        stale.refresh_from_db()
        self.assertEqual(stale.con_lai, 1)
        self.assertEqual(self.client.enroll_check(), "ok")

    def test_a_form_offers_no_edit_of_seats_left(self) -> None:
        form = modelform_factory(Lop, fields="__all__")
        self.assertIn("disabled", str(form()["con_lai"]))
        self.assertEqual(form({"ma": "B", "con_lai": "7"}).save().con_lai, 0)

    def test_seats_adds_resizes_and_removes_a_class(self) -> None:
        Seats(lop="B", capacity=1).save()
        created = Seats.objects.create(lop="C", capacity=1)
        loaded = Seats.objects.get(lop="B")
        self.client.enroll("B", "SV01")
        self.client.enroll_wait("B", "SV02")
        for seats in created, loaded, Seats(lop="A"):
            seats.capacity = 3
            seats.save()
        rows = Seats.objects.order_by("lop").values_list("lop", "capacity", "enrolled", "remaining")
        self.assertEqual(list(rows), [("A", 3, 0, 3), ("B", 3, 2, 1), ("C", 3, 0, 3)])
        created.delete()
        self.assertEqual(Seats.objects.count(), 2)

    def test_waitlist_tells_a_students_places_apart(self) -> None:
        students_of_b = ["SV01", "SV02"]
        for lop, students in ("B", students_of_b), ("C", ["SV02"]):
            Seats.objects.create(lop=lop, capacity=0)
            for student in students:
                self.client.enroll_wait(lop, student)
        places = list(Waiting.objects.filter(sinh_vien="SV02"))
        self.assertEqual([(place.lop, place.position) for place in places], [("B", 2), ("C", 1)])
        self.assertEqual([row.sinh_vien for row in Waitlist.objects.filter(lop="B")], students_of_b)
        self.assertEqual(len(set(Waitlist.objects.all())), 3)
        self.client.unenroll("B", "SV01")
        places[0].refresh_from_db()
        self.assertEqual((places[0].lop, places[0].position), ("B", 1))
        self.assertRaisesRegex(DatabaseError, "view", places[0].delete)

    def test_the_log_names_an_actor_only_for_their_own_request(self) -> None:
        connection.settings_dict["CONN_MAX_AGE"] = None
        self.client.enroll_actor("dean")
        self.client.enroll("A", "SV01", "r1")
        kept = connection.connection
        request_finished.send(sender=None)
        self.client.enroll("A", "SV02")
        self.assertIs(connection.connection, kept)
        rows = Log.objects.filter(event="enrolled")
        self.assertEqual([(row.sinh_vien, row.request_id, row.actor) for row in rows],
                         [("SV01", "r1", "dean"), ("SV02", None, None)])

    def test_models_pass_the_checks(self) -> None:
        self.assertEqual(checks.run_checks(), [])


unittest.main()

from typing import Any

from django.db import migrations
from sqlite_enroll.django import Client


def name_the_tables(apps: object, schema_editor: Any) -> None:
    Client(schema_editor.connection.alias).enroll_init(
        classes="school_section", class_code="code", seats_left="seats_left",
        enrollments="school_enrollment", enrollment_class="section_id",
        enrollment_student="student_id",
    )


class Migration(migrations.Migration):
    atomic = False  # the journal mode cannot change inside a transaction
    dependencies = [("school", "0001_initial")]
    operations = [
        migrations.RunSQL("PRAGMA journal_mode = WAL", migrations.RunSQL.noop),
        migrations.RunPython(name_the_tables, migrations.RunPython.noop),
    ]

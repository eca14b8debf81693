from django.db import migrations, models
from sqlite_enroll.django import SeatsLeftField


def key() -> tuple[str, models.Field]:
    return "id", models.AutoField(
        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
    )


class Migration(migrations.Migration):
    initial = True
    operations = [
        migrations.CreateModel("Section", [
            key(),
            ("code", models.CharField(max_length=20, unique=True)),
            ("seats_left", SeatsLeftField()),
            ("title", models.CharField(max_length=80, null=True, blank=True)),
        ]),
        migrations.CreateModel("Enrollment", [
            key(),
            ("section", models.ForeignKey("school.Section", models.CASCADE, to_field="code")),
            ("student_id", models.CharField(max_length=20)),
        ], {"unique_together": {("section", "student_id")}}),
        migrations.CreateModel("Invoice", [
            ("request_id", models.CharField(max_length=40, primary_key=True, serialize=False)),
            ("fee", models.PositiveIntegerField()),
        ], {"db_table": "invoice"}),
    ]

from django.db import models
from sqlite_enroll.django import SeatsLeftField


class Enrollment(models.Model):
    section = models.ForeignKey("Section", models.CASCADE, to_field="code")
    student_id = models.CharField(max_length=20)

    class Meta:
        unique_together = [("section", "student_id")]


class Invoice(models.Model):
    request_id = models.CharField(max_length=40, primary_key=True)
    fee = models.PositiveIntegerField()

    class Meta:
        db_table = "invoice"


class Section(models.Model):
    code = models.CharField(max_length=20, unique=True)
    seats_left = SeatsLeftField()
    title = models.CharField(max_length=80, null=True, blank=True)

"""Lets "sqlite_enroll.django" stand in INSTALLED_APPS, as the admin site needs for the models."""

from django.apps import AppConfig


class EnrollConfig(AppConfig):
    name = "sqlite_enroll.django"
    label = "sqlite_enroll"
    verbose_name = "Enrolment"

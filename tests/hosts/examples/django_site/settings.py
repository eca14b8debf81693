"""A small Django project. From this folder:

    export DJANGO_SETTINGS_MODULE=settings
    python3 -m django migrate
    python3 desk.py
"""

DATABASES = {"default": {"ENGINE": "sqlite_enroll.django", "NAME": "school.db"}}
INSTALLED_APPS = ["school", "sqlite_enroll.django"]
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
SECRET_KEY = "unused: this project serves no pages"

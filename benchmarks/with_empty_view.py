"""`midturn`, with one more view that does nothing: the yardstick for every other page."""

import os
from importlib import import_module

import django
from django.http import HttpResponse
from django.urls import path

from tutorial.cli import main


def add_empty_view() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tutorial.settings"
    django.setup()
    import_module("tutorial.urls").urlpatterns.insert(0, path("empty", lambda request: HttpResponse()))


if __name__ == "__main__":
    add_empty_view()
    raise SystemExit(main())
if __name__ == "__mp_main__":  # how a server's worker process imports this file
    add_empty_view()

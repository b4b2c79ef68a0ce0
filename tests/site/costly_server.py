"""`midturn`, with views that cost whatever a test asks, and less patience with uploads."""

import os
import sys
import time
from importlib import import_module
from pathlib import Path

import django
from django.http import JsonResponse
from django.urls import path
from django.views.decorators.csrf import csrf_exempt

from tutorial.cli import main


@csrf_exempt
def echo(request):
    return JsonResponse({"pid": os.getpid(), "length": len(request.body), "headers": dict(request.headers)})


@csrf_exempt
def costly(request):
    """Fill `megabytes`, or make the file `hold` and wait until the test deletes it."""
    _filled = b"x" * (int(request.GET.get("megabytes", 0)) * 1024 * 1024)
    if name := request.GET.get("hold"):
        Path(name).touch()
        while Path(name).exists():
            time.sleep(0.02)
    return echo(request)


if __name__ in ("__main__", "__mp_main__"):  # run as a program, or as a process of that program
    os.environ["DJANGO_SETTINGS_MODULE"] = "tutorial.settings"
    django.setup()
    from tutorial.site import gateway, pool

    gateway.UPLOAD_SECONDS = int(os.environ.get("UPLOAD_SECONDS", gateway.UPLOAD_SECONDS))
    import_module("tutorial.urls").urlpatterns += [path("api/echo", echo), path("api/costly", pool.runs_apart(costly))]
if __name__ == "__main__":
    sys.exit(main())

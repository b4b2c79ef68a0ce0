"""Every failure as a clear message: a page, a notice above an htmx page, or JSON for a program."""

import logging
from collections.abc import Callable

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from tutorial.site.htmx import is_htmx

logger = logging.getLogger(__name__)

PROGRAM_PATHS = ("/api/", "/healthz")


class RefusedError(Exception):
    """Raise it anywhere under a view. The arguments are those of `error_response`: a status, a title and a remedy."""


def error_response(request: HttpRequest, status: int, title: str, remedy: str) -> HttpResponse:
    if request.path.startswith(PROGRAM_PATHS):
        return JsonResponse({"error": {"message": f"{title}. {remedy}"}}, status=status)
    context = {"status": status, "title": title, "remedy": remedy}
    if not is_htmx(request):
        return render(request, "site/error.html", context, status=status)
    # htmx swaps errors in too; aimed at the alert, they leave what the person was doing in place.
    response = render(request, "site/alert.html", context, status=status)
    response["HX-Retarget"] = "#page-alert"
    response["HX-Reswap"] = "innerHTML"
    response["HX-Reselect"] = ".notice"
    response["HX-Push-Url"] = "false"
    return response


class FaultMiddleware:
    """Refuse an oversize form before reading it, and put a refusal or a database fault into words."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        length = request.META.get("CONTENT_LENGTH", "")
        # Endpoints for programs refuse in their own error shape.
        if length.isdecimal() and int(length) > settings.PASTE_LIMIT and not request.path.startswith(PROGRAM_PATHS):
            remedy = _("This server takes up to %(limit)s MB. For more, run “midturn check” on the file.")
            limit = settings.PASTE_LIMIT // (1024 * 1024)
            return error_response(request, 413, _("That is too large to send"), remedy % {"limit": limit})
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, RefusedError):
            return error_response(request, *exception.args)
        if not isinstance(exception, OperationalError | InterfaceError):
            return None
        logger.error("The database cannot be used: %s", exception)
        remedy = _(
            "This step was not saved; earlier ones are safe. Try again shortly, or tell whoever runs the server."
        )
        response = error_response(request, 503, _("The database is full, read-only or out of reach"), remedy)
        response["Retry-After"] = "5"
        return response

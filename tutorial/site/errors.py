"""Every failure as a clear message: a page, a notice above an htmx page, or JSON for a program."""

import logging
from collections.abc import Callable
from enum import StrEnum

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from tutorial.site.bodies import declared_length
from tutorial.site.htmx import is_htmx

logger = logging.getLogger(__name__)

PROGRAM_PATHS = ("/api/", "/healthz")
REFUSAL = "midturn.refusal"  # its key in `request.META`, which no header can set


class Refusal(StrEnum):
    """Why the gateway turned a request down. For a program, the value is the error's `cause`."""

    TOO_LARGE = "too-large"
    TOO_SLOW = "too-slow"
    TOO_COSTLY = "too-costly"
    BUSY = "busy"


class RefusedError(Exception):
    """Raise it anywhere under a view. The arguments are those of `error_response`: a status, a title and a remedy."""


def error_response(request: HttpRequest, status: int, title: str, remedy: str, cause: str = "") -> HttpResponse:
    if request.path.startswith(PROGRAM_PATHS):
        named = {"cause": cause, "line": None} if cause else {}
        return JsonResponse({"error": named | {"message": f"{title}. {remedy}"}}, status=status)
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


def refusal_response(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    limit = settings.PASTE_LIMIT // (1024 * 1024)
    status, title, remedy = {
        Refusal.TOO_LARGE: (
            413,
            _("That is too large to send"),
            _("This server takes up to %(limit)s MB. For more, run “midturn check” on the file.") % {"limit": limit},
        ),
        Refusal.TOO_SLOW: (408, _("That took too long to arrive"), _("Check your connection and try again.")),
        Refusal.TOO_COSTLY: (
            413,
            _("That needs more time or memory than this server allows"),
            _("Send a smaller part, or run “midturn check” or “midturn fix” on the file."),
        ),
        Refusal.BUSY: (503, _("The server is busy with other checks"), _("Try again in a few seconds.")),
    }[refusal]
    response = error_response(request, status, title, remedy, refusal)
    if refusal == Refusal.BUSY:
        response["Retry-After"] = "2"
        response._has_been_logged = True  # type: ignore[attr-defined]  # Django would log it as a failure
    return response


class FaultMiddleware:
    """Put a refusal or a database fault into words."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        refusal = Refusal.TOO_LARGE if declared_length(request) > settings.PASTE_LIMIT else request.META.get(REFUSAL)
        # Endpoints for programs have limits of their own, and word them in their own error shape.
        if refusal is None or (refusal == Refusal.TOO_LARGE and request.path.startswith(PROGRAM_PATHS)):
            return self.get_response(request)
        return refusal_response(request, refusal)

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

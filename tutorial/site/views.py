"""The health check, and the error pages that Django asks for."""

from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import requires_csrf_token
from django.views.decorators.http import require_safe

from tutorial.site.errors import error_response


@require_safe
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return HttpResponse("ok\n", content_type="text/plain")


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_response(
        request, 400, _("That request could not be read"), _("Check the address, reload the page and try again.")
    )


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_response(
        request, 403, _("You do not have access to this page"), _("Ask the person who sent you the link.")
    )


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_response(
        request, 404, _("There is nothing at this address"), _("The link may be mistyped, or its page may be gone.")
    )


@requires_csrf_token
def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return error_response(
        request, 403, _("This page has expired"), _("Reload it and try again. Midturn needs cookies to be allowed.")
    )


def server_error(request: HttpRequest) -> HttpResponse:
    return error_response(
        request, 500, _("Something went wrong on the server"), _("What you had already saved is safe. Try again.")
    )

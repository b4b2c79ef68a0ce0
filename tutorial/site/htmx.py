"""Tell a request that htmx sent from one that the browser made."""

from django.http import HttpRequest


def is_htmx(request: HttpRequest) -> bool:
    """Reads the header itself, because an error page can be asked for before any middleware has run."""
    return request.headers.get("HX-Request") == "true"

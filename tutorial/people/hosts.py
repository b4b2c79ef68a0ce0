"""Guards for the pages of hosts, who are Django users."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec

from django.contrib.auth.models import User
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRefresh

from tutorial.site.environment import is_loopback
from tutorial.site.errors import error_response
from tutorial.site.htmx import is_htmx

P = ParamSpec("P")
View = Callable[Concatenate[HttpRequest, P], HttpResponse]


def is_private_channel(request: HttpRequest) -> bool:
    """Whether a password or a session can travel on this connection unseen."""
    if request.is_secure():
        return True
    # A plain-HTTP proxy on this machine connects from loopback too, on behalf of someone who is not.
    proxied = "X-Forwarded-For" in request.headers or "Forwarded" in request.headers
    asked_for = split_domain_port(request.get_host())[0]
    return is_loopback(request.META.get("REMOTE_ADDR", "")) and is_loopback(asked_for) and not proxied


def private_channel_only(view: View[P]) -> View[P]:
    @wraps(view)
    def wrapper(request: HttpRequest, /, *args: P.args, **kwargs: P.kwargs) -> HttpResponse:
        if not is_private_channel(request):
            title = _("Host pages are closed on this address")
            remedy = _(
                "No password may cross the network unprotected. Open this page at 127.0.0.1 on the computer that "
                "runs Midturn, or put the server behind HTTPS."
            )
            return error_response(request, 403, title, remedy)
        response = view(request, *args, **kwargs)
        add_never_cache_headers(response)
        return response

    return wrapper


def host_required(view: Callable[Concatenate[HttpRequest, User, P], HttpResponse]) -> View[P]:
    """Give the view the signed-in host as its second argument."""

    @wraps(view)
    def wrapper(request: HttpRequest, /, *args: P.args, **kwargs: P.kwargs) -> HttpResponse:
        if isinstance(request.user, User):
            return view(request, request.user, *args, **kwargs)
        if is_htmx(request):
            return HttpResponseClientRefresh()
        return redirect_to_login(request.get_full_path() if request.method == "GET" else "")

    return private_channel_only(wrapper)

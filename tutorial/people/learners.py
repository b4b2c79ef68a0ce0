"""Finding the learner behind a request, by a cookie that outlives Django's session."""

import re
from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Concatenate, ParamSpec

from django.conf import settings
from django.db import transaction
from django.db.models import BigIntegerField, Subquery
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.utils.cache import patch_cache_control

from tutorial.people.models import Learner

COOKIE = "midturn_learner"
LIFETIME = timedelta(days=365)
TOKEN = re.compile(r"[A-Za-z0-9_-]{32}")

P = ParamSpec("P")


def learner_token(request: HttpRequest) -> str | None:
    """The visitor's token, without a query. It may belong to a record that no longer exists."""
    token = request.COOKIES.get(COOKIE, "")
    return token if TOKEN.fullmatch(token) else None


def own_learner(request: HttpRequest) -> Subquery:
    """The id of the visitor's learner, to filter by within another query: `filter(learner=own_learner(request))`."""
    return owner_of(learner_token(request))


def owner_of(token: str | None) -> Subquery:
    holder = Learner.objects.filter(token=token or "")
    return Subquery(holder.values(owner=Coalesce("joined_to", "pk", output_field=BigIntegerField())))


def learner_with(token: str | None) -> Learner | None:
    """A token outlives the joining of its record to another, and then stands for the joined record."""
    if not token or not TOKEN.fullmatch(token):
        return None
    holder = Learner.objects.select_related("joined_to").filter(token=token).first()
    return holder and (holder.joined_to or holder)


def find_learner(request: HttpRequest) -> Learner | None:
    return learner_with(learner_token(request))


def ensure_learner(request: HttpRequest) -> Learner:
    """The visitor's learner, made now if this is their first answer. The view needs `@remembers_learner`."""
    learner = find_learner(request) or Learner.objects.create()
    become(request, learner)
    return learner


def become(request: HttpRequest, learner: Learner) -> None:
    """Make this browser the given learner's, for the rest of the request and from the response on."""
    request.COOKIES[COOKIE] = learner.token


@transaction.atomic
def keep_only(learner: Learner, token: str) -> None:
    """Make one of the learner's tokens the only one, which shuts out every other link and cookie."""
    learner.former_selves.all().delete()
    Learner.objects.filter(pk=learner.pk).update(token=token)


def forget(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    request.COOKIES.pop(COOKIE, None)
    response.delete_cookie(COOKIE, samesite="Lax")
    return response


def remembers_learner(
    view: Callable[Concatenate[HttpRequest, P], HttpResponse],
) -> Callable[Concatenate[HttpRequest, P], HttpResponse]:
    """Renew the learner's cookie for another year, and keep the personal response out of shared caches."""

    @wraps(view)
    def wrapper(request: HttpRequest, /, *args: P.args, **kwargs: P.kwargs) -> HttpResponse:
        response = view(request, *args, **kwargs)
        if token := learner_token(request):
            response.set_cookie(
                COOKIE, token, max_age=LIFETIME, httponly=True, samesite="Lax", secure=settings.SESSION_COOKIE_SECURE
            )
        patch_cache_control(response, private=True, no_cache=True)
        return response

    return wrapper

"""POST /api/practice, and the Messages API under the URL that it hands out. Nothing is forwarded anywhere."""

import json
import math
import secrets
from collections.abc import Callable
from functools import partial, wraps
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from tutorial.people.throttle import client_address
from tutorial.practice import limits, store, threads
from tutorial.practice.models import Endpoint
from tutorial.practice.wire import Refusal, read_call
from tutorial.rules import facts
from tutorial.rules.catalogue import rule
from tutorial.rules.threads.link import uses_a_thread
from tutorial.rules.values import JsonObject
from tutorial.simulate import events_of
from tutorial.simulate.answer import Answer, answer, error_body, token_count
from tutorial.site.pool import runs_apart
from tutorial.words import known_language

View = Callable[..., HttpResponse]

_FINAL = {"x-should-retry": "false"}  # the SDKs would try a 429 again
_GONE = "There is no such practice URL, or its time is up. Get a new one from the sandbox."
_LISTED_CALLS = 5


def _api_view(*methods: str) -> Callable[[View], View]:
    """Refuse in the API's own shape. The secret in the URL is the only credential, so CSRF does not apply."""

    def decorate(view: View) -> View:
        @csrf_exempt
        @never_cache
        @wraps(view)
        def guarded(request: HttpRequest, **parts: Any) -> HttpResponse:
            try:
                if methods and request.method not in methods:
                    raise Refusal(405, f"Use {' or '.join(methods)} here.", {"Allow": ", ".join(methods)})
                return view(request, **parts)
            except Refusal as refusal:
                return _json(refusal.status, error_body(refusal.status, refusal.message), refusal.headers)
            except Endpoint.DoesNotExist:
                return _json(404, error_body(404, _GONE), {})

        return guarded

    return decorate


@_api_view("POST")
def create(request: HttpRequest) -> HttpResponse:
    platform = request.GET.get("platform", "claude-api")
    if platform not in facts.platforms() or request.GET.keys() - {"platform"}:
        raise Refusal(400, f"The only option is `platform`, one of: {', '.join(facts.platforms())}.")
    if not limits.NEW_URLS.spend(client_address(request)) or Endpoint.objects.count() >= limits.MOST_URLS:
        raise Refusal(429, "Too many practice URLs were made today. Use one that you have, or try tomorrow.", _FINAL)
    secret, endpoint = store.open_endpoint(platform)
    path = reverse("practice-url", args=[secret])
    base_url = f"{settings.PUBLIC_URL}{path}" if settings.PUBLIC_URL else request.build_absolute_uri(path)
    return JsonResponse({"base_url": base_url, "platform": platform, "expires_at": endpoint.expires_at})


@runs_apart
@_api_view("POST")
def messages(request: HttpRequest, secret: str) -> HttpResponse:
    endpoint = _admitted(secret)
    envelope = read_call(request)
    try:
        result = _answered(endpoint, envelope)
    except store.FullError as error:
        most = f"{limits.MOST_CALLS} calls or {limits.kept_bytes() / limits.MEGABYTE:g} MB"
        raise Refusal(429, f"This practice URL is full ({most}). Clear its calls in the sandbox.", _FINAL) from error
    headers = {"midturn-findings": ",".join(result.rules)} if result.rules else {}
    if result.status != 200 or envelope["body"].get("stream") is not True:
        return _json(result.status, result.body, headers)
    stream = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events_of(result.body))
    return HttpResponse(stream, "text/event-stream", headers=headers | {"request-id": _request_id()})


@runs_apart
@_api_view("POST")
def count_tokens(request: HttpRequest, secret: str) -> HttpResponse:
    endpoint = _admitted(secret)
    result = token_count(read_call(request), endpoint.platform, partial(store.compaction_request, endpoint))
    return _json(result.status, result.body, {})


@_api_view("GET", "DELETE")
def calls(request: HttpRequest, secret: str) -> HttpResponse:
    """What the sandbox's panel polls. 204 while `seen` is still the URL's version."""
    endpoint = store.named(secret).only("platform", "version").get()
    if request.method == "DELETE":
        store.clear(endpoint.pk)
    if request.method == "DELETE" or request.GET.get("seen") == str(endpoint.version):
        return HttpResponse(status=204)
    kept = list(endpoint.calls.order_by("pk"))
    lang = known_language(request.GET.get("lang"))
    latest = [
        {"number": number, "status": call.status, "read_tokens": call.read_tokens, "rule": call.rule}
        | {"title": call.rule and rule(call.rule).title(lang)}
        for number, call in list(enumerate(kept, 1))[-_LISTED_CALLS:]
    ]
    draft = store.packed_draft(endpoint.platform, [call.outline for call in kept], [call.lines for call in kept])
    state = {"version": endpoint.version, "count": len(kept), "latest": latest, "draft": draft if kept else None}
    return JsonResponse(state)


@_api_view()
def elsewhere(request: HttpRequest, secret: str, rest: str = "") -> HttpResponse:
    raise Refusal(404, "A practice URL is a base URL. It answers POST /v1/messages and /v1/messages/count_tokens.")


def _answered(endpoint: Endpoint, envelope: JsonObject) -> Answer:
    """Answer a call, and keep it."""
    before = threads.calls_before(endpoint, envelope)
    find_compaction = partial(store.compaction_request, endpoint)
    result = answer(envelope, endpoint.platform, store.cache_of(endpoint), find_compaction, before)
    if not uses_a_thread(envelope["body"]):
        store.keep(endpoint.pk, envelope, result)
        return result
    try:
        threads.keep(endpoint, envelope, result, before)
    except store.ContinuedError:
        return _answered(endpoint, envelope)  # which now finds the other call, and refuses this one
    return result


def _admitted(secret: str) -> Endpoint:
    endpoint = store.named(secret).defer("line_digests").get()
    if not limits.CALL_RATE.spend(endpoint.key):
        window = limits.CALL_RATE.window.total_seconds()
        wait = math.ceil(window - timezone.now().timestamp() % window)
        message = f"This practice URL takes {limits.CALL_RATE.limit} calls a minute. Does your loop ever end?"
        raise Refusal(429, message, {"retry-after": str(wait)})
    return endpoint


def _json(status: int, body: JsonObject, headers: dict[str, str]) -> HttpResponse:
    request_id = _request_id()
    body = body if status == 200 else body | {"request_id": request_id}
    return JsonResponse(body, status=status, headers=headers | {"request-id": request_id})


def _request_id() -> str:
    return f"req_simulated_{secrets.token_hex(6)}"

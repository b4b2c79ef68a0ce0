"""Whatever was pasted or dropped becomes a draft or, if it is an error message, the rules behind it."""

import io
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from tutorial.builder.draft import MOST_REQUESTS, Draft
from tutorial.formats import ReadError, Request, read_file
from tutorial.formats.outside import outside_the_rules
from tutorial.rules.catalogue import Rule, rule
from tutorial.rules.explain import explain

_HOLDS_NO_REQUEST = ("api-error", "no-request")


@dataclass(frozen=True, slots=True)
class Cause:
    rule: Rule
    reproduction: str  # a packed draft; empty when the fault is a size too great to show


class _UnreadableError(Exception):
    def __init__(self, name: str, data: bytes, error: ReadError) -> None:
        self.name, self.data, self.error = name, data, error


@require_POST
@never_cache
def read_paste(request: HttpRequest) -> HttpResponse:
    """Read the files, or the text sent as one, as a conversation in order. A 200 holds the packed draft."""
    try:
        requests = list(islice(_requests(request), MOST_REQUESTS + 1))
    except _UnreadableError as unreadable:
        return _explained(request, unreadable)
    if len(requests) > MOST_REQUESTS:
        problem = _("The sandbox holds up to %(n)d requests. Run `midturn check` on a longer log.")
        return _refusal(request, problem=problem % {"n": MOST_REQUESTS})
    response = HttpResponse(Draft.of(requests).pack(), content_type="text/plain; charset=utf-8")
    # Compressing would take longer than all the rest, for less text than has just come up the same line.
    response["Content-Encoding"] = "identity"
    return response


def _requests(request: HttpRequest) -> Iterator[Request]:
    files = [(file.name or "", file.read()) for file in request.FILES.getlist("file")]
    text = b"".join(part.read() for part in request.FILES.getlist("text"))
    for name, data in files or [("", text)]:
        try:
            yield from read_file(io.BytesIO(data))
        except ReadError as error:
            raise _UnreadableError(name, data, error) from None


def _explained(request: HttpRequest, unreadable: _UnreadableError) -> HttpResponse:
    error, data, language = unreadable.error, unreadable.data, request.LANGUAGE_CODE
    text = data.decode(json.detect_encoding(data), errors="replace")
    causes = [_cause(rule(each)) for each in explain(text)]
    if error.cause not in _HOLDS_NO_REQUEST:
        return _refusal(request, problem=error.message(language), name=unreadable.name, causes=causes)
    if causes:
        return _refusal(request, causes=causes)
    if advice := outside_the_rules(text, language):
        return _refusal(request, advice=advice)
    if error.cause == "api-error":
        advice = _("This is an error from the API, but none that our rules describe. Paste the request behind it.")
        return _refusal(request, advice=advice)
    return _refusal(request, problem=error.problem(language), name=unreadable.name)


def _cause(found: Rule) -> Cause:
    example = found.failing
    return Cause(found, "" if example.scale else Draft.of(example.requests, platform=example.platform).pack())


def _refusal(
    request: HttpRequest, *, problem: str = "", advice: str = "", name: str = "", causes: Sequence[Cause] = ()
) -> HttpResponse:
    """`problem` is what is wrong with the paste; `advice` answers an error message that no rule covers."""
    context = {"problem": problem, "advice": advice, "name": name, "causes": causes}
    return render(request, "sandbox/unread.html", context, status=422)

"""Whatever was pasted or dropped becomes a draft or, if it is an error message, the rules behind it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from tutorial.builder.draft import MOST_REQUESTS, Draft, DraftError, named_platforms
from tutorial.course.examples import example_of
from tutorial.formats import Log, ReadError
from tutorial.formats.files import Source
from tutorial.formats.outside import outside_the_rules
from tutorial.formats.reader import as_file
from tutorial.rules.catalogue import Rule, rule
from tutorial.rules.explain import explain
from tutorial.site.pool import runs_apart

_HOLDS_NO_REQUEST = ("api-error", "no-request")
_LISTED_LINES = 5
_OTHER_FIELDS = 4096  # bytes that a check posts beside the draft


@dataclass(frozen=True, slots=True)
class Cause:
    rule: Rule
    reproduction: str  # a packed draft; empty when the fault is a size too great to show


@runs_apart
@require_POST
@never_cache
def read_paste(request: HttpRequest) -> HttpResponse:
    """Read the files, or the text sent as one, in order. A 200 holds the packed draft and the lines left unread."""
    is_folder = "folder" in request.FILES
    files = [(file.name or "", file.read()) for file in request.FILES.getlist("folder" if is_folder else "file")]
    files = files or [("", b"".join(part.read() for part in request.FILES.getlist("text")))]
    log = Log((Source(name, as_file(data), is_folder) for name, data in files), most_expanded=settings.PASTE_LIMIT)
    try:
        requests = list(islice(log, MOST_REQUESTS + 1))
    except ReadError as error:
        return _explained(request, error, log.current, dict(files)[log.current])
    if len(requests) > MOST_REQUESTS:
        problem = _("The sandbox holds up to %(n)d requests. Run `midturn check` on a longer log.")
        return _refusal(request, problem=problem % {"n": MOST_REQUESTS})
    skipped = [
        " · ".join(filter(None, [name, error.message(request.LANGUAGE_CODE)]))
        for name, error in log.skipped[:_LISTED_LINES]
    ]
    if len(log.skipped) > _LISTED_LINES:
        skipped.append(_("Lines skipped in all: %(n)d.") % {"n": len(log.skipped)})
    packed = Draft.of(requests).pack(skipped=skipped, named=named_platforms(requests))
    if not _can_be_checked(packed):
        problem = _("Written out as JSON, this is more than this server can check. Run `midturn check` on the file.")
        return _refusal(request, problem=problem)
    response = HttpResponse(packed, content_type="text/plain; charset=utf-8")
    # Compressing would take longer than all the rest, for less text than has just come up the same line.
    response["Content-Encoding"] = "identity"
    return response


def _can_be_checked(packed: str) -> bool:
    """The browser posts the draft back, which may be larger than the paste: code is worked out, and quotes escaped."""
    try:
        Draft.unpack(packed)
    except DraftError:
        return False
    room = settings.PASTE_LIMIT - _OTHER_FIELDS - packed.count("\n")  # a form ends each line with two bytes
    if len(packed) <= room:
        return True
    # It sends as UTF-8 what `pack` escapes.
    lines = (json.dumps(json.loads(line), ensure_ascii=False, separators=(",", ":")) for line in packed.split("\n"))
    return len("\n".join(lines).encode(errors="backslashreplace")) <= room


def _explained(request: HttpRequest, error: ReadError, name: str, data: bytes) -> HttpResponse:
    language = request.LANGUAGE_CODE
    text = data.decode(json.detect_encoding(data), errors="replace")
    causes = [_cause(rule(each)) for each in explain(text)]
    if error.cause not in _HOLDS_NO_REQUEST:
        return _refusal(request, problem=error.message(language), name=name, causes=causes)
    if causes:
        return _refusal(request, causes=causes)
    if advice := outside_the_rules(text, language):
        return _refusal(request, advice=advice)
    if error.cause == "api-error":
        advice = _("This is an error from the API, but none that our rules describe. Paste the request behind it.")
        return _refusal(request, advice=advice)
    return _refusal(request, problem=error.problem(language), name=name)


def _cause(found: Rule) -> Cause:
    return Cause(found, "" if found.scale else Draft.of_scenario(example_of(found, "failing")).pack())


def _refusal(
    request: HttpRequest, *, problem: str = "", advice: str = "", name: str = "", causes: Sequence[Cause] = ()
) -> HttpResponse:
    """`problem` is what is wrong with the paste; `advice` answers an error message that no rule covers."""
    context = {"problem": problem, "advice": advice, "name": name, "causes": causes}
    return render(request, "sandbox/unread.html", context, status=422)

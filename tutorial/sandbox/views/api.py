"""POST /api/check: `midturn check` over HTTP. The input is held in memory for the request and never logged."""

from contextlib import suppress

from django.conf import settings
from django.http import HttpRequest, JsonResponse, QueryDict
from django.http.multipartparser import MultiPartParserError
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from tutorial.formats import Log, ReadError
from tutorial.formats.errors import MEGABYTE
from tutorial.formats.phrases import say
from tutorial.formats.reader import as_file
from tutorial.formats.terminal import fails
from tutorial.rules import check, facts
from tutorial.rules.ignoring import UnknownRuleError
from tutorial.site.bodies import body_within
from tutorial.site.pool import runs_apart
from tutorial.words import LANGUAGES, known_language

_SWITCHED_ON = ("", "1", "true")
_SWITCH = ("true", "false", "1", "0", "")


@runs_apart
@csrf_exempt
@never_cache
def check_conversation(request: HttpRequest) -> JsonResponse:
    query = QueryDict(mutable=True)
    for name, values in request.GET.lists():  # spelled as in the command, or as in Python
        query.setlist(name.replace("-", "_"), values)
    lang = known_language(query.get("lang"))
    if request.method != "POST":
        return _refusal(405, "method", say("post-only", lang), Allow="POST")
    if problem := _option_problem(query, lang):
        return _refusal(400, "option", problem)
    body = body_within(request, settings.PASTE_LIMIT)
    if body is None:
        return _refusal(413, "too-large", say("too-large", lang, limit=f"{settings.PASTE_LIMIT / MEGABYTE:g}"))
    files = (("-", as_file(part)) for part in _parts(request, body))
    log = Log(files, group_by=query.get("group_by") or None, most_expanded=settings.PASTE_LIMIT)
    try:
        report = check(
            log,
            platform=query.get("platform"),
            model=query.get("model") or None,
            betas=query.getlist("beta") or None,
            one_conversation=query.get("one_conversation") in _SWITCHED_ON,
            ignore=query.getlist("ignore"),
        )
    except UnknownRuleError as error:
        return _refusal(400, "option", error.message(lang))
    except ReadError as error:
        return JsonResponse({"error": error.to_dict(lang)}, status=413 if error.cause == "expands-too-far" else 400)
    failed = any(fails(each, strict=query.get("strict") in _SWITCHED_ON) for each in report.requests)
    headers = {"Midturn-Passed": str(not failed and not log.skipped).lower()}
    return JsonResponse({"source": "-"} | report.to_dict(lang) | log.to_dict(lang), headers=headers)


def _refusal(status: int, cause: str, message: str, **headers: str) -> JsonResponse:
    return JsonResponse({"error": {"cause": cause, "line": None, "message": message}}, status=status, headers=headers)


def _option_problem(query: QueryDict, lang: str) -> str | None:
    """A mistyped option is refused, since ignoring it would change the verdict unseen."""
    choices = {
        "platform": tuple(facts.platforms()),
        "model": (),
        "beta": (),
        "lang": LANGUAGES,
        "strict": _SWITCH,
        "one_conversation": _SWITCH,
        "group_by": (),
        "ignore": (),
        "format": ("json",),
    }
    for name in query:
        if name not in choices:
            return say("unknown-option", lang, options=", ".join(choices))
        if choices[name] and query[name] not in choices[name]:
            return say("bad-option", lang, name=name, values=", ".join(filter(None, choices[name])))
    return None


def _parts(request: HttpRequest, body: bytes) -> list[str | bytes]:
    """The body is the input whatever its declared type, unless it really is a form with parts."""
    parts: list[str | bytes] = []
    if request.content_type == "multipart/form-data":
        with suppress(MultiPartParserError):
            parts += [file.read() for name in request.FILES for file in request.FILES.getlist(name)]
            parts += [text for name in request.POST for text in request.POST.getlist(name)]
    return parts or [body]

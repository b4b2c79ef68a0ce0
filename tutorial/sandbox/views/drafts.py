"""The sandbox's page, and the questions it asks about a draft. None of them touches the database."""

from dataclasses import replace
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from tutorial.builder.workbench import Workbench, takes_workbench
from tutorial.formats.agreement import is_presumed_accepted
from tutorial.formats.errors import MEGABYTE
from tutorial.formats.files import LOG_NAME
from tutorial.formats.phrases import say
from tutorial.formats.terminal import fails
from tutorial.formats.write.masking import MASKED
from tutorial.practice.panel import Panel
from tutorial.rules import facts
from tutorial.rules.report import Report, Totals
from tutorial.sandbox import exports, usage
from tutorial.sandbox.forms import ExportForm, SendForm, ShareForm
from tutorial.sandbox.overview import overview_of
from tutorial.sandbox.presets import presets
from tutorial.sandbox.recorded import record_panel
from tutorial.sandbox.repairing import offers
from tutorial.sandbox.sending import next_request
from tutorial.sandbox.sharing import LONGEST_PREVIEW, Copy
from tutorial.sandbox.timeline import entries, lookalikes
from tutorial.site.errors import error_response
from tutorial.site.forms import cleaned
from tutorial.site.language import language
from tutorial.site.links import others_can_reach


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    bench = Workbench(presets()[0].draft, shows_usage=False)
    context = {
        "bench": bench,
        "presets": presets(),
        "checked": facts.checked(),
        "formats": exports.FORMATS,
        "practice": Panel(),
        "log_name": LOG_NAME,
        "limit": settings.PASTE_LIMIT,
        "megabytes": settings.PASTE_LIMIT // MEGABYTE,
    }
    return render(request, "sandbox/home.html", context | _timeline(bench))


@takes_workbench
def check_draft(request: HttpRequest, bench: Workbench) -> HttpResponse:
    bench.shows_usage = False
    return bench.reply(request, "sandbox/reply.html", _timeline(bench))


@takes_workbench
def send(request: HttpRequest, bench: Workbench) -> HttpResponse:
    if bench.report.requests[-1].verdict == "rejected":
        remedy = _("The API answers it with a 400, so there is no reply to append. Repair it first.")
        return error_response(request, 409, _("The last request is rejected"), remedy)
    wanted = cleaned(SendForm(request.POST))
    record, following = next_request(bench.draft, **wanted, language=request.LANGUAGE_CODE)
    return _answer(record=record, request=following)


@takes_workbench
def repair(request: HttpRequest, bench: Workbench) -> HttpResponse:
    """Asked apart from the check, so that proving a repair never delays a verdict."""
    found = offers(bench.draft, bench.selected, request.LANGUAGE_CODE)
    context = {"offers": found, "later": len(bench.draft.requests) - bench.selected - 1}
    return _answer(html=render_to_string("sandbox/repairs.html", context), requests=found.requests)


@takes_workbench
def export(request: HttpRequest, bench: Workbench) -> HttpResponse:
    sent = cleaned(ExportForm(request.POST))
    chosen, places = exports.FORMATS[sent["format"] or "pytest"], _conversation_up_to_selected(bench)
    draft = replace(bench.draft, requests=[bench.draft.requests[place] for place in places])
    exported, masked = exports.as_exported(draft, chosen)
    results = Workbench(exported).report.requests
    # Until the person chooses, the test is the strictest that passes: it then guards the cache too.
    strict = not any(fails(result, strict=True) for result in results) if sent["strict"] is None else sent["strict"]
    try:
        text = chosen.write(exported, strict)
    except exports.TooLargeError:
        remedy = _("Choose an earlier request, or give your log file’s Path to “assert_conversation”.")
        return error_response(request, 413, _("This is too large to export"), remedy)
    context = {
        "format": chosen,
        "number": bench.selected + 1,
        "count": len(places),
        "masked": masked,
        "caveats": exports.caveats(bench, exported, results[-1], chosen),
        "previous": bench.previous,
        "platform": facts.platforms()[draft.platform].name,
        "strict": strict,
        "failing": next((at + 1 for at, each in zip(places, results, strict=False) if fails(each, strict=strict)), 0),
        "listing": exports.preview(text, chosen.language),
        "is_cut": len(text) > exports.PREVIEW_LENGTH,
    }
    return _answer(html=render_to_string("sandbox/export.html", context), text=text, name=chosen.file_name)


@takes_workbench
def share(request: HttpRequest, bench: Workbench) -> HttpResponse:
    has_text = bool(cleaned(ShareForm(request.POST))["text"])
    copy = Copy.with_text(bench) if has_text else Copy.without_text(bench)
    file, contents = copy.file(), copy.contents() if has_text else ""
    context = {
        "has_text": has_text,
        "drops_records": not has_text and any(each.recorded for each in bench.report.requests),
        "link": copy.link(request),
        "file": file,
        "masked": copy.masked,
        "pieces": MASKED.split(contents[:LONGEST_PREVIEW]),
        "is_cut": len(contents) > LONGEST_PREVIEW,
        "is_local": not others_can_reach(),
    }
    return _answer(html=render_to_string("sandbox/share.html", context), text=file.text, name="conversation.jsonl")


def _timeline(bench: Workbench) -> dict[str, Any]:
    results = bench.report.requests
    overview, places = overview_of(results), list(range(len(results)))
    if overview:  # the timeline is then that of one conversation
        places = [place for place in places if results[place].conversation == results[bench.selected].conversation]
    shown = Report([results[place] for place in places])
    return {
        "overview": overview,
        "places": places,
        "shown": shown.requests,
        "entries": list(entries(bench, places)),
        "is_mixed": len({result.conversation for result in shown.requests}) > 1,
        "lookalikes": lookalikes(bench.report),
        "unseen": say("unseen", language()) if is_presumed_accepted(results[bench.selected]) else "",
        "record": record_panel(bench, shown),
        "chart": usage.chart(shown.requests),
        "figures": (usage.figures(Totals.of([results[bench.selected].cache])), usage.figures(shown.totals)),
    }


def _conversation_up_to_selected(bench: Workbench) -> list[int]:
    results = bench.report.requests[: bench.selected + 1]
    return [place for place, result in enumerate(results) if result.conversation == results[-1].conversation]


def _answer(**fields: Any) -> HttpResponse:
    response = JsonResponse(fields)
    add_never_cache_headers(response)
    return response

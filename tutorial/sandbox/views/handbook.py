"""The reference pages that come from the lessons: glossary, cheat sheet and search."""

from itertools import groupby

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_safe

from tutorial.builder.verdicts import marks
from tutorial.course import Card
from tutorial.learning.content import current_course
from tutorial.learning.outline import steps
from tutorial.rules import facts
from tutorial.sandbox import cheat_sheet
from tutorial.sandbox.search import fold, search
from tutorial.site.htmx import is_htmx, page_or_part
from tutorial.site.pool import runs_apart

LONGEST_IN_ADDRESS = 300  # characters; servers refuse long addresses, and log the others


@require_safe
def glossary(request: HttpRequest) -> HttpResponse:
    course, lang = current_course(), request.LANGUAGE_CODE

    def spelling(card: Card) -> str:
        return fold(card.term.plain(lang)).strip()

    cards = sorted((card for lesson in course.lessons for card in lesson.cards), key=spelling)
    context = {
        "letters": {letter: list(own) for letter, own in groupby(cards, lambda card: spelling(card)[:1].upper())},
        "taught_at": {item.id: step.url for lesson in course.lessons for step in steps(lesson) for item in step.items},
        "course": course,
    }
    return render(request, "sandbox/reference/glossary.html", context)


@require_safe
def summary(request: HttpRequest) -> HttpResponse:
    context = {
        "places": cheat_sheet.places(),
        "features": cheat_sheet.features(),
        "endpoints": facts.endpoints(),
        "model": facts.models()[cheat_sheet.MODEL],
        "builder_core": cheat_sheet.builder_core(),
        "marks": marks(),
        "checked": facts.checked(),
        "course": current_course(),
    }
    return render(request, "sandbox/reference/summary.html", context)


@runs_apart
@csrf_exempt  # it changes nothing
@require_http_methods(["GET", "HEAD", "POST"])
def search_page(request: HttpRequest) -> HttpResponse:
    """The form posts, since a traceback does not fit in an address. A short search still gets one."""
    query = (request.POST if request.method == "POST" else request.GET).get("q", "").strip()
    has_address = 0 < len(query) <= LONGEST_IN_ADDRESS
    address = reverse("sandbox:search", query={"q": query} if has_address else None)
    if request.method == "POST" and has_address and not is_htmx(request):
        return redirect(address)
    context = {"query": query, "hits": search(current_course(), query) if query else []}
    response = page_or_part(request, "sandbox/reference/search.html", "sandbox/reference/hits.html", context)
    response["HX-Replace-Url"] = address
    return response

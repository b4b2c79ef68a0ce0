"""Review: one due card, question or pair of wordings at a time."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.views.decorators.http import require_http_methods

from tutorial.course import Card, Course, FramingPair, Item, Question
from tutorial.learning import pictures, questions
from tutorial.learning.attempts import record
from tutorial.learning.content import current_course
from tutorial.learning.forms import sent_answer, sent_item
from tutorial.learning.history import Entry, history
from tutorial.learning.models import Activity
from tutorial.learning.study.schedule import reviewable, schedule
from tutorial.people.learners import ensure_learner, learner_token, remembers_learner
from tutorial.site.htmx import page_or_part, wants_part
from tutorial.site.jinja import url


@require_http_methods(["GET", "HEAD", "POST"])
@remembers_learner
def review(request: HttpRequest) -> HttpResponse:
    course, ahead = current_course(), "ahead" in request.GET
    here = url("learning:review") + ("?ahead" if ahead else "")
    shown = request.GET.get("answered", "")
    if request.method == "POST":
        shown = _submit(request, course)
    address = f"{here}{'&' if ahead else '?'}answered={shown}" if shown else here
    if request.method == "POST" and not wants_part(request):
        return redirect(address)
    entries = history(learner_token(request))
    plan = schedule(course, entries)
    queue = plan.unreviewed if ahead else plan.due
    given = _last_review(course.items.get(shown), entries)
    item = course.items[shown] if given else queue[0].item if queue else None
    context = {"here": here, "plan": plan, "left": len(queue), "item": item, "given": given, "course": course}
    # Another order each day, so that it is the answer that is remembered and not its place.
    seed = questions.shuffle_seed(request) + plan.today.toordinal()
    if isinstance(item, Card):
        context["card_strip"] = pictures.card_strip(item)
    elif isinstance(item, FramingPair):
        context["pair_seed"] = seed
    elif isinstance(item, Question) and given:
        context["marked"] = questions.review_entry(item, given)
    elif isinstance(item, Question):
        context["posed"] = questions.pose(item, seed)
    response = page_or_part(request, "learning/study/review.html", "learning/study/review_part.html", context)
    if request.method == "POST":
        response["HX-Replace-Url"] = address  # a reload, or the other language, shows the same mark
    return response


def _submit(request: HttpRequest, course: Course) -> str:
    """Record a rating or an answer. An answer has a mark to show, so its item's id is returned."""
    item = sent_item(request.POST, reviewable(course).values())
    answer = sent_answer(request.POST, item)
    record(ensure_learner(request), answer, activity=Activity.REVIEW, occasion=f"{timezone.now():%F}")
    return "" if isinstance(item, Card) else item.id


def _last_review(item: Item | None, entries: list[Entry]) -> Entry | None:
    if not isinstance(item, Question | FramingPair):
        return None
    wanted = item.id, item.content_hash, Activity.REVIEW
    return next((each for each in reversed(entries) if (each.item, each.content_hash, each.activity) == wanted), None)

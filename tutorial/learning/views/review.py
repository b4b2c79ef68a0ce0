"""Review: one due card or question at a time."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.views.decorators.http import require_http_methods

from tutorial.course import Card, Course, Item, Question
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
        if not wants_part(request):
            return redirect(f"{here}{'&' if ahead else '?'}answered={shown}" if shown else here)
    entries = history(learner_token(request))
    plan = schedule(course, entries)
    queue = plan.unreviewed if ahead else plan.due
    marked = _marked(course.items.get(shown), entries)
    item = marked.posed.question if marked else queue[0].item if queue else None
    context = {"here": here, "plan": plan, "left": len(queue), "item": item, "marked": marked, "course": course}
    if isinstance(item, Card):
        context["card_strip"] = pictures.card_strip(item)
    elif item and not marked:
        # Another order each day, so that it is the answer that is remembered and not its place.
        context["posed"] = questions.pose(item, questions.shuffle_seed(request) + plan.today.toordinal())
    return page_or_part(request, "learning/study/review.html", "learning/study/review_part.html", context)


def _submit(request: HttpRequest, course: Course) -> str:
    """Record a rating or an answer. An answer has a mark to show, so its question's id is returned."""
    item = sent_item(request.POST, reviewable(course).values())
    answer = sent_answer(request.POST, item)
    record(ensure_learner(request), answer, activity=Activity.REVIEW, occasion=f"{timezone.now():%F}")
    return item.id if isinstance(item, Question) else ""


def _marked(question: Item | None, entries: list[Entry]) -> questions.Marked | None:
    if not isinstance(question, Question):
        return None
    wanted = question.id, question.content_hash, Activity.REVIEW
    last = next((each for each in reversed(entries) if (each.item, each.content_hash, each.activity) == wanted), None)
    return questions.review_entry(question, last) if last else None

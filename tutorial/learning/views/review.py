"""Review: one due card or question at a time."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.views.decorators.http import require_http_methods

from tutorial.course import Card, Course, Question
from tutorial.learning import pictures, questions
from tutorial.learning.attempts import record
from tutorial.learning.content import current_course
from tutorial.learning.fragments import page_or_part, wants_part
from tutorial.learning.ledger import ledger
from tutorial.learning.models import Activity, Attempt
from tutorial.learning.parts import shuffle_seed
from tutorial.learning.study.schedule import schedule
from tutorial.learning.submissions import read_choice, read_rating, refusable, sent_item, stale
from tutorial.people.learners import ensure_learner, own_learner, remembers_learner
from tutorial.site.jinja import url


@require_http_methods(["GET", "HEAD", "POST"])
@remembers_learner
@refusable
def review(request: HttpRequest) -> HttpResponse:
    course, ahead = current_course(), "ahead" in request.GET
    here = url("learning:review") + ("?ahead" if ahead else "")
    shown = request.GET.get("answered", "")
    if request.method == "POST":
        shown = _submit(request, course)
        if not wants_part(request):
            return redirect(f"{here}{'&' if ahead else '?'}answered={shown}" if shown else here)
    plan = schedule(course, ledger(request))
    queue = plan.unreviewed if ahead else plan.due
    marked = _marked(request, course, shown) if shown else None
    item = marked.posed.question if marked else queue[0].item if queue else None
    context = {"here": here, "plan": plan, "left": len(queue), "item": item, "marked": marked, "course": course}
    if isinstance(item, Card):
        context["card_strip"] = pictures.card_strip(item)
    elif item and not marked:
        # Another order each day, so that it is the answer that is remembered and not its place.
        context["posed"] = questions.pose(item, shuffle_seed(request) + plan.today.toordinal())
    return page_or_part(request, "study/review", context)


def _submit(request: HttpRequest, course: Course) -> str:
    """Record a rating or an answer. An answer has a mark to show, so its question's id is returned."""
    item = sent_item(request.POST, tuple(item for item in course.items.values() if item.use == "lesson"))
    if not isinstance(item, Card | Question):
        raise stale()
    answer = read_rating(item, request.POST) if isinstance(item, Card) else read_choice(item, request.POST)
    record(ensure_learner(request), answer, activity=Activity.REVIEW, occasion=f"{timezone.now():%F}")
    return item.id if isinstance(item, Question) else ""


def _marked(request: HttpRequest, course: Course, item_id: str) -> questions.Marked | None:
    question = course.items.get(item_id)
    if not isinstance(question, Question):
        return None
    attempts = Attempt.objects.filter(learner=own_learner(request), lesson=question.lesson, item=question.id)
    last = attempts.filter(activity=Activity.REVIEW, content_hash=question.content_hash).order_by("created_at").last()
    return questions.review(question, last.seed, last.answer) if last else None

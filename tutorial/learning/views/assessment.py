"""Starting the assessment, answering its items in any order, and finishing it."""

from collections.abc import Collection

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods
from django_htmx.http import HttpResponseClientRedirect

from tutorial.builder.workbench import Viewpoint, Workbench, takes_workbench
from tutorial.course import Exercise, Item, Question, grade
from tutorial.learning import questions
from tutorial.learning.assessment import takes
from tutorial.learning.assessment.bench import blind_bench
from tutorial.learning.attempts import Answer, record
from tutorial.learning.content import current_course
from tutorial.learning.exercises import drafted_in, language_remark, on_page, packed_starters, repair_answer
from tutorial.learning.forms import AssessmentForm, already_answered, sent_answer, sent_item, stale
from tutorial.learning.models import Activity
from tutorial.people.learners import ensure_learner, remembers_learner
from tutorial.rules.request import parse
from tutorial.site.errors import RefusedError
from tutorial.site.forms import cleaned
from tutorial.site.jinja import url


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@remembers_learner
def overview(request: HttpRequest) -> HttpResponse:
    course, taken = current_course(), takes.takes_of(request)
    take = takes.open_take(taken)
    paper = takes.paper(course, take)
    if request.method == "POST" and cleaned(AssessmentForm(request.POST), stale)["finish"]:
        named = _named_take(request, taken)
        takes.finish(ensure_learner(request), named, course)
        return redirect("learning:result", named.number)
    if request.method == "POST":
        if not take:
            takes.start(ensure_learner(request), len(taken), course)
            paper = takes.paper(course, takes.open_take(takes.takes_of(request)))
        return redirect(_next_address(paper, take, after=None))
    context = {
        "course": course,
        "paper": paper,
        "repairs": sum(isinstance(item, Exercise) for item in paper),
        "pass_mark": takes.pass_mark(len(paper)),
        "take": take,
        "onward": _next_address(paper, take, after=None),
        "finished": [each for each in taken if each.finished_at],
    }
    return render(request, "learning/assessment/overview.html", context)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@remembers_learner
def task(request: HttpRequest, item: str) -> HttpResponse:
    taken = takes.takes_of(request)
    found = _item_or_404(item, drawn=[id for each in taken for id in each.drawn])
    if request.method == "POST":
        return redirect(_keep(request, found, sent_answer(request.POST, sent_item(request.POST, [found]))))
    take = takes.open_take(taken)
    paper = takes.paper(current_course(), take)
    if not take or found not in paper:
        return redirect("learning:assessment")
    context = {"item": found, "take": take, "paper": paper, "onward": _next_address(paper, take, after=found)}
    if found.id in take.answers:
        return render(request, "learning/assessment/question.html", {**context, "posed": None})
    if isinstance(found, Question):
        posed = questions.pose(found, take.id)
        return render(request, "learning/assessment/question.html", {**context, "posed": posed})
    shown = on_page(found)
    bench = blind_bench(shown, shown.starter.request, Viewpoint())
    goals = [goal.text for goal in grade(shown, shown.starter.request).goals]
    repair = {"bench": bench, "goals": goals, "wordings": shown.wordings, "starters": packed_starters(found)}
    return render(request, "learning/assessment/repair.html", {**context, **repair})


@takes_workbench
def redraw(request: HttpRequest, posted: Workbench, item: str) -> HttpResponse:
    exercise = _repair_or_404(item)
    begun = drafted_in(exercise, posted)
    context = {
        "wordings": begun.wordings,
        "own_text": begun.wordings.find_in(parse(posted.last_request)).obstacle,
    }
    bench = blind_bench(begun, posted.last_request, posted.viewpoint)
    bench.remark = language_remark(exercise, posted)
    return bench.reply(request, "learning/assessment/repair_reply.html", context)


@remembers_learner
@takes_workbench
def hand_in(request: HttpRequest, posted: Workbench, item: str) -> HttpResponse:
    exercise = sent_item(request.POST, [_repair_or_404(item)])
    begun = drafted_in(exercise, posted)
    answer = repair_answer(begun, posted.last_request, passed=grade(begun, posted.last_request).passed)
    return HttpResponseClientRedirect(_keep(request, exercise, answer))


def _keep(request: HttpRequest, item: Item, answer: Answer) -> str:
    """Record an answer in its take, and return the address of what comes next."""
    take = _named_take(request, takes.takes_of(request))
    if take.finished_at:
        raise RefusedError(409, _("This take is already finished"), _("Its result is on the assessment page."))
    paper = takes.paper(current_course(), take)
    if item not in paper:
        raise stale()
    kept = take.answers.get(item.id)
    kept = kept or record(ensure_learner(request), answer, activity=Activity.ASSESSMENT, round=take.id)
    if kept.answer != answer.given:
        raise already_answered()
    return _next_address(paper, take, after=item)


def _named_take(request: HttpRequest, taken: list[takes.Take]) -> takes.Take:
    id = cleaned(AssessmentForm(request.POST), stale)["take"]
    take = next((take for take in taken if id in take.ids), None)
    if not take:
        raise stale()
    return take


def _next_address(paper: list[Item], take: takes.Take | None, after: Item | None) -> str:
    """The next unanswered item. After the last comes the overview, which lists any that were skipped."""
    later = paper[paper.index(after) + 1 :] if after in paper else paper
    item = next((item for item in later if not take or item.id not in take.answers), None)
    return url("learning:task", item.id) if item else url("learning:assessment")


def _item_or_404(item_id: str, drawn: Collection[str] = ()) -> Question | Exercise:
    """An item of the assessment, or a question that a retake has drawn from a quiz bank."""
    item = current_course().items.get(item_id)
    if not isinstance(item, Question | Exercise) or not (
        item.is_for_assessment or (item_id in drawn and isinstance(item, Question))
    ):
        raise Http404
    return item


def _repair_or_404(item_id: str) -> Exercise:
    item = _item_or_404(item_id)
    if not isinstance(item, Exercise):
        raise Http404
    return item

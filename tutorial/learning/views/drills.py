"""Drills: a new conversation each time. Its seed is all that is stored, and brings it back."""

from dataclasses import replace
from random import Random
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods

from tutorial.course.drills import Form, choose_seed, drill, variations
from tutorial.learning import questions
from tutorial.learning.attempts import record
from tutorial.learning.content import current_course
from tutorial.learning.fragments import page_or_part, wants_part
from tutorial.learning.ledger import ledger
from tutorial.learning.models import Activity, Attempt
from tutorial.learning.parts import browser_secret
from tutorial.learning.skills import drill_item
from tutorial.learning.study.weights import weights
from tutorial.learning.submissions import read_choice, refusable, sent_item, stale, whole_number
from tutorial.people.learners import ensure_learner, own_learner, remembers_learner
from tutorial.site.jinja import url

SHOWN_RESULTS = 10


@require_http_methods(["GET", "HEAD", "POST"])
@remembers_learner
@refusable
def drills(request: HttpRequest) -> HttpResponse:
    course = current_course()
    form: Form = "find" if request.GET.get("form") == "find" else "predict"
    drilled = {variation.lesson for variation in variations().values()}
    lessons = {lesson.slug: lesson for lesson in course.lessons if lesson.slug in drilled}
    only = slug if (slug := request.GET.get("lesson", "")) in lessons else ""
    here = f"{url('learning:drills')}?{urlencode({'form': form, 'lesson': only})}"
    seed = whole_number(request.GET.get("answered"))
    if request.method == "POST":
        seed = _submit(request, form)
        if not wants_part(request):
            return redirect(f"{here}&answered={seed}")
    lines = ledger(request)
    results = [line.correct for line in lines if line.activity == Activity.DRILL]
    marked = None if seed is None else _marked(request, form, seed)
    context: dict[str, object] = {"here": here, "form": form, "only": only, "lessons": lessons, "marked": marked}
    if not marked:
        weight = weights(course, lines)
        # The same drill after a reload, and a new one after an answer.
        random = Random(f"{browser_secret(request)} {len(results)} {only}")
        seed = choose_seed(form, random, lambda variation: weight(variation) if only in ("", variation.lesson) else 0)
        context["posed"] = questions.pose(drill(form, seed).question, seed)
    tally = {"number": len(results) + (not marked), "recent": results[-SHOWN_RESULTS:]}
    return page_or_part(request, "study/drills", context | tally)


def _submit(request: HttpRequest, form: Form) -> int:
    seed = whole_number(request.POST.get("seed"))
    if seed is None:
        raise stale()
    posed = drill(form, seed)
    sent_item(request.POST, (posed.question,))
    answer = replace(read_choice(posed.question, request.POST), item=drill_item(posed.variation))
    answer = replace(answer, shown={"seed": seed, "form": form})
    record(ensure_learner(request), answer, activity=Activity.DRILL, occasion=form)
    return seed


def _marked(request: HttpRequest, form: Form, seed: int) -> questions.Marked | None:
    posed = drill(form, seed)
    attempt = Attempt.objects.filter(
        learner=own_learner(request),
        lesson=posed.variation.lesson,
        item=drill_item(posed.variation),
        content_hash=posed.question.content_hash,
        shown__form=form,
    ).first()
    return questions.review(posed.question, seed, attempt.answer) if attempt else None

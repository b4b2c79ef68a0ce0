"""Drills: a new conversation each time. Its seed is all that is stored, and brings it back."""

from dataclasses import replace
from random import Random
from urllib.parse import urlencode

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods

from tutorial.course.drills import Form, choose_seed, drill, variations
from tutorial.learning import questions
from tutorial.learning.attempts import record
from tutorial.learning.content import current_course
from tutorial.learning.forms import SeedForm, sent_answer, sent_item, stale
from tutorial.learning.history import history
from tutorial.learning.models import Activity
from tutorial.learning.skills import drill_item
from tutorial.learning.study.weights import weights
from tutorial.people.learners import ensure_learner, learner_token, remembers_learner
from tutorial.site.forms import cleaned, whole_number
from tutorial.site.htmx import page_or_part, wants_part
from tutorial.site.jinja import url

SHOWN_RESULTS = 10


@require_http_methods(["GET", "HEAD", "POST"])
@remembers_learner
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
    entries = history(learner_token(request))
    results = [entry.correct for entry in entries if entry.activity == Activity.DRILL]
    marked = None if seed is None else _marked(request, form, seed)
    context: dict[str, object] = {"here": here, "form": form, "only": only, "lessons": lessons, "marked": marked}
    if not marked:
        weight = weights(course, entries)
        # The same drill after a reload, and a new one after an answer.
        random = Random(f"{questions.browser_secret(request)} {len(results)} {only}")
        seed = choose_seed(form, random, lambda variation: weight(variation) if only in ("", variation.lesson) else 0)
        context["posed"] = questions.pose(drill(form, seed).question, seed)
    tally = {"number": len(results) + (not marked), "recent": results[-SHOWN_RESULTS:]}
    response = page_or_part(request, "learning/study/drills.html", "learning/study/drills_part.html", context | tally)
    if request.method == "POST":
        response["HX-Replace-Url"] = f"{here}&answered={seed}"  # a reload, or the other language, shows the same mark
    return response


def _submit(request: HttpRequest, form: Form) -> int:
    seed: int = cleaned(SeedForm(request.POST), stale)["seed"]
    posed = drill(form, seed)
    answer = sent_answer(request.POST, sent_item(request.POST, [posed.question]), seed)
    answer = replace(answer, item=drill_item(posed.variation), shown={"seed": seed, "form": form})
    record(ensure_learner(request), answer, activity=Activity.DRILL, occasion=form)
    return seed


def _marked(request: HttpRequest, form: Form, seed: int) -> questions.Marked | None:
    posed = drill(form, seed)
    named = Q(lesson=posed.variation.lesson, item=drill_item(posed.variation), content_hash=posed.question.content_hash)
    given = history(learner_token(request), named, Q(shown__form=form))
    return questions.review(posed.question, seed, given[0].answer) if given else None

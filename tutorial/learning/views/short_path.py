"""The 15-minute path: its overview, and a lesson's pages and lab under addresses of its own."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods, require_safe
from django.views.decorators.vary import vary_on_headers

from tutorial.course.short_path import plan
from tutorial.learning.content import current_course, lesson_or_404
from tutorial.learning.outline import LabStep, short_steps
from tutorial.learning.paths import paths_of
from tutorial.learning.progress import Progress
from tutorial.learning.short_path import ShortProgress
from tutorial.learning.views import labs, pages
from tutorial.people.learners import remembers_learner
from tutorial.site.jinja import url


@require_safe
@remembers_learner
def overview(request: HttpRequest) -> HttpResponse:
    progress = Progress.of(request, lesson_or_404(plan().lesson))
    context = {"short": ShortProgress.of(current_course(), progress), "at_end": "end" in request.GET}
    return render(request, "learning/short_path/overview.html", context | {"paths": paths_of(progress.token)})


@require_http_methods(["GET", "HEAD", "POST"])
@vary_on_headers("HX-Request")
@remembers_learner
def step(request: HttpRequest, name: str) -> HttpResponse:
    address = url("learning:short_step", name)
    found = next((each for each in short_steps(lesson_or_404(plan().lesson)) if each.url == address), None)
    if not found:
        raise Http404
    return labs.serve(request, found) if isinstance(found, LabStep) else pages.serve(request, found)

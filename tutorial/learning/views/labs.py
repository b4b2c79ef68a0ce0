"""A lab's page, its runs, its help and its download."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST, require_safe

from tutorial.course import Lab
from tutorial.labs.download import files
from tutorial.learning.attempts import record
from tutorial.learning.content import current_course, explains_broken_lesson, lesson_or_404
from tutorial.learning.forms import HelpForm, sent_item, stale
from tutorial.learning.labs import screen
from tutorial.learning.labs.results import checklist
from tutorial.learning.labs.runs import CodeForm, Run, answer_run
from tutorial.learning.labs.work import LabWork, lab_answer
from tutorial.learning.models import Kind
from tutorial.learning.outline import LabStep, as_reached, lab_steps
from tutorial.learning.progress import Progress
from tutorial.people.learners import ensure_learner, remembers_learner
from tutorial.site.forms import cleaned
from tutorial.site.htmx import wants_part
from tutorial.site.pool import runs_apart


@require_safe
@remembers_learner
@explains_broken_lesson
def page(request: HttpRequest, slug: str, name: str) -> HttpResponse:
    return serve(request, _step_or_404(f"{slug}.{name}"))


def serve(request: HttpRequest, step: LabStep) -> HttpResponse:
    progress = Progress.of(request, step.lesson)
    context = {"step": step, "lab": step.lab, "lesson": step.lesson, "progress": progress}
    work = LabWork.of(progress, step.lab, again="again" in request.GET)
    context |= {"work": work, "goals": checklist(step.lab), "screen": screen}
    return render(request, "learning/lab/page.html", context)


@runs_apart
@require_POST
@remembers_learner
def run(request: HttpRequest, item: str) -> HttpResponse:
    """Only a pass is recorded: the first of a try in each programming language."""
    step = as_reached(request, _step_or_404(item))

    def conclude(run: Run) -> dict[str, object]:
        if not run.passed:
            return {}
        work = _work(request, step)
        if "again" in request.GET and not work.again:
            raise stale()
        counts = not run.began_as_solution or work.help_on_show.is_solution_open
        if counts and run.syntax not in work.passed_code():
            answer = lab_answer(step.lab, run.syntax, run.code, work.help.level)
            record(ensure_learner(request), answer, activity=work.activity, occasion=f"{run.syntax} {work.occasion}")
            work = _work(request, step)
        return {"work": work, "onward": step.following, "counts": counts}

    return answer_run(request, step.lab, conclude)


@require_POST
@remembers_learner
def give_help(request: HttpRequest, item: str) -> HttpResponse:
    """Open the next hint or, after the last, the solution."""
    step = _step_or_404(item)
    lab, work = sent_item(request.POST, [step.lab]), _work(request, step)
    number = cleaned(HelpForm(request.POST), stale)["help"]
    if asked := work.help_on_show.asking(lab, Kind.LAB, number):
        record(ensure_learner(request), asked, round=number, occasion=f"help {work.occasion}")
    if not wants_part(request):
        return redirect(f"{step.url}#help")
    return render(request, "learning/lab/help.html", {"lab": lab, "work": _work(request, step), "screen": screen})


@require_POST
def download(request: HttpRequest, item: str) -> HttpResponse:
    """The code in the editor, with a test and an agent loop around it. Nothing is kept."""
    lab = _step_or_404(item).lab
    sent, archive = cleaned(CodeForm(request, lab)), BytesIO()
    folder = f"{lab.name}-{sent['language']}"
    with ZipFile(archive, "w", ZIP_DEFLATED) as packed:
        for name, text in files(lab.suite, sent["language"], sent["code"]).items():
            packed.writestr(f"{folder}/{name}", text)
    headers = {"Content-Disposition": content_disposition_header(True, f"{folder}.zip")}
    return HttpResponse(archive.getvalue(), "application/zip", headers=headers)


def _step_or_404(item: str) -> LabStep:
    lab: Lab | None = current_course().labs.get(item)
    if lab is None:
        raise Http404
    return next(step for step in lab_steps(lesson_or_404(lab.lesson)) if step.id == item)


def _work(request: HttpRequest, step: LabStep) -> LabWork:
    return LabWork.of(Progress.of(request, step.lesson), step.lab, again="again" in request.GET)

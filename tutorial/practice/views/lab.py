"""The lab's page and its agent."""

from textwrap import dedent

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe
from markupsafe import Markup

from tutorial.course.markup import highlight
from tutorial.practice.lab import BUGS, agent_source


@require_safe
def lab(request: HttpRequest) -> HttpResponse:
    bugs = [{"rule": bug.rule, "before": _code(bug.before), "after": _code(bug.after)} for bug in BUGS]
    return render(request, "practice/lab.html", {"bugs": bugs, "source": _code(agent_source())})


@require_safe
def agent(request: HttpRequest) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(as_attachment=True, filename="agent.py")}
    return HttpResponse(agent_source(), "text/x-python; charset=utf-8", headers=headers)


def _code(source: str) -> Markup | None:
    return Markup(highlight(dedent(source), "python")) if source else None

"""The lab's page and its agent."""

from textwrap import dedent

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe
from markupsafe import Markup

from tutorial.course.markup import highlight
from tutorial.practice.lab import MENDS, agent_source


@require_safe
def lab(request: HttpRequest) -> HttpResponse:
    mends = [{"rule": mend.rule, "before": _code(mend.before), "after": _code(mend.after)} for mend in MENDS]
    return render(request, "practice/lab.html", {"mends": mends, "source": _code(agent_source())})


@require_safe
def agent(request: HttpRequest) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(as_attachment=True, filename="agent.py")}
    return HttpResponse(agent_source(), "text/x-python; charset=utf-8", headers=headers)


def _code(source: str) -> Markup | None:
    return Markup(highlight(dedent(source), "python")) if source else None

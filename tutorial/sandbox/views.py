from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from tutorial.builder.workbench import Workbench, takes_workbench
from tutorial.rules import facts
from tutorial.sandbox.presets import presets


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    context = {"bench": Workbench(presets()[0].draft), "presets": presets(), "checked": facts.checked()}
    return render(request, "sandbox/home.html", context)


@takes_workbench
def check_draft(request: HttpRequest, bench: Workbench) -> HttpResponse:
    return bench.reply(request)

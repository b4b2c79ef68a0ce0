"""The reference: a page for each rule, and the tables of models and platforms. All of it comes from the rule module."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Literal

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from tutorial.builder.draft import Draft
from tutorial.builder.strip import Strip, draw
from tutorial.builder.verdicts import Summary, marks, summarize
from tutorial.course import highlight
from tutorial.course.examples import example_of
from tutorial.formats.write import to_json
from tutorial.learning.content import current_course
from tutorial.rules import RequestReport, check, facts
from tutorial.rules.catalogue import Rule, rules
from tutorial.rules.facts.tables import source
from tutorial.site.jinja import url


@dataclass(frozen=True, slots=True)
class ShownExample:
    report: RequestReport
    summary: Summary
    strip: Strip
    earlier: list[Strip]
    platform: str
    listing: str
    sandbox_url: str


@require_safe
def rule_index(request: HttpRequest) -> HttpResponse:
    context = {"groups": _by_family(rules().values()), "count": len(rules()), "marks": marks()}
    return render(request, "sandbox/reference/index.html", context)


@require_safe
def rule_page(request: HttpRequest, rule_id: str) -> HttpResponse:
    rule = rules().get(rule_id)
    if rule is None:
        raise Http404
    failing = _shown(rule, "failing")
    context = {
        "rule": rule,
        "family": family_titles().get(rule.family, rule.family),
        "finding": next((finding for finding in failing.report.findings if finding.rule == rule.id), None),
        "scale": rule.scale,
        "failing": failing,
        "passing": _shown(rule, "passing"),
        "lesson": _lesson_teaching(rule),
        "related": [other for other in rules().values() if other.family == rule.family and other is not rule],
        "marks": marks(),
    }
    return render(request, "sandbox/reference/rule.html", context)


@require_safe
def model_table(request: HttpRequest) -> HttpResponse:
    models, platforms = [*facts.models().values(), *facts.retired_models()], facts.endpoints()
    cited = {key: None for row in (*models, *platforms) for key in row.sources}  # type: ignore[attr-defined]
    context = {
        "models": models,
        "platforms": platforms,
        "verdict": _system_message_verdict,
        "betas": facts.betas(),
        "sources": [source(key) for key in cited],
    }
    return render(request, "sandbox/reference/models.html", context)


def family_titles() -> dict[str, str]:
    """In reading order. A family that is not here comes last, under its file's name."""
    return {
        "placement": _("Placing system messages"),
        "system-content": _("What a system message may hold"),
        "support": _("Model and platform support"),
        "effort": _("Effort messages"),
        "tool-changes": _("Changing tools"),
        "cache": _("Losing the cache"),
        "markers": _("Cache breakpoints"),
        "prefix": _("Preserved thinking"),
        "thinking": _("Thinking blocks and settings"),
        "compaction": _("Compaction and fallback"),
        "threads": _("Message threads"),
        "pairing": _("Tool calls and results"),
        "server-tools": _("Server tools"),
        "tools": _("Tool definitions"),
        "schemas": _("Schemas"),
        "files": _("Images and PDFs"),
        "content": _("Messages and content"),
        "fields": _("Request fields"),
        "parameters": _("Parameters and betas"),
        "recorded": _("What a log recorded"),
        "advice": _("Good practice"),
    }


def _by_family(members: Iterable[Rule]) -> list[tuple[str, str, list[Rule]]]:
    titles = family_titles()
    families: dict[str, list[Rule]] = {family: [] for family in titles}
    for rule in members:
        families.setdefault(rule.family, []).append(rule)
    return [(family, titles.get(family, family), found) for family, found in families.items() if found]


def _shown(rule: Rule, name: Literal["failing", "passing"]) -> ShownExample:
    example = example_of(rule, name)
    reports = example.report.requests
    *earlier, last = [
        draw(request, report, id=f"{name}-{number}")
        for number, (request, report) in enumerate(zip(example.requests, reports, strict=True), 1)
    ]
    return ShownExample(
        report=reports[-1],
        summary=summarize(reports[-1]),
        strip=last,
        earlier=earlier,
        platform=facts.platforms()[example.platform].name,
        listing=highlight(to_json(example.requests[-1]), "json"),
        sandbox_url=Draft.of_scenario(example).sandbox_url(),
    )


def _lesson_teaching(rule: Rule) -> dict[str, object] | None:
    course = current_course()
    page = course.page_teaching(rule.id)
    lesson = course.lesson(page.lesson if page else rule.lesson or "")
    if lesson is None:
        return None
    address = url("learning:page", lesson.slug, page.slug) if page else url("learning:lesson", lesson.slug)
    return {"title": lesson.title, "url": address}


@cache
def _system_message_verdict(model_id: str, endpoint_id: str) -> str:
    """Asked of the rules themselves, so that the table cannot disagree with a check."""
    endpoint = facts.find_platform(endpoint_id)
    messages = [{"role": "user", "content": "Hello"}, {"role": "system", "content": "Be brief."}]
    body = {"model": endpoint.spell(model_id), "max_tokens": 1024, "messages": messages}
    return check([body], platform=endpoint.part_of or endpoint.id).requests[0].verdict

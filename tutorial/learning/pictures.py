"""A lesson's scenario as the conversation strip, or as code. These are costly, so a lesson's own are kept."""

from collections.abc import Mapping

from django.template.loader import render_to_string
from markupsafe import Markup

from tutorial.builder.draft import Draft
from tutorial.builder.strip import Strip, draw
from tutorial.builder.verdicts import summarize
from tutorial.course import Card, Scenario, highlight
from tutorial.course.parts import CodePart, RecipePart
from tutorial.formats.verdicts import Verdict, stated
from tutorial.formats.write import to_json, to_python, to_typescript
from tutorial.labs.suite import SYNTAXES
from tutorial.rules import facts
from tutorial.site.language import language, per_language

_SYNTAX_NAMES = {**SYNTAXES, "json": "JSON"}


def judged(scenario: Scenario, id: str, *, focus: str | None = None, findings: bool = False) -> Markup:
    """The last request with its verdicts and, if asked, its findings."""
    scenario = scenario.in_language(language())
    context = {
        "strip": draw(scenario.request, scenario.result, id=id, focus=focus),
        "summary": summarize(scenario.result),
        "focus": focus,
        "sandbox": sandbox_link(scenario),
        "with_findings": findings,
        "platform": platform_name(scenario),
    }
    return Markup(render_to_string("learning/picture.html", context))


def unjudged(
    scenario: Scenario, id: str, *, choices: dict[str, str] | None = None, chosen: str | None = None
) -> Markup:
    """Every request, with nothing that hints at a verdict. `choices` maps the paths that can be picked to tokens."""
    scenario = scenario.in_language(language())
    strips = [draw(request, id=f"{id}-{number}") for number, request in enumerate(scenario.requests, 1)]
    context = {"strips": strips, "choices": choices, "chosen": chosen, "platform": platform_name(scenario)}
    return Markup(render_to_string("learning/requests.html", context))


@per_language
def illustration(scenario: Scenario, id: str, focus: str | None = None) -> Markup:
    """`judged`, for a scenario that is written in a lesson."""
    return judged(scenario, id, focus=focus)


@per_language
def card_strip(card: Card) -> Strip | None:
    scenario = card.scenario and card.scenario.in_language(language())
    return draw(scenario.request, scenario.result, id=f"{card.id}-strip") if scenario else None


@per_language
def listings(scenario: Scenario) -> list[tuple[str, str, Markup]]:
    """The last request in each programming language: its key, its name and the highlighted code."""
    request, platform = scenario.in_language(language()).short_request, scenario.platform
    written = {
        "python": to_python(request, platform=platform),
        "typescript": to_typescript(request, platform=platform),
        "json": to_json(request),
    }
    return _highlighted(written)


@per_language
def code_listings(part: CodePart) -> list[tuple[str, str, Markup]]:
    return _highlighted(part.listings)


def claimed_verdicts(part: RecipePart) -> list[Verdict]:
    return [stated(subject, state, language()) for subject, state in part.claim.states.items()] if part.claim else []


def _highlighted(written: Mapping[str, str]) -> list[tuple[str, str, Markup]]:
    return [(key, _SYNTAX_NAMES[key], Markup(highlight(code, key))) for key, code in written.items()]


def sandbox_link(scenario: Scenario) -> str:
    return Draft.of(list(scenario.in_language(language()).requests), platform=scenario.platform).sandbox_url()


def platform_name(scenario: Scenario) -> str:
    """Empty for the Claude API, which goes without saying."""
    return "" if scenario.platform == "claude-api" else facts.platforms()[scenario.platform].name

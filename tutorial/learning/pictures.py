"""A lesson's scenario as the conversation strip, or as code. These are costly, so a lesson's own are kept."""

from django.template.loader import render_to_string
from markupsafe import Markup

from tutorial.builder.draft import Draft
from tutorial.builder.strip import Strip, draw
from tutorial.builder.verdicts import summarize
from tutorial.course import Card, Scenario, highlight
from tutorial.formats.write import to_json, to_python, to_typescript
from tutorial.rules import facts
from tutorial.site.language import per_language


def judged(scenario: Scenario, id: str, *, focus: str | None = None, findings: bool = False) -> Markup:
    """The last request with its verdicts and, if asked, its findings."""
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
    strips = [draw(request, id=f"{id}-{number}") for number, request in enumerate(scenario.requests, 1)]
    context = {"strips": strips, "choices": choices, "chosen": chosen, "platform": platform_name(scenario)}
    return Markup(render_to_string("learning/requests.html", context))


@per_language
def illustration(scenario: Scenario, id: str, focus: str | None = None) -> Markup:
    """`judged`, for a scenario that is written in a lesson."""
    return judged(scenario, id, focus=focus)


@per_language
def card_strip(card: Card) -> Strip | None:
    return draw(card.scenario.request, card.scenario.result, id=f"{card.id}-strip") if card.scenario else None


@per_language
def listings(scenario: Scenario) -> list[tuple[str, str, Markup]]:
    """The last request in each programming language: its key, its name and the highlighted code."""
    request, platform = scenario.short_request, scenario.platform
    written = [
        ("python", "Python", to_python(request, platform=platform)),
        ("typescript", "TypeScript", to_typescript(request, platform=platform)),
        ("json", "JSON", to_json(request)),
    ]
    return [(key, name, Markup(highlight(code, key))) for key, name, code in written]


def sandbox_link(scenario: Scenario) -> str:
    return Draft.of(list(scenario.requests), platform=scenario.platform).sandbox_url()


def platform_name(scenario: Scenario) -> str:
    """Empty for the Claude API, which goes without saying."""
    return "" if scenario.platform == "claude-api" else facts.platforms()[scenario.platform].name

"""A lesson's scenario as the conversation strip."""

from markupsafe import Markup

from tutorial.builder.draft import Draft
from tutorial.builder.strip import Strip, draw
from tutorial.builder.verdicts import summarize
from tutorial.course import Card, Scenario
from tutorial.learning.fragments import fragment
from tutorial.rules import facts


def judged(scenario: Scenario, id: str, *, focus: str | None = None, findings: bool = False) -> Markup:
    """The last request with its verdicts and, if asked, its findings."""
    return fragment(
        "picture",
        strip=draw(scenario.request, scenario.result, id=id, focus=focus),
        summary=summarize(scenario.result),
        focus=focus,
        sandbox=sandbox_link(scenario),
        with_findings=findings,
        platform=_platform(scenario),
    )


def unjudged(scenario: Scenario, id: str, *, size: str, choices: dict[str, str], chosen: str | None = None) -> Markup:
    """Every request, with nothing that hints at a verdict. `choices` maps the paths that can be picked to tokens."""
    strips = [draw(request, id=f"{id}-{number}") for number, request in enumerate(scenario.requests, 1)]
    return fragment("requests", strips=strips, size=size, choices=choices, chosen=chosen, platform=_platform(scenario))


def card_strip(card: Card) -> Strip | None:
    return draw(card.scenario.request, card.scenario.result, id=f"{card.id}-strip") if card.scenario else None


def sandbox_link(scenario: Scenario) -> str:
    return Draft.of(list(scenario.requests), platform=scenario.platform).sandbox_url()


def _platform(scenario: Scenario) -> str:
    return "" if scenario.platform == "claude-api" else facts.platforms()[scenario.platform].name

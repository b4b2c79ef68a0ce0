"""The rule module's repairs for one request of a draft, each as words and a diff."""

from dataclasses import dataclass
from typing import Any

from tutorial.builder.compare import Difference, compare
from tutorial.builder.draft import Draft
from tutorial.builder.text import printable
from tutorial.rules import Repair, fix, repairs
from tutorial.rules.catalogue import rule
from tutorial.sandbox.timeline import parts_of

SHOWN_DIFFERENCES = 8


@dataclass(frozen=True, slots=True)
class Offer:
    rule: str
    title: str
    words: str
    differences: list[Difference]
    has_more: bool  # than the differences shown


@dataclass(frozen=True, slots=True)
class Offers:
    safe: list[Offer]
    declined: list[Offer]
    requests: list[dict[str, Any]]  # what each safe one makes of the request; then, of several, what all do


def offers(draft: Draft, language: str = "en") -> Offers:
    """For the draft's last request. Two faults often have one cure, which is then offered once."""
    found = Offers([], [], [])
    for repair in repairs(draft.requests, platform=draft.platform):
        if repair.request is None:
            found.declined.append(_offer(repair, [], language))
        elif (mended := _as_drafted(repair.request)) not in found.requests:
            found.safe.append(_offer(repair, compare(parts_of(draft.requests[-1]), parts_of(mended)), language))
            found.requests.append(mended)
    if len(found.safe) > 1:
        found.requests.append(_as_drafted(fix(draft.requests, platform=draft.platform).request))
    return found


def _as_drafted(request: dict[str, Any]) -> dict[str, Any]:
    return Draft.of([request]).requests[0]


def _offer(repair: Repair, differences: list[Difference], language: str) -> Offer:
    words = printable(repair.describe(language))
    shown = differences[:SHOWN_DIFFERENCES]
    return Offer(repair.rule, rule(repair.rule).title(language), words, shown, len(differences) > len(shown))
